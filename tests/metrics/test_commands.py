"""`score` and `combine`, as users call them."""

import gzip
import json
import unittest

from program import ProgramTest, riposte

REPLIES = [
    "Sorry, we can't find your parcels. Please e-mail Dr. Lee...",
    "the automobile was  quickly repaired and we're shipping it",
    "please get in touch with us about the 1,200 refund",
    "thanks !",
    "",
    "the children bought tickets for the U.S. flight – “today”",
]
FIRST = [
    "We are sorry that we can't locate the parcel. Email Dr. Lee.",
    "we repaired the car and it ships today",
    "please contact us about your refund of 1,200",
    "thanks !",
    "",
    "a child buys a ticket for today's US flight",
]
SECOND = [
    "sorry , your parcel is lost",
    "the car was quickly repaired and we are shipping it now",
    "contact us please",
    "you are welcome !",
    "good bye",
    "the children bought tickets",
]
PARAPHRASES = b"0.1\nget in touch with\ncontact\n0.2\nunused words\nother words\n"

# What pycocoevalcap 1.2 and METEOR 1.5 give for the texts and the table above.
EXPECTED = """Bleu_1: 0.585366
Bleu_2: 0.403239
Bleu_3: 0.275809
Bleu_4: 0.198551
METEOR: 0.370217
ROUGE_L: 0.667023
CIDEr: 1.461801
"""
THREE_MATCHERS = 0.35582110994697025


def lines(texts, end="\n"):
    return "".join(text + end for text in texts)


class Score(ProgramTest):
    def score(self, *options, replies=None, references=None, **more):
        replies = self.write("replies.txt", lines(REPLIES) if replies is None else replies)
        if references is None:
            references = [lines(FIRST), lines(SECOND)]
        files = [f"--references={self.write(f'r{i}.txt', r)}" for i, r in enumerate(references)]
        return riposte("score", "--hypothesis", replies, *files, *options, **more)

    def figures(self, *options, **files):
        return json.loads(self.score("--json", "--no-meteor", *options, **files).stdout)

    def test_equals_the_peers_under_their_labels(self):
        table = self.write("table.gz", gzip.compress(PARAPHRASES))
        self.assertEqual(self.score("--paraphrases", table).stdout[: len(EXPECTED)], EXPECTED)

    def test_meteor_without_paraphrases_has_another_label(self):
        figures = json.loads(self.score("--json").stdout)
        self.assertNotIn("METEOR", figures)
        self.assertAlmostEqual(figures["METEOR_no_paraphrases"], THREE_MATCHERS, 7)

    def test_a_file_saved_another_way_scores_the_same(self):
        clean = self.figures()
        for content in [
            "\ufeff" + lines(REPLIES, "\r\n"),
            lines(REPLIES, " \t\n"),
            lines(REPLIES)[:-1],
            gzip.compress(lines(REPLIES).encode()),
            lines(json.dumps({"replies": [{"text": r}, {"text": "no"}]}) for r in REPLIES),
            lines(f"{i} ||| {r} ||| -1\n{i} ||| no ||| lm=1 ||| -2" for i, r in enumerate(REPLIES)),
        ]:
            self.assertEqual(self.figures(replies=content), clean)

    def test_references_may_come_in_one_file(self):
        clean = self.figures()
        items = list(zip(REPLIES, FIRST, SECOND, strict=True))
        arrays = lines(json.dumps([a, b]) for _, a, b in items)
        self.assertEqual(self.figures(references=[arrays]), clean)
        for dialog in [
            "# a comment\nU: hi\nS_REF: {1}\nS_REF: {2}\nS_HYP: {0}\n",
            "S_REF: {1}\nS_REF: {2}\nS_HYP: {0}",
            "U: hi\nS_HYP: {0}\nS_REF: {1}\nS_REF: {2}",
        ]:
            dstc6 = lines(dialog.format(*item) for item in items)
            self.assertEqual(self.figures(replies=dstc6, references=[]), clean)

    def test_a_reply_that_looks_like_markup_is_one_item(self):
        odd = lines(["S_HYP: hello", "0 ||| a ||| 1", "[1]", "fine thanks", "ok"])
        self.assertEqual(self.figures(replies=odd, references=[odd])["items"], 5)

    def test_tokenize_serves_raw_text_in_any_script(self):
        files = {
            "replies": "Thanks, Team!\n我们很抱歉\n",
            "references": ["thanks , team !\n很抱歉\n"],
        }
        self.assertAlmostEqual(self.figures(**files)["Bleu_1"], 0)
        self.assertGreater(self.figures("--tokenize", **files)["Bleu_1"], 0.6)

    def test_several_systems_are_compared_with_the_first(self):
        perfect = self.write("perfect.txt", lines(FIRST))
        first, second = self.figures("--hypothesis", perfect)["systems"]
        self.assertEqual(first["CIDEr"], self.figures()["CIDEr"])
        self.assertEqual(second["intervals"]["ROUGE_L"], [1, 1])
        self.assertAlmostEqual(second["against_first"]["ROUGE_L"]["gain"], 1 - first["ROUGE_L"], 6)
        self.assertRegex(self.score("--hypothesis", perfect).stdout, r"perfect.txt +1.000000 .*p =")

    def test_a_text_too_long_for_meteor_costs_only_meteor(self):
        done = self.score(replies="! " * 20000 + "\nhi\n", references=["! " * 20000 + "\nhi\n"])
        self.assertIn("no METEOR: item 1 has a text of over 2000 words", done.stderr)
        self.assertIn("ROUGE_L: 1.000000", done.stdout)

    def test_empty_lines_after_the_last_dialog_are_ignored(self):
        self.assertEqual(self.score(replies=lines(REPLIES) + "\n \n").stdout, self.score().stdout)

    def test_bad_input_gets_one_line_that_names_the_cause(self):
        not_a_table = self.write("notes.txt", "0.5\na\nb\nhello\n")
        for options, files, cause in [
            ([], {"replies": "\n" + lines(REPLIES)}, "replies.txt has 7 items but"),
            ([], {"replies": ""}, "replies.txt: it is empty"),
            ([], {"replies": b"ok\ncan\x92t\n"}, "replies.txt:2:"),
            ([], {"replies": "0 ||| a ||| 1\n2 ||| b ||| 1\n"}, "replies.txt:2: item 2"),
            ([], {"replies": "0 ||| a ||| high\n"}, "replies.txt:1: 'high' is no score"),
            ([], {"replies": '["a"]\n["b", 3]\n'}, "replies.txt:2: expected an array"),
            ([], {"replies": "U: hi\nS_HYP: a\n", "references": []}, "no S_REF lines"),
            ([], {"replies": "U: hi\nS_REF: a\n", "references": []}, "dialog 1 has no S_HYP"),
            (["--paraphrases", not_a_table], {}, "notes.txt:4: expected a probability"),
            (["--vectors", not_a_table], {}, "notes.txt:1: expected a word"),
            (["--wordnet", self.folder], {}, "index.noun: cannot read it"),
        ]:
            done = self.score(*options, status=1, **files)
            self.assertIn(cause, done.stderr)
            self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
        self.score(references=[], status=2)


class Combine(ProgramTest):
    def combine(self, *contents, options=(), **more):
        files = [self.write(f"{i}.txt", content) for i, content in enumerate(contents)]
        return riposte("combine", *files, *options, **more).stdout

    def test_picks_the_reply_that_the_others_agree_with(self):
        systems = ["please dm\n\n\n", "please dm your number\n\n\n", "send your number\nhi\n\n"]
        self.assertEqual(self.combine(*systems), "please dm your number\nhi\n\n")

    def test_scores_and_weights_decide_between_strangers(self):
        n_best = "0 ||| a b ||| -9\n0 ||| c d ||| -1\n"
        self.assertEqual(self.combine(n_best), "c d\n")
        self.assertEqual(self.combine(n_best, "e f\n"), "e f\n")
        self.assertEqual(
            self.combine(n_best, "e f\n", options=["--weight=2", "--weight=1"]), "c d\n"
        )
        self.combine(n_best, "e f\n", options=["--weight=2"], status=2)

    def test_reads_replies_between_tabs(self):
        self.assertEqual(self.combine("a b\tc d e\tc d e f\n", "c d e\tg\n"), "c d e\n")

    def test_keeps_dstc6_context_and_one_record_for_a_reply(self):
        dstc6 = "U: hi\nS_REF: hello\nS_HYP: go away\n"
        odd = json.dumps(["one\nS_HYP: two"]) + "\n"
        combined = self.combine(dstc6, odd, odd, options=["--format", "dstc6"])
        self.assertEqual(combined, "U: hi\nS_REF: hello\nS_HYP: one S_HYP: two\n\n")

    def test_files_of_unequal_length_are_refused(self):
        self.combine("a\nb\n", "a\n", status=1)


if __name__ == "__main__":
    unittest.main()
