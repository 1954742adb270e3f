"""From timings to the figures and tables of the docs."""

from collections.abc import Iterable, Sequence
from math import ceil
from statistics import median, quantiles


def nearest_rank(values: Iterable[float], percent: int) -> float:
    """A percentile that is one of the values, so it serves for few samples too."""
    ordered = sorted(values)
    return ordered[ceil(len(ordered) * percent / 100) - 1]


def spread(seconds: Sequence[float]) -> str:
    """The median, the 99th percentile and the worst."""
    p99 = quantiles(seconds, n=100, method="inclusive")[98]
    return ", ".join(f"{each * 1e3:.0f}" for each in (median(seconds), p99, max(seconds))) + " ms"


def markdown(heads: list[str], body: list[list[str]]) -> str:
    rows = [heads, ["---"] * len(heads), *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
