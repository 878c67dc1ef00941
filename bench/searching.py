#!/usr/bin/env python3
"""Times beam search beside PyTorch, with the same trained weights, and compares the replies.

Both sides are warm, with the model loaded. The slower cases take fewer of the dev turns.
Riposte drops a reply that loops and searches again, so replies are compared where the peer's
repeats no four words.
"""

import math
from dataclasses import dataclass
from pathlib import Path

from airlines import Corpus, parser
from process import clock, seconds_of
from rows import Row
from sacrebleu.metrics import BLEU
from torch_seq2seq import (
    Model,
    load_riposte_model,
    number_pairs,
    precision,
    precisions,
    read_pairs,
    search_all,
    set_up,
    spell,
)

PEER_ROWS = 160  # hypotheses in one of the peer's batches; more are no faster


def repeats(reply: str) -> bool:
    words = reply.split()
    runs = [tuple(words[i : i + 4]) for i in range(len(words) - 3)]
    return len(set(runs)) < len(runs)


@dataclass
class Contest:
    corpus: Corpus
    path: Path
    model: Model
    words: list[str]

    def __post_init__(self) -> None:
        self.pairs = read_pairs(str(self.corpus.dev))
        self.contexts = [context for context, _ in number_pairs(str(self.corpus.dev), self.words)]
        self.dialogs = [
            "\n".join(lines[:end]) + "\n\n"
            for lines in map(str.splitlines, self.corpus.dev.read_text("utf-8").split("\n\n"))
            for end, line in enumerate(lines)
            if line.startswith("S:")
        ]

    def ours(self, turns: int, beam: int, at_once: int) -> tuple[float, list[str]]:
        args = self.corpus.args
        logs = args.work / "contexts.txt"
        logs.write_text("".join(self.dialogs[:turns]), "utf-8")
        call = (self.path, logs, args.threads, args.seconds, beam, at_once)
        timing = self.corpus.timing("reply_rate", *call)
        replies = self.corpus.run("reply", "-m", self.path, f"--beam={beam}", logs)
        return timing["replies"] / seconds_of(timing, args.threads), replies.split("\n")[:-1]

    def peer(self, turns: int, beam: int, at_once: int, name: str) -> tuple[float, list[str]]:
        now = clock(self.corpus.args.threads)
        with precision(name):
            search_all(self.model, self.contexts[:at_once], beam, at_once)
            start = now()
            found = search_all(self.model, self.contexts[:turns], beam, at_once)
        return turns / (now() - start), [spell(reply, self.words) for reply in found]

    def agreement(self, ours: list[str], theirs: list[str]) -> tuple[str, bool]:
        kept = [i for i, reply in enumerate(theirs) if not repeats(reply)] or range(len(theirs))
        truths = [[" ".join(self.pairs[i][1]) for i in kept]]
        scorer = BLEU(tokenize="none", force=True)
        bleu = [
            scorer.corpus_score([side[i] for i in kept], truths).score for side in (ours, theirs)
        ]
        same = sum(ours[i] == theirs[i] for i in kept)
        check = (
            f"{same} of {len(kept)} the same; BLEU-4 {bleu[0] / 100:.4f} and {bleu[1] / 100:.4f}"
        )
        return check, same >= 0.95 * len(kept) or math.isclose(*bleu, rel_tol=0.01)

    def compare(self, note: str, turns: int, beam: int, batched: bool) -> None:
        speed, replies = self.ours(turns, beam, turns if batched else 1)
        at_once = min(PEER_ROWS // beam, turns) if batched else 1
        peers = {name: self.peer(turns, beam, at_once, name) for name in precisions()}
        best = max(peers, key=peers.__getitem__)
        check, agrees = self.agreement(replies, peers["f32"][1])
        peer, work = f"PyTorch, {best}", f"Beam {beam}, {note}"
        Row(work, "replies/s", speed, peer, peers[best][0], check, agrees).report()


def keep_output_words(model: Model, count: int) -> None:
    """The product is also a little faster with the weights stored by columns."""
    model.output.weight.data = model.output.weight.data[:count].T.contiguous().T
    model.output.bias.data = model.output.bias.data[:count]


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--model", type=Path, help="a trained paper-recipe LSTM")
    cli.add_argument("--turns", type=int, default=1200, help="for beam 5 in batches")
    cli.add_argument("--seconds", type=float, default=2, help="Riposte's least time for a row")
    corpus = Corpus(cli.parse_args())
    set_up(corpus.args.threads)
    path, turns = corpus.paper_model(), corpus.args.turns
    model, words, reply_words = load_riposte_model(path)
    contest = Contest(corpus, path, model, words)
    keep_output_words(model, len(words))
    for beam in (5, 20):
        contest.compare("in batches", turns * 5 // beam, beam, batched=True)
        contest.compare("one request at a time", turns // 8, beam, batched=False)
    keep_output_words(model, reply_words)
    contest.compare(f"in batches, both over Riposte's {reply_words:,} words", turns, 5, True)


if __name__ == "__main__":
    main()
