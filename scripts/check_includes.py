"""Checks that each folder includes only the layers below it (docs/architecture.md)."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = {"base", "text", "logs", "metrics", "compute", "nn", "system"}
MAY_INCLUDE = {
    "src/base": set(),
    "src/text": {"base"},
    "src/logs": {"base", "text"},
    "src/metrics": {"base", "text"},
    "src/compute": {"base"},
    "src/nn": {"base", "compute"},
    "src/system": {"base", "text", "logs", "metrics"},
    "src/generate": SHARED,
    "src/retrieve": SHARED,
    "src/task": SHARED,
    "src/agent": SHARED | {"generate", "retrieve", "task"},
    "server": set(),
    "cli": {"server", "mpi"},
    "mpi": set(),
    "examples": set(),
}


def faults(folder: Path, allowed: set[str]) -> Iterator[str]:
    for path in sorted(folder.rglob("*.[ch]")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            found = re.match(r'\s*#\s*include "([^"/]+)/', line)
            if found and found[1] not in allowed | {folder.name}:
                yield f"{path.relative_to(ROOT)}:{number}: {folder.name} may not include {found[1]}"


def main() -> int:
    layers = {f"src/{folder.name}" for folder in (ROOT / "src").iterdir()}
    found = [f"{layer} is not in the table" for layer in sorted(layers - MAY_INCLUDE.keys())]
    for folder, allowed in MAY_INCLUDE.items():
        found += faults(ROOT / folder, allowed)
    print(*found, sep="\n", end="\n" if found else "")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
