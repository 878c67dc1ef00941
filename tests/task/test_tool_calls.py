"""The task engine on chat logs with tool calls."""

import datetime
import json
import unittest

import corpora
from corpora import agent, as_lines, call, user
from program import ProgramTest, riposte

DOCTORS = [{"doctor": "Ada Quill", "town": "Ely"}, {"doctor": "Bo Marsh", "town": "Ely"}]
FOUND = [user("I need a doctor in Ely"), *call("find", DOCTORS, town="Ely")]
OFFERED = [*FOUND, agent("Okay, so. You could see Ada Quill.")]


def proposed(when="on the 5th at three in the afternoon"):
    asked = [user(f"Book that {when}"), agent("So, well. What is your name?")]
    return [*OFFERED, *asked, user("I am Wren Tolliver")]


CONFIRMING = [
    *proposed(),
    agent("So, fine. Shall I book Ada Quill for Wren Tolliver on May 5 at 3 pm?"),
]


class ToolCallsTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.dialogs = corpora.clinic_dialogs(100, seed=1)
        cls.model = cls.folder / "clinic.model"
        riposte("train", cls.write("logs.jsonl", as_lines(cls.dialogs)), "-o", cls.model)

    def answer(self, messages, *options):
        done = riposte(
            "reply", "-m", self.model, "-", "--json", *options, stdin=as_lines([messages])
        )
        return json.loads(done.stdout)

    def best(self, messages, *options):
        return self.answer(messages, *options)["replies"][0]

    def calls(self, messages):
        made = (reply["tool_call"] for reply in self.answer(messages, "-n", 20)["replies"])
        return [one["name"] for one in made if one]

    def test_calls_of_new_dialogs_are_exact(self):
        logs = as_lines(corpora.clinic_dialogs(40, seed=2))
        done = riposte("eval", "-m", self.model, "-", "--json", "--no-overlap", stdin=logs)
        figures = json.loads(done.stdout)
        self.assertGreater(figures["call_f1"], 0.98)
        self.assertGreater(figures["exact_call_accuracy"], 0.95)

    def test_tools_and_their_rules_are_learned(self):
        tools = json.loads(riposte("inspect", self.model, "--json").stdout)["tools"]
        rules = {
            tool["name"]: (sorted(tool["required"]), tool["confirmed_first"]) for tool in tools
        }
        book = (["date", "doctor", "patient", "time"], True)
        self.assertEqual(rules, {"find": (["town"], False), "book": book})

    def test_an_alias_and_a_new_value_reach_the_call(self):
        for typed, town in [("NH", "New Haven"), ("ely", "Ely"), ("Quorn", "Quorn")]:
            made = self.best([user(f"I need a doctor in {typed}")])["tool_call"]
            self.assertEqual(made, {"name": "find", "arguments": {"town": town}})

    def test_an_optional_flag_is_set_by_the_words_for_it(self):
        made = self.best([user("I need a doctor in Ely for a home visit")])["tool_call"]
        self.assertEqual(made["arguments"], {"town": "Ely", "visits": True})

    def test_a_strange_first_turn_gives_no_call_and_no_report(self):
        said = self.answer([user("sing me something")], "-n", 20)
        self.assertTrue(said["handoff"])
        self.assertEqual([one for one in said["replies"] if one["tool_call"]], [])
        self.assertEqual([one for one in said["replies"] if "Nobody" in one["text"]], [])

    def test_a_missing_argument_is_asked_for(self):
        self.assertIn("Which town?", self.best([user("I need a doctor")])["text"])
        self.assertEqual(self.calls([user("I need a doctor")]), [])

    def test_a_call_waits_for_agreement_to_its_very_values(self):
        self.assertNotIn("book", self.calls(proposed()))
        self.assertIn(
            "Ada Quill for Wren Tolliver on 2031-05-05 at 15:00", self.best(proposed())["text"]
        )
        for answer in ("Yes, make it 4 pm", "No", "Thanks", "never"):
            self.assertNotIn("book", self.calls([*CONFIRMING, user(answer)]))
        arguments = {
            "doctor": "Ada Quill",
            "patient": "Wren Tolliver",
            "date": "2031-05-05",
            "time": "15:00",
        }
        made = self.best([*CONFIRMING, user("Yes")])["tool_call"]
        self.assertEqual(made, {"name": "book", "arguments": arguments})

    def test_dates_are_counted_from_the_day_given(self):
        for when, date in [("tomorrow", "2033-01-01"), ("on the 5th", "2033-01-05")]:
            said = self.best(proposed(f"{when} at 3 pm"), "--var", "today=2032-12-31")
            self.assertIn(date, said["text"])
        done = riposte(
            "reply", "-m", self.model, "-", "--var", "today=soon", stdin=as_lines([FOUND]), status=2
        )
        self.assertIn("must be a date", done.stderr)

    def test_a_chat_counts_dates_from_the_clock(self):
        typed = [FOUND[0]["content"], json.dumps(DOCTORS), "Book that tomorrow at 3 pm"]
        before = datetime.date.today()
        said = riposte("chat", "-m", self.model, stdin="\n".join([*typed, "I am Wren Tolliver\n"]))
        tomorrows = {day + datetime.timedelta(1) for day in (before, datetime.date.today())}
        self.assertTrue(any(str(day) in said.stdout for day in tomorrows), said.stdout)

    def test_replies_hold_the_current_results(self):
        self.assertIn("Ada Quill", self.best(FOUND)["text"])
        self.assertIn("Bo Marsh", self.best([*OFFERED, user("Anyone else?")])["text"])
        nothing = [*OFFERED, user("I need a doctor in Dover"), *call("find", [], town="Dover")]
        texts = [reply["text"] for reply in self.answer(nothing, "-n", 20)["replies"]]
        self.assertIn("Nobody is free", texts[0])
        self.assertEqual([text for text in texts if "You could see" in text], [])

    def test_no_name_or_code_is_in_the_model(self):
        made = [
            one["function"]
            for dialog in self.dialogs
            for turn in dialog
            for one in turn.get("tool_calls", [])
        ]
        bookings = [json.loads(one["arguments"]) for one in made if one["name"] == "book"]
        words = {word for one in bookings for word in f"{one['patient']} {one['doctor']}".split()}
        model = self.model.read_bytes()
        self.assertGreater(len(words), 100)
        self.assertEqual([word for word in words if word.encode() in model], [])
        self.assertNotRegex(model, rb"ZX\d{6}")

    def test_odd_results_are_handled(self):
        many = [{"doctor": f"Doc Number{i}", "town": "Ely"} for i in range(20000)]
        for result, expected in [
            (many, "Doc Number0"),
            ({"page": 1, "rows": DOCTORS}, "Ada Quill"),
        ]:
            self.assertIn(
                expected, self.best([FOUND[0], *call("find", result, town="Ely")])["text"]
            )
        for content in ["", "null", "{}", "timed out", "[[[" * 1000]:
            replies = self.answer([*FOUND[:2], FOUND[2] | {"content": content}], "-n", 20)[
                "replies"
            ]
            self.assertEqual([one for one in replies if "You could see" in one["text"]], [])

    def test_parallel_calls_are_matched_with_their_results(self):
        first, second = call("find", DOCTORS, town="Ely"), call("weather", {"sky": "grey"})
        both = first[0] | {"tool_calls": second[0]["tool_calls"] + first[0]["tool_calls"]}
        self.assertIn("Ada Quill", self.best([FOUND[0], both, first[1], second[1]])["text"])

    def test_arguments_that_are_not_json_are_left_out_and_named_by_line(self):
        broken = call("find", [], town="Ely")
        broken[0]["tool_calls"][0]["function"]["arguments"] = "town=Ely"
        logs = self.write("broken.jsonl", as_lines([*self.dialogs[:5], [FOUND[0], *broken]]))
        done = riposte("train", logs, "-o", self.folder / "broken.model")
        self.assertRegex(done.stderr, "broken.jsonl.*not a JSON object.*line 6")

    def test_a_huge_dialog_is_answered_from_its_end(self):
        chatter = [user("Thanks"), agent("So, well. Goodbye.")] * 2500
        last = user("! " * 200000 + "I need a doctor in Ely")
        state = self.answer([*chatter, last], "--explain")["explanation"]["state"]
        self.assertEqual(state, {"town": "Ely"})


if __name__ == "__main__":
    unittest.main()
