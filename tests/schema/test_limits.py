"""An operation past a limit is refused before any resolver runs."""

import pytest

from app.schema.execution import executor, limits
from tests.schema.toy import World, schema


async def refusal(query, variables=None):
    """The message that refuses the operation, or None if it runs."""
    world = World(size=1)
    result = await schema.execute(query, variables, world)
    if not result.errors:
        return None
    (error,) = result.errors
    assert (error.extensions["code"], result.data, world.log) == ("LIMIT_EXCEEDED", None, [])
    return error.message


def nested(depth):
    fields = ["team", "captain"] * depth
    return "{ " + " { ".join([*fields[: depth - 1], "id"]) + " }" * depth


def aliased(count, field="id"):
    return " ".join(f"a{at}: {field}" for at in range(count))


async def test_depth_stops_at_15():
    assert await refusal(nested(15)) is None
    assert "15 fields deep" in await refusal(nested(16))


async def test_depth_counts_through_fragments():
    query = f"{{ team {{ captain {{ ...Deep }} }} }} fragment Deep on Player {nested(14)}"
    assert "15 fields deep" in await refusal(query)


async def test_aliases_stop_at_50():
    assert await refusal(f"{{ team {{ {aliased(50)} }} }}") is None
    assert "50 aliases" in await refusal(f"{{ team {{ {aliased(51)} }} }}")


async def test_aliases_count_each_time_their_fragment_is_used():
    query = f"{{ team {{ ...F rivals {{ ...F }} }} }} fragment F on Team {{ {aliased(26)} }}"
    assert "50 aliases" in await refusal(query)


async def test_aliases_on_an_interface_count_once():
    assert await refusal(f"{{ people {{ {aliased(50)} }} }}") is None


SQUADS = """
    query ($teams: Int, $players: Int = 200) {
      teams(first: $teams) { squad(first: $players) { nodes { team { id } } } }
    }
"""


@pytest.mark.parametrize(
    ("variables", "estimate"),
    [
        ({}, None),
        ({"teams": 124}, None),
        ({"teams": 125}, "50,250"),
        ({"teams": 200, "players": None}, None),
        ({"teams": 200}, "80,400"),
    ],
)
async def test_pages_multiply_with_the_variables_of_each_request(variables, estimate):
    message = await refusal(SQUADS, variables)
    assert f"about {estimate} objects" in message if estimate else message is None


async def test_a_page_without_a_size_counts_as_50():
    query = "{ teams { squad { nodes { team { squad { nodes { id } } } } } } }"
    assert "about 132,600 objects" in await refusal(query)


@pytest.mark.parametrize("size", [-200, 201, 1_000_000])
async def test_a_page_out_of_range_is_refused_before_its_parent_is_read(size):
    world = World(size=1)
    (error,) = (await schema.execute(SQUADS, {"players": size}, world)).errors
    assert (error.extensions["code"], world.log) == ("INVALID", [])
    assert "0 to 200 rows" in error.message


async def test_lists_that_are_longer_than_estimated_are_stopped_as_they_are_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OBJECTS", 200)
    query = "{ team { rivals { rivals { rivals { id } } } } }"
    assert not (await schema.execute(query, None, World(size=5))).errors
    result = await schema.execute(query, None, World(size=8))
    assert (result.data, result.errors[0].extensions["code"]) == (None, "LIMIT_EXCEEDED")


BENCHES = "{ teams(first: 1) { bench { name ... on Coach { tags } } } }"


def with_builders_only(monkeypatch):
    monkeypatch.setattr(executor, "TIMES_BEFORE_A_BUILDER", 0)
    monkeypatch.setattr(executor, "NEW_BUILDERS_A_RUN", 10)
    monkeypatch.delattr(executor.Executor, "_field_by_field")


async def test_a_built_answer_spends_as_much_as_any_other(monkeypatch):
    allowances = [limits.Allowance(), limits.Allowance()]
    monkeypatch.setattr(executor, "Allowance", iter(allowances).__next__)
    await schema.execute(BENCHES, None, World(size=8))
    with_builders_only(monkeypatch)
    await schema.execute(BENCHES, None, World(size=8))
    assert allowances[0].left == allowances[1].left != limits.Allowance().left


@pytest.mark.parametrize("limit", ["MAX_OBJECTS", "MAX_ANSWER_CHARACTERS"])
async def test_a_built_answer_is_stopped_as_it_is_written(monkeypatch, limit):
    with_builders_only(monkeypatch)
    monkeypatch.setattr(limits, limit, 1_000)
    result = await schema.execute(BENCHES, None, World(size=40))
    assert (result.data, result.errors[0].extensions["code"]) == (None, "LIMIT_EXCEEDED")


async def test_each_event_of_a_subscription_has_an_allowance_of_its_own(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ANSWER_CHARACTERS", 100)
    results = await schema.stream("subscription { signings(count: 20) { id } }", None, World())
    assert [result.errors async for result in results] == [None] * 20


async def test_an_error_that_repeats_in_every_row_is_reported_100_times():
    query = r'{ teams(first: 200) { motto(word: "\u0000") } }'
    assert len((await schema.execute(query, None, World(size=200))).errors) == 100


async def test_an_invalid_document_is_never_run_from_the_cache():
    for _ in range(3):
        result = await schema.execute("{ team { a: id a: name } }", None, World())
        assert (result.data, result.errors[0].extensions["code"]) == (None, "BAD_REQUEST")


async def test_lists_without_pages_multiply_too():
    assert "objects" in await refusal("{ team " + "{ rivals " * 11 + "{ id }" + " }" * 12)


async def test_what_is_skipped_costs_nothing():
    query = """query ($all: Boolean!) {
      teams(first: 200) { id squad(first: 200) @include(if: $all) { nodes { team { id } } } }
    }"""
    assert await refusal(query, {"all": False}) is None
    assert "objects" in await refusal(query, {"all": True})


async def test_a_fragment_bomb_is_refused_without_being_expanded():
    fragments = [
        f"fragment F{at} on Team {{ {aliased(8, f'rivals {{ ...F{at + 1} }}')} }}"
        for at in range(12)
    ]
    query = f"{{ team {{ ...F0 }} }} {' '.join(fragments)} fragment F12 on Team {{ id }}"
    assert "10,000 selections" in await refusal(query)


async def test_a_fragment_spread_many_times_in_one_place_counts_once():
    fragments = [f"fragment F{at} on Team {{ ...F{at + 1} ...F{at + 1} }}" for at in range(40)]
    query = f"{{ team {{ ...F0 }} }} {' '.join(fragments)} fragment F40 on Team {{ id }}"
    assert await refusal(query) is None


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("{ " + "caller " * 140_000 + "}", "100000 code points"),
        ("{ " + "caller " * 4_000 + "}", "4000 tokens"),
        ("{ a " * 1_000 + "}" * 1_000, "nested too deeply"),
    ],
    ids=["characters", "tokens", "nesting"],
)
async def test_an_oversized_document_is_not_parsed_to_its_end(query, words):
    assert words in await refusal(query)


async def test_a_document_that_is_costly_to_validate_is_refused():
    assert "too much to be validated" in await refusal("{ " + "team { id } " * 400 + "}")


async def test_a_screen_built_from_many_overlapping_fragments_passes():
    fields = "id name captain { id name foot team { id name } }"
    spreads = " ".join(f"...F{at}" for at in range(40))
    fragments = " ".join(f"fragment F{at} on Team {{ {fields} }}" for at in range(40))
    assert await refusal(f"{{ teams {{ {spreads} }} }} {fragments}") is None
