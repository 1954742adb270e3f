"""Criteria, text and sort order as SQL. They are built on a view, so they see no more than it."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import auto
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Grouping,
    Integer,
    Numeric,
    Text,
    and_,
    any_,
    bindparam,
    cast,
    func,
)
from sqlalchemy.dialects.postgresql import ARRAY, TSQUERY

from app.db.columns import Texts
from app.db.statements import Condition, among
from app.domain.criteria import Criterion, Operator, Test
from app.domain.limits import MAX_SEARCH_WORDS
from app.domain.names import slip_keys, words_of
from app.domain.refusals import invalid
from app.domain.words import Word
from app.policies.views import Guarded, View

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
    def test(column: ColumnElement[Any]) -> Condition:
        kind = ARRAY(column.type) if compare is Operator.ONE_OF else column.type
        return _HOLDS[compare](column, bindparam(name, type_=kind))

    if criterion not in MONEY_FACTS:
        return view[FACTS[criterion]].where(test)
    currency, amount = (view[f"{MONEY_FACTS[criterion]}_{part}"] for part in ("currency", "amount"))
    currencies = bindparam(f"{name}_currencies", type_=Texts)
    amounts = Grouping(bindparam(name, type_=ARRAY(Numeric)))
    bound = amounts[func.array_position(currencies, currency.sort_key)]
    return and_(
        currency.where(lambda column: among(column, currencies)),
        amount.where(lambda column: _HOLDS[compare](column, bound)),
    )


@dataclass(frozen=True)
class TextQuery:
    """A name matches when each typed word is one of its words, starts one, or slips by a letter."""

    words: list[str]

    @staticmethod
    def parse(text: str | None) -> "TextQuery | None":
        if text is None or not text.strip():
            return None
        words = list(dict.fromkeys(words_of(text)))
        if len(words) > MAX_SEARCH_WORDS:
            raise invalid(f"Search by {MAX_SEARCH_WORDS} words at most.", "text")
        return TextQuery(words)

    def values(self) -> dict[str, str]:
        # Words hold only letters and digits, so they cannot break out of the quotes.
        options = [
            " | ".join([f"'{word}':*", *(f"'{key}'" for key in slip_keys(word))])
            for word in self.words
        ]
        values = {"text": " & ".join(f"({option})" for option in options)}
        for at, word in enumerate(self.words):
            values |= {f"word_{at}": f"'{word}'", f"start_{at}": f"'{word}':*"}
        return values


def _keys_match(name: str) -> Callable[[ColumnElement[Any]], Condition]:
    query = cast(bindparam(name, type_=Text), TSQUERY)
    return lambda keys: keys.bool_op("@@")(query)


def matching_text(view: View) -> Condition:
    return view["search_keys"].where(_keys_match("text"))


def remoteness(view: View, word_count: int) -> Guarded:
    """Lowest for whole words, then for beginnings, then for people in a squad and short names."""
    keys = view.value("search_keys")
    score: ColumnElement[Any] = func.length(view.value("sort_name"), type_=Integer)
    if "club_country" in view.fields:
        score -= 1_000 * cast(view["club_country"].is_known, Integer)
    for name in (f"{kind}_{at}" for at in range(word_count) for kind in ("word", "start")):
        score -= 10_000 * cast(_keys_match(name)(keys), Integer)
    return Guarded(score)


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
