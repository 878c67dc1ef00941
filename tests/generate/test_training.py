"""Each generator through the program: learning, going on from a model, adversarial training."""

import json
import unittest

from program import ProgramTest, riposte

TOPICS = {
    "my kettle leaks": "we will send a new seal",
    "the lamp flickers": "please try another bulb",
    "where is my parcel": "it left the depot today",
}


def transcript(topics, copies=8):
    exchanges = [f"U: {question}\nS: {answer}\n" for question, answer in topics.items()]
    greeted = [f"U: hello\nS: how can we help\n{exchange}" for exchange in exchanges]
    return "\n".join((exchanges + greeted) * copies)


class Generators(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.logs = cls.write("logs.txt", transcript(TOPICS))
        for system in ("lstm", "blstm", "hred", "baseline"):
            sizes = ["--cells=16", "--embedding=16", "--dropout=0", "--learning-rate=0.03"]
            cls.train(system, f"--system={system}", *sizes, "--batch=8", "--epochs=20")

    @classmethod
    def train(cls, name, *options, logs=None):
        logs = logs or cls.logs
        fixed = ["--dev", logs, "--pretokenized", "--threads=1", "--json"]
        return riposte("train", logs, "-o", cls.folder / name, *fixed, *options)

    def polish(self, name, *options, start="lstm"):
        return self.train(
            name, "--from", self.folder / start, "--adversarial", "--batch=2", *options
        )

    def assert_knows(self, name, topics):
        asked = "".join(f"U: {question}\n\n" for question in topics)
        replies = riposte("reply", "-m", self.folder / name, "-", stdin=asked).stdout
        self.assertEqual(replies.splitlines(), list(topics.values()))

    def test_each_generator_learns_the_topics(self):
        for system in ("lstm", "blstm", "hred", "baseline"):
            with self.subTest(system):
                self.assert_knows(system, TOPICS)

    def test_the_better_model_has_more_say_in_a_combination(self):
        other = self.write("other.txt", transcript(dict.fromkeys(TOPICS, "no idea sorry")))
        sizes = ["--system=lstm", "--cells=16", "--embedding=16", "--learning-rate=0.03"]
        self.train("poor", *sizes, "--epochs=5", "--dev", self.logs, logs=other)
        alone = riposte("reply", "-m", self.folder / "poor", "-", stdin="U: my kettle leaks\n")
        self.assertIn("idea", alone.stdout)
        models = [f"--model={self.folder / name}" for name in ("poor", "poor", "lstm")]
        done = riposte("reply", *models, "-", stdin="U: my kettle leaks\n")
        self.assertEqual(done.stdout.strip(), TOPICS["my kettle leaks"])

    def test_going_on_learns_new_words_and_starts_from_the_old_weights(self):
        topics = {**TOPICS, "can i pay by cheque": "only cards work here"}
        logs = self.write("new.txt", transcript(topics))
        self.train(
            "still", "--from", self.folder / "hred", "--learning-rate=1e-9", "--epochs=1", logs=logs
        )
        self.assert_knows("still", TOPICS)
        self.train("more", "--from", self.folder / "hred", "--learning-rate=0.03", logs=logs)
        self.assert_knows("more", topics)

    def test_adversarial_training_reports_and_keeps_each_generator_whole(self):
        for system in ("lstm", "blstm", "hred"):
            with self.subTest(system):
                last = json.loads(self.polish("polished", "--epochs=1", start=system).stdout)
                self.assertTrue(0 < last["reward"] <= 2 and 0 < last["discriminator_accuracy"] <= 1)
                self.assert_knows("polished", TOPICS)

    def test_adversarial_training_resumes_to_the_same_bytes(self):
        self.polish("unbroken", "--epochs=2")
        self.polish("resumed", "--epochs=1")
        self.polish("resumed", "--epochs=2", "--resume")
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("unbroken", "resumed")))

    def test_a_collapsed_model_is_never_handed_back(self):
        done = self.polish("wrecked", "--learning-rate=1", "--similarity-weight=0")
        self.assertIn("kept as it was", done.stderr)
        self.assert_knows("wrecked", TOPICS)


if __name__ == "__main__":
    unittest.main()
