#!/usr/bin/env python3
"""Trains a generator at several sizes and ranks them by dev BLEU, as the MERL paper did.

The last column is the paired bootstrap's p of the gap to the best size.
"""

from airlines import Corpus, parser


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--system", default="lstm")
    cli.add_argument(
        "--sizes", nargs="+", default=["1x64", "1x128", "2x128", "1x256"], help="layers x cells"
    )
    cli.add_argument("--epochs", type=int, default=5)
    corpus = Corpus(cli.parse_args())
    system, epochs = corpus.args.system, corpus.args.epochs
    rows = []
    for size in corpus.args.sizes:
        layers, cells = size.split("x")
        name = f"{system}-{size}-{epochs}"
        model = corpus.model(
            name, "--system", system, "--layers", layers, "--cells", cells, "--epochs", epochs
        )
        replies = corpus.replies(name, model)
        rows.append((corpus.score([replies], "--no-meteor")["Bleu_4"], size, replies))
    rows.sort(reverse=True)
    print("| Layers x cells | BLEU-4 | p |\n|---|---|---|")
    for bleu, size, replies in rows:
        pair = corpus.score([rows[0][2], replies], "--no-meteor")["systems"][1]
        print(f"| {size} | {bleu:.4f} | {pair['against_first']['Bleu_4']['p']:.2f} |")


if __name__ == "__main__":
    main()
