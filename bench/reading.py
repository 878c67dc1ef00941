#!/usr/bin/env python3
"""Times reading logs in each main format, at two sizes, beside a bare Python loader.

The dialogs of a chat JSON Lines file are repeated to make the sizes. The Python loader only parses
and keeps the turns; Riposte also checks the encoding, cleans, orders and rebuilds threads.
"""

import argparse
import csv
import gzip
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Turns = list[tuple[bool, str]]  # whether the agent speaks, and the text
NUMBER = "\x01"  # stands for the dialog's number until it is written

LOADER = """
import csv, json, sys
kind, dialogs = sys.argv[1], {}
with open(sys.argv[2], encoding="utf-8", newline="") as file:
    if kind == "jsonl":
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


def rows(cells: list[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(cells)
    return out.getvalue()


def as_text(turns: Turns) -> str:
    return "".join(f"{'US'[agent]}: {' '.join(text.split())}\n" for agent, text in turns) + "\n"


def as_jsonl(turns: Turns) -> str:
    messages = [{"role": ("user", "assistant")[agent], "content": text} for agent, text in turns]
    return json.dumps({"messages": messages}, ensure_ascii=False) + "\n"


def as_table(turns: Turns) -> str:
    return rows(
        [
            [NUMBER, ("customer", "agent")[agent], f"2024-01-31 10:{i % 60:02}:00", text]
            for i, (agent, text) in enumerate(turns)
        ]
    )


def as_tweets(turns: Turns) -> str:
    return rows(
        [
            [f"{NUMBER}{i:02}", ("105", "Acme")[agent], str(not agent)]
            + [f"Tue Oct 31 22:{i % 60:02}:47 +0000 2017", text, f"{NUMBER}{i - 1:02}" if i else ""]
            for i, (agent, text) in enumerate(turns)
        ]
    )


FORMATS: dict[str, tuple[str, Callable[[Turns], str]]] = {
    "text": ("", as_text),
    "jsonl": ("", as_jsonl),
    "table": ("ticket_id,role,created_at,text\n", as_table),
    "tweets": ("tweet_id,author_id,inbound,created_at,text,in_response_to_tweet_id\n", as_tweets),
}


def measure(command: list[str]) -> tuple[str, str]:
    """The command's output, and its CPU time and peak memory."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return output, f"{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss >> 10:5} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="chat JSON Lines, plain or gzip")
    parser.add_argument("--dialogs", type=int, default=1_000_000)
    parser.add_argument("--riposte", default="build/riposte")
    call = parser.parse_args()
    content = call.logs.read_bytes()
    lines = (gzip.decompress(content) if call.logs.suffix == ".gz" else content).splitlines()
    dialogs = [
        [(m["role"] == "assistant", m["content"]) for m in json.loads(line)["messages"]]
        for line in lines[:5000]
    ]
    for kind, (header, write) in FORMATS.items():
        forms = [write(turns) for turns in dialogs]
        for count in (call.dialogs // 10, call.dialogs):
            with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
                file.write(header)
                file.writelines(forms[i % len(forms)].replace(NUMBER, str(i)) for i in range(count))
                file.flush()
                output, ours = measure([call.riposte, "inspect", "--json", file.name])
                assert json.loads(output)["dialogs"] == count
                line = f"{kind:6} {count:8} dialogs {file.tell() >> 20:4} MB: Riposte {ours}"
                if count < call.dialogs:
                    line += (
                        f", Python {measure([sys.executable, '-c', LOADER, kind, file.name])[1]}"
                    )
                print(line, flush=True)


if __name__ == "__main__":
    main()
