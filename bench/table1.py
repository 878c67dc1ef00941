#!/usr/bin/env python3
"""Makes the nine rows of the MERL paper's Table 1 on a tokenised corpus, with 95% intervals.

Also prints how well a newly trained discriminator tells each row's replies from people's.
"""

import subprocess
from pathlib import Path

from airlines import Corpus, parser

COLUMNS = {
    "Bleu_4": "BLEU-4",
    "METEOR": "METEOR",
    "ROUGE_L": "ROUGE-L",
    "CIDEr": "CIDEr",
    "Thought": "Skip-thought",
    "Average": "Average",
    "Extrema": "Extrema",
    "Greedy": "Greedy",
}


def make_rows(corpus: Corpus) -> dict[str, Path]:
    def row(name: str, *options: object) -> Path:
        return corpus.replies(name, corpus.model(name, *options))

    lstm, blstm, hred = (corpus.model(s, "--system", s) for s in ("lstm", "blstm", "hred"))
    plain = corpus.model("blstm-adv", "--from", blstm, "--adversarial", "--similarity-weight=0")
    cosine = corpus.model("blstm-adv-cs", "--from", blstm, "--adversarial")
    return {
        "LSTM": row("lstm"),
        "Baseline": row("baseline", "--system=baseline", "--epochs", corpus.args.baseline_epochs),
        "BLSTM": row("blstm"),
        "HRED": row("hred"),
        "3-system combination": corpus.replies("combination", lstm, blstm, hred),
        "LSTM+EG": row("lstm-eg", "--from", lstm, "--examples-first"),
        "BLSTM/ADV": row("blstm-adv"),
        "BLSTM/ADV+EG": row("blstm-adv-eg", "--from", plain, "--examples-first"),
        "BLSTM/ADV+CS": row("blstm-adv-cs"),
        "BLSTM/ADV+CS+EG": row("blstm-adv-cs-eg", "--from", cosine, "--examples-first"),
    }


def made_by(corpus: Corpus, verb: str) -> Path:
    path: Path = corpus.args.work / f"{verb}.out"
    if not path.exists():
        corpus.run(verb, corpus.train, "--pretokenized", "-o", path)
    return path


def main() -> None:
    cli = parser(__doc__)
    cli.add_argument("--baseline-epochs", type=int, default=20)
    corpus = Corpus(cli.parse_args())
    rows = make_rows(corpus)
    options = [f"--{verb}={made_by(corpus, verb)}" for verb in ("vectors", "encoder")]
    systems = corpus.score(list(rows.values()), *options)["systems"]
    print("| Method |", " | ".join(COLUMNS.values()), "| Distinct |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for name, system in zip(rows, systems, strict=True):
        cells = []
        for part in COLUMNS:
            key = next(key for key in system["intervals"] if part.lower() in key.lower())
            low, high = system["intervals"][key]
            cells.append(f"{system[key]:.4f} ± {(high - low) / 2:.4f}")
        print(f"| {name} |", " | ".join(cells), f"| {system['distinct_replies']:.0%} |", flush=True)
    discriminate = corpus.args.program.parent / "bench" / "bench_discriminate"
    subprocess.run(
        [discriminate, corpus.dev, *(rows[name] for name in rows if "BLSTM" in name)], check=True
    )


if __name__ == "__main__":
    main()
