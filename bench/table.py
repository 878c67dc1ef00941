"""The benchmark's table in Markdown, and its place in docs/performance.md."""

import re
from pathlib import Path

from rows import Row

HEAD = """\
| Work | Riposte | Peer | Peer's figure | Ratio | Checks and notes |
|---|--:|---|--:|--:|---|
"""
Cells = list[str]
Groups = dict[str, list[Cells]]  # by title


def figure(value: float | None, unit: str, digits: int = 3) -> str:
    if value is None:
        return ""
    number = f"{value:,.0f}" if value >= 10 ** (digits - 1) - 0.5 else f"{value:#.{digits}g}"
    return f"{number} {unit}".strip()


def cells_of(row: Row) -> Cells:
    ratio = "" if row.ratio is None else figure(row.ratio, "", 3 if row.ratio < 10 else 2) + "x"
    check = row.check if row.agrees else f"**The answers differ:** {row.check}"
    ours, theirs = figure(row.ours, row.unit), figure(row.theirs, row.unit)
    return [row.work, ours, row.peer, theirs, ratio, check]


def write_table(groups: Groups) -> str:
    lines = [c for title, rows in groups.items() for c in ([f"**{title}**", *[""] * 5], *rows)]
    return HEAD + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def read_table(table: str) -> Groups:
    groups: Groups = {}
    for line in table.removeprefix(HEAD).splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if cells[1]:
            groups[next(reversed(groups))].append(cells)
        else:
            groups[cells[0].strip("*")] = []
    return groups


def update_page(page: Path, measured: Groups, titles: list[str]) -> Groups:
    """Replaces the groups that were measured, keeps the others, and returns them all."""
    text = page.read_text("utf-8")
    old = re.search(re.escape(HEAD) + r"(\|.*\n)*", text)
    if not old:
        raise SystemExit(f"{page} has no table that begins\n{HEAD}")
    known = read_table(old[0]) | measured
    groups = {title: known[title] for title in titles if title in known}
    page.write_text(text.replace(old[0], write_table(groups)), "utf-8")
    return groups
