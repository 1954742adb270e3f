"""A club's guaranteed fees and wages, in and out, by season and by how certain they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from app.domain.calendar import season_of
from app.domain.finance.exchange import Converter
from app.domain.finance.flows import BudgetStage, Flows, When, season_due
from app.domain.money import Money, from_minor

# One contract, or all the deals for one person; and how many of those are alike.
Tally = tuple[Sequence[Flows], int]


@dataclass(frozen=True, slots=True)
class BudgetLine:
    season: str
    stage: BudgetStage
    fees_in: Money
    fees_out: Money
    wages_in: Money
    wages_out: Money


def currencies_in(tallies: Iterable[Tally]) -> set[str]:
    return {currency for every, _ in tallies for flows in every for currency, _ in flows.legs}


def _converted(flows: Flows, converter: Converter | None) -> Iterator[tuple[str, bool, When, int]]:
    """Each payment is rounded by itself."""
    for currency, its in flows.legs:
        if converter and converter.converts(currency):
            convert = converter.of_minor_units(currency)
            for is_wages, when, units in its:
                yield converter.currency, is_wages, when, convert(units)
        else:
            for is_wages, when, units in its:
                yield currency, is_wages, when, units


def _counted(deals: Sequence[Flows], converter: Converter | None) -> Sequence[Flows]:
    """He moves once, so of the open deals for one person only the largest counts."""
    if len(deals) == 1:
        return deals
    rivals: defaultdict[object, list[tuple[Decimal, str, Flows]]] = defaultdict(list)
    for deal in deals:
        if deal.stage is BudgetStage.OFFERED and (its := list(_converted(deal, converter))):
            worth = sum((from_minor(units, currency) for currency, *_, units in its), Decimal())
            # Of equal bids the same one always counts.
            rivals[deal.outgoing, its[0][0]].append((worth, str(its), deal))
    largest = (max(bids, key=lambda bid: bid[:2])[2] for bids in rivals.values())
    return [*(deal for deal in deals if deal.stage is not BudgetStage.OFFERED), *largest]


def budget(tallies: Iterable[Tally], converter: Converter | None, today: date) -> list[BudgetLine]:
    """From today's season on. A sum that no rate converts keeps its own currency and line."""
    sums: Counter[tuple[BudgetStage, bool, str, bool, When]] = Counter()
    for deals, times in tallies:
        for deal in _counted(deals, converter):
            stage, outgoing, _ = deal
            for currency, is_wages, when, units in _converted(deal, converter):
                sums[stage, outgoing, currency, is_wages, when] += units * times
    lines: defaultdict[tuple[str, BudgetStage, str], list[int]] = defaultdict(lambda: [0] * 4)
    for (stage, outgoing, currency, is_wages, when), units in sums.items():
        lines[season_due(when, today), stage, currency][2 * is_wages + outgoing] += units
    order, this_season = list(BudgetStage), season_of(today)
    return [
        BudgetLine(season, stage, *(Money(from_minor(cell, currency), currency) for cell in line))
        for (season, stage, currency), line in sorted(
            lines.items(), key=lambda item: (item[0][0], order.index(item[0][1]), item[0][2])
        )
        if season >= this_season
    ]
