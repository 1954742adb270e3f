"""The planning executor answers as graphql-core's own does."""

import gc
import json
from unittest.mock import patch

import pytest
from graphql import get_introspection_query

from app.schema.execution import executor
from tests.schema.operations import generate_query, nulls_explained, run_reference
from tests.schema.toy import World, schema

LITERALS = {"number": ["1", "2", "5"], "first": ["1", "2"], "word": ['"play"']}


async def answers(seed, given=None, **world):
    query, variables = (given, {}) if given else generate_query(schema, seed, LITERALS)
    ours = await schema.execute(query, variables, World(seed, **world))
    with patch.multiple(executor, TIMES_BEFORE_A_BUILDER=0, NEW_BUILDERS_A_RUN=10_000):
        built = await schema.execute(query, variables, World(seed, **world))
    theirs = await run_reference(schema, query, variables, World(seed, **world))
    # As text, so that the order of keys counts.
    for each in (ours, built):
        assert json.dumps(each.data) == json.dumps(theirs.data), f"seed {seed}: {query}"
    assert places(built) == places(ours), f"seed {seed}: {query}"
    return ours, theirs


def places(result):
    return [(error.path, error.locations) for error in result.errors or ()]


async def test_the_same_data_when_nothing_fails():
    for seed in range(40):
        ours, _ = await answers(seed, waits=True)
        assert ours.errors is None, f"seed {seed}"


@pytest.mark.parametrize(("fault_rate", "seeds"), [(0.03, range(100, 170)), (0.2, range(200, 270))])
async def test_the_same_nulls_and_errors_when_rows_misbehave(fault_rate, seeds):
    partial_answers = 0
    for seed in seeds:
        ours, theirs = await answers(seed, fault_rate=fault_rate)
        assert places(ours) == places(theirs), f"seed {seed}"
        partial_answers += bool(ours.errors and ours.data)
    assert partial_answers > 10


@pytest.mark.parametrize("leaf", ["id", "name", "nickname", "heightCm", "fit", "foot", "shirt"])
async def test_the_same_when_a_leaf_is_the_first_to_misbehave(leaf):
    """The quick serialisers are left after an operation's first failure."""
    query = f"{{ team {{ squad {{ nodes {{ {leaf} }} }} }} }}"
    for seed in range(20):
        ours, theirs = await answers(seed, query, fault_rate=0.3)
        assert places(ours) == places(theirs), f"seed {seed}"


async def test_the_same_when_a_text_stands_for_a_list():
    query = "{ team { bench { ... on Coach { tags } } } }"
    for seed in range(60):
        ours, theirs = await answers(seed, query, fault_rate=0.3)
        assert places(ours) == places(theirs), f"seed {seed}"


async def test_the_same_for_fields_that_are_read_together():
    query = "{ teams { founder { name } id scout { name } again: founder { name } } }"
    for seed in range(30):
        ours, theirs = await answers(seed, query, fault_rate=seed % 2 * 0.1)
        assert places(ours) == places(theirs), f"seed {seed}"


async def test_the_same_for_whole_trees_that_need_no_read():
    person = "{ __typename id ... on Coach { tags scores } ... on Player { fit foot shirt } }"
    team = f"{{ physio {person} bench {person} deputy {person} captain {{ name }} }}"
    for seed in range(40):
        query = f"{{ teams {{ rivals {team} }} }}"
        ours, theirs = await answers(seed, query, fault_rate=seed % 3 * 0.01, size=seed % 2 + 1)
        assert places(ours) == places(theirs), f"seed {seed}"


# graphql-core drops the fields that it had begun when their sibling fails at once.
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
async def test_the_same_nulls_when_resolvers_wait(request):
    # Collected inside a named tuple's constructor, they could not even be warned of.
    gc.disable()
    request.addfinalizer(gc.enable)
    for seed in range(300, 340):
        ours, theirs = await answers(seed, fault_rate=0.05, waits=True)
        assert nulls_explained(ours) == nulls_explained(theirs), f"seed {seed}"
    gc.collect()


async def test_the_same_introspection():
    query = get_introspection_query(
        specified_by_url=True, directive_is_repeatable=True, input_value_deprecation=True
    )
    ours = await schema.execute(query)
    assert ours.errors is None
    assert ours.data == (await run_reference(schema, query, {}, None)).data
