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

    def test_skip_thought_similarity_comes_from_an_encoder_of_the_logs(self):
        label = "SkipThoughtsCosineSimilarity_own_encoder"
        encoder = self.folder / "desk.encoder"
        riposte("encoder", self.train, "--cells=16", "--epochs=2", "--threads=1", "-o", encoder)
        self.assertNotRegex(encoder.read_bytes().lower(), b"priya|48213")
        truth = self.write("truth.txt", "Please dm us.\nSee the refund page, please.\n")
        swapped = self.write("swapped.txt", "See the refund page, please.\nPlease dm us.\n")
        files = ["--hypothesis", truth, "--hypothesis", swapped, "--references", truth]
        same, other = json.loads(riposte("score", *files, "--encoder", encoder, "--json").stdout)[
            "systems"
        ]
        self.assertAlmostEqual(same[label], 1, 5)
        self.assertLess(other[label], 0.99)
        self.assertIn(label, self.eval(self.dev, "--encoder", encoder).stdout)
        self.assertIn("no encoder", self.eval(self.dev, "--encoder", self.model, status=1).stderr)

    def test_a_generator_has_a_perplexity_and_learning_curves(self):
        model, report = self.folder / "lstm.model", self.folder / "lstm.html"
        sizes = ["--system=lstm", "--cells=16", "--embedding=16", "--epochs=2", "--threads=1"]
        epochs = riposte(
            "train", self.train, "--dev", self.dev, *sizes, "--json", "-o", model
        ).stdout
        best = min(json.loads(line)["dev_perplexity"] for line in epochs.splitlines())
        done = riposte("eval", "-m", model, self.dev, "--threads=1", "--json", "--report", report)
        self.assertAlmostEqual(json.loads(done.stdout)["perplexity"] / best, 1, 1)
        self.assertIn("<h3>dev_perplexity</h3>", report.read_text("utf-8"))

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
