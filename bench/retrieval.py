#!/usr/bin/env python3
"""Times word2vec beside gensim, the example index beside FAISS, and the retriever beside PyTorch.

DATA holds train.txt.gz and dev.txt.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import airlines
import faiss
import numpy as np
import torch
from gensim.models import KeyedVectors, Word2Vec
from scipy.sparse import csr_matrix
from torch.nn import functional
from torch_seq2seq import read_pairs

Words = list[str]
Pairs = list[tuple[Words, Words]]
Floats: TypeAlias = np.typing.NDArray[np.float32]
RECALL, CHECKED_QUERIES = 0.99, 1000


def sums(vectors: Any, texts: list[Words]) -> Floats:  # noqa: ANN401
    rows = [[vectors.key_to_index[w] for w in text if w in vectors.key_to_index] for text in texts]
    starts = np.cumsum([0, *map(len, rows)])
    parts = (np.ones(starts[-1], np.float32), np.concatenate(rows).astype(np.int32), starts)
    result: Floats = csr_matrix(parts, (len(rows), len(vectors))) @ vectors.vectors
    return result


def unit(rows: Floats) -> Floats:
    faiss.normalize_L2(rows)
    return rows


def retrieval_quality(vectors: Any, train: Pairs, dev: Pairs) -> float:  # noqa: ANN401
    """The share of words that a dev reply has in common with its ten nearest examples' replies."""
    old, new = (unit(sums(vectors, [context for context, _ in side])) for side in (train, dev))
    shares = (
        2 * len(set(reply) & set(train[i][1])) / (len(set(reply)) + len(set(train[i][1])))
        for (_, reply), row in zip(dev, faiss.knn(new, old, 10)[1], strict=True)
        for i in row
    )
    return sum(shares) / len(dev) / 10


def our_vectors(corpus: airlines.Corpus) -> tuple[float, Any]:
    path, start = corpus.args.work / "words.vec", time.perf_counter()
    corpus.run("vectors", corpus.train, "--pretokenized", "-q", "-o", path)
    return time.perf_counter() - start, KeyedVectors.load_word2vec_format(path)


def word2vec(corpus: airlines.Corpus, train: Pairs, dev: Pairs) -> None:
    """Ours is the whole process. gensim reads a plain file, its fastest way, and writes nothing."""
    ours_s, ours = our_vectors(corpus)
    plain = corpus.args.work / "turns.txt"
    lines = subprocess.check_output(["gzip", "-dc", corpus.train], encoding="utf-8").split("\n")
    plain.write_text("".join(line[3:] + "\n" for line in lines if line), "utf-8")
    start = time.perf_counter()
    peer = Word2Vec(corpus_file=str(plain), vector_size=200, sg=1, workers=corpus.args.threads).wv
    peer_s = time.perf_counter() - start
    print(f"word2vec: {ours_s:.1f} s, gensim {peer_s:.1f} s: {peer_s / ours_s:.1f}x")
    qualities = [retrieval_quality(vectors, train, dev) for vectors in (ours, peer)]
    print(f"  retrieval quality {qualities[0]:.4f}, gensim {qualities[1]:.4f}")


def spliced(vectors: Any, pairs: Pairs, count: int) -> Floats:  # noqa: ANN401
    """Contexts made of one real context's first half and another's second half."""
    draw = np.random.default_rng(count)
    heads = sums(vectors, [context[: len(context) // 2] for context, _ in pairs])
    tails = sums(vectors, [context[len(context) // 2 :] for context, _ in pairs])
    rows: Floats = heads[draw.integers(len(pairs), size=count)]
    for part in np.array_split(rows, 16):
        part += tails[draw.integers(len(pairs), size=len(part))]
    return unit(rows)


def search(corpus: airlines.Corpus, train: Pairs, dev: Pairs) -> None:
    args, work = corpus.args, corpus.args.work
    path = work / "words.vec"
    vectors = KeyedVectors.load_word2vec_format(path) if path.exists() else our_vectors(corpus)[1]
    rows, queries = spliced(vectors, train, args.contexts), spliced(vectors, dev, args.queries)
    checked = queries[:CHECKED_QUERIES]
    best = faiss.knn(checked, rows, 1, faiss.METRIC_INNER_PRODUCT)[0][:, 0]

    def recall(ids: Any) -> float:  # noqa: ANN401
        return float(((rows[ids[: len(checked)]] * checked).sum(1) >= best - 1e-6).mean())

    files = [work / name for name in ("rows.f32", "queries.f32", "nearest.u32")]
    rows.tofile(files[0])
    queries.tofile(files[1])
    program = args.program.parent / "bench" / "bench_search"
    call = (program, *files[:2], rows.shape[1], args.threads, files[2])
    ours = json.loads(subprocess.check_output(list(map(str, call))))
    ours_s = ours["build_s"] + ours["search_s"]
    print(f"index: build {ours['build_s']:.1f} s, search {ours['search_s']:.1f} s,", end=" ")
    print(f"{ours['bytes'] >> 20} MB, recall {recall(np.fromfile(files[2], np.uint32)):.3f}")
    files[0].unlink()

    for name in args.faiss:
        index, start = faiss.index_factory(rows.shape[1], name), time.perf_counter()
        lists = faiss.extract_index_ivf(index)
        if isinstance(index, faiss.IndexRefine):
            index.k_factor = 30
        lists.cp.min_points_per_centroid = lists.cp.max_points_per_centroid = 40
        index.train(rows[: 40 * lists.nlist])
        index.add(rows)
        build_s = time.perf_counter() - start
        while (reached := recall(index.search(checked, 1)[1][:, 0])) < RECALL:
            if lists.nprobe > lists.nlist // 4:
                break
            lists.nprobe += 1 + lists.nprobe // 4
        start = time.perf_counter()
        index.search(queries, 1)
        search_s, size = time.perf_counter() - start, faiss.serialize_index(index).size
        print(f"  FAISS {name}: build {build_s:.1f} s, search {search_s:.1f} s,", end=" ")
        print(f"{size >> 20} MB, recall {reached:.3f}: {(build_s + search_s) / ours_s:.1f}x")


def features(words: Words) -> Iterator[str]:
    """Close to the retriever's: words, pairs, pairs with a gap, and runs of four letters."""
    yield from words
    yield from (f"{a} {b}" for a, b in pairwise(words))
    yield from (f"{a} _ {b}" for a, b in zip(words, words[2:], strict=False))
    yield from (f"#{f' {word} '[i : i + 4]}" for word in words for i in range(len(word) - 1))


def torch_epoch(train: Pairs, batch: int = 512) -> float:
    """The same network and loss. Features are looked up beforehand, which is not timed."""
    bags = [[set(features(text)) for text in side] for side in zip(*train, strict=True)]
    counts = Counter(feature for side in bags for bag in side for feature in bag)
    ids = {feature: i for i, feature in enumerate(f for f, n in counts.items() if n >= 8)}
    sides = [[torch.tensor([ids[f] for f in bag if f in ids] or [0]) for bag in s] for s in bags]
    table = torch.nn.EmbeddingBag(len(ids), 256, mode="sum")
    optimiser, start = (
        torch.optim.Adagrad(table.parameters(), 0.05, fused=True),
        time.perf_counter(),
    )
    for chosen in torch.randperm(len(train)).split(batch):
        texts = [side[i] for side in sides for i in chosen.tolist()]
        flat, starts = torch.cat(texts), torch.tensor([0, *map(len, texts[:-1])]).cumsum(0)
        kept = torch.rand(len(flat)) >= 0.7
        starts = functional.pad(kept.cumsum(0), (1, 0))[starts]
        contexts, replies = functional.normalize(table(flat[kept], starts)).chunk(2)
        optimiser.zero_grad()
        loss = functional.cross_entropy(10 * contexts @ replies.T, torch.arange(len(chosen)))
        torch.autograd.backward(loss)
        optimiser.step()
    return time.perf_counter() - start


def retriever(corpus: airlines.Corpus, train: Pairs, _: Pairs) -> None:
    call = corpus.training(corpus.args.work / "retriever.model", "--epochs", 1, "--json", "-q")
    ours_s = json.loads(corpus.run("train", *call))["train_s"]
    peer_s = torch_epoch(train)
    print(f"retriever, an epoch: {ours_s:.1f} s, PyTorch {peer_s:.1f} s: {peer_s / ours_s:.1f}x")


def arguments(parts: list[str]) -> argparse.Namespace:
    cli = airlines.parser(__doc__)
    cli.add_argument("--only", choices=parts)
    cli.add_argument("--contexts", type=int, default=1_000_000)
    cli.add_argument("--queries", type=int, default=10_000)
    cli.add_argument("--faiss", nargs="*", default=["IVF1024,Flat", "IVF1024,PQ100x4fs,RFlat"])
    cli.set_defaults(work=Path(airlines.ROOT, "build", "retrieval"))
    return cli.parse_args()


def main() -> None:
    parts = {part.__name__: part for part in (word2vec, search, retriever)}
    corpus = airlines.Corpus(arguments(list(parts)))
    torch.set_num_threads(corpus.args.threads)
    faiss.omp_set_num_threads(corpus.args.threads)
    train, dev = (read_pairs(str(path)) for path in (corpus.train, corpus.dev))
    for name, part in parts.items():
        if corpus.args.only in (None, name):
            part(corpus, train, dev)


if __name__ == "__main__":
    main()
