"""Conversations with the models of the synthetic sample, by pipe and in a terminal."""

import json
import os
import pty
import subprocess
import unittest

from program import RIPOSTE, ProgramTest, riposte
from shop import SAMPLE, answers, texts


class ChatTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.desk, cls.orders = cls.folder / "desk", cls.folder / "orders"
        riposte("train", SAMPLE / "help-desk.csv", "-o", cls.desk, "--threads", 1)
        riposte("train", SAMPLE / "orders.jsonl", "-o", cls.orders, "--threads", 1)

    def chat(self, model, lines, *options):
        done = riposte("chat", "-m", model, *options, stdin="".join(f"{line}\n" for line in lines))
        return done.stdout.splitlines()

    def test_a_reply_takes_its_details_from_this_conversation(self):
        said = self.chat(self.desk, ["Where is my parcel?", "It's BW77001"])
        self.assertIn("order number", said[0])
        self.assertIn("BW77001", said[1])

    def test_new_forgets_and_quit_ends(self):
        lines = ["Where is my parcel?", "/new\r", "I forgot my password", "/quit", "Hello"]
        alone = texts(answers(self.desk, [["I forgot my password"]])[0])
        self.assertEqual(self.chat(self.desk, lines)[1:], alone)

    def test_a_blocked_reply_is_blocked_for_every_customer(self):
        seen = self.chat(self.desk, ["Where is my parcel?", "It's BW77001"])[1]
        blocked = self.write("blocked.txt", seen)
        other = self.chat(
            self.desk, ["Where is my parcel?", "BW12345"], "--block", blocked, "-n", 3
        )
        self.assertNotIn(seen.replace("BW77001", "BW12345"), other)

    def test_a_hand_off_is_shown(self):
        self.assertIn("hand-off", self.chat(self.desk, ["xqzt vvrk plomb"])[0])

    def test_a_call_is_printed_and_takes_its_result(self):
        result = json.dumps({"carrier": "Swiftpost", "arrives": "Friday"})
        said = self.chat(self.orders, ["Where is my order?", "It's BW77001", result])
        self.assertEqual(said[0], "Of course. What is your order number?")
        name, arguments = said[1].removesuffix(")").split("(", 1)
        self.assertEqual((name, json.loads(arguments)), ("find_order", {"order_id": "BW77001"}))
        self.assertIn("BW77001 is with Swiftpost and arrives on Friday", said[2])

    def test_a_call_is_an_object_in_json(self):
        reply = answers(self.orders, [["Where is order BW77001?"]], "--explain")[0]
        call = {"name": "find_order", "arguments": {"order_id": "BW77001"}}
        self.assertEqual(reply["replies"][0]["tool_call"], call)
        self.assertTrue(reply["explanation"])

    def test_the_flow_is_graphviz(self):
        self.assertTrue(riposte("inspect", self.orders, "--flow").stdout.startswith("digraph"))

    def test_the_knowledge_base_answers_calls(self):
        cities = ["rome", "oslo", "lima", "bern"]
        rows = "".join(f"{city}_inn,{city},{city}_line\n" for city in cities)
        known = self.write("inns.csv", "name,city,phone\n" + rows)
        dialogs = "".join(
            f"1 hello\twhich city\n2 {wish} {city}\tone moment\n3 <SILENCE>\tapi_call {city}\n"
            f"4 {city}_inn city {city}\n5 {city}_inn phone {city}_line\n"
            f"6 <SILENCE>\ttry {city}_inn\n\n"
            for city in cities
            for wish in ["in", "to", "near", "around", "at", "by"]
        )
        model = self.folder / "inns"
        riposte("train", self.write("inns.txt", dialogs), "--kb", known, "-o", model)
        expected = ["which city", "one moment", "api_call oslo", "try oslo_inn"]
        self.assertEqual(self.chat(model, ["hello", "in oslo"]), expected)
        newer = self.write("newer.csv", "name,city,phone\nfjord_inn,oslo,fjord_line\n")
        self.assertEqual(self.chat(model, ["hello", "in oslo"], "--kb", newer)[3], "try fjord_inn")

    def test_a_terminal_gets_prompts_and_line_editing(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [RIPOSTE, "chat", "-m", self.desk]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, env={"TERM": "vt100"}) as run:
            os.close(theirs)
            screen = b""
            for prompts, keys in enumerate([b"password\x01I forgot my \r", b"/quit\r"], 1):
                while screen.count(b"you> ") < prompts:
                    screen += os.read(ours, 4096)
                os.write(ours, keys)
        self.assertEqual(run.returncode, 0)
        self.assertRegex(screen.decode(), "agent> .*Reset your password")


if __name__ == "__main__":
    unittest.main()
