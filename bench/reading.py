#!/usr/bin/env python3
"""Times reading logs in each main format, beside a bare Python loader.

The dialogs of a chat JSON Lines file are repeated to make the size. The Python loader only parses
and keeps the turns; Riposte also checks the encoding, cleans, orders and rebuilds threads.
"""

import argparse
import gzip
import itertools
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from airlines import ROOT
from formats import FORMATS, Turns, write_logs
from process import measure
from rows import Row

LOADER = """
import csv, gc, json, sys
gc.disable()
kind, dialogs = sys.argv[1], {}
with open(sys.argv[2], encoding="utf-8", newline="") as file:
    if kind == "chat":
        for line in file:
            messages = json.loads(line)["messages"]
            dialogs[len(dialogs)] = [(m["role"], m["content"]) for m in messages]
    elif kind == "text":
        turns = dialogs[0] = []
        for line in file:
            if line.strip():
                turns.append((line[0], line[3:-1]))
            else:
                turns = dialogs[len(dialogs)] = []
    else:
        for row in csv.reader(file):
            dialogs.setdefault(row[0], []).append(row[1:])
"""
PEERS = {
    "text": "Python",
    "chat": "Python's json",
    "table": "Python's csv",
    "tweets": "Python's csv",
}


def read_dialogs(path: Path) -> Iterator[Turns]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        for line in itertools.islice(file, 5000):
            turns = [
                " ".join(message["content"].split()) for message in json.loads(line)["messages"]
            ]
            if len(turns) >= 2 and all(turns):
                yield turns[: len(turns) // 2 * 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="chat JSON Lines, plain or gzip")
    parser.add_argument("--dialogs", type=int, default=200_000)
    parser.add_argument("--riposte", default=ROOT / "build" / "riposte")
    parser.add_argument("--quick", action="store_true", help="a tiny size, to try the script")
    call = parser.parse_args()
    count, dialogs = 1000 if call.quick else call.dialogs, list(read_dialogs(call.logs))
    for kind, peer in PEERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "logs")
            write_logs(path, FORMATS[kind], itertools.islice(itertools.cycle(dialogs), count))
            ours = measure(call.riposte, "inspect", "--json", path)
            theirs = measure(sys.executable, "-c", LOADER, kind, path)
        found = json.loads(ours.output)["dialogs"]
        work = f"Reading {count:,} dialogs: {FORMATS[kind].title}"
        check = f"{ours.megabytes:.0f} MB and {theirs.megabytes:.0f} MB"
        Row(work, "s", ours.seconds, peer, theirs.seconds, check, found == count).report()
        print(f"CPU: {ours.cpu_seconds:.2f} s and {theirs.cpu_seconds:.2f} s")


if __name__ == "__main__":
    main()
