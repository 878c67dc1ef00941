"""Kills, full disks and closed pipes. RIPOSTE_EVERY_FAULT=1 runs the full counts."""

import fcntl
import math
import os
import random
import resource
import signal
import subprocess
import time
import unittest

from program import RIPOSTE, ROOT, ProgramTest, riposte

FULL = bool(os.environ.get("RIPOSTE_EVERY_FAULT"))
FIXTURES = ROOT / "tests" / "fixtures" / "1"
LOGS, QUESTIONS = FIXTURES / "desk.logs", FIXTURES / "desk.questions"
MODEL = FIXTURES / "desk-lstm.model.gz"
LEAST_ROOM = 2000  # LLVM's OpenMP needs a small file of its own
TINY = ["--layers=1", "--cells=8", "--embedding=8", "--threads=1", "--quiet"]
TRAININGS = [
    [LOGS, "--system=lstm", "--epochs=3", *TINY],
    [LOGS, "--epochs=2", *TINY],
    [FIXTURES / "ferry.logs", "--system=memnet", "--epochs=3", *TINY],
    [FIXTURES / "clinic.logs", "--threads=1", "--quiet"],
]


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Interruptions(ProgramTest):
    def setUp(self):
        self.place = self.folder / self._testMethodName
        self.place.mkdir()
        self.output = self.place / "output"

    def names(self):
        return {path.name for path in self.place.iterdir()}

    def is_saving(self):
        return any(name.endswith(".tmp") for name in self.names())

    def train_until(self, training, moment, in_a_save):
        """Kills it after `moment` seconds, at once or in the next save. Gives how long it ran,
        and whether it was killed."""
        for path in self.place.iterdir():
            path.unlink()
        self.output.write_text("old")
        run = subprocess.Popen([RIPOSTE, "train", *training, "-o", self.output])
        start = time.monotonic()
        while run.poll() is None:
            if time.monotonic() - start >= moment and (not in_a_save or self.is_saving()):
                run.kill()
            time.sleep(1e-4)
        self.assertIn(run.returncode, (0, -signal.SIGKILL))
        return time.monotonic() - start, run.returncode != 0

    def test_a_kill_at_any_moment_loses_nothing(self):
        chance, kills, torn = random.Random(1), 0, 0
        for training in TRAININGS:
            total, _ = self.train_until(training, math.inf, False)
            whole = self.output.read_bytes()
            for number in range(25 if FULL else 2):
                moment, in_a_save = chance.random() * total, number % 2 == 0
                while not self.train_until(training, moment, in_a_save)[1]:  # it ended first
                    moment *= 0.6
                    in_a_save &= moment > 1e-3
                kills, torn = kills + 1, torn + self.is_saving()
                self.assertIn(self.output.read_bytes(), (b"old", whole))
                resume = ["--resume"] * ("output.checkpoint" in self.names())
                riposte("train", *training, "-o", self.output, *resume)
                self.assertEqual(self.output.read_bytes(), whole)
                self.assertLessEqual(self.names(), {"output", "output.checkpoint"})
        print(f"{kills} kills, {torn} of them in a save")

    def test_a_save_removes_only_abandoned_temporary_files(self):
        others = {"output.2024-01.tmp", "output.riposte-notes.tmp", "outputs.riposte-1-0.tmp"}
        for name in {"output.riposte-1-0.tmp", "output.riposte-2-0.tmp", *others}:
            (self.place / name).write_text("half")
        with (self.place / "output.riposte-2-0.tmp").open("a") as in_use:
            fcntl.flock(in_use, fcntl.LOCK_EX)
            riposte("vectors", LOGS, "-o", self.output, "--epochs=1", "--threads=1")
        self.assertEqual(self.names(), {"output", "output.riposte-2-0.tmp", *others})

    def test_a_disk_that_fills_at_any_point_keeps_the_old_file(self):
        chance = random.Random(1)
        writers = [["train", *training, "-o"] for training in TRAININGS] + [
            ["vectors", LOGS, "--epochs=1", "--threads=1", "-o"],
            ["encoder", LOGS, "--epochs=1", "--cells=8", "--threads=1", "-o"],
            ["eval", "-m", MODEL, QUESTIONS, "--no-meteor", "--threads=1", "--report"],
        ]
        for call in writers:
            riposte(*call, self.output)
            size = self.output.stat().st_size
            for room in [size - 1] + [chance.randrange(LEAST_ROOM, size) for _ in range(9 * FULL)]:
                self.output.write_text("old")
                done = riposte(*call, self.output, status=1, preexec_fn=file_size_limit(room))
                self.assertRegex(done.stderr.splitlines()[-1], "output.*free some space")
                self.assertEqual(self.output.read_text(), "old")
                self.assertFalse(self.is_saving())
            self.output.unlink()

    def test_results_that_cannot_be_written_are_a_failure(self):
        lines = self.write("lines.txt", "it is late\nwe sent it\n")
        calls = [
            ["--help"],
            ["reply", "--help"],
            ["reply", "-m", MODEL, QUESTIONS],
            ["rank", "-m", MODEL, ROOT / "tests/fuzz/inputs/logs/track1.json"],
            ["chat", "-m", MODEL],
            ["eval", "-m", MODEL, QUESTIONS, "--no-meteor", "--threads=1"],
            ["inspect", LOGS],
            ["score", "--hypothesis", lines, "--references", lines, "--no-meteor"],
            ["combine", lines, lines],
            ["train", *TRAININGS[0], "--json", "-o", self.output],
        ]
        reading, writing = os.pipe()
        os.close(reading)
        with open(writing, "w") as closed, open("/dev/full", "w") as full:
            for call in calls:
                for stream, cause in ((closed, b"closed"), (full, b"free some space")):
                    with self.subTest(call=call, cause=cause):
                        done = subprocess.run(
                            [RIPOSTE, *call], input=b"hi\n", stdout=stream, stderr=subprocess.PIPE
                        )
                        self.assertEqual(done.returncode, 1)
                        self.assertIn(cause, done.stderr.splitlines()[-1])

    def test_training_outlives_whoever_reads_its_progress(self):
        call = [RIPOSTE, "train", *TRAININGS[0][:-1], "--json", "-o", self.output]
        riposte(*call[1:])
        whole = self.output.read_bytes()
        self.output.unlink()
        reading, writing = os.pipe()
        os.close(reading)
        with open(writing, "w") as closed:
            subprocess.run(call, stdout=closed, stderr=closed)
        self.assertEqual(self.output.read_bytes(), whole)


if __name__ == "__main__":
    unittest.main()
