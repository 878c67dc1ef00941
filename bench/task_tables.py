#!/usr/bin/env python3
"""Remakes Tables 2 and 3 of Gunasekara et al. (DSTC6 track 1) with QDLM and both baselines.

DATA holds dstc6-goal: train/task*.json.gz, dev/tst*-task*.json.gz and the two knowledge bases.
Each system is one model for all five tasks. Table 2 holds out the last fifth of each training file.
"""

import gzip
import hashlib
import json
import re
import tempfile
from pathlib import Path
from statistics import mean

from task_common import evaluate, parser, print_head, print_row, train

TASKS = range(1, 6)
SETS = range(1, 5)
NEW_SLOT = "R_restrictions"
PAPER_TABLE_2 = {
    "qdlm": [0.999, 1.0, 1.0, 1.0, 1.0, 1.0],
    "ffnn": [0.995, 0.997, 0.999, 1.0, 0.996, 0.997],
    "memnet": [0.992, 1.0, 0.932, 0.897, 0.920, 0.948],
}
PAPER_TABLE_3 = [
    [1.0, 1.0, 0.998, 1.0, 0.986, 0.997],
    [1.0, 1.0, 0.997, 1.0, 0.985, 0.996],
    [0.866, 1.0, 1.0, 1.0, 0.957, 0.965],
    [0.882, 1.0, 1.0, 1.0, 0.953, 0.967],
]


def rename(text: str) -> str:
    """Swaps every word, field and keyword for letters made from its hash. Numbers stay."""

    def letters(word: re.Match[str]) -> str:
        digest = hashlib.sha256(word[0].lower().encode()).digest()
        return "".join(chr(ord("a") + byte % 26) for byte in digest[:9])

    return re.sub(r"[A-Za-z_][\w']*", letters, text)


def copy_renamed(source: Path, target: Path) -> None:
    for path in source.rglob("*.gz"):
        text = gzip.decompress(path.read_bytes()).decode()
        if ".json" in path.suffixes:
            examples = json.loads(text)
            for example in examples:
                example["utterances"] = list(map(rename, example["utterances"]))
                for option in [example["answer"], *example["candidates"]]:
                    option["utterance"] = rename(option["utterance"])
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(examples) if ".json" in path.suffixes else rename(text)
        copy.write_bytes(gzip.compress(text.encode(), 1))


def print_columns(title: str, ours: dict[str, list[float]], paper: list[list[float]]) -> None:
    print_head(title, "Task", *ours)
    columns = [[*column, mean(column)] for column in ours.values()]
    for row, name in enumerate([*TASKS, "Average"]):
        cells = [f"{column[row]:.3f}" for column in columns]
        for place, figures in enumerate(paper):
            cells[place] += f" ({figures[row]:.3f})"
        print_row(name, *cells)


class Tables:
    def __init__(self, riposte: str, data: Path, scratch: Path, new_slot: str) -> None:
        self.riposte, self.data, self.scratch, self.new_slot = riposte, data, scratch, new_slot
        self.model = scratch / "task.model"

    def train(self, system: str, logs: list[Path]) -> None:
        knowledge = [part for path in sorted(self.data.glob("kb*")) for part in ("--kb", path)]
        train(self.riposte, self.model, "--system", system, *knowledge, *logs)

    def precision(self, logs: Path, *options: str) -> float:
        return evaluate(self.riposte, self.model, logs, *options)["precision_at_1"]

    def table_2(self, systems: list[str]) -> None:
        kept = [self.scratch / f"kept{task}.json" for task in TASKS]
        held = [self.scratch / f"held{task}.json" for task in TASKS]
        for task, first, second in zip(TASKS, kept, held, strict=True):
            packed = (self.data / "train" / f"task{task}.json.gz").read_bytes()
            examples = json.loads(gzip.decompress(packed))
            first.write_text(json.dumps(examples[: len(examples) * 4 // 5]))
            second.write_text(json.dumps(examples[len(examples) * 4 // 5 :]))
        ours = {}
        for system in systems:
            self.train(system, kept)
            ours[system] = [self.precision(path) for path in held]
        paper = [PAPER_TABLE_2[system] for system in systems]
        print_columns("Table 2: held-out training data (the paper's in brackets)", ours, paper)

    def table_3(self, system: str) -> None:
        self.train(system, sorted((self.data / "train").iterdir()))
        ours = {}
        for number in SETS:
            options = ["--require", self.new_slot] if number > 2 and system == "qdlm" else []
            paths = [self.data / "dev" / f"tst{number}-task{task}.json.gz" for task in TASKS]
            ours[f"tst{number}"] = [self.precision(path, *options) for path in paths]
        paper = PAPER_TABLE_3 if system == "qdlm" else []
        print_columns(f"Table 3: test sets, {system}", ours, paper)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--systems", nargs="+", choices=PAPER_TABLE_2, default=[*PAPER_TABLE_2])
    options.add_argument("--renamed", action="store_true", help="rename every word and field first")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data, new_slot = given.data / "dstc6-goal", NEW_SLOT
        if given.renamed:
            copy_renamed(data, Path(folder) / "renamed")
            data, new_slot = Path(folder) / "renamed", rename(NEW_SLOT)
        tables = Tables(given.riposte, data, Path(folder), new_slot)
        tables.table_2(given.systems)
        for system in given.systems:
            tables.table_3(system)


if __name__ == "__main__":
    main()
