#!/usr/bin/env python3
"""Trains the default help desk and prints its quality and hand-offs.

DATA holds train.jsonl.gz and dev.jsonl. Folders tool-calls and babi beside it, if there are any,
give requests on other subjects. Needs pycocoevalcap.
"""

import argparse
import gzip
import json
import random
import resource
import statistics
import string
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from tokens import reply_tokens

HERE = Path(__file__).resolve().parent
MOST_OF_A_KIND = 300


@dataclass
class Desk:
    program: Path
    model: Path
    threads: int

    def run(self, *arguments: object, stdin: str = "") -> tuple[float, str]:
        start = time.perf_counter()
        command = [str(self.program), *map(str, arguments)]
        printed = subprocess.check_output(command, input=stdin, encoding="utf-8")
        return time.perf_counter() - start, printed

    def ask(self, logs: str, *options: object) -> list[Any]:
        call = ("reply", "-m", self.model, "-", "--json", "--threads", self.threads, *options)
        return [json.loads(line) for line in self.run(*call, stdin=logs)[1].split("\n")[:-1]]


def show_training(desk: Desk, logs: Path) -> None:
    seconds, _ = desk.run("train", logs, "-o", desk.model, "-q", "--threads", desk.threads)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"training: {seconds:.0f} s ({used.ru_utime + used.ru_stime:.0f} s of CPU),", end=" ")
    print(f"{used.ru_maxrss >> 10} MB; model {desk.model.stat().st_size >> 20} MB")


def is_close(one: list[str], other: list[str]) -> bool:
    return 4 * (Counter(one) & Counter(other)).total() >= len(one) + len(other)


def show_replies(desk: Desk, dev: str) -> None:
    dialogs = [json.loads(line)["messages"] for line in dev.split("\n")[:-1]]
    truths = [reply_tokens(m["content"]) for d in dialogs for m in d if m["role"] == "assistant"]
    answers = desk.ask(dev, "--every-turn")
    best = [(answer["replies"] or [{"text": "", "confidence": 0}])[0] for answer in answers]
    replies, count = [reply_tokens(reply["text"]) for reply in best], len(best)
    both = [{i: [text] for i, text in enumerate(side)} for side in (truths, replies)]
    cider, ciders = Cider().compute_score(*both)
    tally = Counter(replies)
    print(f"BLEU-4 {Bleu(4).compute_score(*both, verbose=0)[0][3]:.4f}, CIDEr {cider:.3f}")
    print(f"distinct {len(tally) / count:.1%}, commonest {max(tally.values()) / count:.1%}")
    print(f"real turns handed off: {statistics.mean(a['handoff'] for a in answers):.1%}")
    order = sorted(range(count), key=lambda i: -best[i]["confidence"])
    for fifth in range(5):
        part = order[fifth * count // 5 : (fifth + 1) * count // 5]
        claimed = statistics.mean(best[i]["confidence"] for i in part)
        close = statistics.mean(is_close(replies[i].split(), truths[i].split()) for i in part)
        print(
            f"fifth {fifth + 1} by confidence: {claimed:.3f} claimed, {close:.3f} close,", end=" "
        )
        print(f"CIDEr {ciders[part].mean():.3f} ({ciders[part].mean() / cider:.2f} x the whole)")


def show_ranking(desk: Desk, dev: str) -> None:
    """Each turn's rivals are the true replies of 99 other turns."""
    dialogs = [json.loads(line)["messages"] for line in dev.split("\n")[:-1]]
    turns = [d[: i + 1] for d in dialogs for i, m in enumerate(d) if m["role"] == "assistant"]
    random.Random(0).shuffle(turns)
    task = []
    for first in range(0, len(turns) - 99, 100):
        group = [[message["content"] for message in turn] for turn in turns[first : first + 100]]
        candidates = [{"candidate_id": str(i), "utterance": t[-1]} for i, t in enumerate(group)]
        for i, turn in enumerate(group):
            task.append(
                {"dialog_id": f"{first}:{i}", "utterances": turn[:-1], "candidates": candidates}
            )
    call = ("rank", "-m", desk.model, "-", "--threads", desk.threads)
    right = statistics.mean(
        result["dialog_id"].split(":")[1] == result["lst_candidate_id"][0]["candidate_id"]
        for result in json.loads(desk.run(*call, stdin=json.dumps(task))[1])
    )
    print(f"true reply out of 100: {right:.1%}")


def strange_messages() -> dict[str, list[str]]:
    draw = random.Random(2)
    words = [
        "".join(draw.choices(string.ascii_lowercase, k=draw.randint(2, 9))) for _ in range(500)
    ]
    kinds = {"gibberish": [" ".join(draw.sample(words, draw.randint(1, 9))) for _ in range(100)]}
    for line in (HERE / "unfamiliar.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            messages = kinds.setdefault(line[1:-1], [])
        elif not line.startswith("#"):
            messages.append(line)
    return kinds


def other_requests(corpora: Path) -> dict[str, list[str]]:
    """The distinct requests that open other businesses' dialogs."""
    kinds = {}
    for path in sorted(corpora.glob("tool-calls/*-train.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            kinds[path.name] = {json.loads(line)["messages"][0]["content"] for line in lines}
    for path in sorted(corpora.glob("babi/*task[16]-*-tst.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            kinds[path.name] = {line[2:].split("\t")[0] for line in lines if line.startswith("2 ")}
    return {
        kind: random.Random(3).sample(sorted(texts), min(len(texts), MOST_OF_A_KIND))
        for kind, texts in kinds.items()
    }


def show_handoffs(desk: Desk, corpora: Path) -> None:
    for kind, messages in (strange_messages() | other_requests(corpora)).items():
        dialogs = ({"messages": [{"role": "user", "content": text}]} for text in messages)
        answers = desk.ask("".join(json.dumps(dialog) + "\n" for dialog in dialogs))
        print(f"{kind} handed off: {sum(a['handoff'] for a in answers)} of {len(answers)}")


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path)
    cli.add_argument("--program", type=Path, default=HERE.parent / "build" / "riposte")
    cli.add_argument("--model", type=Path, help="measure this model and train none")
    cli.add_argument("--threads", type=int, default=2)
    args = cli.parse_args()
    dev = (args.data / "dev.jsonl").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(args.program, args.model or Path(folder) / "desk.model", args.threads)
        if not args.model:
            show_training(desk, args.data / "train.jsonl.gz")
        show_replies(desk, dev)
        show_handoffs(desk, args.data.resolve().parent)
        show_ranking(desk, dev)


if __name__ == "__main__":
    main()
