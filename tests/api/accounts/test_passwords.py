"""Signing in, sessions, and changing or resetting a password."""

import pytest
from argon2 import PasswordHasher, Type, extract_parameters

from tests.api.accounts.steps import (
    ADDRESS,
    NEW_PASSWORD,
    claim,
    holder_of,
    in_a_queue,
    is_refused,
    is_void,
    join,
    last_mail,
    opens,
    outcome,
    reset_token,
    sign_in,
    viewer_of,
)
from tests.support.market import PASSWORD


async def test_a_password_is_stored_as_a_salted_argon2id_hash(hashing, market, sql, seller):
    hashing.stop()
    seats = [await join(market, seller, "SCOUT", email=f"{n}@example.test") for n in "ab"]
    query = "SELECT password_hash FROM seat WHERE id = $1"
    one, other = [await sql.fetchval(query, seat.id) for seat in seats]
    assert one != other and PasswordHasher().verify(one, PASSWORD)
    cost = extract_parameters(one)
    assert (cost.type, cost.memory_cost, cost.time_cost) == (Type.ID, 19_456, 2)


async def test_a_password_opens_however_its_accents_were_typed(market, seller):
    await join(market, seller, "SCOUT", "contrase\u00f1a")
    assert await opens(market, "contrasen\u0303a")
    assert not await opens(market, "contrasena")


async def test_one_password_opens_several_seats(market, buyer, scout):
    second = await join(market, buyer, "SCOUT")
    assert (await viewer_of(second)).seats == [{"id": scout.id}, {"id": second.id}]
    assert (await sign_in(market)).id == scout.id
    assert (await sign_in(market, seat_id=second)).id == second.id


@pytest.mark.parametrize("victim_first", [True, False])
async def test_accepting_ones_own_invitation_to_anothers_address_gains_nothing(
    market, anonymous, seller, buyer, victim_first
):
    turns = [(seller, PASSWORD), (buyer, "the inviter's own")][:: 1 if victim_first else -1]
    seats = {club.id: await join(market, club, "NEGOTIATOR", password) for club, password in turns}
    victim, inviter = seats[seller.id], seats[buyer.id]
    assert (await viewer_of(inviter)).seats == [{"id": inviter.id}]
    assert not await opens(market, "the inviter's own", seat_id=victim)
    await inviter.password_change(password="the inviter's own", new_password=NEW_PASSWORD)
    assert not await opens(market, NEW_PASSWORD, seat_id=victim)
    assert await opens(market, PASSWORD, seat_id=victim) and not await is_refused(victim)


async def test_no_password_opens_an_admins_seat(market, sql, admin, seller):
    email, admin_seat = "admin@example.test", await viewer_of(admin)
    scout = await join(market, seller, "SCOUT", email=email)
    assert (await viewer_of(scout)).seats == [{"id": scout.id}]
    assert not await opens(market, PASSWORD, email, seat_id=admin_seat)
    token = await reset_token(market, sql, email)
    await market.anonymous.password_reset(token=token, password=NEW_PASSWORD)
    assert not await opens(market, NEW_PASSWORD, email, seat_id=admin_seat)
    assert (await viewer_of(admin)).seats == [{"id": admin_seat.id}]


async def test_sign_in_answers_alike_for_a_wrong_password_and_an_unknown_address(
    market, anonymous, seller
):
    await join(market, seller, "SCOUT")
    wrong = await anonymous.attempt("sign_in", email=ADDRESS, password="not the password")
    assert wrong == await anonymous.attempt(
        "sign_in", email="nobody@example.test", password=PASSWORD
    )
    assert (wrong.errors[0].code, wrong.token) == ("INVALID", None)


async def test_a_session_ends_after_fourteen_days_or_at_sign_out(market, clock, seller, scout):
    other = await sign_in(market)
    await scout.sign_out()
    assert await is_refused(scout)
    clock.advance(days=14, seconds=-1)
    assert not await is_refused(other)
    clock.advance(seconds=1)
    assert (await is_refused(other), await is_refused(seller)) == (True, False)


async def test_a_change_ends_the_other_sessions_and_keeps_the_keys(market, sql, buyer, scout):
    elsewhere, laptop = await join(market, buyer, "SCOUT"), await sign_in(market)
    key = await holder_of(market, await scout.api_key_create(name="robot"))
    await scout.password_change(password=PASSWORD, new_password=NEW_PASSWORD)
    ended = [await is_refused(client) for client in (scout, key, laptop, elsewhere)]
    assert ended == [False, False, True, True]
    assert not await opens(market, PASSWORD)
    assert await opens(market, NEW_PASSWORD, seat_id=elsewhere)
    assert "was changed" in await last_mail(sql)


async def test_a_change_needs_this_seats_password_and_a_long_new_one(market, buyer, scout):
    await join(market, buyer, "SCOUT", "another seat's")
    for password, new, field in (
        ("not the password", NEW_PASSWORD, "password"),
        ("another seat's", NEW_PASSWORD, "password"),
        (PASSWORD, "short", "newPassword"),
    ):
        refusal = await scout.refused.password_change(password=password, new_password=new)
        assert (refusal.code, refusal.field) == ("INVALID", [field])


async def test_a_change_voids_a_reset_that_was_asked_for_before(market, sql, anonymous, scout):
    token = await reset_token(market, sql)
    await scout.password_change(password=PASSWORD, new_password=NEW_PASSWORD)
    assert await outcome(anonymous, "password_reset", token=token, password=PASSWORD) == "NOT_FOUND"


async def test_a_reset_shuts_out_whoever_knew_the_password(market, sql, seller, buyer):
    thief = await join(market, seller, "OWNER")
    key = await holder_of(market, await thief.api_key_create(name="back door"))
    invited = await thief.invite_create(email="thief@example.test", role="OWNER")
    colleagues = await seller.invite_create(email="new@example.test", role="SCOUT")
    squatter = await join(market, buyer, "SCOUT", "the inviter's own")
    await market.anonymous.password_reset(
        token=await reset_token(market, sql), password=NEW_PASSWORD
    )
    assert [await is_refused(client) for client in (thief, key, squatter)] == [True] * 3
    assert (await is_void(market, invited.token), await is_void(market, colleagues.token)) == (
        True,
        False,
    )
    assert not await opens(market, PASSWORD) and not await opens(market, "the inviter's own")
    assert len((await viewer_of(await sign_in(market, NEW_PASSWORD))).seats) == 2


@pytest.mark.parametrize("how", ["change", "reset"])
async def test_an_old_password_does_not_come_back_with_a_verified_claim(
    market, sql, admin, scout, how
):
    pending = await claim(market, sql, clubId=(await market.shadow_club("Newcomers")).id)
    if how == "change":
        await scout.password_change(password=PASSWORD, new_password=NEW_PASSWORD)
    else:
        await scout.password_reset(token=await reset_token(market, sql), password=NEW_PASSWORD)
    await admin.claim_verify(id=pending)
    assert not await opens(market, PASSWORD)
    assert len((await viewer_of(await sign_in(market, NEW_PASSWORD))).seats) == 2


async def test_an_inviter_cannot_set_the_password_of_anothers_claim(market, sql, admin, seller):
    pending = await claim(market, sql, clubId=(await market.shadow_club("Newcomers")).id)
    squatter = await join(market, seller, "SCOUT", "the inviter's own")
    await squatter.password_change(password="the inviter's own", new_password=NEW_PASSWORD)
    await admin.claim_verify(id=pending)
    assert (await viewer_of(squatter)).seats == [{"id": squatter.id}]
    assert (await viewer_of(await sign_in(market))).role == "OWNER"


async def test_a_reset_works_once_within_an_hour_and_uses_up_the_others(
    market, sql, clock, anonymous, scout
):
    async def reset(token, password=NEW_PASSWORD):
        return await outcome(anonymous, "password_reset", token=token, password=password)

    late = await reset_token(market, sql)
    clock.advance(hours=1)
    assert await reset(late) == "NOT_FOUND"
    spare, used = [await reset_token(market, sql) for _ in "ab"]
    assert await reset(used, "short") == "INVALID"
    assert [await reset(token) for token in (used, used, spare)] == ["OK", "NOT_FOUND", "NOT_FOUND"]


async def test_asking_for_a_reset_answers_alike_and_changes_nothing(market, sql, anonymous, scout):
    known, unknown = [
        await anonymous.attempt("password_reset_request", email=email)
        for email in (ADDRESS, "nobody@example.test")
    ]
    assert known == unknown and known.errors == []
    assert "mercato_" not in await last_mail(sql, "nobody@example.test")
    assert await opens(market, PASSWORD) and not await is_refused(scout)


async def test_what_a_thief_began_before_a_reset_does_not_follow_it(market, sql, anonymous, seller):
    thief, token = await join(market, seller, "OWNER"), await reset_token(market, sql)
    answers = await in_a_queue(
        sql,
        "seat",
        thief.id,
        outcome(anonymous, "password_reset", token=token, password=NEW_PASSWORD),
        outcome(anonymous, "sign_in", email=ADDRESS, password=PASSWORD),
        outcome(thief, "password_change", password=PASSWORD, new_password="the thief's own"),
        outcome(thief, "totp_begin", password=PASSWORD),
        outcome(thief, "api_key_create", name="back door"),
        outcome(thief, "invite_create", email="thief@example.test", role="OWNER"),
    )
    assert answers == ["OK", *["INVALID"] * 3, *["UNAUTHENTICATED"] * 2]


async def test_two_resets_at_once_set_one_password(market, sql, anonymous, scout):
    calls = [
        outcome(
            anonymous, "password_reset", token=await reset_token(market, sql), password=password
        )
        for password in (NEW_PASSWORD, "the second one")
    ]
    assert await in_a_queue(sql, "seat", scout.id, *calls) == ["OK", "NOT_FOUND"]
    assert await opens(market, NEW_PASSWORD)
