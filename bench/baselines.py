#!/usr/bin/env python3
"""Times the training of ffnn and memnet beside the same networks in PyTorch.

Both sides start from the same weights and take the same batches. PyTorch gets its batches ready
made, one embedding bag call for each table, and fused Adam; Riposte lays its own out as it goes.
The networks are small, so each side runs with one thread and with --threads, and its best counts.
"""

import argparse
import math
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from process import clock
from rows import Row
from safetensors.torch import load_file
from torch import Tensor

BATCH, TURNS, MEMORIES, HOPS, WARM_UP = 32, 4, 48, 3, 20
Bag = list[int]
Weights = dict[str, Tensor]


class Question(NamedTuple):
    turns: list[Bag]
    entities: Bag
    options: list[Bag]  # words and entities, in turn; the right one is first


def read_questions(file: Weights) -> Iterator[Question]:
    words = file["words"].tolist()
    bags = (words[start:end] for start, end in pairwise(file["starts"].tolist()))
    for turns, options in file["sizes"].view(-1, 2).tolist():
        said = [next(bags) for _ in range(turns)]
        yield Question(said, next(bags), [next(bags) for _ in range(2 * options)])


def pack(bags: list[Bag]) -> list[Tensor]:
    starts = [0, *accumulate(map(len, bags))][:-1]
    return [torch.tensor(list(chain(*bags))), torch.tensor(starts)]


def owners_of(batch: list[Question]) -> Tensor:
    return torch.tensor([q for q, question in enumerate(batch) for _ in question.options[::2]])


def ffnn_batch(batch: list[Question]) -> list[Tensor]:
    dialogs = [[*(q.turns[::-1] + [[]] * TURNS)[:TURNS], q.entities] for q in batch]
    bags = [*chain(*dialogs), *chain(*(q.options for q in batch))]
    labels = [float(i == 0) for q in batch for i in range(len(q.options) // 2)]
    return [*pack(bags), owners_of(batch), torch.tensor(labels)]


def ffnn_loss(w: Weights, batch: list[Tensor]) -> Tensor:
    words, starts, owners, labels = batch

    def dense(name: str, x: Tensor) -> Tensor:
        return F.linear(x, w[name + ".weight"], w[name + ".bias"])

    bags = F.embedding_bag(words, w["features.weight"], starts, mode="sum")
    dialogs, options = bags.split([BATCH * (TURNS + 1), 2 * len(owners)])
    shared = dense("dialog", dialogs.view(BATCH, -1)).index_select(0, owners)
    hidden = (dense("option", options.view(len(owners), -1)) + shared).relu_()
    logits = dense("output", dense("hidden.1", hidden).relu_()).view(-1)
    return F.binary_cross_entropy_with_logits(logits, labels, reduction="sum") / BATCH


def memnet_batch(batch: list[Question]) -> list[Tensor]:
    memories = [q.turns[:-1][::-1][:MEMORIES] for q in batch]
    depth = max(1, *map(len, memories))
    padded = [bags + [[]] * (depth - len(bags)) for bags in memories]
    queries = [(q.turns[-1] if q.turns else []) + q.entities for q in batch]
    held = torch.arange(depth) < torch.tensor([len(bags) for bags in memories])[:, None]
    options = [a + b for q in batch for a, b in zip(q.options[::2], q.options[1::2], strict=True)]
    own = owners_of(batch) == torch.arange(BATCH)[:, None]
    masks = [torch.where(held, 0.0, -1e30), held[:, :1].float(), torch.where(own, 0.0, -1e30)]
    return [*pack([*queries, *chain(*padded)]), *pack(options), *masks, own.int().argmax(1)]


def memnet_loss(w: Weights, batch: list[Tensor]) -> Tensor:
    words, starts, option_words, option_starts, unheld, has_memory, foreign, right = batch
    depth = unheld.shape[1]
    bags = F.embedding_bag(words, w["features.weight"], starts, mode="sum")
    state, memories = bags.split([BATCH, BATCH * depth])
    memories = memories.view(BATCH, depth, -1) + w["ages.weight"][:depth]
    for _ in range(HOPS):
        attention = torch.baddbmm(unheld[:, None], state[:, None], memories.mT).softmax(-1)
        read = torch.bmm(attention, memories).squeeze(1) * has_memory
        state = torch.addmm(state, read, w["hop.weight"].T)
    options = F.embedding_bag(option_words, w["options.weight"], option_starts, mode="sum")
    return F.cross_entropy(torch.addmm(foreign, state, options.T), right)


def train(
    weights: Weights,
    loss_of: Callable[[Weights, list[Tensor]], Tensor],
    batches: list[list[Tensor]],
    threads: int,
) -> tuple[float, float, float]:
    """Questions a second, the first batch's loss and the mean loss."""
    now = clock(threads)
    parameters = [weight.requires_grad_() for weight in weights.values()]
    optimiser = torch.optim.Adam(parameters, lr=3e-3, fused=True)
    losses, times = [], []
    for batch in batches:
        times.append(now())
        loss = loss_of(weights, batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 5, foreach=True)
        optimiser.step()
        losses.append(loss.item())
    speed = BATCH * len(times[WARM_UP:]) / (now() - times[WARM_UP])
    return speed, losses[0], sum(losses) / len(losses)


def compare(build: Path, data: Path, threads: int) -> Iterator[Row]:
    torch.set_num_threads(threads)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "batches"
        command = [build / "bench" / "bench_baselines", path, threads]
        command += [data / "train", *sorted(data.glob("kb*"))]
        lines = subprocess.check_output(list(map(str, command)), encoding="utf-8").splitlines()
        file = load_file(path)
    questions = list(read_questions(file))
    networks = {"ffnn": (ffnn_batch, ffnn_loss), "memnet": (memnet_batch, memnet_loss)}
    for name, *figures in map(str.split, lines):
        speed, first_loss, mean_loss = map(float, figures)
        lay_out, loss_of = networks[name]
        batches = [lay_out(questions[i : i + BATCH]) for i in range(0, len(questions), BATCH)]
        weights = {k[len(name) + 1 :]: v.clone() for k, v in file.items() if k.startswith(name)}
        peer, peer_first, peer_mean = train(weights, loss_of, batches, threads)
        check = f"mean loss {mean_loss:.3f} and {peer_mean:.3f}"
        agrees = math.isclose(first_loss, peer_first, rel_tol=1e-2)
        yield Row(f"Training `{name}`", "turns/s", speed, "PyTorch", peer, check, agrees)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, help="DSTC6 track 1: a folder with train/ and kb*")
    cli.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    cli.add_argument("--threads", type=int, default=2)
    args = cli.parse_args()
    torch.set_flush_denormal(True)
    runs = [list(compare(args.build, args.data, threads)) for threads in {1, args.threads}]
    for rows in zip(*runs, strict=True):
        best = max(rows, key=lambda row: row.ours)
        best.theirs = max(row.theirs or 0 for row in rows)
        best.agrees = all(row.agrees for row in rows)
        best.report()


if __name__ == "__main__":
    main()
