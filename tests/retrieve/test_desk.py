"""The default system, the examples and `vectors`, as users call them."""

import json
import random
import unittest

from program import ROOT, ProgramTest, riposte

TOPICS = {
    "refund": "Refunds reach your card within five days.",
    "password": "Use the reset link on the sign-in page.",
    "invoice": "Invoices are under Documents in your account.",
    "warranty": "Everything has a warranty of two years.",
    "delivery": "Parcels leave our depot each morning.",
}
FRAMES = ("a question about my {}", "help with the {} please", "what about the {}?", "{} trouble")
COMPLAINTS = ("this is awful", "so annoyed with you", "nobody ever answers", "really poor service")
JUNK = "Buy cheap pills at our other shop."


def line(*turns, **fields):
    roles = ("user", "assistant")
    messages = [{"role": roles[i % 2], "content": text} for i, text in enumerate(turns)]
    return json.dumps({"messages": messages, **fields}) + "\n"


def shop_logs():
    """Three fifths of the replies are the same."""
    draw = random.Random(1)
    for i in range(300):
        topic = list(TOPICS)[i // 5 % 5]
        if i % 5 < 3:
            yield line(" and ".join(draw.sample(COMPLAINTS, 2)), "Please DM us.", id=f"c{i}")
        else:
            yield line(draw.choice(FRAMES).format(topic), TOPICS[topic], id=f"c{i}")
    for i in range(6):
        yield line("any special offers?", JUNK, id=f"junk-{i}")


class Trained(ProgramTest):
    @classmethod
    def train(cls, name, logs, *options):
        model = cls.folder / f"{name}.model"
        logs = cls.write("logs.jsonl", "".join(logs))
        cls.notes = riposte("train", logs, "-o", model, "--threads", 1, *options).stderr
        return model

    @staticmethod
    def ask(model, questions, *options):
        asked = "".join(line(q) if isinstance(q, str) else line(*q) for q in questions)
        printed = riposte("reply", "-m", model, "--json", *options, "-", stdin=asked).stdout
        return [json.loads(answer) for answer in printed.splitlines()]

    def best(self, model, questions, *options):
        return [answer["replies"][0]["text"] for answer in self.ask(model, questions, *options)]


class Shop(Trained):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.model = cls.train("shop", shop_logs())

    def test_each_topic_gets_its_own_reply(self):
        answers = self.ask(self.model, [f"hello, I need help with my {t}" for t in TOPICS])
        self.assertEqual([a["replies"][0]["text"] for a in answers], list(TOPICS.values()))
        known = self.ask(self.model, [FRAMES[0].format("refund")])[0]
        self.assertFalse(known["handoff"])
        self.assertGreater(known["replies"][0]["confidence"], 0.8)

    def test_strange_input_is_handed_off_with_a_guess(self):
        strange = ["qzx vkk wpjh", "¿Dónde está mi maleta?", "How do bees make honey?", "!!!"]
        for answer in self.ask(self.model, strange):
            self.assertTrue(answer["handoff"])
            self.assertLess(answer["replies"][0]["confidence"], 0.5)

    def test_polite_words_make_no_other_subject_familiar(self):
        questions = ["hi", "a question about my horse", ["hi", "Please DM us.", "bees make honey"]]
        self.assertEqual([a["handoff"] for a in self.ask(self.model, questions)], [True] * 3)

    def test_junk_shows_its_source_and_can_be_blocked(self):
        junk = self.ask(self.model, ["any special offers?"])[0]["replies"][0]
        self.assertEqual(junk["text"], JUNK)
        self.assertRegex(junk["source"], r"^dialog junk-\d \(logs.jsonl:30\d\)$")
        blocked = self.write("blocked.txt", JUNK)
        replies = self.ask(self.model, ["any special offers?"], "--block", blocked, "-n", 9)
        self.assertEqual(len(replies[0]["replies"]), 6)
        self.assertTrue(replies[0]["handoff"])
        self.assertNotIn(JUNK, [reply["text"] for reply in replies[0]["replies"]])

    def test_huge_input_keeps_the_newest_context(self):
        questions = ["! " * 200_000, ["hi", "Please DM us."] * 2500 + ["refund trouble"], []]
        self.assertEqual(self.best(self.model, questions)[1], TOPICS["refund"])

    def test_a_slot_cannot_be_required(self):
        done = riposte(
            "reply", "-m", self.model, "--require", "size", "-", stdin=line("hi"), status=2
        )
        self.assertIn("leave out --require", done.stderr)

    def test_threads_give_the_same_replies(self):
        questions = [frame.format(topic) for frame in FRAMES for topic in TOPICS] * 4
        self.assertEqual(
            *(self.ask(self.model, questions, "-n", 3, "--threads", n) for n in (1, 4))
        )

    def test_rank_prefers_the_right_reply(self):
        candidates = [{"candidate_id": t, "utterance": text} for t, text in TOPICS.items()]
        task = [
            {"dialog_id": t, "utterances": [f"my {t}"], "candidates": candidates} for t in TOPICS
        ]
        ranked = riposte("rank", "-m", self.model, self.write("task.json", json.dumps(task)))
        for result in json.loads(ranked.stdout):
            self.assertEqual(result["lst_candidate_id"][0]["candidate_id"], result["dialog_id"])

    def test_going_on_keeps_the_old_replies(self):
        new = [line(frame.format("voucher"), "Vouchers last a year.") for frame in FRAMES] * 5
        examples = self.train("examples", shop_logs(), "--system", "examples", "--epochs", 20)
        for old in (self.model, examples):
            model = self.train("more", new, "--from", old)
            replies = self.best(model, ["voucher trouble", "invoice trouble"])
            self.assertEqual(replies, ["Vouchers last a year.", TOPICS["invoice"]])

    def test_a_resumed_run_gives_the_same_bytes(self):
        whole = self.train("whole", shop_logs(), "--epochs", 4).read_bytes()
        self.train("parts", shop_logs(), "--epochs", 2)
        self.assertEqual(
            self.train("parts", shop_logs(), "--epochs", 4, "--resume").read_bytes(), whole
        )
        self.train("parts", shop_logs(), "--epochs", 3, "--resume")
        self.assertIn("nothing to do", self.notes)

    def test_the_callers_dev_logs_are_not_kept(self):
        dev = self.write("dev.jsonl", line("refund trouble", "Please use the reset link.") * 5)
        model = self.train("tested", shop_logs(), "--dev", dev, "--epochs", 2)
        self.assertNotIn(b"Please use the reset link", model.read_bytes())

    def test_examples_answer_in_front_of_a_weak_generator(self):
        small = ("--system", "lstm", "--epochs", 1, "--cells", 8, "--embedding", 8, "--layers", 1)
        generator = self.train("lstm", shop_logs(), *small)
        model = self.train("both", shop_logs(), "--from", generator, "--examples-first")
        self.assertIn("examples answer from a cosine", self.notes)
        known, unknown = self.ask(model, ["refund trouble", "qzx"])
        self.assertEqual(known["replies"][0]["text"], TOPICS["refund"])
        self.assertFalse([r for r in unknown["replies"] if r["source"].startswith("dialog")])

    def test_vectors_are_in_the_usual_format_and_private(self):
        logs = self.write("named.jsonl", "".join(shop_logs()) + line("hi", "Hi Priya!") * 6)
        path = self.folder / "words.vec"
        riposte("vectors", logs, "-o", path, "--epochs", 1)
        header, *rows = (row.split(" ") for row in path.read_text("utf-8").splitlines())
        self.assertEqual(header, [str(len(rows)), "200"])
        self.assertEqual({len(row) for row in rows}, {201})
        words = [row[0] for row in rows]
        self.assertIn("refund", words)
        self.assertNotIn("priya", words)


class OtherLogs(Trained):
    def test_thirty_questions_each_get_their_whole_answer(self):
        things = ["door", "window", "roof", "fence", "gate", "shed"]
        jobs = ["paint", "mend", "clean", "order", "measure"]
        pairs = {
            f"how do I {job} the {thing}?": f"Thanks. To {job} the {thing}, ring us. Bye!"
            for job in jobs
            for thing in things
        }
        model = self.train("faq", (line(*pair) for pair in pairs.items()))
        answers = self.ask(model, pairs)
        self.assertEqual([a["replies"][0]["text"] for a in answers], list(pairs.values()))
        self.assertFalse(any(answer["handoff"] for answer in answers))
        self.assertTrue(self.ask(model, ["which planet is largest"])[0]["handoff"])
        self.assertFalse(model.with_suffix(".model.checkpoint").exists())

    def test_one_dialog_is_enough_to_run(self):
        model = self.train("one", [line("hello", "Hello!")])
        self.assertEqual(self.best(model, ["hello"], "-n", 3), ["Hello!"])

    def test_a_language_without_spaces(self):
        pairs = {"我想退款": "好的。退款需要五天。", "我忘了密码": "好的。请点击重置链接。"}
        logs = (
            line(start + q, a) for q, a in pairs.items() for start in ("你好，", "请问", "") * 4
        )
        model = self.train("zh", logs)
        self.assertEqual(self.best(model, ["怎么退款", "密码不对"]), [*pairs.values()])
        answers = self.ask(model, ["退款", "请问天气怎么样"])
        self.assertEqual([answer["handoff"] for answer in answers], [False, True])

    def test_a_language_whose_general_words_are_not_listed(self):
        pairs = {"hyvitys": "Hyvitys tulee viikossa.", "salasana": "Vaihda salasana linkistä."}
        frames = ("missä minun {} viipyy", "voitteko auttaa, {} puuttuu", "{} ei toimi")
        model = self.train(
            "fi", [line(f.format(q), a) for q, a in pairs.items() for f in frames] * 5
        )
        answers = self.ask(model, ["minun salasana ei toimi", "missä Australian pääkaupunki on"])
        self.assertEqual([answer["handoff"] for answer in answers], [False, True])

    def test_suggestions_differ_and_a_blocked_one_gives_way_to_its_like(self):
        model = self.folder / "sample.model"
        riposte("train", ROOT / "sample/help-desk.csv", "-o", model, "--threads", 1, "--epochs", 8)
        question = ["I forgot my password"]
        replies = [r["text"] for r in self.ask(model, question, "-n", 3)[0]["replies"]]
        self.assertEqual(["reset" in text.lower() for text in replies], [True, False, False])
        (other,) = self.best(model, question, "--block", self.write("blocked.txt", replies[0]))
        self.assertNotEqual(other, replies[0])
        self.assertIn("reset", other.lower())


if __name__ == "__main__":
    unittest.main()
