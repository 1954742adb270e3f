"""Finding needs by criteria: those that ask for nothing which such a person would miss."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Text,
    bindparam,
    cast,
    func,
    literal,
    literal_column,
    true,
)

from app.db.columns import Ids, Texts
from app.db.statements import Condition, among
from app.domain.criteria import Criterion, Operator, Test
from app.domain.refusals import invalid
from app.policies.needs import needs, needs_with_publisher
from app.policies.search import TestShape
from app.policies.views import View, Viewer

# By the names under which a need's criteria are stored.
_CHOICES = {
    Criterion.PROFILE_TYPE: "profile_type",
    Criterion.POSITION: "positions",
    Criterion.NATIONALITY: "nationalities",
    Criterion.FOOT: "foot",
    Criterion.DEAL_TYPE: "deal_types",
}
_RANGES = {Criterion.AGE: "age", Criterion.HEIGHT: "height_cm"}
_OF_PUBLISHER = {
    Criterion.CLUB_COUNTRY: ("country", Texts),
    Criterion.COMPETITION: ("competition_id", Ids),
}
UNSEARCHED = tuple(each for each in Criterion if each not in {*_CHOICES, *_RANGES, *_OF_PUBLISHER})


def operands(tests: Sequence[Test]) -> dict[str, Any]:
    if any(test.criterion in UNSEARCHED for test in tests):
        raise invalid("Needs are not searched by sums of money or contract dates.", "criteria")
    return {
        f"operand_{at}": [test.operand] if test.operator is Operator.IS else test.operand
        for at, test in enumerate(tests)
    }


def searched(viewer: Viewer, shapes: Sequence[TestShape]) -> View:
    asks_of_publisher = any(criterion in _OF_PUBLISHER for criterion, _ in shapes)
    return (needs_with_publisher if asks_of_publisher else needs)(viewer)


def wanting(view: View, shapes: Sequence[TestShape]) -> list[Condition]:
    return [_wants(view, *shape, f"operand_{at}") for at, shape in enumerate(shapes)]


def indexed_by_position(view: View, shapes: Sequence[TestShape]) -> list[Condition]:
    """Implied by `wanting`, in the words that an index knows. It would mislead a page's plan."""
    asked = view.value("criteria").op("->")(literal(_CHOICES[Criterion.POSITION], Text))
    admitted = func.coalesce(asked, literal_column("""'["*"]'"""))
    return [
        admitted.bool_op("?|")(func.array_append(bindparam(f"operand_{at}", type_=Texts), "*"))
        for at, (criterion, _) in enumerate(shapes)
        if criterion is Criterion.POSITION
    ]


def _wants(view: View, criterion: Criterion, compare: Operator, name: str) -> Condition:
    def asked(key: str) -> ColumnElement[Any]:
        return view.value("criteria").op("->")(literal(key, Text))

    if criterion in _OF_PUBLISHER:
        field, kind = _OF_PUBLISHER[criterion]
        return view[field].where(lambda column: among(column, bindparam(name, type_=kind)))
    overlaps: Condition
    if criterion in _CHOICES:
        overlaps = asked(_CHOICES[criterion]).bool_op("?|")(bindparam(name, type_=Texts))
    elif compare is Operator.AT_LEAST:
        overlaps = cast(asked(f"max_{_RANGES[criterion]}"), Integer) >= bindparam(name)
    else:
        overlaps = cast(asked(f"min_{_RANGES[criterion]}"), Integer) <= bindparam(name)
    return func.coalesce(overlaps, true())
