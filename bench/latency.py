#!/usr/bin/env python3
"""Trains the default model, and times a new process's first reply with it."""

import argparse
import statistics
from pathlib import Path

from airlines import ROOT
from process import measure
from rows import Row

STARTS = 21


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, help="a folder with train.jsonl.gz and dev.jsonl")
    cli.add_argument("model", type=Path, help="is written")
    cli.add_argument("--program", type=Path, default=ROOT / "build" / "riposte")
    args = cli.parse_args()
    done = measure(args.program, "train", args.data / "train.jsonl.gz", "-o", args.model, "-q")
    check = f"{done.megabytes:.0f} MB; the model is {args.model.stat().st_size >> 20} MB"
    Row("Training the default model", "s", done.seconds, check=check).report()

    request, starts = args.model.with_suffix(".request"), []
    for dialog in (args.data / "dev.jsonl").read_bytes().splitlines()[:STARTS]:
        request.write_bytes(dialog)
        starts.append(measure(args.program, "reply", "-m", args.model, request))
    median = 1000 * statistics.median(start.seconds for start in starts)
    check = f"{max(start.megabytes for start in starts):.0f} MB"
    Row("From starting the program to its first reply, median", "ms", median, check=check).report()


if __name__ == "__main__":
    main()
