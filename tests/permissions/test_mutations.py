"""Every mutation, as every kind of viewer, against the table."""

from unittest.mock import MagicMock

import pytest

from tests.permissions import page, scenes
from tests.permissions.ids import field_at, id_fields, ids_in, reads, swapped, table_of
from tests.permissions.table import RULES, part_exchange
from tests.permissions.viewers import ADMIN, ANY_SEAT, ANYONE, POWERLESS
from tests.permissions.world import contents
from tests.support.client import SERVED
from tests.support.market import NEVER_EXISTED
from tests.support.one_transaction import undone

# Each id argument is tried with a stranger's hidden id in the first row that gives it.
FIRST_ROWS = {
    (rule.mutation, field_at(path)): rule
    for rule in reversed(RULES)
    for path in ids_in(rule.mutation, rule.arguments(MagicMock()))
}


def codes_of(answer):
    return [error.code for error in answer.errors]


async def check_refusal(world, rule, name, viewer, arguments):
    answer = await viewer.attempt(rule.mutation, **arguments)
    stated = [[code] for code, viewers in rule.codes.items() if name in viewers]
    assert codes_of(answer) in (stated or [["FORBIDDEN"], ["NOT_FOUND"]]), (name, answer.errors)
    return answer


async def check_ids(world, rule, name, viewer, arguments, refusal):
    """What he cannot read, he cannot tell from what never existed."""
    for path, id in ids_in(rule.mutation, arguments).items():
        is_first = FIRST_ROWS[rule.mutation, field_at(path)] is rule
        if not (refusal or is_first):
            continue
        unknown = await viewer.attempt(rule.mutation, **swapped(arguments, path, NEVER_EXISTED))
        assert unknown.errors, (name, path)
        if refusal and refusal != unknown:
            assert await reads(world.sql, viewer, id), (name, path, refusal, unknown)
        if is_first:
            hidden = world.hidden[await table_of(world.sql, id)]
            if name not in ADMIN or not await reads(world.sql, viewer, hidden):
                answer = await viewer.attempt(rule.mutation, **swapped(arguments, path, hidden))
                assert answer == unknown, (name, path)


async def check_success(world, rule, name, viewer, arguments, before):
    async with undone(world.sql):
        answer = await viewer.attempt(rule.mutation, **arguments)
        assert answer.errors == [], name
        # What the database would check at the commit.
        await world.sql.execute("SET CONSTRAINTS ALL IMMEDIATE")
        changed = {table for table, _ in (await contents(world.sql)).items() - before.items()}
        assert changed > {"audit"}, name


async def check_viewers(world, rule, names):
    before = await contents(world.sql)
    for name in sorted(names):
        world.me = viewer = world.viewers[name]
        call = world, rule, name, viewer, rule.arguments(world)
        if name in rule.may:
            await check_success(*call, before)
            await check_ids(*call, None)
        else:
            await check_ids(*call, await check_refusal(*call))
    assert await contents(world.sql) == before


async def check_read_only_key(world, rule):
    """Of a seat that may, if there is one."""
    name = min(rule.may & ANY_SEAT or ADMIN)
    world.me, before = world.viewers[name], await contents(world.sql)
    key, arguments = world.read_only[name], rule.arguments(world)
    refusal = await key.attempt(rule.mutation, **arguments)
    assert codes_of(refusal) == ["FORBIDDEN"]
    await check_ids(world, rule, name, key, arguments, refusal)
    assert await contents(world.sql) == before


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.mutation} {rule.case}".strip())
async def test_those_in_the_table_may_and_nobody_else(world, rule):
    await rule.scene(world)
    await check_read_only_key(world, rule)
    await check_viewers(world, rule, ANYONE - POWERLESS)
    await world.sql.execute("UPDATE mandate SET may_answer = false, may_consent = false")
    await check_viewers(world, rule, POWERLESS)


async def test_asking_for_a_player_whom_the_bidder_hides_does_not_show_that_he_exists(world):
    await scenes.bid_sent(world)
    await world.buyer.visibility_set(data_type="PROFILE", audience="NOBODY")
    answers = []
    for id in (world.makeweight, NEVER_EXISTED):
        world.makeweight = id
        answers.append(
            await world.seller.refused.offer_counter(
                offer_id=world.offer, terms=part_exchange(world)
            )
        )
    assert answers[0] == answers[1]


def test_every_mutation_is_in_the_table_and_someone_may_call_it():
    assert {rule.mutation for rule in RULES if rule.may} == set(SERVED.mutation_type.fields)


def test_every_id_argument_is_given_by_some_row():
    mutations = SERVED.mutation_type.fields
    assert set(FIRST_ROWS) == {(name, path) for name in mutations for path in id_fields(name)}


def test_the_manual_matches_the_table():
    assert page.PAGE.read_text(encoding="utf-8") == page.render(), (
        "run: python -m tests.permissions.page"
    )
