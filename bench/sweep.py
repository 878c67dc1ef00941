#!/usr/bin/env python3
"""Trains a generator at several sizes and ranks them by dev BLEU, as the MERL paper did."""

from airlines import Corpus, parser


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--system", default="lstm")
    cli.add_argument(
        "--sizes", nargs="+", default=["1x64", "1x128", "2x128", "1x256"], help="layers x cells"
    )
    cli.add_argument("--epochs", type=int, default=4)
    corpus = Corpus(cli.parse_args())
    system, epochs = corpus.args.system, corpus.args.epochs
    rows = []
    for size in corpus.args.sizes:
        layers, cells = size.split("x")
        name = f"{system}-{size}-{epochs}"
        model = corpus.model(
            name, "--system", system, "--layers", layers, "--cells", cells, "--epochs", epochs
        )
        rows.append((corpus.score([corpus.replies(name, model)], "--no-meteor")["Bleu_4"], size))
    print("| Layers x cells | BLEU-4 |\n|---|---|")
    for bleu, size in sorted(rows, reverse=True):
        print(f"| {size} | {bleu:.4f} |")


if __name__ == "__main__":
    main()
