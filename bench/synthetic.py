#!/usr/bin/env python3
"""Writes invented logs of any size, as FOLDER/PAIRS.KIND, for measuring time and memory.

A turn has 25 words on average, so a million pairs have 50 million. Words follow Zipf's law with a
steeper tail, as real text does, so the vocabulary keeps growing. Agents mostly use stock phrases,
and both sides' phrases depend on the dialog's topic. The words mean nothing.

Beside the log formats there are two kinds. `lines` is two files for `score`: the replies, and as
references the customers' turns. `orders` is the sample's order line, with tool calls.
"""

import argparse
import json
import random
import runpy
from collections.abc import Iterator
from itertools import count, islice, pairwise, product
from pathlib import Path
from typing import TypeAlias

import numpy as np
from formats import FORMATS, Turns, write_logs

WORDS, STEEPER_FROM, PHRASES, PHRASE_WORDS, TOPICS = 2_000_000, 2500, 200_000, 5, 500
MEAN_WORDS, MOST_WORDS, PAIRS_AT_ONCE = 25, 80, 20_000
STOCK_SHARES = (0.4, 0.8)  # of a customer's words, and an agent's
CONTINUING = 0.18  # the share of pairs that go on with the dialog before
SYLLABLES = [c + v + end for c in "tnsdlmrkhbpfgw" for v in "aeiou" for end in ("", "n")]
Ranks: TypeAlias = np.typing.NDArray[np.int64]


def spellings() -> Iterator[str]:
    """Common words are short, and a tenth of the rare ones are numbers."""
    yield from ".,!?"
    runs = (run for length in count(1) for run in product(SYLLABLES, repeat=length))
    for rank, run in enumerate(runs):
        yield str(rank) if rank > STEEPER_FROM and rank % 10 == 0 else "".join(run)


class Zipf:
    def __init__(self, dice: np.random.Generator, size: int, offset: float, bend: float) -> None:
        ranks = np.arange(size)
        weights = 1 / (ranks + offset) / (1 + ranks / bend)
        self.dice, self.bounds = dice, np.cumsum(weights / weights.sum())[:-1]

    def __call__(self, *shape: int) -> Ranks:
        return np.searchsorted(self.bounds, self.dice.random(shape))


class Author:
    def __init__(self, seed: int) -> None:
        self.dice = np.random.default_rng(seed)
        self.spellings = np.array(list(islice(spellings(), WORDS)), object)
        self.word = Zipf(self.dice, WORDS, 2.7, STEEPER_FROM)
        self.phrase = Zipf(self.dice, PHRASES, 3, np.inf)
        self.topic = Zipf(self.dice, TOPICS, 5, np.inf)
        self.stock = self.word(2, PHRASES, PHRASE_WORDS)

    def turns(self, side: int, topics: Ranks) -> list[str]:
        lengths = self.dice.gamma(4, MEAN_WORDS / 4, len(topics)).round().clip(1, MOST_WORDS)
        slots = np.ceil(lengths / PHRASE_WORDS).astype(int)
        shifts = np.repeat(topics * (PHRASES // TOPICS), slots) * self.dice.integers(
            2, size=slots.sum()
        )
        words = self.stock[side, (self.phrase(len(shifts)) + shifts) % PHRASES]
        fresh = self.dice.random(len(words)) >= STOCK_SHARES[side]
        words[fresh] = self.word(int(fresh.sum()), PHRASE_WORDS)
        text = self.spellings[words.ravel()].tolist()
        starts = (slots.cumsum() - slots) * PHRASE_WORDS
        spans = zip(starts.tolist(), lengths.astype(int).tolist(), strict=True)
        return [" ".join(text[start : start + length]) for start, length in spans]

    def dialogs(self, pairs: int) -> Iterator[Turns]:
        for done in range(0, pairs, PAIRS_AT_ONCE):
            size = min(PAIRS_AT_ONCE, pairs - done)
            edges = [0, *(np.flatnonzero(self.dice.random(size - 1) >= CONTINUING) + 1), size]
            topics = np.repeat(self.topic(len(edges) - 1), np.diff(edges))
            sides = zip(self.turns(0, topics), self.turns(1, topics), strict=True)
            turns = [turn for pair in sides for turn in pair]
            yield from (turns[2 * first : 2 * end] for first, end in pairwise(edges))


def write_orders(path: Path, pairs: int, seed: int) -> None:
    order_dialog = runpy.run_path(str(Path(__file__).parents[1] / "sample/make_sample.py"))[
        "OrderDialog"
    ]
    dice = random.Random(seed)
    with path.open("w", encoding="utf-8") as file:
        while pairs > 0:
            messages = order_dialog(dice).messages
            pairs -= sum(message["role"] == "assistant" for message in messages)
            print(json.dumps({"messages": messages}), file=file)


def write_lines(path: Path, dialogs: list[Turns]) -> None:
    for side, target in enumerate((path.with_suffix(".references"), path)):
        with target.open("w", encoding="utf-8") as file:
            file.writelines(turn + "\n" for turns in dialogs for turn in turns[side::2])


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("pairs", type=int, metavar="PAIRS")
    cli.add_argument("folder", type=Path, metavar="FOLDER")
    cli.add_argument("--kinds", nargs="+", choices=[*FORMATS, "lines", "orders"], default=["text"])
    cli.add_argument("--seed", type=int, default=1)
    args = cli.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    dialogs = [] if args.kinds == ["orders"] else list(Author(args.seed).dialogs(args.pairs))
    for kind in args.kinds:
        path = args.folder / f"{args.pairs}.{kind}"
        if kind == "orders":
            write_orders(path, args.pairs, args.seed)
        elif kind == "lines":
            write_lines(path, dialogs)
        else:
            write_logs(path, FORMATS[kind], dialogs)


if __name__ == "__main__":
    main()
