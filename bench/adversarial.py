#!/usr/bin/env python3
"""Times a round of adversarial training beside the same round in PyTorch, from the same generator.

A round takes 80 pairs. The discriminator makes five updates on their true and sampled replies. The
generator makes one, from teacher forcing on them all and the reward of four samples each for 16.
The peer samples everything in one batch that sheds finished replies, among the words that Riposte
samples from, and encodes contexts in a few padded groups so that oneDNN's fused LSTM runs.
"""

import math
import random
import statistics
from pathlib import Path

import torch
import torch.nn.functional as F
from airlines import Corpus, parser
from process import clock, seconds_of
from rows import Row
from torch import Tensor, nn
from torch_seq2seq import (
    AGENT,
    EOS,
    PAD,
    UNK,
    USER,
    WARM_UP,
    Pair,
    State,
    load_riposte_model,
    number_pairs,
    pad_left,
    pad_replies,
    precision,
    precisions,
    set_up,
)

BATCH, UPDATES, SAMPLES, PRETRAINING_ROUNDS, GROUP = 16, 5, 4, 30, 20
TEMPERATURE, REWARD_WEIGHT, MOST_WORDS, JUDGED_CONTEXT, WIDTH = 0.5, 30, 43, 32, 128
Phrases = list[list[int]]


def pick(state: State, rows: Tensor) -> State:
    return tuple(part.index_select(1, rows) for part in state)


def update(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1, foreach=True)
    optimiser.step()


class Discriminator(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.embedding, self.output = nn.Embedding(vocabulary, WIDTH), nn.Linear(WIDTH, 1)
        self.lstm = nn.LSTM(WIDTH, WIDTH, 2)
        nn.init.normal_(self.embedding.weight, std=0.3)

    def forward(self, contexts: Phrases, replies: Phrases) -> Tensor:
        """A logit for each reply. Each context is read once for its share of the replies."""
        _, state = self.lstm(self.embedding(pad_left([c[-JUDGED_CONTEXT:] for c in contexts])))
        rows = torch.arange(len(replies))
        state = pick(state, rows * len(contexts) // len(replies))
        states, _ = self.lstm(self.embedding(pad_replies(replies)[0]), state)
        return self.output(states[torch.tensor([len(r) for r in replies]), rows])[:, 0].float()


class Adversary:
    def __init__(self, path: Path, precision_name: str) -> None:
        self.model, self.words, self.reply_words = load_riposte_model(path)
        self.judge, self.precision = Discriminator(len(self.words)), precision_name
        self.optimiser = torch.optim.Adam(self.model.parameters(), 5e-4, fused=True)
        self.judge_optimiser = torch.optim.Adam(self.judge.parameters(), 2e-3, fused=True)
        self.unwritable = torch.zeros(self.reply_words)
        self.unwritable[[UNK, USER, AGENT]] = -math.inf

    def encode(self, contexts: Phrases) -> State:
        order = torch.tensor([len(context) for context in contexts]).argsort()
        groups = ([contexts[i] for i in group.tolist()] for group in order.split(GROUP))
        states = (self.model.encode(pad_left(group))[0] for group in groups)
        return pick(tuple(torch.cat(s, 1) for s in zip(*states, strict=True)), order.argsort())

    def policy(self, states: Tensor) -> Tensor:
        output, count = self.model.output, self.reply_words
        bias = output.bias[:count] + self.unwritable
        return F.linear(states / TEMPERATURE, output.weight[:count], bias / TEMPERATURE).float()

    @torch.no_grad()
    def sample(self, contexts: Phrases, owners: Tensor) -> Phrases:
        self.model.eval()
        replies: Phrases = [[] for _ in owners]
        with precision(self.precision):
            state, live = pick(self.encode(contexts), owners), torch.arange(len(owners))
            words = torch.full((len(owners),), EOS)
            for _ in range(MOST_WORDS):
                states, state = self.model.decode(words[None], state, None)
                bounds = self.policy(states[0]).softmax(1).cumsum(1)
                words = torch.searchsorted(bounds, torch.rand(len(live), 1) * bounds[:, -1:])[:, 0]
                going = (words != EOS).nonzero()[:, 0]
                words, live, state = words[going], live[going], pick(state, going)
                for row, word in zip(live.tolist(), words.tolist(), strict=True):
                    replies[row].append(word)
                if not len(live):
                    break
        return replies

    def train_judge(self, pairs: list[Pair], made: Phrases) -> float:
        """Returns its accuracy."""
        labels, right = torch.tensor([0.0, 1.0]).repeat(BATCH), 0
        for first in range(0, len(pairs), BATCH):
            some = range(first, first + BATCH)
            replies = [reply for i in some for reply in (made[i], pairs[i][1])]
            with precision(self.precision):
                logits = self.judge([pairs[i][0] for i in some], replies)
            update(self.judge_optimiser, F.binary_cross_entropy_with_logits(logits, labels))
            right += int(((logits > 0) == labels).sum())
        return right / (2 * len(pairs))

    def pretrain(self, pairs: list[Pair]) -> None:
        self.train_judge(pairs, self.sample([c for c, _ in pairs], torch.arange(len(pairs))))

    def reinforce(self, contexts: Phrases, owners: Tensor, samples: Phrases) -> Tensor:
        with torch.no_grad():
            rewards = self.judge(contexts, samples).sigmoid().view(BATCH, SAMPLES)
        gains = (rewards - rewards.mean(1, keepdim=True)).flatten() / (SAMPLES - 1)
        given, wanted = pad_replies(samples)
        states, _ = self.model.decode(given, pick(self.encode(contexts), owners), None)
        real = wanted != PAD
        losses = F.cross_entropy(self.policy(states[real]), wanted[real], reduction="none")
        return REWARD_WEIGHT * (losses * gains.expand_as(real)[real]).sum()

    def force(self, contexts: Phrases, replies: Phrases) -> tuple[Tensor, int]:
        self.model.train()
        given, wanted = pad_replies(replies)
        states, _ = self.model.decode(given, self.encode(contexts), None)
        real = wanted != PAD
        return self.model.word_loss(self.model.drop(states[real]), wanted[real]), int(real.sum())

    def play(self, pairs: list[Pair]) -> tuple[float, float]:
        """One round. Returns the loss of teacher forcing and the discriminator's accuracy."""
        contexts, owners = [c for c, _ in pairs], torch.arange(BATCH).repeat_interleave(SAMPLES)
        made = self.sample(contexts, torch.cat([torch.arange(len(pairs)), owners]))
        with precision(self.precision):
            rewarded = self.reinforce(contexts[:BATCH], owners, made[len(pairs) :])
            forced, count = self.force(contexts, [reply for _, reply in pairs])
        update(self.optimiser, (rewarded + forced) / count)
        return forced.item() / count, self.train_judge(pairs, made)


def time_peer(corpus: Corpus, path: Path, precision_name: str) -> tuple[float, float, float]:
    """Seconds for the timed rounds, and the means of the loss and the accuracy."""
    peer, now = Adversary(path, precision_name), clock(corpus.args.threads)
    pairs, size = number_pairs(str(corpus.train), peer.words), BATCH * UPDATES
    for _ in range(min(PRETRAINING_ROUNDS, 2 * len(pairs) // size)):
        peer.pretrain(random.sample(pairs, size))
    played = [peer.play(random.sample(pairs, size)) for _ in range(WARM_UP)]
    start = now()
    played += [peer.play(random.sample(pairs, size)) for _ in range(corpus.args.rounds)]
    seconds = now() - start
    loss, accuracy = map(statistics.fmean, zip(*played, strict=True))
    return seconds, loss, accuracy


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--model", type=Path, help="a trained paper-recipe LSTM")
    cli.add_argument("--rounds", type=int, default=20)
    corpus = Corpus(cli.parse_args())
    args, path = corpus.args, corpus.paper_model()
    set_up(args.threads)
    ours = corpus.updates(path, args.rounds)
    (seconds, loss, accuracy), name = min((time_peer(corpus, path, p), p) for p in precisions())
    right = ours["discriminator_accuracy"]
    Row(
        "A round of adversarial training",
        "ms",
        1000 * seconds_of(ours, args.threads) / args.rounds,
        f"PyTorch, {name}",
        1000 * seconds / args.rounds,
        f"loss {ours['loss']:.2f} and {loss:.2f}; accuracy {right:.0%} and {accuracy:.0%}",
        math.isclose(ours["loss"], loss, rel_tol=0.05) and abs(right - accuracy) < 0.1,
    ).report()


if __name__ == "__main__":
    main()
