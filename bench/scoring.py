#!/usr/bin/env python3
"""Times `score` and `combine` beside their peers, and checks that the answers are the same.

DATA is DSTC6 track 2's package of references, hypotheses and official scores. Needs pycocoevalcap,
which carries METEOR 1.5 and its paraphrase table, Java, and sacrebleu.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from pycocoevalcap.meteor import meteor
from rows import Row
from sacrebleu.metrics import BLEU

METEOR_FOLDER = Path(meteor.__file__).parent
PARAPHRASES = METEOR_FOLDER / "data" / "paraphrase-en.gz"
OVERLAP = ["Bleu_1", "Bleu_2", "Bleu_3", "Bleu_4", "ROUGE_L", "CIDEr"]

# Its own process, as `score` is: the hypothesis file, then the reference files.
COCO = """
import json, sys
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge
replies, *files = ([line.strip() for line in open(p, encoding="utf-8")] for p in sys.argv[1:])
both = dict(enumerate(map(list, zip(*files)))), {i: [r] for i, r in enumerate(replies)}
bleu = Bleu(4).compute_score(*both, verbose=0)[0]
print(json.dumps([*bleu, Rouge().compute_score(*both)[0], Cider().compute_score(*both)[0]]))
"""


def report(work: str, peer: str, seconds: tuple[float, float], gap: float, allowed: float) -> None:
    """`seconds` are ours, then the peer's."""
    unit, scale = ("s", 1) if seconds[1] >= 1 else ("ms", 1000)
    check = f"scores differ by at most {gap:.1g}"
    Row(work, unit, scale * seconds[0], peer, scale * seconds[1], check, gap <= allowed).report()


def run(*command: object, repeats: int = 1) -> tuple[float, str]:
    """The shortest wall time of a command, and its output."""
    best, output = float("inf"), ""
    for _ in range(repeats):
        start = time.perf_counter()
        output = subprocess.check_output(list(map(str, command)), encoding="utf-8")
        best = min(best, time.perf_counter() - start)
    return best, output


def read_lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("utf-8").split("\n")[:-1]]


class Benchmark:
    def __init__(self, program: Path, data: Path, scratch: Path) -> None:
        self.program, self.data, self.scratch = program, data, scratch
        self.references = sorted((data / "references").glob("*.txt"))
        self.replies = data / "hypotheses" / "S_8.txt"

    def score(self, systems: list[Path], *options: object, repeats: int = 3) -> tuple[float, Any]:
        files = [f"--hypothesis={p}" for p in systems] + [
            f"--references={p}" for p in self.references
        ]
        seconds, output = run(self.program, "score", "--json", *files, *options, repeats=repeats)
        return seconds, json.loads(output)

    def overlap(self) -> None:
        peer_s, output = run(sys.executable, "-c", COCO, self.replies, *self.references)
        seconds, ours = self.score([self.replies], "--no-meteor", repeats=5)
        gap = max(abs(ours[name] - v) for name, v in zip(OVERLAP, json.loads(output), strict=True))
        report("BLEU, ROUGE-L and CIDEr", "pycocoevalcap", (seconds, peer_s), gap, 1e-7)

    def meteor(self, paraphrases: bool) -> None:
        interleaved = self.scratch / "references.txt"
        items = zip(*map(read_lines, self.references), strict=True)
        interleaved.write_text("".join(line + "\n" for item in items for line in item), "utf-8")
        matchers = [] if paraphrases else ["-m", "exact stem synonym", "-w", "1.0 0.6 0.8"]
        java = ["java", "-Xmx2G", "-jar", METEOR_FOLDER / "meteor-1.5.jar"]
        options = ["-l", "en", "-norm", "-r", len(self.references), *matchers]
        peer_s, output = run(*java, self.replies, interleaved, *options)
        table = [f"--paraphrases={PARAPHRASES}"] if paraphrases else []
        seconds, ours = self.score([self.replies], *table, repeats=2)
        gap = ours["METEOR" if paraphrases else "METEOR_no_paraphrases"] - float(output.split()[-1])
        work = f"METEOR {'with' if paraphrases else 'without'} paraphrases"
        report(work, "METEOR 1.5", (seconds, peer_s), abs(gap), 1e-3)

    def mbr(self, size: int, lists: int, peer_candidates: int) -> None:
        """Seconds for one list. The peer is timed on some candidates of the first, and scaled."""
        systems = [read_lines(p) for p in sorted((self.data / "hypotheses").glob("S_*.txt"))]
        replies = [reply for item in zip(*systems, strict=True) for reply in item if reply]
        n_best = self.scratch / "n-best.txt"
        lines = (f"{i // size} ||| {reply}\n" for i, reply in enumerate(replies[: size * lists]))
        n_best.write_text("".join(lines), "utf-8")
        seconds, output = run(self.program, "combine", "--json", n_best, repeats=3)
        chosen = json.loads(output.split("\n")[0])["replies"][0]

        candidates = [chosen["text"], *replies[: peer_candidates - 1]]
        setup_s, peer_s, expected = sacrebleu_mbr(candidates, replies[:size])
        gap = max(abs(value - chosen["expected_bleu"]) for value in (expected[0], max(expected)))
        peer_s = setup_s + peer_s * size / len(candidates)
        report(f"MBR over {size:,} candidates", "sacreBLEU", (seconds / lists, peer_s), gap, 1e-6)

    def official_gaps(self) -> dict[str, float]:
        """The largest difference from the official scores of all systems, at six decimals."""
        with (self.data / "objective_evaluation_results.txt").open() as file:
            official = list(csv.DictReader(file, delimiter="\t"))
        systems = [self.data / "hypotheses" / f"{row['system']}.txt" for row in official]
        _, ours = self.score(systems, f"--paraphrases={PARAPHRASES}", "--resamples=0", repeats=1)
        pairs = list(zip(ours["systems"], official, strict=True))
        return {
            name: max(abs(round(own[name], 6) - float(row[name])) for own, row in pairs)
            for name in [*OVERLAP, "METEOR"]
        }


def sacrebleu_mbr(candidates: list[str], references: list[str]) -> tuple[float, float, list[float]]:
    """Counts each reference's n-grams once, which is faster than mbrs's call for each pair."""
    bleu = BLEU(tokenize="none", smooth_method="add-k", smooth_value=1)
    start = time.perf_counter()
    prepared = [bleu._extract_reference_info([reference]) for reference in references]
    middle = time.perf_counter()
    expected = [
        sum(
            bleu._compute_score_from_stats(bleu._compute_segment_statistics(candidate, one)).score
            for one in prepared
        )
        / (100 * len(prepared))
        for candidate in candidates
    ]
    return middle - start, time.perf_counter() - middle, expected


def first_items(data: Path, scratch: Path, count: int = 50) -> Path:
    for path in data.glob("*/*.txt"):
        copy = scratch / path.relative_to(data)
        copy.parent.mkdir(exist_ok=True)
        copy.write_text("".join(line + "\n" for line in read_lines(path)[:count]), "utf-8")
    return scratch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--riposte", type=Path, default=Path(__file__).parents[1] / "build/riposte")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to try the script")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data = first_items(arguments.data, Path(scratch)) if arguments.quick else arguments.data
        bench = Benchmark(arguments.riposte, data, Path(scratch))
        bench.overlap()
        bench.meteor(paraphrases=False)
        if arguments.quick:
            bench.mbr(60, 5, 10)
            return
        bench.meteor(paraphrases=True)
        bench.mbr(60, 600, 61)
        bench.mbr(1000, 30, 40)
        gaps = bench.official_gaps()
    print("From the official scores:", ", ".join(f"{k} {v:.6f}" for k, v in gaps.items()))
    if gaps.pop("METEOR") > 1e-3 or any(gaps.values()):
        sys.exit("The answers differ from the official scores.")


if __name__ == "__main__":
    main()
