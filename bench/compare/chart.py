"""The results as an SVG chart: ufkit's lead over the fastest peer, with a panel for each target."""

import math
from html import escape

from .table import Record, figure, lead

LABEL_WIDTH, PANEL_WIDTH, LINE, TOP = 180, 340, 13, 78
#: Powers of two. A bar that would go past either is cut there, and its label still gives the figure.
LEAST, MOST = -2, 5
AHEAD, BEHIND = "#2166ac", "#d6604d"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def panel(target: Record, names: list[str], left: int) -> list[str]:
    def across(ratio: float) -> float:
        return left + 20 + (min(max(math.log2(ratio), LEAST), MOST) - LEAST) * 30

    parts = [text(left + 10, TOP - 38, target["title"], 'font-weight="bold"')]
    parts.append(text(left + 10, TOP - 24, target["hardware"], 'fill="#555"'))
    for ratio in (2.0**power for power in range(LEAST, MOST + 1)):
        x, shade = across(ratio), "#333" if ratio == 1 else "#e2e2e2"
        parts.append(f'<path d="M{x:.0f} {TOP - 4}v{LINE * len(names) + 4}" stroke="{shade}"/>')
        parts.append(text(x, TOP - 8, f"{ratio:g}", 'text-anchor="middle" fill="#555"'))
    for row in target["rows"]:
        if (ahead := lead(row)) is None:
            continue
        ratio, peer = ahead
        y, (start, end) = TOP + LINE * names.index(row["name"]), sorted([across(1), across(ratio)])
        box = f'x="{start:.1f}" y="{y + 2}" width="{end - start:.1f}" height="{LINE - 4}"'
        parts.append(f'<rect {box} fill="{AHEAD if ratio >= 1 else BEHIND}"/>')
        parts.append(text(end + 4, y + LINE - 3, f"{figure(ratio)} {peer}"))
    return parts


def svg(report: Record) -> str:
    targets = report["targets"]
    names = list(dict.fromkeys(row["name"] for target in targets for row in target["rows"] if lead(row)))
    width, height = LABEL_WIDTH + PANEL_WIDTH * len(targets), TOP + LINE * len(names) + 10
    title = "ufkit's speed, as a multiple of the fastest peer's on each row"
    parts = [f'<rect width="{width}" height="{height}" fill="#fff"/>', text(10, 20, title, 'font-size="14"')]
    for position, name in enumerate(names):
        parts.append(text(LABEL_WIDTH, TOP + LINE * (position + 1) - 3, name, 'text-anchor="end"'))
    for position, target in enumerate(targets):
        parts += panel(target, names, LABEL_WIDTH + PANEL_WIDTH * position)
    frame = f'width="{width}" height="{height}" font-family="sans-serif" font-size="10.5"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
