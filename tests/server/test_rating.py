"""Blind ratings. The ratings here are made up, and say nothing of any system."""

import json
import random
import resource
import signal
import statistics
import unittest
from urllib.parse import urlencode

from program import riposte
from serving import TOPICS, ServerTest, as_logs, assistant, user

# Student's t for 95%, by degrees of freedom.
CRITICAL = {1: 12.706205, 2: 4.302653, 9: 2.262157, 30: 2.042272}


def item(server, rater, **more):
    return server.get_json(f"/api/item?{urlencode({'rater': rater, **more})}")


def rate(server, rater, number, reply, rating):
    body = {"rater": rater, "item": number, "reply": reply, "rating": rating}
    return server.request("/api/rating", body)


class Rating(ServerTest):
    def setUp(self):
        self.ratings = self.folder / f"{self._testMethodName}.jsonl"

    def study(self, count=10):
        dialogs = [[user(f"question {i}"), assistant(f"true {i}")] for i in range(count)]
        call = ["rate", self.write("logs.jsonl", as_logs(dialogs)), "-o", self.ratings]
        for name, word in (("alpha", "one"), ("omega", "two")):
            lines = "".join(f"{word} {i}\n" for i in range(count))
            call += ["--replies", self.write(f"{name}.txt", lines)]
        return call

    def results(self):
        return json.loads(riposte("rate", "--results", self.ratings, "--json").stdout)["systems"]

    def rate_first(self, server, rating):
        return rate(server, "ann", 1, item(server, "ann", item=1)["replies"][0]["text"], rating)

    def count(self):
        return sum(system["ratings"] for system in self.results())

    def test_replies_are_blind_and_shuffled(self):
        server = self.start(*self.study(30), "--reference")
        orders = {}
        for rater in ("ann", "bo", " ANN "):
            shown = [item(server, rater, item=number) for number in range(1, 31)]
            self.assertNotRegex(json.dumps(shown), "alpha|omega|reference")
            for one in shown:
                (turn,) = one["context"]
                own = {f"{word} {turn['content'].split()[1]}" for word in ("one", "two", "true")}
                self.assertEqual({reply["text"] for reply in one["replies"]}, own)
            orders[rater] = [tuple(r["text"].split()[0] for r in one["replies"]) for one in shown]
        self.assertGreaterEqual(len(set(orders["ann"])), 5)
        self.assertNotEqual(orders["ann"], orders["bo"])
        self.assertEqual(orders["ann"], orders[" ANN "])
        self.assertRefused(server.request("/api/results?rater=ann"), 403)

    def test_means_and_intervals_are_students_over_items(self):
        chance = random.Random(1)
        for freedom, critical in CRITICAL.items():
            self.ratings.unlink(missing_ok=True)
            server = self.start(*self.study(freedom + 1))
            means = {"one": [], "two": []}
            for number in range(1, freedom + 2):
                for text in (reply["text"] for reply in item(server, "a", item=number)["replies"]):
                    given = [chance.randint(1, 5) for _ in "ab"]
                    for rater, rating in zip("ab", given, strict=True):
                        rate(server, rater, number, text, rating)
                    means[text.split()[0]].append(statistics.mean(given))
            first, second = self.results()
            gains = [b - a for a, b in zip(means["one"], means["two"], strict=True)]
            for got, values, least, most in [
                (first["rating"], means["one"], 1, 5),
                (second["rating"], means["two"], 1, 5),
                (second["gain"], gains, -4, 4),
            ]:
                mean = statistics.mean(values)
                margin = critical * statistics.stdev(values) / len(values) ** 0.5
                expected = (mean, max(mean - margin, least), min(mean + margin, most))
                if not margin:
                    expected = (mean, None, None)
                for part, value in zip(("mean", "low", "high"), expected, strict=True):
                    self.assertAlmostEqual(got[part], value, 5)
            self.assertEqual(server.get_json("/api/results?rater=a")["systems"], [first, second])
            self.assertIn(f"{second['rating']['mean']:.2f} [", server.stop())

    def test_models_answer_and_equal_replies_are_rated_once(self):
        model, logs = self.train_desk(), self.folder / "desk.jsonl"
        server = self.start(
            "rate", logs, "-m", model, "--reference", "--items", 3, "-o", self.ratings
        )
        shown = item(server, "ann")
        (reply,) = shown["replies"]
        self.assertIn(reply["text"], TOPICS.values())
        self.assertEqual(rate(server, "ann", 1, reply["text"], 4).json, {"rated": 1})
        alone = {"items": 1, "mean": 4, "low": None, "high": None}
        self.assertEqual([system["rating"] for system in self.results()], [alone, alone])
        self.assertEqual((shown["items"], item(server, "ann")["item"]), (3, 2))

    def test_ratings_survive_a_kill_and_a_torn_line(self):
        server = self.start(*self.study())
        for rating in (2, 5):
            self.assertEqual(self.rate_first(server, rating).status, 200)
        server.process.kill()
        server.wait(-signal.SIGKILL)
        with self.ratings.open("a") as file:
            file.write('{"rater": "ann", "it')
        for call in (self.study(), ("rate", "-o", self.ratings)):
            server = self.start(*call)
            self.assertEqual(item(server, "Ann")["replies"][0]["rating"], 5)
            self.rate_first(server, 5)
            server.stop()
        self.assertEqual(self.count(), 1)
        self.assertEqual(
            len([json.loads(line) for line in self.ratings.read_text().splitlines()]), 5
        )

    def test_a_file_saved_by_an_editor_goes_on(self):
        server = self.start(*self.study())
        self.rate_first(server, 3)
        server.stop()
        lines = self.ratings.read_bytes().splitlines()
        self.ratings.write_bytes(b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines))
        server = self.start(*self.study())
        rate(server, "bo", 1, item(server, "bo")["replies"][0]["text"], 1)
        self.assertEqual(self.count(), 2)

    def test_a_full_disk_is_reported_and_harms_nothing(self):
        server = self.start(*self.study())
        self.rate_first(server, 3)
        saved = self.ratings.read_bytes()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (len(saved) + 9,) * 2)
        self.assertRefused(self.rate_first(server, 5), 500)
        self.assertEqual(self.ratings.read_bytes(), saved)
        self.assertEqual(item(server, "ann")["replies"][0]["rating"], 3)

    def test_other_files_are_refused_untouched(self):
        server = self.start(*self.study())
        self.assertIn("another", riposte(*self.study(), "--port", 0, status=1, timeout=60).stderr)
        server.stop()
        head = self.ratings.read_text()
        stray = '{"rater": "a", "item": 11, "systems": ["x"], "rating": 3}\n'
        for hint, content in [
            ("other dialogs", head.replace("one 3", "another 3")),
            ("version 2", head.replace('"version": 1', '"version": 2')),
            (":1: the study is damaged", head.replace('"one 3"', "null")),
            (":2: this is not a rating", head + stray),
            ("not a ratings file", "my notes"),
        ]:
            self.ratings.write_text(content)
            self.assertIn(hint, riposte(*self.study(), "--port", 0, status=1, timeout=60).stderr)
            self.assertEqual(self.ratings.read_text(), content)

    def test_bad_ratings_are_refused(self):
        server = self.start(*self.study())
        text = item(server, "ann")["replies"][0]["text"]
        for field, given in [
            ("rater", (" ", 1, text, 3)),
            ("item", ("ann", 0, text, 3)),
            ("item", ("ann", 11, text, 3)),
            ("reply", ("ann", 2, text, 3)),
            ("rating", ("ann", 1, text, 6)),
            ("rating", ("ann", 1, text, "3")),
        ]:
            self.assertRefused(rate(server, *given), 400, field)
        self.assertRefused(server.request("/api/item?rater=%ff"), 400, "rater")
        self.assertRefused(server.request("/api/item?rater=a&item=-1"), 400, "item")
        self.assertEqual([system["rating"]["mean"] for system in self.results()], [None, None])

    def test_replies_must_match_the_dialogs(self):
        short = ("--replies", self.write("short.txt", "one\n"), "--port", 0)
        self.assertIn(
            "short.txt has 1", riposte(*self.study(), *short, status=1, timeout=60).stderr
        )
        self.assertFalse(self.ratings.exists())


if __name__ == "__main__":
    unittest.main()
