"""One set of criteria for searches, needs and listing policies, compiled to a list of tests."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import auto
from typing import Any
from uuid import UUID

from app.domain.countries import clean_countries
from app.domain.finance.exchange import ExchangeRate, equivalents
from app.domain.inputs import check_between
from app.domain.money import Money, checked_money
from app.domain.people import MAX_HEIGHT_CM, Foot, ProfileType
from app.domain.refusals import within
from app.domain.words import DealType, Word

MAX_AGE = 120


class Criterion(Word):
    """A fact that criteria can test."""

    PROFILE_TYPE = auto()
    POSITION = auto()
    AGE = auto()
    NATIONALITY = auto()
    FOOT = auto()
    HEIGHT = auto()
    DEAL_TYPE = auto()
    VALUE = auto()
    ASKING = auto()
    SALARY = auto()
    CONTRACT_END = auto()
    CLUB_COUNTRY = auto()
    COMPETITION = auto()


class Verdict(Word):
    """A criterion's result. UNKNOWN: the fact is empty, withheld or in a currency with no rate."""

    MET = auto()
    MISSED = auto()
    UNKNOWN = auto()


class Operator(Word):
    IS = auto()
    ONE_OF = auto()
    SHARES = auto()
    AT_LEAST = auto()
    AT_MOST = auto()


# Their SQL forms are in app.policies.search, and a property test holds the two equal.
_HOLDS: dict[Operator, Callable[[Any, Any], bool]] = {
    Operator.IS: operator.eq,
    Operator.ONE_OF: lambda fact, options: fact in options,
    Operator.SHARES: lambda facts, options: not set(facts).isdisjoint(options),
    Operator.AT_LEAST: operator.ge,
    Operator.AT_MOST: operator.le,
}


@dataclass(frozen=True, slots=True)
class Result:
    criterion: Criterion
    verdict: Verdict
    required: bool


Facts = Mapping[Criterion, Any]


@dataclass(frozen=True, slots=True)
class Test:
    criterion: Criterion
    operator: Operator
    operand: Any
    required: bool
    # For a sum of money: what it is worth in each currency that it can be compared with.
    amounts: Mapping[str, Decimal] | None = None

    @property
    def shape(self) -> tuple[Criterion, Operator]:
        """What a statement depends on. It holds none of the caller's values."""
        return self.criterion, self.operator

    def verdict(self, facts: Facts) -> Verdict:
        fact, operand = facts.get(self.criterion), self.operand
        if fact is None or fact == ():
            return Verdict.UNKNOWN
        if self.amounts is not None:
            if fact.currency not in self.amounts:
                return Verdict.UNKNOWN
            fact, operand = fact.amount, self.amounts[fact.currency]
        return Verdict.MET if self.holds(fact, operand) else Verdict.MISSED

    def holds(self, fact: Any, operand: Any) -> Any:
        """A bound also takes an array of facts, and then gives an array."""
        return _HOLDS[self.operator](fact, operand)


def evaluate(tests: Iterable[Test], facts: Facts) -> tuple[Result, ...]:
    """One result for each criterion. A range is met if both of its bounds are."""
    verdicts: dict[tuple[Criterion, bool], Verdict] = {}
    for test in tests:
        key, verdict = (test.criterion, test.required), test.verdict(facts)
        if verdict is Verdict.MISSED or verdicts.get(key, Verdict.MET) is Verdict.MET:
            verdicts[key] = verdict
    return tuple(Result(name, verdict, required) for (name, required), verdict in verdicts.items())


@dataclass(frozen=True, slots=True)
class Criteria:
    profile_type: ProfileType | None = None
    positions: tuple[str, ...] = ()
    min_age: int | None = None
    max_age: int | None = None
    nationalities: tuple[str, ...] = ()
    foot: Foot | None = None
    min_height_cm: int | None = None
    max_height_cm: int | None = None
    deal_types: tuple[DealType, ...] = ()
    min_value: Money | None = None
    max_value: Money | None = None
    max_asking: Money | None = None
    max_yearly_salary: Money | None = None
    contract_ends_by: date | None = None
    club_countries: tuple[str, ...] = ()
    competition_ids: tuple[UUID, ...] = ()
    preferred: tuple[Criterion, ...] = ()

    def checked(self) -> "Criteria":
        with within("criteria"):
            check_between(self.min_age, 0, MAX_AGE, "minAge")
            check_between(self.max_age, 0, MAX_AGE, "maxAge")
            check_between(self.min_height_cm, 0, MAX_HEIGHT_CM, "minHeightCm")
            check_between(self.max_height_cm, 0, MAX_HEIGHT_CM, "maxHeightCm")
            return replace(
                self,
                positions=tuple(position.strip().upper() for position in self.positions),
                nationalities=clean_countries(self.nationalities, "nationalities"),
                club_countries=clean_countries(self.club_countries, "clubCountries"),
                min_value=checked_money(self.min_value, "minValue"),
                max_value=checked_money(self.max_value, "maxValue"),
                max_asking=checked_money(self.max_asking, "maxAsking"),
                max_yearly_salary=checked_money(self.max_yearly_salary, "maxYearlySalary"),
            )

    @property
    def names_money(self) -> bool:
        return any(test.amounts for test in self.tests())

    def tests(self, rates: Sequence[ExchangeRate] = ()) -> Iterator[Test]:
        for criterion, compare, operand in (
            (Criterion.PROFILE_TYPE, Operator.IS, self.profile_type),
            (Criterion.POSITION, Operator.ONE_OF, self.positions),
            (Criterion.AGE, Operator.AT_LEAST, self.min_age),
            (Criterion.AGE, Operator.AT_MOST, self.max_age),
            (Criterion.NATIONALITY, Operator.SHARES, self.nationalities),
            (Criterion.FOOT, Operator.IS, self.foot),
            (Criterion.HEIGHT, Operator.AT_LEAST, self.min_height_cm),
            (Criterion.HEIGHT, Operator.AT_MOST, self.max_height_cm),
            (Criterion.DEAL_TYPE, Operator.SHARES, self.deal_types),
            (Criterion.VALUE, Operator.AT_LEAST, self.min_value),
            (Criterion.VALUE, Operator.AT_MOST, self.max_value),
            (Criterion.ASKING, Operator.AT_MOST, self.max_asking),
            (Criterion.SALARY, Operator.AT_MOST, self.max_yearly_salary),
            (Criterion.CONTRACT_END, Operator.AT_MOST, self.contract_ends_by),
            (Criterion.CLUB_COUNTRY, Operator.ONE_OF, self.club_countries),
            (Criterion.COMPETITION, Operator.ONE_OF, self.competition_ids),
        ):
            if operand is not None and operand != ():
                amounts = equivalents(operand, rates) if isinstance(operand, Money) else None
                yield Test(criterion, compare, operand, criterion not in self.preferred, amounts)
