"""What the generators' benchmarks share: the program, and a tokenised corpus to run it on."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from process import measure

ROOT = Path(__file__).resolve().parents[1]


def parser(description: str | None) -> argparse.ArgumentParser:
    cli = argparse.ArgumentParser(description=description)
    cli.add_argument("data", type=Path, help="a folder with train.txt.gz and dev.txt")
    cli.add_argument("--program", type=Path, default=ROOT / "build" / "riposte")
    cli.add_argument(
        "--work",
        type=Path,
        default=ROOT / "build" / "generators",
        help="for models and replies; those already there are used again",
    )
    cli.add_argument("--threads", type=int, default=2)
    return cli


@dataclass
class Corpus:
    args: argparse.Namespace

    def __post_init__(self) -> None:
        self.train, self.dev = self.args.data / "train.txt.gz", self.args.data / "dev.txt"
        self.args.work.mkdir(parents=True, exist_ok=True)

    def command(self, verb: str, *arguments: object) -> list[str]:
        return [
            str(self.args.program),
            verb,
            f"--threads={self.args.threads}",
            *map(str, arguments),
        ]

    def run(self, verb: str, *arguments: object) -> str:
        return subprocess.check_output(self.command(verb, *arguments), encoding="utf-8")

    def timing(self, name: str, *arguments: object, **environment: str) -> dict[str, float]:
        """The JSON that one of the benchmarks in C prints."""
        program = self.args.program.parent / "bench" / f"bench_{name}"
        figures: dict[str, float] = json.loads(measure(program, *arguments, **environment).output)
        return figures

    def updates(self, what: object, count: int, **environment: str) -> dict[str, float]:
        """Times warm updates of a new system, or adversarial rounds of a model."""
        scratch, threads = self.args.work / "unused.model", self.args.threads
        return self.timing("train_rate", self.train, scratch, threads, count, what, **environment)

    def paper_model(self) -> Path:
        """--model, or a short stand-in: the paper's 20 epochs would take half an hour."""
        options = ["--system=lstm", "--recipe=paper", "--epochs=2", "--learning-rate=0.005"]
        given: Path | None = self.args.model
        return given or self.model("paper-briefly", *options)

    def training(self, model: Path, *options: object) -> list[object]:
        return [self.train, "--dev", self.dev, "--pretokenized", "-o", model, *options]

    def model(self, name: str, *options: object) -> Path:
        path: Path = self.args.work / f"{name}.model"
        if not path.exists():
            self.run("train", *self.training(path, *options))
        return path

    def replies(self, name: str, *models: Path) -> Path:
        path: Path = self.args.work / f"{name}.txt"
        if not path.exists():
            path.write_text(
                self.run("reply", "--every-turn", self.dev, *(f"--model={m}" for m in models))
            )
        return path

    def score(self, hypotheses: list[Path], *options: object) -> Any:  # noqa: ANN401
        references = self.args.work / "references.txt"
        lines = self.dev.read_text().split("\n")
        references.write_text("".join(line[3:] + "\n" for line in lines if line.startswith("S: ")))
        files = [f"--hypothesis={path}" for path in hypotheses]
        return json.loads(self.run("score", *files, "--references", references, "--json", *options))
