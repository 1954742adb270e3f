"""The regulations that Mercato knows, and which version of each holds on a day."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import auto
from uuid import UUID

from app.domain.money import MAX_AMOUNT
from app.domain.refusals import invalid
from app.domain.words import Word

Figures = dict[str, Decimal]
_LARGEST_COUNT = 200


class Rule(Word):
    """A regulation of the sport. SOLIDARITY gives no warning; it holds the estimate's figures."""

    CONTRACT_LENGTH = auto()
    MINOR_ABROAD = auto()
    LOAN_LENGTH = auto()
    LOANING_ON = auto()
    LOAN_CAP = auto()
    CLUBS_IN_A_SEASON = auto()
    BRIDGE_TRANSFER = auto()
    AGENT_FEE_CAP = auto()
    SQUAD_SIZE = auto()
    FOREIGN_PLAYERS = auto()
    SOLIDARITY = auto()


@dataclass(frozen=True, slots=True)
class Regulation:
    """One version of a rule. A shipped one has no id, and holds from the beginning."""

    id: UUID | None
    rule: Rule
    competition_id: UUID | None
    starts_on: date | None
    enabled: bool
    figures: Figures


def _shipped(rule: Rule, enabled: bool = True, **figures: int | str) -> Regulation:
    exact = {name: Decimal(value) for name, value in figures.items()}
    return Regulation(None, rule, None, None, enabled, exact)


# Football's, from secondary summaries of FIFA's and UEFA's regulations.
SHIPPED = (
    _shipped(Rule.CONTRACT_LENGTH, maxYears=5, minorMaxYears=3, adultAge=18),
    _shipped(Rule.MINOR_ABROAD, adultAge=18),
    _shipped(Rule.LOAN_LENGTH, maxYears=1),
    _shipped(Rule.LOANING_ON),
    _shipped(
        Rule.LOAN_CAP,
        maxIn=6,
        maxOut=6,
        maxBetween=3,
        exemptUpToAge=21,
        trainedYears=3,
        trainedFromAge=15,
    ),
    _shipped(Rule.CLUBS_IN_A_SEASON, maxClubs=3),
    _shipped(Rule.BRIDGE_TRANSFER, weeks=16),
    _shipped(Rule.AGENT_FEE_CAP, thresholdUsd=200_000, lowerPercent=5, upperPercent=3),
    # These differ by competition, so they wait for an admin.
    _shipped(Rule.SQUAD_SIZE, enabled=False, maxPlayers=25),
    _shipped(Rule.FOREIGN_PLAYERS, enabled=False, maxPlayers=17),
    _shipped(
        Rule.SOLIDARITY,
        firstAge=12,
        laterAge=16,
        lastAge=23,
        earlyPercent="0.25",
        laterPercent="0.5",
    ),
)


class RuleBook:
    def __init__(self, amendments: Iterable[Regulation]) -> None:
        self.versions = sorted(
            (*SHIPPED, *amendments),
            key=lambda each: (
                each.rule,
                str(each.competition_id or ""),
                each.starts_on or date.min,
            ),
        )

    def version(self, rule: Rule, day: date, competition_id: UUID | None) -> Regulation:
        """The latest that has begun, and a competition's own before the general one."""
        return next(
            each
            for each in reversed(self.versions)
            if each.rule is rule
            and each.competition_id in (None, competition_id)
            and (each.starts_on or day) <= day
        )

    def figures(self, rule: Rule, day: date, competition_id: UUID | None) -> Figures | None:
        """None while the rule is switched off."""
        version = self.version(rule, day, competition_id)
        return version.figures if version.enabled else None

    def amended(self, change: Regulation, day: date) -> Regulation:
        """The change, with the figures that it leaves out as they are on its first day."""
        figures = dict(self.version(change.rule, day, change.competition_id).figures)
        for name, value in change.figures.items():
            if name not in figures:
                known = ", ".join(figures) or "none"
                raise invalid(f"{name!r} is not a figure of {change.rule}: {known}.", "figures")
            figures[name] = _clean_figure(name, value)
        return replace(change, starts_on=day, figures=figures)


def _clean_figure(name: str, value: Decimal) -> Decimal:
    if name.endswith("Percent"):
        fits, wanted = 0 <= value <= 100, "from 0 to 100"
    else:
        most = MAX_AMOUNT if name.endswith("Usd") else _LARGEST_COUNT
        fits, wanted = 0 <= value <= most and value == int(value), f"a whole number up to {most:,}"
    if not fits:
        raise invalid(f"{name} must be {wanted}.", "figures")
    return Decimal(int(value)) if value == int(value) else value
