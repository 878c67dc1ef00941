"""Writes pytorch.json: what PyTorch computes for three tiny generators, in double precision.

Run it from the project's root, with PyTorch installed. Each pair goes through on its own, so that
padding plays no part.
"""

import json
import sys
from pathlib import Path

import torch

sys.path.insert(0, "bench")
from torch_seq2seq import EOS, Model

WORDS, WIDTH, STEPS, RATE, CLIP = 8, 3, 10, 0.01, 0.3
PAIRS = [
    ([2, 4, 5, 3, 6, 2, 7, 0], [5, 6, 4]),
    ([2, 7], [7]),
    ([6, 3, 4, 4, 2, 5], [0, 4, 6, 7, 5]),
]


def losses(model: Model) -> torch.Tensor:
    columns = [[torch.tensor(w)[:, None] for w in (c, [EOS, *r], [*r, EOS])] for c, r in PAIRS]
    return torch.stack([model(*column)[0] for column in columns])


def flat(tensor: torch.Tensor | None) -> list[float]:
    assert tensor is not None
    return [round(value, 7) for value in tensor.flatten().tolist()]


def record(kind: str) -> dict[str, object]:
    model = Model(kind, WORDS, 0.0, WIDTH).double()
    named = dict(model.named_parameters())
    for parameter in named.values():
        parameter.data = parameter.data.round(decimals=2)
    made: dict[str, object] = {"before": {name: flat(p) for name, p in named.items()}}
    first = losses(model)
    first.sum().backward()
    made |= {"losses": flat(first), "gradients": {name: flat(p.grad) for name, p in named.items()}}
    optimiser = torch.optim.Adam(model.parameters(), RATE)
    for _ in range(STEPS):
        optimiser.zero_grad()
        (losses(model).sum() / sum(len(reply) + 1 for _, reply in PAIRS)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), CLIP)
        optimiser.step()
    return made | {"after": {name: flat(p) for name, p in named.items()}}


if __name__ == "__main__":
    torch.manual_seed(1)
    fixture = {kind: record(kind) for kind in ("lstm", "blstm", "hred")}
    Path(__file__).with_name("pytorch.json").write_text(json.dumps(fixture, separators=(",", ":")))
