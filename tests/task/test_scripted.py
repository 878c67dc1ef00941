"""The task engine on scripted logs in bAbI's form."""

import json
import re
import unittest

import corpora
from program import ProgramTest, riposte


class ScriptedTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.logs = cls.write("logs.txt", corpora.ferry_logs(150, seed=1))
        cls.kb = cls.write("kb.txt", corpora.knowledge_base())
        cls.model = cls.train("ferry.model", cls.logs, "--kb", cls.kb)

    @classmethod
    def train(cls, name, *arguments):
        riposte("train", *arguments, "-o", cls.folder / name, "--threads", 1)
        return cls.folder / name

    def dialogs_right(self, model, logs):
        done = riposte("eval", "-m", model, "-", "--json", "--no-overlap", stdin=logs)
        return json.loads(done.stdout)["per_dialog_accuracy"]

    def reply(self, turns, *options):
        messages = [(corpora.user, corpora.agent)[i % 2](text) for i, text in enumerate(turns)]
        logs = corpora.as_lines([messages])
        return json.loads(
            riposte("reply", "-m", self.model, "-", "--json", *options, stdin=logs).stdout
        )

    def test_new_dialogs_are_right_even_with_values_that_only_the_knowledge_base_has(self):
        for new_values in (False, True):
            logs = corpora.ferry_logs(60, seed=2, new_values=new_values)
            self.assertEqual(self.dialogs_right(self.model, logs), 1)

    def test_no_word_of_the_logs_is_known_beforehand(self):
        def rename(text):
            return re.sub(r"[A-Za-z_]+", lambda word: "q" + word[0].lower()[::-1], text)

        logs = self.write("renamed.txt", rename(self.logs.read_text()))
        kb = self.write("renamed-kb.txt", rename(self.kb.read_text()))
        model = self.train("renamed.model", logs, "--kb", kb)
        self.assertEqual(self.dialogs_right(model, rename(corpora.ferry_logs(60, seed=2))), 1)

    def test_a_correction_leaves_the_value_that_was_meant(self):
        for answer in ("not elmby, firth", "firth rather than elmby", "firth"):
            said = self.reply(["hi", "ahoy", "i need a trip", "which port", answer], "--explain")
            self.assertEqual(said["explanation"]["state"], {"port": "firth"})

    def test_a_dubious_mention_fills_no_slot(self):
        turns = ["hi", "ahoy", "i need a trip", "which port", "maybe firth but let me think"]
        said = self.reply(turns, "--explain")
        self.assertEqual(said["replies"][0]["text"], "take your time")
        self.assertEqual(said["explanation"]["state"], {})
        self.assertEqual(said["explanation"]["turns"][-1]["form"], ["DUBIOUS", "NONE"])

    def test_no_call_is_made_while_a_slot_is_missing(self):
        said = self.reply(["hi", "ahoy", "i need a trip from firth", "one moment", ""], "-n", 20)
        self.assertEqual(
            [reply["tool_call"] for reply in said["replies"] if reply["tool_call"]], []
        )
        self.assertEqual(said["replies"][0]["text"], corpora.QUESTIONS["craft"])

    def test_a_turn_about_something_else_is_handed_off(self):
        self.assertFalse(self.reply(["hi", "ahoy", "i need a trip"])["handoff"])
        self.assertTrue(self.reply(["hi", "ahoy", "my printer keeps eating paper"])["handoff"])

    def test_a_required_slot_is_asked_last_and_passed_last(self):
        require = ["--require", f"deck={corpora.DECK_QUESTION}"]
        turns = ["hi", "ahoy", "i need a trip from firth"]
        for question, answer in [
            ("what kind of boat", "on a yawl"),
            (corpora.DECK_QUESTION, "upper"),
            ("one moment", ""),
        ]:
            self.assertEqual(self.reply(turns, *require)["replies"][0]["text"], question)
            turns += [question, answer]
        self.assertEqual(
            self.reply(turns, *require)["replies"][0]["text"], "api_call firth yawl upper"
        )

    def test_a_required_slot_with_unknown_values_takes_the_whole_answer(self):
        turns = [
            "hi",
            "ahoy",
            "i need a trip from firth on a yawl",
            "who travels",
            "Ann Lee.",
            "one moment",
            "",
        ]
        made = self.reply(turns, "--require", "guest=who travels")["replies"][0]["tool_call"]
        self.assertEqual(made["arguments"], {"port": "firth", "craft": "yawl", "guest": "Ann Lee"})
        done = riposte("reply", "-m", self.model, self.logs, "--require", "dekc", status=2)
        self.assertIn("no field dekc", done.stderr)

    def test_ranking_finds_the_question_that_it_never_saw(self):
        texts = ["one moment", "which port", "that will do", "try larch", corpora.DECK_QUESTION]
        example = {
            "dialog_id": "d",
            "utterances": ["hi", "ahoy", "i need a trip from firth on a yawl"],
            "candidates": [{"candidate_id": text, "utterance": text} for text in texts],
        }
        path = self.write("rank.json", json.dumps([example]))
        for options, best in [([], "one moment"), (["--require", "deck"], corpora.DECK_QUESTION)]:
            answers = json.loads(riposte("rank", "-m", self.model, path, *options).stdout)
            first = min(answers[0]["lst_candidate_id"], key=lambda one: one["rank"])
            self.assertEqual(first["candidate_id"], best)

    def test_chat_books_from_start_to_end(self):
        fleet = [name for name in corpora.FLEET if name.startswith("yew_sloop")]
        second = sorted(fleet, key=lambda name: int(corpora.FLEET[name]["fare"]))[1]
        typed = (
            "hi\ni need a trip\nyew bay\non a sloop\nanother\nthat will do\nhow do i reach them\n"
        )
        for options in ([], ["--kb", self.kb]):
            lines = riposte("chat", "-m", self.model, *options, stdin=typed).stdout.splitlines()
            self.assertIn("api_call yew bay sloop", lines)
            self.assertEqual(lines[-2:], ["booked", f"call {second}_radio"])

    def test_inspect_shows_the_order_and_the_flow(self):
        shown = json.loads(riposte("inspect", self.model, "--json").stdout)
        self.assertEqual(shown["results_order"], ["fare, lowest first"])
        self.assertRegex(shown["flow"], r'(?s)^digraph.*label="how about \{entity\}".* -> ')

    def test_the_same_seed_gives_the_same_bytes(self):
        again = self.train("again.model", self.logs, "--kb", self.kb)
        self.assertEqual(again.read_bytes(), self.model.read_bytes())


if __name__ == "__main__":
    unittest.main()
