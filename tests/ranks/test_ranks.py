"""Several ranks under real Open MPI, held against one."""

import array
import json
import os
import random
import signal
import subprocess
import unittest
from pathlib import Path

from program import RIPOSTE, ROOT, ProgramTest, riposte
from serving import wait_until

DESK, ORDERS = ROOT / "sample" / "help-desk.csv", ROOT / "sample" / "orders.jsonl"
# Fixed point rounds by what shares a batch. MPI itself leaks at exit.
EXACT = {**os.environ, "RIPOSTE_PRODUCTS": "f32", "ASAN_OPTIONS": "detect_leaks=0"}
EXACT["OMPI_MCA_oob_tcp_if_include"] = "lo"  # Open MPI 5 refuses this as an option
# On loopback and shared memory only, which also spares the search for other networks.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
for setting in (
    "pml ob1",
    "btl self,vader",
    "odls_base_sigkill_timeout 0",
):
    MPIRUN += ["--mca", *setting.split()]
TINY = ["--cells=8", "--embedding=8", "--epochs=2", "--batch=16"]


def command(ranks, *arguments):
    launcher = [*MPIRUN, "-n", ranks] if ranks > 1 else []
    return list(map(str, [*launcher, RIPOSTE, *arguments, "--threads=1"]))


def run(line, stdin=""):
    options = {"capture_output": True, "encoding": "utf-8", "env": EXACT, "timeout": 300}
    return subprocess.run(line, input=stdin, check=False, **options)


def output(ranks, *arguments, stdin=""):
    done = run(command(ranks, *arguments), stdin)
    assert done.returncode == 0, done.stderr
    return done.stdout


def tensors(path):
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:start])
    del header["__metadata__"]
    kinds = {"F32": "f", "U64": "Q", "I8": "b"}
    return {
        name: array.array(
            kinds.get(facts["dtype"], "B"),
            content[start + facts["data_offsets"][0] : start + facts["data_offsets"][1]],
        )
        for name, facts in header.items()
    }


def transcript(seed, count, words=40):
    chance = random.Random(seed)

    def turn(mark):
        said = (f"w{chance.randrange(words)}" for _ in range(chance.randint(1, 12)))
        return f"{mark}: {' '.join(said)}\n"

    return "\n".join(
        "".join(turn("U") + turn("S") for _ in range(chance.randint(1, 3))) for _ in range(count)
    )


@unittest.skipUnless(Path(RIPOSTE).with_name("riposte-mpi.so").exists(), "built without MPI")
class Ranks(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.logs = cls.write("logs.txt", transcript(1, 61))
        cls.start = cls.folder / "start"
        output(1, "train", cls.logs, "-o", cls.start, "--pretokenized", "--system=lstm", *TINY)

    def assert_same_weights(self, first, second):
        ours, theirs = tensors(first), tensors(second)
        self.assertEqual(ours.keys(), theirs.keys())
        for name, values in ours.items():
            if values.typecode in "fb":
                gaps = [abs(a - b) for a, b in zip(values, theirs[name], strict=True)]
                limit = 1e-5 if values.typecode == "f" else 0.01
                if "weight" in name or "bias" in name or "retriever" in name:
                    self.assertLess(sum(gaps) / max(len(gaps), 1), limit, name)
            elif name == "model" or name.endswith("words") or name.startswith("privacy"):
                self.assertEqual(values, theirs[name], name)

    def assert_match_one(self, counts, *arguments, stdin=""):
        def train(ranks):
            model = self.folder / f"{ranks}.model"
            lines = output(ranks, "train", *arguments, "-o", model, "--json", stdin=stdin)
            return model, [json.loads(line) for line in lines.splitlines()]

        alone, expected = train(1)
        for ranks in counts:
            model, epochs = train(ranks)
            for ours, theirs in zip(epochs, expected, strict=True):
                for name in theirs.keys() - {"stage", "words_per_s", "train_s"}:
                    self.assertAlmostEqual(ours[name], theirs[name], delta=1e-3 * abs(theirs[name]))
            self.assert_same_weights(model, alone)

    def test_generators_match_one_rank_with_dropout(self):
        for system, counts in {
            "lstm": (2, 3),
            "blstm": (2,),
            "hred": (3,),
            "baseline": (2,),
        }.items():
            with self.subTest(system):
                options = ["--pretokenized", f"--system={system}", "--recipe=paper"]
                self.assert_match_one(counts, self.logs, *options, *TINY)

    def test_the_sampled_softmax_and_uneven_files(self):
        files = [self.write(f"{n}.txt", transcript(n, n, words=9000)) for n in (3, 150, 20)]
        options = ["--pretokenized", "--system=lstm", "--accumulate=2"]
        self.assert_match_one((2, 3), *files, *options, *TINY)

    def test_ranks_with_no_dialog_and_no_part_of_a_batch(self):
        options = ["--pretokenized", "--system=lstm", *TINY, "--batch=2"]
        self.assert_match_one((3,), "-", *options, stdin=transcript(2, 5))

    def test_masks_are_learned_from_all_shares(self):
        self.assert_match_one((3,), DESK, "--system=lstm", "--examples-first", *TINY)

    def test_adversarial_training(self):
        options = ["--from", self.start, "--adversarial", "--epochs=1", "--batch=4"]
        self.assert_match_one((3,), self.write("few.txt", transcript(3, 24)), *options)

    def test_the_retriever(self):
        self.assert_match_one((3,), DESK, "--epochs=2", "--embedding=32")

    def test_task_systems(self):
        self.assert_match_one((2,), ORDERS)
        for system in ("ffnn", "memnet"):
            with self.subTest(system):
                self.assert_match_one((3,), ORDERS, f"--system={system}", *TINY, "--epochs=1")

    def test_the_skip_thought_encoder(self):
        files = [self.folder / f"{ranks}.encoder" for ranks in (1, 2)]
        for ranks, file in enumerate(files, 1):
            output(ranks, "encoder", self.logs, "-o", file, "--cells=8", "--epochs=1")
        self.assert_same_weights(*files)

    def test_replies_keep_their_order_and_numbers(self):
        call = ["reply", "-m", self.start, "--json", "--every-turn", self.logs, self.logs]
        self.assertEqual(output(3, *call), output(1, *call))

    def test_evaluation_gives_the_same_figures(self):
        bot = self.folder / "bot"
        riposte("train", ORDERS, "-o", bot)
        for model, logs in ((self.start, self.logs), (bot, ORDERS)):
            call = ["eval", "-m", model, logs, "--json", "--no-meteor", "--errors"]
            ours, theirs = (json.loads(output(ranks, *call)) for ranks in (3, 1))
            self.assertAlmostEqual(ours.pop("perplexity", 0), theirs.pop("perplexity", 0), 3)
            self.assertEqual(ours, theirs)

    def assert_one_message(self, line, pattern):
        done = run(line)
        self.assertNotEqual(done.returncode, 0)
        messages = [one for one in done.stderr.splitlines() if one.startswith("riposte: ")]
        self.assertEqual(len(messages), 1, done.stderr)
        self.assertRegex(messages[0], pattern)

    def test_a_failure_ends_the_job_with_one_message(self):
        bad = self.write("bad.txt", b"U: can\x92t log in\nS: try again\n")
        model = self.folder / "never"
        train = ["train", self.logs, "--system=lstm", "-o", model]
        self.assert_one_message(command(3, *train, bad), r"rank 2: .*bad.txt:1.*--encoding")
        self.assert_one_message(command(3, *train, "--no-such-option"), "no-such-option")
        self.assert_one_message(command(2, *train[:-1], model / "x"), "never")
        own_seed = ["sh", "-c", 'exec "$@" --seed=$OMPI_COMM_WORLD_RANK', "sh"]
        line = [*MPIRUN, "-n", "2", *own_seed, *command(1, *train)]
        self.assert_one_message(line, "different commands")
        self.assertFalse(model.exists())

    def test_a_killed_rank_loses_only_the_work_since_the_checkpoint(self):
        model, whole = self.folder / "killed", self.folder / "whole"
        checkpoint = Path(f"{model}.checkpoint")
        train = ["train", self.logs, "--pretokenized", "--system=lstm", *TINY, "--patience=999999"]
        endless, pid_file = [*train, "-o", model, "--epochs=999999", "--quiet"], self.folder / "pid"
        script = '[ $OMPI_COMM_WORLD_RANK = 0 ] || echo $$ > "$0"; exec "$@"'
        line = [*MPIRUN, "-n", "2", "sh", "-c", script, pid_file, *command(1, *endless)]
        with subprocess.Popen(line, env=EXACT, stderr=subprocess.DEVNULL) as job:
            try:
                wait_until(checkpoint.exists)
                os.kill(int(pid_file.read_text()), signal.SIGKILL)
                self.assertNotEqual(job.wait(timeout=300), 0)
            finally:
                job.terminate()
        done = tensors(checkpoint)["counters"][1]
        rest = [f"--epochs={done + 1}", "--json"]
        (resumed,) = output(3, *train, "-o", model, *rest, "--resume").splitlines()
        unbroken = output(1, *train, "-o", whole, *rest).splitlines()[-1]
        self.assertEqual(json.loads(resumed)["epoch"], done + 1)
        self.assertAlmostEqual(json.loads(resumed)["loss"], json.loads(unbroken)["loss"], 2)


if __name__ == "__main__":
    unittest.main()
