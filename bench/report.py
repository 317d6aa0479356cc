"""The figures as Markdown tables and as a chart."""

from __future__ import annotations

import html
import math
from pathlib import Path

from measures import Row
from scaling import FACTORS, Growth

LABEL_WIDTH = 480
DECADE_WIDTH = 130
LINE_HEIGHT = 22


def figure(value: float) -> str:
    """Two or three significant digits, with no exponent."""
    return f"{value:,.{max(0, 2 - math.floor(math.log10(max(value, 0.1))))}f}"


def table(heads: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heads, ["---"] * len(heads), *lines])


def row_cells(row: Row) -> list[str]:
    cells = [row.title, f"{figure(row.ours)} {row.unit}"]
    if not row.peer:
        return [*cells, "", "", ""]
    least = f" (least {figure(row.least_ratio)})" if row.least_ratio else ""
    return [*cells, row.peer, f"{figure(row.theirs)} {row.unit}",
            figure(row.theirs / row.ours) + least]


def rows_table(rows: list[Row]) -> str:
    return table(["measure", "shale", "beside", "which takes", "times better"],
                 [row_cells(row) for row in rows])


def growth_table(growths: list[Growth]) -> str:
    return table(["usual size", *(f"{factor}x" for factor in FACTORS), "last step's time"],
                 [[growth.title,
                   *(f"{figure(ms)} ms, {figure(size / 1e6)} MB"
                     for ms, size in zip(growth.ms, growth.peak_bytes)),
                   f"{growth.ms[-1] / growth.ms[-2]:.1f}x"] for growth in growths])


def chart(rows: list[Row]) -> str:
    """A bar for each ratio, from 1, on a logarithmic axis."""
    ratios = [(row, row.theirs / row.ours) for row in rows if row.peer]
    low = min(0.0, *(math.log10(ratio) for _, ratio in ratios))
    high = math.ceil(max(math.log10(ratio) for _, ratio in ratios))

    def x_of(ratio: float) -> int:
        return round(LABEL_WIDTH + (math.log10(ratio) - low) * DECADE_WIDTH)

    width, height = x_of(10 ** high) + 50, (len(ratios) + 2) * LINE_HEIGHT
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             'font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>']
    for tick in (10 ** power for power in range(high + 1)):
        parts += [f'<path d="M{x_of(tick)} 24V{height - 8}" stroke="#ccc"/>',
                  f'<text x="{x_of(tick)}" y="18" text-anchor="middle">{tick:,}x</text>']
    for line, (row, ratio) in enumerate(ratios, 2):
        y = line * LINE_HEIGHT
        label = html.escape(f"{row.title.replace('`', '')}, beside {row.peer}")
        left, right = sorted((x_of(1), x_of(ratio)))
        parts += [f'<text x="{LABEL_WIDTH - 10}" y="{y}" text-anchor="end">{label}</text>',
                  f'<rect x="{left}" y="{y - 11}" width="{right - left}" height="14" '
                  f'fill="{"#3a6ea5" if ratio >= 1 else "#c9803a"}"/>',
                  f'<text x="{right + 5}" y="{y}">{figure(ratio)}</text>']
    return "\n".join([*parts, "</svg>", ""])


def replace_part(page: Path, name: str, text: str) -> None:
    """Rewrites what stands between <!-- name --> and <!-- end -->."""
    before, start, rest = page.read_text().partition(f"<!-- {name} -->")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        raise OSError(f"{page} has no part marked <!-- {name} -->")
    page.write_text(f"{before}{start}\n\n{text}\n\n{end}{after}")
