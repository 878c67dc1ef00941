#!/usr/bin/env python3
"""Installs the peers, runs the benchmarks and prints their table.

Rows are kept in WORK/results.json as they come. A part that fails does not stop the others, and
--only runs it again.
"""

import argparse
import gzip
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from airlines import ROOT
from chart import draw_chart
from rows import Row
from table import cells_of, update_page, write_table

BENCH, BUILD, DOCS = ROOT / "bench", ROOT / "build", ROOT / "docs"
CORPORA = ("airlines", "dstc6-scores", "dstc6-goal", "tool-calls")
QUICK_DIALOGS = 600


class Part(NamedTuple):
    title: str
    command: str  # a script here or a program in the build folder; see `places` for the capitals
    quick: str = "--quick"
    optional: bool = False


PARTS = {
    "training": Part(
        "Training generators", "training.py AIRLINES --work WORK", "--steps=2 --perplexity=1000"
    ),
    "adversarial": Part(
        "Adversarial training", "adversarial.py AIRLINES --work WORK GENERATOR", "--rounds=1"
    ),
    "searching": Part(
        "Beam search", "searching.py AIRLINES --work WORK GENERATOR", "--turns=16 --seconds=0"
    ),
    "ranks": Part("Training on several ranks", "ranks.py AIRLINES", "--recipes=best"),
    "baselines": Part("Task baselines", "baselines.py GOAL", "--threads=1"),
    "tasks": Part("The task engine", "bench_task_speed DATA", ""),
    "retrieval": Part("Retrieval", "retrieval.py AIRLINES --work WORK"),
    "scoring": Part("Scoring and combining", "scoring.py SCORES"),
    "reading": Part("Reading logs", "reading.py LOGS"),
    "desk": Part("The help desk", "latency.py AIRLINES DESK", ""),
    "serving": Part("The server", "serve.py DESK REQUESTS"),
    "language-model": Part(
        "The help desk beside a language model",
        "language_model.py AIRLINES DESK --work WORK",
        "--turns=2",
        optional=True,
    ),
    "scale": Part("Scale", "scale.py --work WORK", optional=True),
}


def install_peers() -> Path:
    python = BUILD / "peers" / "bin" / "python"
    subprocess.run([ROOT / "scripts" / "install-packages", "bench"], check=True)
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "-qr", BENCH / "requirements.txt"], check=True)
    return python


def cut_short(airlines: Path, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for kind, gap in {"txt": b"\n\n", "jsonl": b"\n"}.items():
        logs = gzip.decompress((airlines / f"train.{kind}.gz").read_bytes())
        dialogs = [dialog + gap for dialog in logs.split(gap)]
        (folder / f"train.{kind}.gz").write_bytes(gzip.compress(b"".join(dialogs[:QUICK_DIALOGS])))
        (folder / f"dev.{kind}").write_bytes(b"".join(dialogs[QUICK_DIALOGS:][:100]))
    return folder


def places(args: argparse.Namespace) -> dict[str, object]:
    airlines = args.data / "airlines"
    if args.quick:
        airlines = cut_short(airlines, args.work / "airlines")
    return {
        "DATA": args.data,
        "AIRLINES": airlines,
        "LOGS": airlines / "train.jsonl.gz",
        "REQUESTS": airlines / "dev.jsonl",
        "GOAL": args.data / "dstc6-goal",
        "SCORES": args.data / "dstc6-scores",
        "WORK": args.work,
        "DESK": args.work / "desk.model",
        "GENERATOR": f"--model={args.model}" if args.model else "",
    }


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows = json.loads(path.read_text()) if path.exists() else {}

    def gather(self, name: str, command: list[str]) -> bool:
        """Runs a part, and says whether it ended well. Its first row replaces its earlier ones."""
        print(f"## {name}", file=sys.stderr, flush=True)
        rows, start = [], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
            assert process.stdout
            for line in process.stdout:
                print(line, end="", file=sys.stderr, flush=True)
                if line.startswith('{"work"'):
                    rows.append(json.loads(line))
                    self.rows[name] = rows
                    self.path.write_text(json.dumps(self.rows, indent=1))
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
        return not process.returncode and bool(rows) and all(Row(**row).agrees for row in rows)


def run_parts(args: argparse.Namespace, results: Results) -> list[str]:
    """Returns the names of those that failed."""
    for corpus in CORPORA:
        if not (args.data / corpus).is_dir():
            sys.exit(f"{args.data} has no folder {corpus}; see docs/performance.md for DATA")
    python, filled, failed = args.python or install_peers(), places(args), []
    for name, part in PARTS.items():
        needed = name == "desk" and not (args.work / "desk.model").exists()
        if name in args.only or (needed and any("DESK" in PARTS[n].command for n in args.only)):
            first, *rest = part.command.split() + (part.quick.split() if args.quick else [])
            start = [python, BENCH / first] if first.endswith(".py") else [BUILD / "bench" / first]
            command = [*start, *filter(None, (filled.get(word, word) for word in rest))]
            if not results.gather(name, list(map(str, command))):
                failed.append(name)
    return failed


def arguments() -> argparse.Namespace:
    cli = argparse.ArgumentParser(description=__doc__)
    add = cli.add_argument
    add("data", type=Path, metavar="DATA", nargs="?", help=f"holds {', '.join(CORPORA)}")
    add("--only", nargs="*", choices=PARTS, help="parts to run; with none, only print the table")
    add("--model", type=Path, help="a trained paper-recipe LSTM; else one is trained briefly")
    add("--python", type=Path, help="an interpreter that already has the peers")
    add("--work", type=Path, default=BUILD / "benchmark", help="for results, models and charts")
    mode = cli.add_mutually_exclusive_group().add_argument
    mode("--quick", action="store_true", help="try every step on tiny sizes; figures mean nothing")
    mode("--publish", action="store_true", help="rewrite the table and the chart in docs/")
    usual = [name for name, part in PARTS.items() if not part.optional]
    cli.set_defaults(data=ROOT.parent / "shared" / "data", only=usual)
    args = cli.parse_args()
    args.work /= "quick" if args.quick else ""
    return args


def main() -> None:
    args = arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    results = Results(args.work / "results.json")
    failed = run_parts(args, results) if args.only else []
    groups = {
        part.title: [cells_of(Row(**row)) for row in results.rows[name]]
        for name, part in PARTS.items()
        if name in results.rows
    }
    print(write_table(groups), end="")
    (args.work / "performance.svg").write_text(draw_chart(groups), "utf-8")
    if args.publish:
        groups = update_page(DOCS / "performance.md", groups, [p.title for p in PARTS.values()])
        (DOCS / "images" / "performance.svg").write_text(draw_chart(groups), "utf-8")
    if failed:
        sys.exit(f"These failed, or their answers differ from the peers': {' '.join(failed)}")


if __name__ == "__main__":
    main()
