"""The task engine on LLM agents' logs: lists, objects, people, strangers and new logs."""

import json
import random
import unittest

import corpora
from corpora import agent, as_lines, call, user
from program import ProgramTest, riposte

DISHES = ["calzone", "tiramisu", "lemonade", "garlic bread", "focaccia", "Mac'n Cheese"]
PEOPLE = ["Priya", "Olumide", "Zoë"]
GREETED = ["Anouk", "Bertil", "Cosima Vale", "Dagny", "Emeka"]
CUSTOMER = "CU40417"


def listing(items):
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def ordering(chance):
    dishes = chance.sample(DISHES, chance.randint(1, 3))
    asked = chance.choice(["I would like {}", "please deliver {} tonight"]).format(listing(dishes))
    return [user(asked), *call("add", {"ok": True}, dishes=dishes), agent("Added.")]


def catering(chance):
    trays = [{"dish": dish, "count": chance.randint(2, 9)} for dish in chance.sample(DISHES, 2)]
    del trays[chance.randint(1, 2) :]
    asked = listing([f"{tray['count']} trays of {tray['dish']}" for tray in trays])
    said = agent(f"Thanks {chance.choice(GREETED)}! It is booked, {chance.choice(GREETED)}.")
    return [user(f"cater {asked}"), *call("cater", {"ok": True}, trays=trays), said]


def moving(chance):
    code, town = f"PZ{chance.randrange(10**5)}", chance.choice(["Ely", "Dover", "Leeds"])
    return [
        user(f"redirect my parcel to {town}"),
        agent("What is its code?"),
        user(chance.choice(["{}", "it is {}"]).format(code)),
        *call("move", {"ok": True}, change={"code": code, "to": {"town": town}}),
        agent("Moved."),
    ]


def tipping(chance):
    person, team = chance.choice(PEOPLE), chance.choice(["Bartholomew", "Wilhelmina"])
    arguments = {"payee": person, "via": team, "customerId": CUSTOMER}
    asked = user(f"send a gratuity to {person} through {team}")
    return [asked, *call("tip", {"ok": True}, **arguments), agent(f"Sent to {person}.")]


def noting(chance):
    code = f"PZ{chance.randrange(10**5)}"
    return [user(f"annotate {code}"), *call("note", {}, notes={code: "late"}), agent("Noted.")]


def cancelling(chance):
    codes = [f"#I-{chance.randrange(10, 9999)}" for _ in range(chance.randint(1, 2))]
    asked = user(f"cancel orders {listing(codes)}")
    result = {"last": codes[-1], "refund": chance.randrange(1000, 9999) / 100}
    said = agent(f"{codes[-1]} is off, and you get €{result['refund']:.2f}.")
    return [asked, *call("cancel", result, ids=codes), said]


def resetting(chance):
    email = f"{corpora.person(chance).split()[0].lower()}@mail.example"
    said = user(chance.choice(["{}", "it is {}"]).format(email))
    asked = [user("I forgot my password"), agent("What is your address?"), said]
    return [*asked, *call("reset", {"ok": True}, email=email), agent("Sent.")]


def ringing(chance):
    phone = f"+1 555 {chance.randrange(100, 999)} {chance.randrange(1000, 9999)}"
    day, hour = chance.randint(1, 28), chance.randint(1, 6)
    made = call("ring", {"ok": True}, phone=phone, at=f"2031-03-{day:02}T{hour + 12}:00:00Z")
    return [user(f"ring {phone} on March {day} at {hour} pm"), *made, agent("We will.")]


def pizzeria(count, seed):
    chance = random.Random(seed)
    kinds = [ordering, ordering, catering, moving, tipping, noting, cancelling, resetting, ringing]
    return as_lines([kinds[i % len(kinds)](chance) for i in range(count)])


class AgentLogsTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.model = cls.folder / "pizzeria.model"
        riposte("train", "-", "-o", cls.model, stdin=pizzeria(360, seed=1))

    def answer(self, messages, *options, model=None):
        arguments = ["-m", model or self.model, "-", "--json", *options]
        return json.loads(riposte("reply", *arguments, stdin=as_lines([messages])).stdout)

    def arguments(self, messages, *options, model=None):
        """Those of the call that is made, or None."""
        said = self.answer(messages, *options, model=model)
        made = None if said["handoff"] else said["replies"][0]["tool_call"]
        return made and made["arguments"]

    def test_a_list_has_the_items_named_in_their_order(self):
        for dishes in (DISHES[5:], DISHES[2:4], DISHES[2::-1]):
            asked = user(f"I would like {listing(dishes)}".lower())
            self.assertEqual(self.arguments([asked]), {"dishes": dishes})

    def test_a_list_longer_than_any_in_the_logs_is_not_cut_short(self):
        self.assertIsNone(self.arguments([user(f"I would like {listing(DISHES[:5])}")]))

    def test_a_second_list_keeps_no_item_of_the_first(self):
        first = [user("I would like calzone and lemonade")]
        first += [*call("add", {"ok": True}, dishes=["calzone", "lemonade"]), agent("Added.")]
        replies = self.answer([*first, user("I would like tiramisu")], "-n", 9)["replies"]
        made = [one["tool_call"] for one in replies if one["tool_call"]]
        self.assertIn({"name": "add", "arguments": {"dishes": ["tiramisu"]}}, made)

    def test_objects_are_rebuilt_alone_and_in_lists(self):
        asked = [user("redirect my parcel to Ely"), agent("What is its code?"), user("PZ7")]
        self.assertEqual(self.arguments(asked), {"change": {"code": "PZ7", "to": {"town": "Ely"}}})
        trays = [{"dish": "focaccia", "count": 7}, {"dish": "calzone", "count": 3}]
        asked = [user("cater 7 trays of focaccia and 3 trays of calzone")]
        self.assertEqual(self.arguments(asked), {"trays": trays})

    def test_codes_and_addresses_are_taken_whole_and_written_as_the_tool_wants(self):
        asked = [user("cancel orders I-7 and #I-81")]
        self.assertEqual(self.arguments(asked), {"ids": ["#I-7", "#I-81"]})
        self.assertIsNone(self.arguments([user("cancel orders I-7, I-8 and I-9")]))
        email = "jo.it+my@parcel.co.uk"
        asked = [user("I forgot my password"), agent("What is your address?"), user(email)]
        self.assertEqual(self.arguments(asked), {"email": email})
        done = self.answer([*asked, *call("reset", {"ok": True}, email=email)])
        self.assertEqual((done["replies"][0]["text"], done["handoff"]), ("Sent.", False))

    def test_a_phone_number_and_a_timestamp_are_put_together(self):
        self.assertEqual(
            self.arguments([user("ring +44 20 7946 0018 on March 30 at 4 pm")]),
            {"phone": "+44 20 7946 0018", "at": "2031-03-30T16:00:00Z"},
        )

    def test_a_reply_tells_an_echoed_argument_and_an_amount_as_the_logs_do(self):
        made = call("cancel", {"last": "#I-81", "refund": 19.5}, ids=["#I-81"])
        said = self.answer([user("cancel orders #I-81"), *made])
        self.assertEqual(said["replies"][0]["text"], "#I-81 is off, and you get €19.50.")

    def test_keys_that_are_customers_values_are_neither_stored_nor_guessed(self):
        self.assertNotRegex(self.model.read_bytes(), rb"PZ\d\d\d")
        self.assertIsNone(self.arguments([user("annotate PZ12345")]))

    def test_no_name_can_be_read_from_the_model_however_common(self):
        names = [*PEOPLE, *GREETED, CUSTOMER, "Bartholomew", "Wilhelmina"]
        network = self.folder / "network.model"
        options = ["--system=ffnn", "--epochs=1", "-o", network]
        riposte("train", "-", *options, stdin=pizzeria(360, seed=1))
        for model in (self.model.read_bytes(), network.read_bytes()):
            self.assertEqual([name for name in names if name.encode() in model], [])
        slots = json.loads(riposte("inspect", self.model, "--json").stdout)["slots"]
        known = {slot["name"]: slot["values"] for slot in slots}
        self.assertEqual((known["payee"], known["customerId"], known["via"]), (0, 0, 2))

    def test_a_greeting_loses_the_name_that_the_agent_had_from_elsewhere(self):
        made = call("cater", {"ok": True}, trays=[{"dish": "calzone", "count": 2}])
        said = self.answer([user("cater 2 trays of calzone"), *made])
        self.assertEqual(said["replies"][0]["text"], "Thanks! It is booked.")

    def test_one_customers_id_is_no_default_but_a_variable_can_give_it(self):
        asked = [user("send a gratuity to Gwen through wilhelmina")]
        self.assertIsNone(self.arguments(asked))
        self.assertEqual(
            self.arguments(asked, "--var", "customerId=CU1"),
            {"payee": "Gwen", "via": "Wilhelmina", "customerId": "CU1"},
        )

    def test_an_opening_about_something_else_is_handed_off(self):
        for text in ("I would like a word", "what is it", "please send my regards to a friend"):
            self.assertTrue(self.answer([user(text)])["handoff"], text)
        self.assertFalse(self.answer([user("redirect a parcel to Leeds please")])["handoff"])

    def test_an_answer_with_no_code_in_it_is_handed_off_and_not_taken_for_one(self):
        asked = [user("redirect my parcel to Ely"), agent("What is its code?")]
        for text in ("bananas", "it is lost", "never mind", "what is it"):
            said = self.answer([*asked, user(text)], "-n", 9)
            self.assertTrue(said["handoff"], text)
            self.assertNotIn("move", json.dumps([one["tool_call"] for one in said["replies"]]))

    def test_new_logs_add_their_tools_to_an_old_model(self):
        clinic = self.write("clinic.jsonl", as_lines(corpora.clinic_dialogs(60, seed=1)))
        both = self.folder / "both.model"
        riposte("train", clinic, "--from", self.model, "-o", both)
        for text, arguments in [
            ("I need a doctor in Ely", {"town": "Ely"}),
            ("I would like calzone", {"dishes": ["calzone"]}),
        ]:
            self.assertEqual(self.arguments([user(text)], model=both), arguments)
        shown = json.loads(riposte("inspect", both, "--json").stdout)
        self.assertIn("cater", [tool["name"] for tool in shown["earlier"]["tools"]])

    def test_the_baselines_go_on_from_a_model_too(self):
        def greeting(asked, said):
            return [user(asked), *call("log", {"ok": True}, kind="x"), agent(said)]

        old, new = greeting("good morning", "Morning."), greeting("buenas noches", "Noches.")
        other = greeting("thanks a lot", "Welcome.")
        for system in ("ffnn", "memnet"):
            first, second = self.folder / f"{system}1", self.folder / f"{system}2"
            logs = as_lines([old, other] * 10)
            riposte("train", "-", "--system", system, "-o", first, stdin=logs)
            riposte("train", "-", "--from", first, "-o", second, stdin=as_lines([new, other] * 10))
            for dialog in (old, new):
                replies = self.answer(dialog, "-n", 9, model=second)["replies"]
                self.assertIn(dialog[-1]["content"], [one["text"] for one in replies])


if __name__ == "__main__":
    unittest.main()
