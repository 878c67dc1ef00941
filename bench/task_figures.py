#!/usr/bin/env python3
"""Measures the task engine, with default settings, on dialog bAbI, bAbI+ and logs with tool calls.

DATA holds babi (the six tasks, their knowledge bases and plus-task1-sample.txt.gz) and tool-calls
(DOMAIN-train.jsonl.gz and DOMAIN-dev.jsonl.gz).
"""

import gzip
import json
import tempfile
from pathlib import Path

from task_common import evaluate, parser, print_head, print_row, train

ACCURACIES = ["per_response_accuracy", "per_dialog_accuracy"]
CALLS = ["call_f1", "argument_accuracy", "exact_call_accuracy", "calls_alone_at_95_precision"]


def measure_babi(riposte: str, data: Path, model: Path, with_knowledge: bool) -> None:
    def knowledge(pattern: str) -> list[object]:
        return ["--kb", next(data.glob(pattern))] if with_knowledge else []

    def report(name: str, logs: Path) -> None:
        figures = evaluate(riposte, model, logs)
        print_row(name, *(figures[measure] for measure in ACCURACIES))

    print_head("Dialog bAbI", "Test set", "Responses", "Dialogs")
    for task in range(1, 7):
        facts = knowledge("*task6*-kb*" if task == 6 else "*-kb-all*")
        train(riposte, model, next(data.glob(f"*-task{task}-*-trn.*")), *facts)
        for part in ["dev", "tst"] if task == 6 else ["tst", "tst-OOV"]:
            report(f"Task {task}, {part}", next(data.glob(f"*-task{task}-*-{part}.*")))

    text = gzip.decompress((data / "plus-task1-sample.txt.gz").read_bytes()).decode()
    dialogs = [dialog.strip() + "\n\n" for dialog in text.split("\n\n") if dialog.strip()]
    first, second = model.with_name("first.txt"), model.with_name("second.txt")
    first.write_text("".join(dialogs[: len(dialogs) // 2]))
    second.write_text("".join(dialogs[len(dialogs) // 2 :]))
    train(riposte, model, first, *knowledge("*-kb-all*"))
    report("bAbI+, second half", second)


def count_calls(logs: Path) -> int:
    dialogs = map(json.loads, gzip.decompress(logs.read_bytes()).splitlines())
    return sum(bool(turn.get("tool_calls")) for dialog in dialogs for turn in dialog["messages"])


def measure_tool_calls(riposte: str, data: Path, model: Path) -> None:
    print_head("Tool calls", "Dev set", "Calls", "Call F1", "Arguments", "Exact", "Alone at 95%")
    true = made = right = exact = 0.0
    for logs in sorted(data.glob("*-train.jsonl.gz")):
        dev = logs.with_name(logs.name.replace("-train", "-dev"))
        train(riposte, model, logs)
        figures, calls = evaluate(riposte, model, dev), count_calls(dev)
        print_row(logs.name.split("-")[0], calls, *(figures[measure] for measure in CALLS))
        true += calls
        right += calls * figures["call_recall"]
        made += calls * figures["call_recall"] / figures["call_precision"]
        exact += calls * figures["exact_call_accuracy"]
    print_row("together", int(true), 2 * right / (true + made), "", exact / true, "")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--only", choices=["babi", "tool-calls"])
    options.add_argument("--no-kb", action="store_true", help="train bAbI on the logs alone")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "task.model"
        if given.only != "tool-calls":
            measure_babi(given.riposte, given.data / "babi", model, not given.no_kb)
        if given.only != "babi":
            measure_tool_calls(given.riposte, given.data / "tool-calls", model)


if __name__ == "__main__":
    main()
