#!/usr/bin/env python3
"""Times word2vec beside gensim, the example index beside FAISS, and the retriever beside PyTorch.

DATA holds train.txt.gz and dev.txt.
"""

import argparse
import json
import math
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import airlines
import faiss
import numpy as np
import torch
from gensim.models import KeyedVectors, Word2Vec
from process import clock
from rows import Row
from scipy.sparse import csr_matrix
from torch.nn import functional
from torch_seq2seq import read_pairs

Words = list[str]
Pairs = list[tuple[Words, Words]]
Floats: TypeAlias = np.typing.NDArray[np.float32]
RECALL = 0.99
# FAISS's factory string, and how many candidates are rescored.
FAISS_INDEXES = ["PCAR128,IVF512,PQ64x4fs,RFlat:200", "PCAR128,IVF512,PQ64x4fs,Refine(SQfp16):200"]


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
    quality, peer_quality = (retrieval_quality(vectors, train, dev) for vectors in (ours, peer))
    check = f"retrieval quality {quality:.3f} and {peer_quality:.3f}"
    agrees = quality >= 0.98 * peer_quality
    Row("word2vec, skip-gram", "s", ours_s, "gensim", peer_s, check, agrees).report()


def spliced(vectors: Any, pairs: Pairs, count: int) -> Floats:  # noqa: ANN401
    """Contexts made of one real context's first half and another's second half."""
    draw = np.random.default_rng(count)
    heads = sums(vectors, [context[: len(context) // 2] for context, _ in pairs])
    tails = sums(vectors, [context[len(context) // 2 :] for context, _ in pairs])
    rows: Floats = heads[draw.integers(len(pairs), size=count)]
    for part in np.array_split(rows, 16):
        part += tails[draw.integers(len(pairs), size=len(part))]
    return unit(rows)


class Searched(NamedTuple):
    name: str
    build_s: float
    search_s: float
    megabytes: float
    recall: float

    @property
    def seconds(self) -> float:
        return self.build_s + self.search_s


class Haystack:
    def __init__(self, rows: Floats, queries: Floats) -> None:
        self.rows, self.queries = rows, queries
        self.nearest = rows[faiss.knn(queries, rows, 1, faiss.METRIC_INNER_PRODUCT)[1][:, 0]]

    def recall(self, ids: Any) -> float:  # noqa: ANN401
        """A row that ties with the nearest, but for rounding, counts."""
        return float((((self.nearest - self.rows[ids]) * self.queries).sum(1) <= 1e-6).mean())


def our_search(corpus: airlines.Corpus, haystack: Haystack) -> Searched:
    files = [corpus.args.work / name for name in ("rows.f32", "queries.f32", "nearest.u32")]
    haystack.rows.tofile(files[0])
    haystack.queries.tofile(files[1])
    threads, width = corpus.args.threads, haystack.rows.shape[1]
    ours = corpus.timing("search", *files[:2], width, threads, files[2])
    files[0].unlink()
    recall = haystack.recall(np.fromfile(files[2], np.uint32))
    return Searched("Riposte", ours["build_s"], ours["search_s"], ours["bytes"] / 2**20, recall)


def list_ranks(index: Any, haystack: Haystack) -> Any:  # noqa: ANN401
    """For each query, how many lists must be probed to reach its nearest row's."""
    lists, base = faiss.extract_index_ivf(index), faiss.downcast_index(index.base_index)
    queries, nearest = haystack.queries, haystack.nearest
    if isinstance(base, faiss.IndexPreTransform):
        transform = faiss.downcast_VectorTransform(base.chain.at(0))
        queries, nearest = transform.apply(queries), transform.apply(nearest)
    order = lists.quantizer.search(queries, lists.nlist)[1]
    return (order == lists.quantizer.search(nearest, 1)[1]).argmax(1) + 1


def faiss_search(setting: str, haystack: Haystack, threads: int) -> Searched:
    """FAISS is told the fewest lists that give the recall on these very queries, free of charge."""
    (name, rescored), now = setting.split(":"), clock(threads)
    index, start = faiss.index_factory(haystack.rows.shape[1], name), now()
    lists = faiss.extract_index_ivf(index)
    index.k_factor, lists.cp.min_points_per_centroid = int(rescored), 1
    index.train(haystack.rows[: 32 * lists.nlist])
    index.add(haystack.rows)
    build_s = now() - start
    ranks, share = list_ranks(index, haystack), RECALL
    while True:
        lists.nprobe, start = math.ceil(np.quantile(ranks, min(share, 1))), now()
        found = index.search(haystack.queries, 1)[1][:, 0]
        search_s, recall = now() - start, haystack.recall(found)
        if recall >= RECALL or share >= 1:
            size = faiss.serialize_index(index).size / 2**20
            return Searched(f"FAISS {name}", build_s, search_s, size, recall)
        share += RECALL - recall + 0.0002


def search(corpus: airlines.Corpus, train: Pairs, dev: Pairs) -> None:
    args, path = corpus.args, corpus.args.work / "words.vec"
    vectors = KeyedVectors.load_word2vec_format(path) if path.exists() else our_vectors(corpus)[1]
    haystack = Haystack(spliced(vectors, train, args.contexts), spliced(vectors, dev, args.queries))
    ours = our_search(corpus, haystack)
    peers = [faiss_search(setting, haystack, args.threads) for setting in args.faiss]
    print(ours, *peers, sep="\n")
    best = min(peers, key=lambda peer: (peer.recall < RECALL, peer.seconds))
    check = f"recall@1 {ours.recall:.4f} and {best.recall:.4f}", ours.recall >= RECALL
    work = f"Example search: index {args.contexts:,} contexts, answer {args.queries:,}"
    Row(work, "s", ours.seconds, best.name, best.seconds, *check).report()
    Row("The index's size", "MB", ours.megabytes, best.name, best.megabytes, *check).report()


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
    Row("The learned retriever, an epoch", "s", ours_s, "PyTorch", torch_epoch(train)).report()


def arguments(parts: list[str]) -> argparse.Namespace:
    cli = airlines.parser(__doc__)
    cli.add_argument("--only", choices=parts)
    cli.add_argument("--contexts", type=int, default=1_000_000)
    cli.add_argument("--queries", type=int, default=10_000)
    cli.add_argument("--faiss", nargs="+", default=FAISS_INDEXES, metavar="FACTORY:RESCORED")
    cli.add_argument("--quick", action="store_true", help="tiny sizes, to try the script")
    cli.set_defaults(work=Path(airlines.ROOT, "build", "retrieval"))
    args = cli.parse_args()
    if args.quick:
        args.contexts, args.queries = 5000, 200
    return args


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
