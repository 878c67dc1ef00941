#!/usr/bin/env python3
"""Installs the peers in the build folder and runs each speed benchmark in turn.

DATA holds the folders airlines, dstc6-scores, dstc6-goal and tool-calls. METEOR's peer needs Java.
"""

import argparse
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
DESK_MODEL = BUILD / "bench" / "desk.model"


def install_peers() -> Path:
    python = BUILD / "peers" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "-qr", BENCH / "requirements.txt"], check=True)
    return python


def commands(python: Path, data: Path) -> dict[str, list[list[Path | str]]]:
    airlines = data / "airlines"
    logs = airlines / "train.jsonl.gz"
    return {
        "training": [[python, BENCH / "training.py", airlines]],
        "scoring": [[python, BENCH / "scoring.py", data / "dstc6-scores"]],
        "retrieval": [[python, BENCH / "retrieval.py", airlines]],
        "baselines": [[python, BENCH / "baselines.py", data / "dstc6-goal"]],
        "tasks": [[BUILD / "bench" / "bench_task_speed", data]],
        "reading": [[python, BENCH / "reading.py", logs]],
        "serving": [
            [BUILD / "riposte", "train", logs, "-o", DESK_MODEL, "--quiet"],
            [python, BENCH / "serve.py", DESK_MODEL, airlines / "dev.jsonl"],
        ],
    }


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, metavar="DATA")
    cli.add_argument("--only", nargs="+", choices=commands(Path(), Path()))
    cli.add_argument("--python", type=Path, help="an interpreter that already has the peers")
    args = cli.parse_args()
    for name, steps in commands(args.python or install_peers(), args.data).items():
        if not args.only or name in args.only:
            print(f"\n## {name}\n", flush=True)
            for step in steps:
                subprocess.run(step, check=True)


if __name__ == "__main__":
    main()
