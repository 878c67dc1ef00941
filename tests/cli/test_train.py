"""Training from the command line: what it reports, and that no failure harms a model."""

import json
import resource
import signal
import subprocess
import unittest

from program import RIPOSTE, ProgramTest, riposte
from shop import TINY_LSTM, TOPICS, answers, exchanges, jsonl, texts


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class TrainTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.logs = cls.write("logs.jsonl", jsonl(*exchanges()))

    def train(self, name, *options, **settings):
        command = ["train", self.logs, "-o", self.folder / name, *TINY_LSTM, *options]
        return riposte(*command, **settings)

    def start(self, name, *options):
        """Starts a long run, and returns once its second epoch has ended."""
        command = [RIPOSTE, "train", self.logs, "-o", self.folder / name, *TINY_LSTM, "--json"]
        command += ["--epochs", "100000", "--patience", "100000", *options]
        run = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(run.kill)
        run.stdout.readline()
        run.stdout.readline()
        return run

    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def assert_refused(self, done, *parts):
        self.assertEqual(done.stderr.count("riposte: "), 1, done.stderr)
        for part in parts:
            self.assertIn(str(part), done.stderr.splitlines()[-1])

    def test_json_has_a_line_for_each_epoch(self):
        done = self.train("json", "--epochs", 3, "--json")
        epochs = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual([epoch["epoch"] for epoch in epochs], [1, 2, 3])
        self.assertGreater(epochs[0]["words_per_s"], 0)
        self.assertGreater(epochs[2]["train_s"], epochs[0]["train_s"])
        self.assertLess(epochs[2]["dev_perplexity"], epochs[0]["dev_perplexity"])

    def test_resuming_gives_the_same_bytes(self):
        self.train("whole", "--epochs", 4, "--recipe", "paper")
        self.train("halves", "--epochs", 2, "--recipe", "paper")
        self.assertNotEqual(self.bytes_of("whole"), self.bytes_of("halves"))
        self.train("halves", "--epochs", 4, "--recipe", "paper", "--resume")
        self.assertEqual(self.bytes_of("whole"), self.bytes_of("halves"))

    def test_resuming_with_the_default_recipe_gives_the_same_bytes(self):
        self.train("four", "--epochs", 4)
        self.train("two", "--epochs", 2)
        self.train("two", "--epochs", 4, "--resume")
        self.assertEqual(self.bytes_of("four"), self.bytes_of("two"))

    def test_resuming_past_the_end_says_why_nothing_happens(self):
        self.train("five", "--epochs", 5)
        before = self.bytes_of("five")
        done = self.train("five", "--epochs", 3, "--resume")
        self.assertRegex(done.stderr, "5 epochs")
        self.assertEqual(self.bytes_of("five"), before)

    def test_another_seed_gives_another_model(self):
        for name, seed in [("first", 7), ("again", 7), ("other", 8)]:
            self.train(name, "--epochs", 1, "--seed", seed)
        self.assertEqual(self.bytes_of("first"), self.bytes_of("again"))
        self.assertNotEqual(self.bytes_of("first"), self.bytes_of("other"))

    def test_ctrl_c_leaves_a_usable_model(self):
        run = self.start("stopped")
        run.send_signal(signal.SIGINT)
        self.assertIn("best model so far", run.communicate()[1])
        self.assertEqual(run.returncode, 0)
        self.assertEqual(len(answers(self.folder / "stopped", [["when are you open"]])), 1)

    def test_a_kill_while_saving_leaves_the_model_and_a_checkpoint(self):
        self.train("killed", "--epochs", 1)
        before = self.bytes_of("killed")
        run = self.start("killed")
        while run.poll() is None and not any(self.folder.glob("killed.*.tmp")):
            pass
        run.kill()
        ended = len(run.communicate()[0].splitlines()) + 2
        self.assertEqual(self.bytes_of("killed"), before)
        more = ["--epochs", ended + 2, "--patience", 100000, "--json"]
        resumed = self.train("killed", "--resume", *more).stdout.splitlines()
        self.assertIn(json.loads(resumed[0])["epoch"], range(2, ended + 3))

    def test_a_full_disk_harms_nothing(self):
        for system in ["lstm", "examples"]:
            old = self.write(f"full-{system}", "the old model")
            call = [
                "train",
                self.logs,
                "-o",
                old,
                "--system",
                system,
                "--epochs",
                1,
                "--threads",
                1,
            ]
            done = riposte(*call, status=1, preexec_fn=file_size_limit(2000))
            self.assert_refused(done, old, "free some space")
            self.assertEqual(old.read_text(), "the old model")
            self.assertEqual(list(self.folder.glob("full*.tmp")), [])

    def test_a_loss_that_is_not_finite_harms_nothing(self):
        old = self.write("diverged", "the old model")
        self.assert_refused(self.train("diverged", "--learning-rate", 1e30, status=1), "learning")
        self.assertEqual(old.read_text(), "the old model")

    def test_bad_logs_are_named_and_harm_nothing(self):
        old = self.write("old", "the old model")
        good = jsonl(["hi", "hello"])
        for logs, place in [
            (self.folder / "missing.jsonl", "missing.jsonl"),
            (self.write("empty.jsonl", ""), "empty.jsonl"),
            (self.write("cut.jsonl", good + good[:30] + "\n" + good), "cut.jsonl:2"),
            (self.write("unanswered.jsonl", jsonl(["hi"], ["help"])), "unanswered.jsonl"),
        ]:
            self.assert_refused(riposte("train", logs, "-o", old, status=1), place)
        self.assertEqual(old.read_text(), "the old model")

    def test_an_output_that_cannot_be_written_is_found_before_training(self):
        for name in ["no/such/folder", "."]:
            done = self.train(name, "--json", status=1)
            self.assertEqual(done.stdout, "")
            self.assert_refused(done, "cannot write")

    def test_the_logs_are_never_overwritten(self):
        self.assert_refused(self.train("logs.jsonl", status=2), "also an input")
        other = self.write("january.CSV", "question,answer\n")
        self.assert_refused(self.train(other.name, status=2), "named like logs")

    def test_a_folder_is_its_files_in_order(self):
        (self.folder / "chats" / "later").mkdir(parents=True)
        self.write("chats/a.jsonl", jsonl(*exchanges()[:100]))
        self.write("chats/later/b.jsonl", jsonl(*exchanges()[100:]))
        self.write("chats/.DS_Store", b"\0\1")
        self.train("file", "--epochs", 1)
        call = ["train", self.folder / "chats", "-o", self.folder / "folder", "--epochs", 1]
        riposte(*call, *TINY_LSTM)
        self.assertEqual(self.bytes_of("file"), self.bytes_of("folder"))

    def test_from_goes_on_with_the_old_models_system(self):
        fast = ["--learning-rate", 0.02, "--json"]
        old = self.train("base", "--epochs", 4, *fast).stdout.splitlines()
        more = ["train", self.logs, "-o", self.folder / "more", "--from", self.folder / "base"]
        new = riposte(*more, "--epochs", 1, "--threads", 1, "--json").stdout.splitlines()
        self.assertLess(json.loads(new[0])["dev_perplexity"], json.loads(old[0])["dev_perplexity"])
        self.assert_refused(riposte(*more, "--system", "hred", status=2), "'lstm'")

        riposte(*more, "--examples-first", "--threads", 1)
        facts = json.loads(riposte("inspect", self.folder / "more", "--json").stdout)
        self.assertEqual(facts["generator"], "lstm")
        question, reply = next(iter(TOPICS.items()))
        self.assertEqual(texts(answers(self.folder / "more", [[question]])[0]), [reply])

    def test_options_that_do_not_go_together(self):
        self.assert_refused(self.train("x", "--adversarial", status=2), "--from")
        self.assert_refused(
            self.train("x", "--system", "examples", "--examples-first", status=2), "generator"
        )


if __name__ == "__main__":
    unittest.main()
