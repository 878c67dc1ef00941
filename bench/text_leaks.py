"""Counts what patterns can find of names, sign-offs and numbers, before and after masking.

bench_text TRAIN DEV show | python3 text_leaks.py

The patterns are English and know nothing of Riposte's rules.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable

GREETED = re.compile(r"^(?:Hi|Hey|Hello),? ([A-Z][a-z]+)[,.!]")
CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+\b(?!-)")
SIGN_OFF = re.compile(r"[*^]\s?[A-Z][A-Za-z]+(?: [A-Z]\.?)?(?=\W*(?:\d/\d\W*)?$)")
LONG_NUMBER = re.compile(r"\b\d{6,}\b|\b(?=[A-Z]*\d[A-Z\d]*[A-Z])[A-Z\d]{6}\b")

Turn = dict[str, str]


def report(label: str, turns: list[Turn], find: Callable[[str], list[str]]) -> None:
    typed = sum(len(find(turn["typed"])) for turn in turns)
    left = Counter(found for turn in turns for found in find(turn["masked"]))
    examples = ", ".join(f"{text} {count}" for text, count in left.most_common(12))
    print(f"{label}: {left.total()} of {typed} left ({examples})")


def main() -> None:
    turns: list[Turn] = [json.loads(line) for line in sys.stdin]
    replies = [turn for turn in turns if turn["joined"] is not None]
    questions = [turn for turn in turns if turn["joined"] is None]
    names = {name for turn in replies for name in GREETED.findall(turn["typed"])}

    def first_names(text: str) -> list[str]:
        return [word for word in CAPITALISED.findall(text) if word in names]

    report("names in greetings", replies, GREETED.findall)
    report("those names anywhere in agents' turns", replies, first_names)
    report("those names in customers' turns", questions, first_names)
    report("sign-offs", replies, SIGN_OFF.findall)
    report("customers' long numbers and codes", questions, LONG_NUMBER.findall)


if __name__ == "__main__":
    main()
