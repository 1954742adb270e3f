"""The tables: the slowest operations, and those that grow faster than their answers."""

from collections.abc import Callable, Mapping

from benchmarks.figures import markdown
from benchmarks.sweep.meter import Figures

TARGET_MS = 50
# A deeper index and a fuller page cost something at any size.
_ALLOWED_GROWTH, _SPARE_BUFFERS, _SPARE_CPU_MS, _SPARE_STATEMENTS = 2, 200, 5, 3
_SLOWEST = 15

# By the operation's name.
Measured = Mapping[str, Figures]


def is_too_slow(figures: Figures) -> bool:
    return figures.is_limited and figures.p95_ms > TARGET_MS


def _cpu(figures: Figures) -> float:
    return figures.server_cpu_ms + figures.postgres_cpu_ms


def outgrows_its_answer(small: Figures, large: Figures) -> bool:
    """The rows that an operation changes count as its answer too."""
    sizes = (large.answer_size, small.answer_size), (large.rows_changed, small.rows_changed)
    answer = max(1, *(after / max(1, before) for after, before in sizes))
    return (
        large.buffers > small.buffers * answer * _ALLOWED_GROWTH + _SPARE_BUFFERS
        or _cpu(large) > _cpu(small) * answer * _ALLOWED_GROWTH + _SPARE_CPU_MS
        or large.statements > small.statements * answer + _SPARE_STATEMENTS
    )


_COLUMNS: dict[str, Callable[[Figures], str]] = {
    "p50 ms": lambda each: f"{each.p50_ms:,.0f}",
    "p95 ms": lambda each: f"{each.p95_ms:,.0f}",
    "Mercato CPU ms": lambda each: f"{each.server_cpu_ms:,.1f}",
    "PostgreSQL CPU ms": lambda each: f"{each.postgres_cpu_ms:,.1f}",
    "Statements": lambda each: f"{each.statements:,.0f}",
    "Buffers": lambda each: f"{each.buffers:,.0f}",
    "Answer": lambda each: f"{each.answer_size:,.0f}",
}


def _table(title: str, names: list[str], sizes: list[Measured]) -> str:
    if not names:
        return f"{title}: none."
    rows = [
        [name, *(" → ".join(cell(size[name]) for size in sizes) for cell in _COLUMNS.values())]
        for name in names
    ]
    return f"{title}:\n\n{markdown(['Operation', *_COLUMNS], rows)}"


def report(sizes: list[Measured], in_full: bool) -> tuple[str, bool]:
    """`sizes` go from small to large. Also says whether every operation meets the targets."""
    small, large = sizes[0], sizes[-1]
    names = [name for name in large if all(name in size for size in sizes)]
    names.sort(key=lambda name: -max(size[name].p95_ms for size in sizes))
    limited = [name for name in names if large[name].is_limited]
    slow = [name for name in names if any(is_too_slow(size[name]) for size in sizes)]
    growing = [name for name in names if outgrows_its_answer(small[name], large[name])]
    lacking = sorted({name for size in sizes for name in size}.difference(names))
    parts = [
        _table("The slowest", limited if in_full else limited[: max(_SLOWEST, len(slow))], sizes),
        _table("With no limit on their time", [n for n in names if n not in limited], sizes),
        *([_table("Growing faster than their answers", growing, sizes)] if sizes[1:] else []),
        f"{len(limited) - len(slow)} of {len(limited)} cases take at most {TARGET_MS} ms "
        "at the 95th percentile.",
        *([f"Not measured at every size: {'; '.join(lacking)}."] if lacking else []),
    ]
    return "\n\n".join(parts), not (slow or growing or lacking)
