"""Draws the table's ratios as an SVG bar chart, on a logarithmic scale."""

import math
from html import escape

from table import Groups

WIDTH, LABELS, MARGIN, LINE = 900, 450, 60, 20
AHEAD, BEHIND, INK, FAINT = "#2b6cb0", "#c05621", "#1a202c", "#cbd5e0"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words.replace("`", ""))}</text>'


def draw_chart(groups: Groups) -> str:
    lines: list[tuple[str, str]] = []  # a label, and its ratio unless it is a title
    for title, rows in groups.items():
        compared = [(work, ratio) for work, _, _, _, ratio, _ in rows if ratio]
        lines += [(title, ""), *compared] if compared else []
    powers = {ratio: math.log10(float(ratio[:-1].replace(",", ""))) for _, ratio in lines if ratio}
    low, high = min([0, *powers.values()]), max([1, *powers.values()])
    top, bottom = 3 * LINE, (len(lines) + 3.5) * LINE

    def place(power: float) -> float:
        return LABELS + (power - low) / (high - low) * (WIDTH - LABELS - MARGIN)

    shapes = [text(10, LINE, "How many times better Riposte is than its peer", 'font-size="15"')]
    for power in range(math.ceil(low), math.floor(high) + 1):
        x, colour = place(power), FAINT if power else INK
        shapes.append(f'<path d="M{x:.0f} {top}V{bottom:.0f}" stroke="{colour}"/>')
        shapes.append(text(x, top - 6, f"{10**power:,}x", 'text-anchor="middle"'))
    for i, (label, ratio) in enumerate(lines):
        y = top + (i + 1) * LINE
        if not ratio:
            shapes.append(text(10, y, label, 'font-weight="bold"'))
            continue
        left, right = sorted((place(0), place(powers[ratio])))
        size = f'x="{left:.0f}" y="{y - 11}" width="{max(right - left, 1):.0f}" height="14"'
        shapes.append(f'<rect {size} fill="{AHEAD if powers[ratio] >= 0 else BEHIND}"/>')
        shapes += [text(24, y, label), text(right + 5, y, ratio)]
    frame = f'viewBox="0 0 {WIDTH} {bottom + 10:.0f}" font-family="sans-serif" font-size="12"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {frame} fill="{INK}">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
