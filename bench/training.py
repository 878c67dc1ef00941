#!/usr/bin/env python3
"""Times the generators' training beside PyTorch at its best.

Both sides warm up on five batches and are then timed on random batches of the same logs.
"""

import json
import math
import subprocess
import sys
import time
from pathlib import Path

import torch
from airlines import Corpus, parser
from process import measure, seconds_of
from rows import Row
from torch_seq2seq import precisions, read_pairs

PEER = Path(__file__).with_name("torch_seq2seq.py")
PEER_EPOCHS, PEER_PERPLEXITY = 20, 18.44  # what `torch_seq2seq.py --epochs 20` reaches
HELD = {"RIPOSTE_ISA": "avx2", "RIPOSTE_PRODUCTS": "f32"}
PEER_HELD = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
Figures = dict[str, float]


def time_peer(corpus: Corpus, system: str, precision: str, **environment: str) -> Figures:
    args = corpus.args
    options = [f"--system={system}", f"--precision={precision}", f"--steps={args.steps}"]
    options += [f"--threads={args.threads}", *(["--compile"] if args.compile else [])]
    done = measure(sys.executable, PEER, corpus.train, corpus.dev, *options, **environment)
    figures: Figures = json.loads(done.output)
    return figures


def compare(
    corpus: Corpus, system: str, note: str, precision: str, peer: Figures, **environment: str
) -> None:
    ours = corpus.updates(system, corpus.args.steps, **environment)
    Row(
        f"Training `{system}`, {note}",
        "words/s",
        ours["words"] / seconds_of(ours, corpus.args.threads),
        f"PyTorch, {precision}",
        peer["words_per_s"],
        f"mean loss {ours['loss']:.2f} and {peer['loss']:.2f}",
        math.isclose(ours["loss"], peer["loss"], rel_tol=0.05),
    ).report()


def time_system(corpus: Corpus, system: str) -> tuple[str, float]:
    """Returns the peer's best precision and speed."""
    peers = {precision: time_peer(corpus, system, precision) for precision in precisions()}
    best = max(peers, key=lambda precision: peers[precision]["words_per_s"])
    compare(corpus, system, "paper's recipe", best, peers[best])
    widest = torch.backends.cpu.get_cpu_capability()
    if widest.startswith("AVX"):
        held = peers["f32"] if widest == "AVX2" else time_peer(corpus, system, "f32", **PEER_HELD)
        compare(corpus, system, "both held to f32 and AVX2", "f32", held, **HELD)
    return best, peers[best]["words_per_s"]


def time_to_perplexity(corpus: Corpus, precision: str, peer_words_per_s: float) -> None:
    """Ours runs from the process's start, with reading and judging. The peer's is worked out."""
    model, wanted = corpus.args.work / "unused.model", corpus.args.perplexity
    command = corpus.command("train", *corpus.training(model, "--system=lstm", "--json", "-q"))
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        epochs = map(json.loads, process.stdout)
        reached = next((epoch for epoch in epochs if epoch["dev_perplexity"] <= wanted), None)
        seconds = time.perf_counter() - start
        process.kill()
    if not reached:
        sys.exit(f"the default recipe did not reach a dev perplexity of {wanted}")
    words = sum(len(context) + len(reply) + 1 for context, reply in read_pairs(str(corpus.train)))
    Row(
        f"Training `lstm` to dev perplexity {wanted:g}, default recipe",
        "s",
        seconds,
        f"PyTorch, {precision}, paper's recipe",
        PEER_EPOCHS * words / peer_words_per_s,
        f"{reached['dev_perplexity']:.2f} after epoch {reached['epoch']}",
    ).report()


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--systems", nargs="+", default=["lstm", "blstm", "hred"])
    cli.add_argument("--steps", type=int, default=70, help="timed batches")
    cli.add_argument("--perplexity", type=float, default=PEER_PERPLEXITY, help="0 skips that row")
    cli.add_argument("--compile", action="store_true", help="let the peer compile its loss")
    corpus = Corpus(cli.parse_args())
    peers = {system: time_system(corpus, system) for system in corpus.args.systems}
    if "lstm" in peers and corpus.args.perplexity:
        time_to_perplexity(corpus, *peers["lstm"])


if __name__ == "__main__":
    main()
