"""`eval` with a real model, as users call it."""

import json
import unittest

from program import ProgramTest, riposte

TOPICS = ["parcel", "refund", "password", "invoice", "voucher"]


def exchange(asked, answered):
    turns = [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]
    return json.dumps({"messages": turns}) + "\n"


def logs(count):
    """Three replies in five are the same; the rest are on five topics."""
    return "".join(
        exchange(
            f"help with my {TOPICS[i // 5 % 5]}", f"See the {TOPICS[i // 5 % 5]} page, please."
        )
        if i % 5 < 2
        else exchange("this is very bad", "Please dm us.")
        for i in range(count)
    )


class Eval(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        private = exchange("where is order #48213?", "Hi Priya, #48213 goes to 9 Elm Rd.")
        cls.train = cls.write("train.jsonl", logs(200) + private)
        cls.dev = cls.write("dev.jsonl", logs(50))
        cls.private = cls.write("private.jsonl", logs(5) + private)
        cls.model = cls.folder / "desk.model"
        riposte(
            "train",
            cls.train,
            "--dev",
            cls.dev,
            "--system=examples",
            "--threads=1",
            "-o",
            cls.model,
        )

    def eval(self, *arguments, **more):
        return riposte("eval", "-m", self.model, "--threads=1", *arguments, **more)

    def test_prints_the_commonest_replys_share(self):
        output = self.eval(self.dev).stdout
        self.assertIn("turns: 50\n", output)
        self.assertIn("commonest_reply_share: 0.600000\n", output)
        self.assertRegex(output, r"ROUGE_L: (0\.9|1\.0)")

    def test_several_models_are_followed_by_their_combination(self):
        figures = json.loads(self.eval("-m", self.model, self.dev, "--json").stdout)
        names = [system["name"] for system in figures["systems"]]
        self.assertEqual(names, [str(self.model), str(self.model), "combined"])
        self.assertEqual(figures["systems"][1]["against_first"]["CIDEr"]["gain"], 0)

    def test_the_report_holds_no_details_and_fetches_nothing(self):
        report = self.folder / "report.html"
        self.eval(self.private, "--report", report)
        page = report.read_text("utf-8")
        self.assertIn("Dialog 6, turn 2", page)
        self.assertNotRegex(page, "Priya|48213|Elm|<script|src=|href=")

    def test_the_report_never_replaces_an_input(self):
        before = self.dev.read_bytes()
        self.eval(self.dev, "--report", self.dev, status=2)
        self.eval(self.dev, "--report", self.model, status=2)
        self.assertEqual(self.dev.read_bytes(), before)

    def test_a_report_that_cannot_be_written_is_an_error(self):
        done = self.eval(self.dev, "--report", self.folder / "missing" / "r.html", status=1)
        self.assertIn("cannot write it", done.stderr)


if __name__ == "__main__":
    unittest.main()
