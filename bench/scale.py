#!/usr/bin/env python3
"""Measures CPU time and peak memory on synthetic logs, at one size and at a tenth of it.

Each job is a whole process with one thread.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import NamedTuple

from airlines import ROOT
from formats import FORMATS
from process import Finished, measure
from rows import Row

PAPER_PAIRS = 1_000_000


class Job(NamedTuple):
    work: str
    kind: str  # of synthetic.py
    arguments: str  # LOGS stands for the file
    pairs: int = PAPER_PAIRS


def training(work: str, kind: str, options: str, pairs: int = PAPER_PAIRS) -> Job:
    return Job(work, kind, f"train LOGS -o MODEL --quiet --threads=1 {options}", pairs)


SCORE = "score --hypothesis LOGS --references REFERENCES --threads=1 --json"
JOBS = {
    **{
        kind: Job(f"Reading {form.title}", kind, "inspect --json LOGS")
        for kind, form in FORMATS.items()
    },
    "score": Job("`score`", "lines", SCORE),
    "lstm": training("An epoch of `lstm`", "text", "--system=lstm --epochs=1 --pretokenized"),
    "blstm": training("An epoch of `blstm`", "text", "--system=blstm --epochs=1", 20_000),
    "hred": training("An epoch of `hred`", "text", "--system=hred --epochs=1", 20_000),
    "examples": training(
        "An epoch of `examples`, and its index",
        "text",
        "--system=examples --epochs=1 --pretokenized",
    ),
    "desk": training("Training the help desk", "chat", "", 100_000),
    "qdlm": training("Training `qdlm`", "orders", "--system=qdlm"),
    "ffnn": training("An epoch of `ffnn`", "orders", "--system=ffnn --epochs=1", 100_000),
    "memnet": training("An epoch of `memnet`", "orders", "--system=memnet --epochs=1", 100_000),
}


def run(job: Job, pairs: int, program: Path, work: Path) -> Finished:
    logs = work / f"{pairs}.{job.kind}"
    if not logs.exists():
        measure(sys.executable, ROOT / "bench/synthetic.py", pairs, work, "--kinds", job.kind)
    model = work / "scale.model"
    files = {"LOGS": logs, "REFERENCES": logs.with_suffix(".references"), "MODEL": model}
    done = measure(
        program, *(files.get(word, word) for word in job.arguments.split()), OMP_NUM_THREADS="1"
    )
    if job.arguments.startswith("inspect") and json.loads(done.output)["examples"] != pairs:
        sys.exit(f"not all of {logs} was read")
    return done


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    cli.add_argument("--pairs", type=int, help="the larger size, in place of each job's own")
    cli.add_argument("--quick", action="store_const", dest="pairs", const=500)
    cli.add_argument("--program", type=Path, default=ROOT / "build" / "riposte")
    cli.add_argument("--work", type=Path, default=ROOT / "build" / "scale", help="for the logs")
    args = cli.parse_args()
    for job in map(JOBS.__getitem__, args.only):
        pairs = args.pairs or job.pairs
        tenth, whole = (run(job, size, args.program, args.work) for size in (pairs // 10, pairs))
        check = f"{whole.megabytes:,.0f} MB; a tenth takes {tenth.cpu_seconds:.3g} s"
        check += f" and {tenth.megabytes:,.0f} MB"
        Row(f"{job.work}, {pairs:,} pairs", "CPU s", whole.cpu_seconds, check=check).report()


if __name__ == "__main__":
    main()
