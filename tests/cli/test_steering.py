"""QDLM on free text: alone, and steering a generator."""

import json
import unittest

from program import ProgramTest, riposte
from shop import TINY_LSTM, TOPICS, answers, exchanges, jsonl, texts, train

NEW_QUESTIONS = [[f"excuse me {question} today"] for question in TOPICS]


def facts(model):
    return json.loads(riposte("inspect", "--json", model).stdout)


def first_texts(model, dialogs):
    return [texts(answer)[0] for answer in answers(model, dialogs)]


class Steering(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.logs = jsonl(*exchanges())
        cls.qdlm = train(cls.folder / "qdlm", cls.logs, "--system=qdlm", "--threads=1")

    def test_new_wordings_go_to_the_nearest_cluster(self):
        self.assertEqual(first_texts(self.qdlm, NEW_QUESTIONS), list(TOPICS.values()))
        self.assertEqual(facts(self.qdlm)["clusters"]["agent_clusters"], len(TOPICS))

    def test_the_explanation_shows_the_clusters(self):
        answer = answers(self.qdlm, NEW_QUESTIONS[:1], "--explain")[0]
        self.assertEqual([turn["speaker"] for turn in answer["explanation"]["history"]], ["user"])
        chances = [cluster["probability"] for cluster in answer["explanation"]["next"]]
        self.assertAlmostEqual(sum(chances), 1, places=4)
        self.assertGreater(chances[0], 0.5)

    def test_odd_dialogs_get_an_answer(self):
        dialogs = [[""], ["! " * 20000], ["hello", "hi"] * 600 + ["hello"]]
        self.assertLessEqual(set(first_texts(self.qdlm, dialogs)), set(TOPICS.values()))

    def test_history_tells_equal_turns_apart(self):
        dialogs = [
            [question, "Is it urgent?", "yes", reply] for question, reply in exchanges()[::2]
        ]
        model = train(self.folder / "history", jsonl(*dialogs), "--system=qdlm", "--threads=2")
        asked = [[question, "Is it urgent?", "yes"] for question in TOPICS]
        self.assertEqual(first_texts(model, asked), list(TOPICS.values()))
        self.assertGreaterEqual(facts(model)["clusters"]["history"], 3)

    def test_steering_mends_a_generator_that_ignores_the_question(self):
        replies = list(TOPICS.values())
        shuffled = [[q, reply] for q, _ in exchanges()[::4] for reply in replies]
        deaf = train(self.folder / "deaf", jsonl(*shuffled), *TINY_LSTM, "--epochs=20")
        self.assertNotEqual(first_texts(deaf, NEW_QUESTIONS), replies)
        steered = train(self.folder / "steered", self.logs, "--from", deaf, "--steer")
        self.assertEqual(first_texts(steered, NEW_QUESTIONS), replies)
        self.assertGreater(facts(steered)["steering"]["weight"], 0)
        self.assertEqual(facts(steered)["curves"], facts(deaf)["curves"])

    def test_one_dialog_is_enough(self):
        model = train(self.folder / "one", jsonl(["hello", "hi there"]), *TINY_LSTM, "--steer")
        self.assertEqual(facts(model)["steering"]["weight"], 0)

    def test_too_many_clusters_are_refused(self):
        options = ["--system=qdlm", "--clusters=5000", "-o", self.folder / "none"]
        self.assertIn("4096", riposte("train", "-", *options, stdin=self.logs, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
