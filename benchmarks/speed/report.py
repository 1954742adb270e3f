"""The medians of the rounds, and how they stand to the targets."""

from collections.abc import Iterator
from statistics import geometric_mean, median

from benchmarks.figures import markdown
from benchmarks.speed.rounds import Figures, Measured
from benchmarks.speed.workloads import COUNTER_OFFER, READS

MERCATO, POSTGRAPHILE, FLOOR, TENFOLD = "Mercato", "PostGraphile", "Floor", "Mercato, 10× data"


def middle(rounds: list[Figures]) -> Figures:
    return Figures(*map(median, zip(*rounds, strict=True)))


def figures_table(measured: Measured) -> str:
    heads = ["Workload", "Server", "Requests/s", "Range", "p50 ms", "p99 ms"]
    heads += ["Server CPU ms", "PostgreSQL CPU ms", "Load CPU ms", "RSS MB"]
    return markdown(heads, [[*entrant, *_cells(rounds)] for entrant, rounds in measured.items()])


def _cells(rounds: list[Figures]) -> list[str]:
    typical, rates = middle(rounds), [each.per_second for each in rounds]
    return [
        f"{typical.per_second:,.0f}",
        f"{min(rates):,.0f}–{max(rates):,.0f}",
        f"{typical.p50_ms:.1f}",
        f"{typical.p99_ms:.1f}",
        f"{typical.server_cpu_ms:.2f}",
        f"{typical.postgres_cpu_ms:.2f}",
        f"{typical.load_cpu_ms:.2f}",
        f"{typical.resident_mb:.0f}",
    ]


def targets_table(measured: Measured) -> str:
    return markdown(["Measure", "Result", "Target", "Met"], list(_targets(measured)))


def _targets(measured: Measured) -> Iterator[list[str]]:
    def ratio(workload: str, one: str, other: str, figure: str) -> float:
        """Of neighbours within a round, since they shared the machine's mood."""
        pairs = zip(measured[workload, one], measured[workload, other], strict=True)
        return float(median(getattr(a, figure) / getattr(b, figure) for a, b in pairs))

    compared = [each for each in READS if (each, POSTGRAPHILE) in measured]
    gains = {each: ratio(each, MERCATO, POSTGRAPHILE, "per_second") for each in compared}
    if len(gains) == len(READS):
        mean = geometric_mean(gains.values())
        yield _at_least("Reads: requests/s ÷ PostGraphile's, geometric mean", mean, 2)
    for workload, gain in gains.items():
        yield _at_least(f"{workload}: requests/s ÷ PostGraphile's", gain, 1.5)
    for workload in compared:
        tail = ratio(workload, MERCATO, POSTGRAPHILE, "p99_ms")
        yield _at_most(f"{workload}: p99 ÷ PostGraphile's", tail, 1)
    if (COUNTER_OFFER, FLOOR) in measured:
        share = ratio(COUNTER_OFFER, MERCATO, FLOOR, "per_second")
        yield _at_least(f"{COUNTER_OFFER}: requests/s ÷ the floor's", share, 0.7)
    for workload in (each for each, name in measured if name == TENFOLD):
        growth = ratio(workload, TENFOLD, MERCATO, "p50_ms")
        yield _at_most(f"{workload}: p50 at 10× the data ÷ p50", growth, 1.5)
    ours = (rounds for (_, name), rounds in measured.items() if name in (MERCATO, TENFOLD))
    most = max(each.resident_mb for rounds in ours for each in rounds)
    yield _at_most("Mercato's highest RSS, MB", most, 120, decimals=0)


def _at_least(measure: str, result: float, target: float) -> list[str]:
    return [measure, f"{result:.2f}", f"≥ {target:g}", "yes" if result >= target else "no"]


def _at_most(measure: str, result: float, target: float, decimals: int = 2) -> list[str]:
    return [measure, f"{result:.{decimals}f}", f"≤ {target:g}", "yes" if result <= target else "no"]
