"""What the executor promises beyond the GraphQL specification."""

import pytest
from strawberry.extensions import MaskErrors
from strawberry.types.execution import PreExecutionError

from app.schema.execution import Schema
from app.schema.execution.cache import WeightedCache
from tests.schema.toy import SECRET, Query, World, schema


async def run(query, variables=None, world=None, **options):
    return await schema.execute(query, variables, world or World(), **options)


def only_error(result):
    (error,) = result.errors
    return error.extensions["code"], error.message


@pytest.mark.parametrize("size", [2, 9])
async def test_a_batch_field_is_called_once_for_each_place_and_type_however_many_rows(size):
    world = World(size=size, waits=True)
    result = await run("{ teams { formation { team { rivals { id } } } } }", world=world)
    assert result.errors is None
    assert [name for name, _ in world.log] == ["formation", "team", "rivals", "team", "rivals"]
    assert world.log[0] == ("formation", size)


async def test_a_batch_field_is_not_called_without_parents():
    world = World(size=0)
    result = await run("{ teams { rivals { id } } }", world=world)
    assert (result.data, world.log) == ({"teams": []}, [])


async def test_a_batch_of_the_wrong_length_fails_every_row():
    result = await run("{ teams { shortBatch(really: true) } }")
    assert result.data == {"teams": [{"shortBatch": None}] * 2}
    assert [error.path for error in result.errors] == [["teams", at, "shortBatch"] for at in (0, 1)]


async def test_a_mutation_is_answered_in_full_before_the_next_starts():
    world = World(waits=True)
    await run(
        "mutation { a: sign(number: 1) { rivals { id } } b: sign(number: 2) { id } }", {}, world
    )
    assert world.log == [("sign", 1), ("rivals", 1), ("sign", 2)]


async def test_no_mutation_runs_after_one_that_nulls_the_whole_answer():
    world = World()
    result = await run(
        "mutation { a: sign(number: -1) { id } b: sign(number: 2) { id } }", {}, world
    )
    assert (result.data, world.log) == (None, [("sign", -1)])


async def test_one_document_is_planned_for_each_operation_and_switch():
    query = """
        query A($on: Boolean!) { team { ...Name } }
        query B($n: Int!) { team(number: $n) { name } }
        fragment Name on Team { name @include(if: $on) }
    """
    for on, expected in [(True, {"name": "Row 1"}), (False, {}), (True, {"name": "Row 1"})]:
        assert (await run(query, {"on": on}, operation_name="A")).data == {"team": expected}
    for number in (4, 5):
        result = await run(query, {"n": number}, operation_name="B")
        assert result.data == {"team": {"name": f"Row {number}"}}


@pytest.mark.parametrize(
    ("kind", "code", "message"),
    [
        ("refusal", "INVALID", "That cursor is not one of ours."),
        ("credential", "UNAUTHENTICATED", "This key was revoked."),
        (
            "database",
            "UNAVAILABLE",
            "The database is not available just now. Try again in a moment.",
        ),
    ],
)
async def test_an_expected_failure_has_a_code_and_a_sentence(kind, code, message, caplog):
    assert only_error(await run(f'{{ fail(kind: "{kind}") }}')) == (code, message)
    assert not caplog.records


@pytest.mark.parametrize("query", ['{ fail(kind: "bug") }', "{ pick(by: {shirt: 13}) }"])
async def test_an_unexpected_failure_is_masked_and_logged_without_its_values(query, caplog):
    (error,) = (await run(query)).errors
    assert error.extensions["code"] == "INTERNAL"
    assert error.extensions["requestId"] in caplog.text
    assert "toy.py" in caplog.text
    assert SECRET not in caplog.text + str(error.formatted)


async def test_a_scalar_refuses_input_in_its_own_words():
    sentence = "A shirt number is from 1 to 99."
    assert only_error(await run("{ pick(by: {shirt: 0}) }")) == ("BAD_REQUEST", sentence)
    result = await run("query ($by: Pick!) { pick(by: $by) }", {"by": {"shirt": 0}})
    assert only_error(result)[1] == f"Variable '$by' has invalid value at .shirt: {sentence}"


@pytest.mark.parametrize(
    ("query", "variables", "words"),
    [
        ("", {}, "Syntax Error"),
        ("{ team { } }", {}, "Syntax Error"),
        ("{ team { ...Missing } }", {}, "Unknown fragment"),
        ("{ team { ...A } } fragment A on Team { rivals { ...A } }", {}, "within itself"),
        ("query A { caller } query B { caller }", {}, "several operations"),
        ("query ($n: Int!) { team(number: $n) { id } }", {}, "$n"),
        ("query ($b: Boolean = true) { caller @skip(if: $b) }", {"b": None}, "'if'"),
        ("query ($n: Int = 1) { team(number: $n) { id } }", {"n": None}, "'number'"),
        ("{ pick(by: {name: $missing}) }", {}, "$missing"),
        ('{ pick(by: {name: "a", shirt: 1}) }', {}, "exactly one"),
        ("query ($by: Pick!) { pick(by: $by) }", {"by": {}}, "exactly one"),
        ("subscription { signings(count: 1) { id } }", {}, "WebSocket"),
    ],
)
async def test_a_malformed_operation_is_explained(query, variables, words):
    code, message = only_error(await run(query, variables))
    assert code == "BAD_REQUEST"
    assert words in message


async def test_a_one_of_input_takes_a_variable_inside_a_fragment():
    query = "fragment F on Query { pick(by: {name: $name}) } query ($name: String!) { ...F }"
    assert (await run(query, {"name": "Saka"})).data == {"pick": "Saka"}


async def test_a_subscription_answers_each_event_then_says_why_it_ended():
    query = 'subscription { signings(count: 2, then: "credential") { name } }'
    *events, last = [each async for each in await schema.subscribe(query, context_value=World())]
    assert [event.data["signings"]["name"] for event in events] == ["Row 0", "Row 1"]
    assert isinstance(last, PreExecutionError)
    assert only_error(last) == ("UNAUTHENTICATED", "This key was revoked.")


async def test_a_subscription_reads_no_event_ahead_and_closes_its_source():
    world = World()
    results = await schema.subscribe("subscription { signings(count: 9) { id } }", None, world)
    await anext(results)
    await results.aclose()
    assert world.log == [("event", 0), "closed"]


def test_extensions_are_refused_rather_than_ignored():
    with pytest.raises(TypeError, match="extensions"):
        Schema(Query, extensions=[MaskErrors], config=schema.config)


def test_the_cache_drops_the_least_recently_used_by_weight():
    cache = WeightedCache(10)
    cache.add("a", 1, weight=4)
    cache.add("b", 2, weight=4)
    cache.get("a")
    cache.add("c", 3, weight=4)
    assert [cache.get(key) for key in "abc"] == [1, None, 3]
