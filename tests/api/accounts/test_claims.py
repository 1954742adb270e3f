"""Signing up with a claim, and what an admin decides about it."""

import asyncio

import pytest

from tests.api.accounts.steps import (
    ADDRESS,
    NEW_PASSWORD,
    claim,
    in_a_queue,
    is_void,
    join,
    last_mail,
    listed,
    mailed_token,
    opens,
    outcome,
    sign_in,
    viewer_of,
)
from tests.support.market import PASSWORD

LICENSED = {"name": "Ada Agent", "licenceNumber": "fa-1234"}


async def test_a_claim_gives_nothing_until_an_admin_verifies_it(market, sql, admin, anonymous):
    club = await market.shadow_club("Newcomers")
    await anonymous.sign_up(email=ADDRESS, claim={"clubId": club.id}, evidence="I chair it.")
    assert await listed(admin, "claims") == await listed(admin, "claims(state: UNCONFIRMED)") == []
    await anonymous.sign_up_confirm(token=await mailed_token(sql), password=PASSWORD)
    (pending,) = await listed(admin, "claims", "id state email role evidence club { isMember }")
    assert (pending.state, pending.email, pending.role) == ("PENDING", ADDRESS, "OWNER")
    assert (pending.evidence, pending.club.is_member) == ("I chair it.", False)
    assert not await opens(market, PASSWORD)
    await admin.claim_verify(id=pending)
    seat = await viewer_of(await sign_in(market))
    assert (seat.role, seat.club.name) == ("OWNER", "Newcomers")
    assert await listed(admin, "claims", "state club { isMember }") == [
        {"state": "VERIFIED", "club": {"isMember": True}}
    ]
    assert "You can now sign in" in await last_mail(sql)


async def test_a_player_claims_his_own_profile(market, sql, admin, seller):
    record = await market.record("Iker Solana", seller)
    await admin.claim_verify(id=await claim(market, sql, professionalId=record.id))
    seat = await viewer_of(await sign_in(market))
    assert (seat.role, seat.professional.name) == ("PROFESSIONAL", "Iker Solana")


@pytest.mark.parametrize("on_file", [True, False])
async def test_one_licence_is_one_agent_whatever_its_case(market, sql, admin, on_file):
    known = on_file and (await admin.agent_create(name="A. Agent", licence_number="FA-1234")).agent
    await admin.claim_verify(id=await claim(market, sql, agent=LICENSED))
    agent = (await viewer_of(await sign_in(market))).agent
    assert agent.id == known.id if known else agent.name == "Ada Agent"
    copy = await claim(
        market, sql, "copy@example.test", agent=LICENSED | {"licenceNumber": "Fa-1234"}
    )
    assert (await admin.refused.claim_verify(id=copy)).code == "FORBIDDEN"


async def test_a_licence_on_file_twice_cannot_be_claimed_past_its_holder(market, sql, admin):
    _, second = [
        (await admin.agent_create(name="Ada Agent", licence_number="FA-1234")).agent for _ in "ab"
    ]
    await join(market, admin, "AGENT", email="ada@example.test", agent_id=second)
    copy = await claim(market, sql, agent=LICENSED)
    assert (await admin.refused.claim_verify(id=copy)).code == "FORBIDDEN"


async def test_a_rejected_claim_is_final_and_its_reason_is_mailed(market, sql, admin):
    pending = await claim(market, sql, agent=LICENSED)
    assert (await admin.refused.claim_reject(id=pending, reason=" ")).field == ["reason"]
    await admin.claim_reject(id=pending, reason="No such licence.")
    assert "No such licence." in await last_mail(sql)
    assert await listed(admin, "claims(state: REJECTED)", "reason") == [
        {"reason": "No such licence."}
    ]
    assert (await admin.refused.claim_verify(id=pending)).code == "INVALID"
    assert not await opens(market, PASSWORD)


async def test_a_claim_to_a_member_gains_no_seat(market, sql, admin, seller, player):
    for claimed in ({"clubId": seller.id}, {"professionalId": player.id}):
        pending = await claim(market, sql, **claimed)
        assert (await admin.refused.claim_verify(id=pending)).code == "FORBIDDEN"
    assert not await opens(market, PASSWORD)
    assert await listed(seller, "claims") == await listed(player, "claims") == []


async def test_a_verified_claim_voids_the_admins_invitation(market, sql, admin):
    club = await market.shadow_club("Contested")
    invited = await admin.invite_create(email="typo@example.test", role="OWNER", club_id=club)
    await admin.claim_verify(id=await claim(market, sql, clubId=club.id))
    await admin.verification_revoke(party_id=club, reason="A mistake.")
    assert await is_void(market, invited.token)


async def test_a_sign_up_is_confirmed_once_and_within_two_days(market, sql, clock, anonymous):
    tokens = []
    for _ in "ab":
        await anonymous.sign_up(email=ADDRESS, claim={"agent": LICENSED})
        tokens.append(await mailed_token(sql))
    used, late = tokens
    assert await outcome(anonymous, "sign_up_confirm", token=used, password="short") == "INVALID"
    await anonymous.sign_up_confirm(token=used, password=PASSWORD)
    assert (
        await outcome(anonymous, "sign_up_confirm", token=used, password=NEW_PASSWORD)
        == "NOT_FOUND"
    )
    clock.advance(days=2)
    assert await outcome(anonymous, "sign_up_confirm", token=late, password=PASSWORD) == "NOT_FOUND"


async def test_signing_up_with_a_taken_address_answers_as_for_a_free_one(
    market, sql, anonymous, scout
):
    answers = []
    for email in (ADDRESS, "free@example.test"):
        answer = await anonymous.attempt("sign_up", email=email, claim={"agent": LICENSED})
        token = await mailed_token(sql, email)
        confirmed = await anonymous.attempt("sign_up_confirm", token=token, password=NEW_PASSWORD)
        answers.append((answer, confirmed, (await last_mail(sql, email)).replace(token, "")))
    assert answers[0] == answers[1]
    assert (await opens(market, PASSWORD), await opens(market, NEW_PASSWORD)) == (True, False)


@pytest.mark.parametrize(
    "email",
    [
        # A mail library decodes this into two recipients, one of them at other.test.
        "=?utf-8?q?me=40other.test=2c?=chair@club.test",
        "me%other.test@club.test",
        "other.test!me@club.test",
        "me@other.test,chair@club.test",
        "chair@club.test\nBcc: me@other.test",
        "chair",
    ],
)
async def test_an_address_names_one_mailbox_at_the_domain_that_it_shows(market, sql, email):
    refusal = await market.anonymous.refused.sign_up(email=email, claim={"agent": LICENSED})
    assert (refusal.code, refusal.field) == ("INVALID", ["email"])
    assert await sql.fetchval("SELECT count(*) FROM outbox") == 0


@pytest.mark.parametrize("kind", ["club", "licence"])
async def test_of_rival_claims_verified_at_once_one_gets_the_seat(market, sql, admin, kind):
    club = await market.shadow_club("Contested")
    claimed = {"clubId": club.id} if kind == "club" else {"agent": LICENSED}
    rivals = [await claim(market, sql, f"{name}@example.test", **claimed) for name in "abcd"]
    answers = await asyncio.gather(*(outcome(admin, "claim_verify", id=each) for each in rivals))
    assert sorted(answers) == ["FORBIDDEN"] * 3 + ["OK"]


async def test_a_claim_is_verified_or_rejected_and_never_both(market, sql, admin):
    pending = await claim(market, sql, agent=LICENSED)
    rejecting = outcome(admin, "claim_reject", id=pending, reason="No.")
    verifying = outcome(admin, "claim_verify", id=pending)
    assert await in_a_queue(sql, "claim", pending.id, rejecting, verifying) == ["OK", "INVALID"]
    assert not await opens(market, PASSWORD)
