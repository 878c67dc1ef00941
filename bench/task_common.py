"""What the task benchmarks share: training and evaluating through the command line."""

import argparse
import json
import subprocess
from pathlib import Path

Figures = dict[str, float]


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("data", type=Path, metavar="DATA")
    made.add_argument("--riposte", default=Path(__file__).parents[1] / "build" / "riposte")
    return made


def train(riposte: str, model: Path, *arguments: object) -> None:
    command = [riposte, "train", "--quiet", "-o", model, *arguments]
    subprocess.run(list(map(str, command)), check=True)


def evaluate(riposte: str, model: Path, *arguments: object) -> Figures:
    quick = ["--no-overlap", "--ranked-turns", 0, "--resamples", 1]
    command = [riposte, "eval", "--json", "-m", model, *quick, *arguments]
    figures: Figures = json.loads(subprocess.check_output(list(map(str, command))))
    return figures


def print_row(*cells: object) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_head(title: str, *names: str) -> None:
    print(f"\n{title}\n")
    print_row(*names)
    print("|---" * len(names) + "|")
