"""Requests a second as bars, in SVG. Each workload has its own scale, from zero."""

from itertools import groupby

from benchmarks.speed.report import FLOOR, MERCATO, POSTGRAPHILE, TENFOLD, middle
from benchmarks.speed.rounds import Measured

_COLOURS = {MERCATO: "#0b6e4f", TENFOLD: "#7cc4a8", POSTGRAPHILE: "#4a6fa5", FLOOR: "#8a8f98"}
_WIDTH, _BARS_FROM, _LONGEST_BAR, _LINE = 720, 150, 400, 22


def as_svg(measured: Measured) -> str:
    y = _LINE + 4
    parts = [_text(16, y, "Requests a second: the median round, and the range of the rounds")]
    for workload, grouped in groupby(measured.items(), key=lambda each: each[0][0]):
        servers = {name: rounds for (_, name), rounds in grouped}
        scale = _LONGEST_BAR / max(each.per_second for one in servers.values() for each in one)
        y += _LINE + 10
        parts.append(_text(16, y, workload, weight="bold"))
        for name, rounds in servers.items():
            y += _LINE
            typical, rates = middle(rounds), [each.per_second for each in rounds]
            least, most = (_BARS_FROM + scale * rate for rate in (min(rates), max(rates)))
            parts += [
                _text(16, y, name),
                f'<rect x="{_BARS_FROM}" y="{y - 13}" width="{scale * typical.per_second:.0f}" '
                f'height="16" fill="{_COLOURS[name]}"/>',
                f'<path d="M{least:.0f} {y - 5}H{most:.0f}" stroke="#111"/>',
                _text(most + 8, y, f"{typical.per_second:,.0f} (p99 {typical.p99_ms:.0f} ms)"),
            ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y + _LINE}" '
        'font-family="sans-serif" font-size="13" fill="#111">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


def _text(x: float, y: float, words: str, weight: str = "normal") -> str:
    return f'<text x="{x:.0f}" y="{y}" font-weight="{weight}">{words}</text>'
