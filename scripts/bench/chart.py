#!/usr/bin/env python3
"""Draws docs/headline.svg from the README's table of headline figures. It needs no GPU."""

from html import escape
from pathlib import Path

ROOT = Path(__file__).parents[2]
WIDTH, LEFT, TOP, PITCH = 760, 290, 62, 24
# The length of a bar that ties with CUB.
UNIT = 140


def headline_rows() -> list[tuple[str, float]]:
    """Each row's name, and its ratio to CUB."""
    _, section = (ROOT / "README.md").read_text(encoding="utf-8").split("## Headline figures")
    lines = section.split("\n## ")[0].splitlines()
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]
    return [(row[0], float(row[-1])) for row in rows[2:]]


def draw(rows: list[tuple[str, float]]) -> str:
    bottom = TOP + PITCH * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 14}" width="{WIDTH}"'
        ' font-family="system-ui, sans-serif" font-size="13" fill="#1b1f24">',
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        '<text x="16" y="27" font-size="15" font-weight="600">Speed of the tuned kernels, as a multiple of CUB</text>',
        f'<text x="{LEFT + UNIT}" y="{TOP - 9}" text-anchor="middle" fill="#59626e">CUB</text>',
    ]
    for index, (name, ratio) in enumerate(rows):
        y, length = TOP + PITCH * index, round(UNIT * ratio)
        parts += [
            f'<text x="{LEFT - 10}" y="{y + 14}" text-anchor="end">{escape(name.replace("`", ""))}</text>',
            f'<rect x="{LEFT}" y="{y + 1}" width="{length}" height="17" rx="2" fill="#009e73"/>',
            f'<text x="{LEFT + max(length, UNIT) + 7}" y="{y + 14}">{ratio:.2f}x</text>',
        ]
    parts += [f'<path d="M{LEFT + UNIT} {TOP - 4}V{bottom}" stroke="#1b1f24" stroke-dasharray="3 3"/>', "</svg>"]
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    (ROOT / "docs/headline.svg").write_text(draw(headline_rows()), encoding="utf-8")
