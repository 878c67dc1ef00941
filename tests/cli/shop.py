"""Small logs and models for the tests of the commands."""

import json
from pathlib import Path

from program import ROOT, riposte

SAMPLE = ROOT / "sample"
TINY_LSTM = ["--system=lstm", "--layers=1", "--cells=24", "--embedding=24", "--batch=16"]
TINY_LSTM += ["--threads=1"]

TOPICS = {
    "where is my parcel": "It is with the courier.",
    "i forgot my password": "Use the reset link.",
    "can i get a refund": "Refunds take five days.",
    "the lamp arrived broken": "We will replace it.",
    "when are you open": "We open at nine.",
}
OPENINGS = ["", "hello ", "hi ", "so ", "well ", "sorry ", "hey ", "ok "]
CLOSINGS = ["", " please", " then", " now", " again"]


def jsonl(*dialogs: list[str]) -> str:
    """Each dialog is its texts, by the user and the agent in turn."""
    roles = ["user", "assistant"]
    messages = (
        [{"role": roles[i % 2], "content": text} for i, text in enumerate(dialog)]
        for dialog in dialogs
    )
    return "".join(json.dumps({"messages": dialog}) + "\n" for dialog in messages)


def exchanges(topics: dict[str, str] = TOPICS) -> list[list[str]]:
    return [
        [opening + question + closing, reply]
        for question, reply in topics.items()
        for opening in OPENINGS
        for closing in CLOSINGS
    ]


def train(model: Path, logs: str, *options: object) -> Path:
    riposte("train", "-", "-o", model, *options, stdin=logs)
    return model


def answers(model: Path, dialogs: list[list[str]], *options: object) -> list[dict]:
    done = riposte("reply", "-m", model, "--json", *options, "-", stdin=jsonl(*dialogs))
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def texts(answer: dict) -> list[str]:
    return [reply["text"] for reply in answer["replies"]]
