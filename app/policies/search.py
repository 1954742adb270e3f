"""Criteria and sort order as SQL. They are built on a view, so they see no more than it."""

import operator
from collections.abc import Callable, Sequence
from enum import auto
from typing import Any

from sqlalchemy import (
    Grouping,
    Numeric,
    and_,
    any_,
    bindparam,
    func,
    literal,
    or_,
)
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.columns import Texts
from app.db.statements import Condition, among
from app.domain.criteria import Criterion, Operator, Test
from app.domain.words import Word
from app.policies.views import Options, View

# The Python forms are in app.domain.criteria, and a property test holds the two equal.
_HOLDS: dict[Operator, Callable[[Any, Any], Condition]] = {
    Operator.IS: operator.eq,
    Operator.ONE_OF: lambda fact, options: fact == any_(options),
    Operator.SHARES: lambda facts, options: facts.bool_op("&&")(options),
    Operator.AT_LEAST: operator.ge,
    Operator.AT_MOST: operator.le,
}
FACTS = {
    Criterion.PROFILE_TYPE: "profile_type",
    Criterion.POSITION: "position",
    Criterion.AGE: "age",
    Criterion.NATIONALITY: "nationalities",
    Criterion.FOOT: "foot",
    Criterion.HEIGHT: "height_cm",
    Criterion.DEAL_TYPE: "deal_types",
    Criterion.CONTRACT_END: "contract_ends_on",
    Criterion.CLUB_COUNTRY: "club_country",
    Criterion.COMPETITION: "competition_id",
}
MONEY_FACTS = {Criterion.VALUE: "value", Criterion.ASKING: "asking", Criterion.SALARY: "salary"}

TestShape = tuple[Criterion, Operator]


def passing(view: View, shapes: Sequence[TestShape]) -> list[Condition]:
    return [_passes(view, *shape, f"operand_{at}") for at, shape in enumerate(shapes)]


def operands(tests: Sequence[Test]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for at, test in enumerate(tests):
        name = f"operand_{at}"
        if test.amounts is None:
            values[name] = test.operand
        else:
            values[name] = list(test.amounts.values())
            values[f"{name}_currencies"] = list(test.amounts)
    return values


def _passes(view: View, criterion: Criterion, compare: Operator, name: str) -> Condition:
    if criterion in MONEY_FACTS:
        return _sum_passes(view, MONEY_FACTS[criterion], compare, name)
    fact = view[FACTS[criterion]]
    kind = fact.sort_key.type
    operand = bindparam(name, type_=ARRAY(kind) if compare is Operator.ONE_OF else kind)
    if isinstance(fact, Options):
        return or_(*(and_(among(literal(each), operand), fit) for each, fit in fact.fits.items()))
    return fact.where(lambda column: _HOLDS[compare](column, operand))


def _sum_passes(view: View, fact: str, compare: Operator, name: str) -> Condition:
    currency, amount = view[f"{fact}_currency"], view[f"{fact}_amount"]
    currencies = bindparam(f"{name}_currencies", type_=Texts)
    amounts = Grouping(bindparam(name, type_=ARRAY(Numeric)))
    bound = amounts[func.array_position(currencies, currency.sort_key)]
    # Whoever sees the amount sees its currency. One with no rate has no bound, and so fails.
    return amount.where(lambda column: _HOLDS[compare](column, bound))


class MarketSort(Word):
    """The order of a search. Amounts are grouped by currency; empty values come last."""

    NEWEST = auto()
    AGE = auto()
    VALUE = auto()
    ASKING = auto()
    CONTRACT_END = auto()
    NAME = auto()


SORT_FIELDS = {
    MarketSort.NEWEST: ("created_at",),
    MarketSort.AGE: ("born_on",),
    MarketSort.VALUE: ("value_currency", "value_amount"),
    MarketSort.ASKING: ("asking_currency", "asking_amount"),
    MarketSort.CONTRACT_END: ("contract_ends_on",),
    MarketSort.NAME: ("sort_name",),
}
