"""Both pages in headless Chromium, by keyboard. The ratings here are made up."""

import json
import shutil
import unittest

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from serving import GIBBERISH, TOPICS, ServerTest, as_logs, user, wait_until

ASKED = "where is my parcel"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b> &amp;"


def open_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "no-proxy-server"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def imitate(browser, width, height, scheme):
    screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


class Pages(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.model = cls.train_desk()
        cls.desk = cls.serve_for_class(cls.model)
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        faults = [e["message"] for e in self.browser.get_log("browser") if e["source"] != "network"]
        self.assertEqual(faults, [])

    def visit(self, server, screen=(1200, 800, "light"), place=""):
        imitate(self.browser, *screen)
        self.browser.get(server.url + place)
        wait_until(lambda: self.texts(":focus"))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def texts(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((one) => one.checkVisibility()).map((one) => one.textContent)"""
        return self.browser.execute_script(script, selector)

    def say(self, text):
        before = len(self.texts(".turn, .handoff"))
        self.press(text, Keys.ENTER)
        wait_until(lambda: len(self.texts(".turn, .handoff")) >= before + 2)

    def assertFitsAndIsDark(self):
        self.assertEqual(self.browser.execute_script("return document.body.scrollWidth"), 360)
        colour = self.browser.find_element(By.TAG_NAME, "body").value_of_css_property(
            "background-color"
        )
        self.assertLess(int(colour.split(",")[1]), 60)

    def test_chat_with_three_suggestions(self):
        self.visit(self.desk)
        self.say(ASKED)
        replies = self.desk.get_json("/v1/replies", {"messages": [user(ASKED)], "n": 3})["replies"]
        self.assertEqual(self.texts(".bubble"), [ASKED, TOPICS[ASKED]])
        self.assertEqual(self.texts(".suggestion .text"), [reply["text"] for reply in replies])
        self.assertEqual(self.texts(".source"), [reply["source"] for reply in replies])
        self.assertEqual(
            self.texts(".facts b"), [f"{reply['confidence']:.0%}" for reply in replies]
        )
        ActionChains(self.browser).key_down(Keys.ALT).send_keys("3").key_up(Keys.ALT).perform()
        self.assertEqual(self.texts(".bubble"), [ASKED, replies[2]["text"]])
        self.press(Keys.TAB * 3, Keys.ENTER)
        self.assertEqual(self.texts(".bubble"), [ASKED, replies[1]["text"]])
        self.browser.find_element(By.ID, "restart").click()
        self.assertEqual(self.texts(".bubble, .suggestion"), [])

    def test_a_hand_off_sends_no_guess(self):
        self.visit(self.serve(self.model, "--min-confidence", 1))
        self.say(GIBBERISH)
        self.assertEqual((self.texts(".bubble"), len(self.texts(".handoff"))), ([GIBBERISH], 1))

    def test_text_stays_text_on_a_dark_phone(self):
        self.visit(self.serve(self.model, "--name", MARKUP), (360, 700, "dark"))
        wait_until(lambda: any(self.texts("#model")))
        self.say(MARKUP + "w" * 80)
        self.assertEqual(self.texts(".user .bubble, #model"), [MARKUP, MARKUP + "w" * 80])
        self.assertEqual(self.texts(".bubble *, #model *"), [])
        self.assertFitsAndIsDark()

    def test_a_task_bot_shows_its_state_and_takes_a_result(self):
        self.visit(self.serve(self.train_orders()))
        self.say("where is my order?")
        self.say("sure, BW70001")
        self.assertIn("BW70001", self.texts("#state dd"))
        self.assertEqual(self.texts("#calls code"), ["find_order(order_id: BW70001)"])
        self.say(json.dumps({"carrier": "Roadrunner", "arrives": "Friday"}))
        self.assertRegex(self.texts(".bubble")[-1], "BW70001.*Friday")

    def test_a_knowledge_base_answers_calls(self):
        self.visit(self.serve(self.train_bookings()))
        self.say("i want thai food")
        self.say("lima please")
        wait_until(lambda: self.texts(".bubble")[-1] == "how about place_lima_thai")
        self.assertEqual(len(self.texts("#calls li")), 1)

    def test_the_key_is_asked_for_and_a_failure_keeps_the_message(self):
        server = self.serve(self.model, "--api-key", "s3cret")
        # A fragment turns autofocus off, as a dialog that opens before the first paint does.
        self.visit(server, place="#turns")
        for label, key in (("API key", "wrong"), ("That key was refused. API key", "s3cret")):
            wait_until(lambda label=label: self.texts("dialog label") == [label])
            self.press(key, Keys.ENTER)
        wait_until(lambda: self.texts("#model") == ["desk"])
        self.say(ASKED)
        server.stop()
        self.press("thanks", Keys.ENTER)
        wait_until(lambda: self.texts("#problem"))
        self.assertEqual(
            self.browser.find_element(By.ID, "message").get_property("value"), "thanks"
        )

    def test_rating_from_start_to_results(self):
        logs = self.write("rated.jsonl", as_logs([[user(MARKUP)]] * 2))
        files = [self.write("good.txt", "fine\nfine\n"), self.write("bad.txt", f"{MARKUP}\n" * 2)]
        systems = [word for file in files for word in ("--replies", file)]
        ratings = self.folder / "ratings.jsonl"
        server = self.start("rate", logs, "--verbatim", *systems, "-o", ratings)
        for number, name in ((1, "Ann"), (2, "")):  # the second visit goes on where the first ended
            self.visit(server, (360, 700, "dark"))
            self.press(name, Keys.ENTER)
            wait_until(lambda number=number: self.texts("#title") == [f"Dialog {number}"])
            self.assertNotRegex(self.browser.page_source, r"good\.txt|bad\.txt")
            self.assertEqual(self.texts(".bubble"), [MARKUP])
            self.assertEqual(sorted(self.texts(".reply p")), [MARKUP, "fine"])
            self.assertFitsAndIsDark()
            self.press(*("5" if text == "fine" else "2" for text in self.texts(".reply p")))
            wait_until(lambda: len(self.texts("[aria-pressed=true]")) == 2)
            self.assertEqual(len(ratings.read_text().splitlines()), 1 + 2 * number)
        self.press(Keys.ENTER)
        wait_until(lambda: self.texts("#systems td"))
        self.assertEqual(self.texts("#systems td:nth-child(1)"), list(map(str, files)))
        self.assertEqual(self.texts("#systems td:nth-child(2)"), ["5.00", "2.00"])


if __name__ == "__main__":
    unittest.main()
