"""Replies from the command line: their quality on planted faults, and the output formats."""

import json
import os
import re
import subprocess
import unittest

from program import RIPOSTE, ProgramTest, riposte
from shop import TINY_LSTM, TOPICS, answers, exchanges, jsonl, texts, train

AWKWARD = "First line.\nS_HYP: second ||| third\tline\u2028end"
JUNK = "Buy cheap watches from my cousin."
MORE_TOPICS = {"tell me a story": AWKWARD, "any tips for me": JUNK}
QUESTIONS = [[question] for question in TOPICS]


class ReplyTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        logs = jsonl(*exchanges(TOPICS | MORE_TOPICS))
        cls.desk = train(cls.folder / "desk", logs, "--threads", 1)
        fast = ["--epochs", 30, "--patience", 30, "--learning-rate", 0.02, "--dropout", 0]
        cls.lstm = train(cls.folder / "lstm", jsonl(*exchanges()), *TINY_LSTM, *fast)

    def reply(self, model, dialogs, *options, **settings):
        return riposte("reply", "-m", model, *options, "-", stdin=jsonl(*dialogs), **settings)

    def test_each_topic_gets_its_reply_alone_or_combined(self):
        expected = "".join(reply + "\n" for reply in TOPICS.values())
        for options in [[], ["-m", self.desk]]:
            self.assertEqual(self.reply(self.lstm, QUESTIONS, *options).stdout, expected)
        self.assertEqual(self.reply(self.desk, QUESTIONS).stdout, expected)

    def test_a_common_reply_does_not_drown_the_topics(self):
        vague = [
            "it fails",
            "help me",
            "this is bad",
            "not happy",
            "a problem",
            "fix it",
            "why",
            "no",
        ]
        logs = jsonl(*exchanges(), *exchanges(dict.fromkeys(vague, "Please DM us.")))
        model = train(self.folder / "drowned", logs, "--threads", 1)
        self.assertEqual(self.reply(model, QUESTIONS).stdout.splitlines(), list(TOPICS.values()))

    def test_a_reply_is_the_same_alone_in_a_batch_and_on_8_threads(self):
        dialogs = [exchange[:1] for exchange in exchanges()[::5]]
        for model, options in [(self.desk, []), (self.lstm, []), (self.lstm, ["--temperature", 2])]:
            batch = answers(model, dialogs, "-n", 3, "--threads", 1, *options)
            self.assertEqual(answers(model, dialogs, "-n", 3, "--threads", 8, *options), batch)
            alone = answers(model, dialogs[17:18], "-n", 3, *options)
            self.assertEqual(alone[0]["replies"], batch[17]["replies"])

    def test_the_true_reply_is_withheld_and_every_turn_is_answered(self):
        dialog = ["when are you open", "Wrong.", "can i get a refund", "Wrong again."]
        turns = answers(self.desk, [dialog, ["hello"]], "--every-turn")
        self.assertEqual([answer["turn"] for answer in turns], [2, 4])
        one_by_one = answers(self.desk, [dialog[:1], dialog[:3], dialog])
        self.assertEqual(
            [texts(answer) for answer in one_by_one], [texts(turns[i]) for i in (0, 1, 1)]
        )

    def test_an_awkward_reply_stays_one_record(self):
        dialogs = [["tell me a story", AWKWARD], [AWKWARD], []]
        self.assertIn("S_HYP", texts(answers(self.desk, dialogs)[0])[0])
        lines = self.reply(self.desk, dialogs, "-n", 2).stdout.splitlines()
        self.assertEqual([line.count("\t") for line in lines[:1]], [1])
        self.assertEqual(len(lines), 3)
        self.assertEqual(len(self.reply(self.desk, dialogs, "--json").stdout.splitlines()), 3)
        records = self.reply(self.desk, dialogs, "--dstc6").stdout.splitlines()
        labels = [line.split(":")[0] for line in records]
        self.assertEqual(labels, ["U", "S_REF", "S_HYP", "", "U", "S_HYP", "", "S_HYP", ""])

    def test_a_junk_reply_shows_its_source_and_can_be_blocked(self):
        junk = answers(self.desk, [["any tips for me"]])[0]["replies"][0]
        self.assertEqual(junk["text"], JUNK)
        self.assertRegex(junk["source"], r"\d")
        blocked = self.write("blocked.txt", "\ufeffCHEAP  watches \r\n\r\n")
        answer = answers(self.desk, [["any tips for me"]], "-n", 3, "--block", blocked)[0]
        self.assertNotIn(JUNK, texts(answer))
        latin = self.write("latin.txt", b"fine\ncan\x92t\n")
        self.assertIn("latin.txt:2", self.reply(self.desk, [], "--block", latin, status=1).stderr)

    def test_a_young_model_with_a_large_bonus_does_not_loop(self):
        model = train(self.folder / "young", jsonl(*exchanges()), *TINY_LSTM, "--epochs", 1)
        for answer in answers(model, QUESTIONS[:2], "--max-words", 100, "--word-bonus", 20):
            self.assertNotRegex(texts(answer)[0].lower() + " ", r"\b((?:\w+\W+){2,})\1")

    def test_a_small_vocabulary_gives_no_unknown_word_or_placeholder(self):
        logs = [
            [
                f"question {i}",
                f"Hi @user{i} see https://x.example/{i} for {chr(97 + i % 26) * (2 + i // 26)}",
            ]
            for i in range(200)
        ]
        options = [*TINY_LSTM, "--vocab", 50, "--epochs", 3, "--learning-rate", 0.02]
        model = train(self.folder / "small", jsonl(*logs), *options)
        for answer in answers(model, [["question 7"], ["what"]], "-n", 5):
            self.assertEqual([text for text in texts(answer) if re.search("[<>⟦⟧]", text)], [])

    def test_huge_turns_and_dialogs_get_one_line_each(self):
        dialogs = [["! " * 200_000], ["hello", "Hello."] * 2500 + ["when are you open"]]
        self.assertEqual(len(self.reply(self.lstm, dialogs).stdout.splitlines()), 2)
        self.assertEqual(self.reply(self.desk, dialogs).stdout.splitlines()[1], "We open at nine.")

    def test_min_confidence_hands_off(self):
        self.assertTrue(answers(self.lstm, QUESTIONS[:1], "--min-confidence", 1)[0]["handoff"])
        self.assertEqual(self.reply(self.lstm, QUESTIONS, "--min-confidence", 1).stdout, "\n" * 5)

    def test_rank_orders_listed_replies_with_any_system(self):
        replies = self.write("replies.txt", "\n".join(TOPICS.values()))
        for models in [[self.desk], [self.lstm], [self.desk, "-m", self.lstm]]:
            done = riposte(
                "rank", "-m", *models, "--candidates", replies, "-", stdin=jsonl(*QUESTIONS)
            )
            for number, ranking in enumerate(json.loads(done.stdout), 1):
                ranks = ranking["lst_candidate_id"]
                self.assertEqual(ranks[0], {"candidate_id": str(number), "rank": 1})
                self.assertEqual([entry["rank"] for entry in ranks], [1, 2, 3, 4, 5])
        done = riposte("rank", "-m", self.desk, "-", stdin=jsonl(*QUESTIONS), status=1)
        self.assertIn("--candidates", done.stderr)

    def test_lists_of_lines_are_read_however_they_were_saved(self):
        def ranked(path, status=0):
            options = ["-m", self.desk, "--scores", "--candidates", path, "-"]
            return riposte("rank", *options, stdin=jsonl(*QUESTIONS), status=status)

        plain = ranked(self.write("plain.txt", 'Yes, it is "on"\n"No"\nSorry\n')).stdout
        for saved in [
            'Yes, it is "on"\r"No"\rSorry',
            '\ufeff"Yes, it is ""on"""\r\n"""No"""\r\n\r\nSorry \r\n',
        ]:
            self.assertEqual(ranked(self.write("saved.txt", saved)).stdout, plain)
        self.assertIn(":2: this is not", ranked(self.write("bad", b"a\r\n\x92"), 1).stderr)
        self.assertIn("limit of 32 MB", ranked("/dev/zero", 1).stderr)

    def test_a_damaged_model_gets_one_line(self):
        whole = self.lstm.read_bytes()
        flipped = whole[:-100] + bytes([whole[-100] ^ 1]) + whole[-99:]
        checkpoint = (self.folder / "lstm.checkpoint").read_bytes()
        for content in [b"", b"not a model", whole[:50], whole[:-1], flipped, checkpoint]:
            done = self.reply(self.write("damaged", content), QUESTIONS, status=1)
            self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
            self.assertIn(str(self.folder / "damaged"), done.stderr)

    def test_output_that_cannot_be_written_is_a_failure(self):
        logs = self.write("questions.jsonl", jsonl(*QUESTIONS))
        reading, closed_pipe = os.pipe()
        os.close(reading)
        with open("/dev/full", "w") as full, open(closed_pipe, "w") as closed:
            for stream, cause in [(full, "No space left"), (closed, "closed")]:
                command = [RIPOSTE, "reply", "-m", self.lstm, logs]
                done = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True)
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)

    def test_inspect_tells_a_model_from_logs(self):
        self.assertIn("system: lstm\n", riposte("inspect", self.lstm).stdout)
        self.assertIn("qdlm", riposte("inspect", self.lstm, "--flow", status=1).stderr)
        logs = self.write("shown.jsonl", jsonl(*exchanges()))
        self.assertIn("where is my parcel", riposte("inspect", logs).stdout)


if __name__ == "__main__":
    unittest.main()
