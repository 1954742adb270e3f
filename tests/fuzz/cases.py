"""Schemathesis writes the operations. Some of their values are then swapped for plausible ones."""

from datetime import UTC, datetime, timedelta, timezone
from itertools import cycle, islice

import schemathesis
from graphql import (
    TypeInfo,
    TypeInfoVisitor,
    Visitor,
    parse,
    print_ast,
    value_to_literal,
    visit,
)
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.graphql import nodes

from tests.support.client import SERVED

_NEAR = {"min_value": datetime(2020, 1, 1), "max_value": datetime(2040, 1, 1)}  # noqa: DTZ001
_ZONES = st.sampled_from([UTC, timezone(timedelta(hours=14)), timezone(-timedelta(hours=23))])
_INSTANTS = st.datetimes(**_NEAR, timezones=_ZONES) | st.datetimes(timezones=_ZONES)
_SCALARS = {
    # A file has no literal, so these are refused.
    "Upload": st.text(max_size=5),
    "Decimal": st.integers(0, 10**9).map(str)
    | st.from_regex(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", fullmatch=True),
    "Date": _INSTANTS.map(lambda instant: instant.date().isoformat()),
    "DateTime": _INSTANTS.map(lambda instant: instant.isoformat()),
}


def generate(url, each, number):
    """Yields `each` cases for every query and mutation of the schema that is served at `url`."""
    for name, texts in _SCALARS.items():
        schemathesis.graphql.scalar(name, texts.map(nodes.String))
    for result in schemathesis.graphql.from_url(url).get_all_operations():
        yield from _cases_of(result.ok(), each, number)


def _cases_of(operation, count, number):
    cases = []

    @seed(number)
    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy())
    def collect(case):
        cases.append(case)

    collect()
    # An operation with few arguments has fewer distinct cases, and each role needs some.
    return islice(cycle(cases), count)


def made_plausible(query, plausible, share, random):
    """`plausible(name)` lists the values for an argument or input field; `share` get one."""
    types = TypeInfo(SERVED)

    class Swap(Visitor):
        def leave_argument(self, node, *_):
            values = plausible(node.name.value)
            if not values or random.random() >= share:
                return None
            literal = value_to_literal(random.choice(values), types.get_input_type())
            return type(node)(name=node.name, value=literal) if literal else None

        leave_object_field = leave_argument

    return print_ast(visit(parse(query), TypeInfoVisitor(types, Swap())))


def with_outcome(mutation):
    """Adds the payload's errors to what the mutation selects, so that success can be counted."""
    return mutation.rstrip()[:-1].rstrip()[:-1] + "outcome: errors { code } } }"
