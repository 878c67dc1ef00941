#!/usr/bin/env python3
"""Times the paper's recipe beside PyTorch at its best: training, and beam search.

Both sides train on the same logs with the same sizes, Riposte for an epoch and the peer, once
warm, for some batches drawn from one. The peer's fastest working precision counts.
"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from airlines import Corpus, parser

PEER = Path(__file__).with_name("torch_seq2seq.py")


def peer(corpus: Corpus, system: str, key: str, *options: object) -> tuple[float, str]:
    """The best figure over the precisions, and that precision."""
    best = (0.0, "")
    for precision in ("fp32", "bf16"):
        command = [sys.executable, PEER, corpus.train, *options, f"--system={system}"]
        command += [f"--precision={precision}", f"--threads={corpus.args.threads}"]
        command += ["--compile"] if corpus.args.compile else []
        done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8")
        if done.returncode == 0:
            best = max(best, (json.loads(done.stdout.splitlines()[-1])[key], precision))
        elif precision == "fp32":
            sys.exit(done.stderr)
    return best


def train(corpus: Corpus, system: str, model: Path) -> tuple[float, float]:
    """Words a second over an epoch, or up to the first line of progress; and peak memory in MB."""
    options = ["--system", system, "--recipe=paper", "--epochs=1", "--json"]
    command = corpus.command("train", *corpus.training(model, *options))
    pattern = r"(\d+) words/s" if corpus.args.briefly else r'"words_per_s": ([\d.]+)'
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        assert process.stdout
        speed = next(m for line in process.stdout if (m := re.search(pattern, line)))
        process.send_signal(signal.SIGINT)
        process.stdout.read()
        return float(speed[1]), os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def print_row(work: str, ours: float, theirs: tuple[float, str], memory: str) -> None:
    speed, precision = theirs
    cells = [work, f"{ours:,.0f}", f"{speed:,.0f} ({precision})", f"{ours / speed:.2f}x", memory]
    print("|", " | ".join(cells), "|", flush=True)


def time_search(corpus: Corpus, model: Path, beam: int) -> None:
    some = corpus.args.work / "some.txt"
    some.write_text("\n\n".join(corpus.dev.read_text().split("\n\n")[: 2000 // beam]) + "\n")
    start = time.perf_counter()
    replies = corpus.run("reply", "-m", model, "--every-turn", f"--beam={beam}", some)
    ours = replies.count("\n") / (time.perf_counter() - start)
    options = [some, "--epochs=0", f"--beam={beam}", "--replies", corpus.args.work / "peer.txt"]
    theirs = peer(corpus, "lstm", "replies_per_s", *options)
    print_row(f"Beam search, width {beam}, replies/s", ours, theirs, "")


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--systems", nargs="+", default=["lstm", "blstm", "hred"])
    cli.add_argument("--beams", nargs="*", type=int, default=[5, 20])
    cli.add_argument("--steps", type=int, default=50, help="the peer's timed batches")
    cli.add_argument("--compile", action="store_true", help="let the peer compile its loss")
    cli.add_argument("--briefly", action="store_true", help="time only our first half minute")
    corpus = Corpus(cli.parse_args())
    print("| Work | Riposte | PyTorch | Ratio | Riposte's peak memory |\n|---|---|---|---|---|")
    for system in corpus.args.systems:
        model = corpus.args.work / f"timed-{system}.model"
        ours, memory = train(corpus, system, model)
        theirs = peer(corpus, system, "words_per_s", corpus.dev, f"--steps={corpus.args.steps}")
        print_row(f"Training {system}, words/s", ours, theirs, f"{memory:.0f} MB")
        for beam in corpus.args.beams if system == "lstm" else []:
            time_search(corpus, model, beam)


if __name__ == "__main__":
    main()
