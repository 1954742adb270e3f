"""Inviting someone to a seat, and taking that back."""

import asyncio

import pytest

from app.domain.rates import Rate, RateLimits
from tests.api.accounts.steps import (
    ADDRESS,
    accept,
    emails,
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


async def test_accepting_an_invitation_makes_the_club_a_member_and_signs_in(market, admin, sql):
    club = await market.shadow_club("Newcomers")
    assert (await admin.read("club", club, "isMember")).is_member is False
    await admin.invite_create(email=" Someone@Example.TEST ", role="OWNER", club_id=club)
    owner = await accept(market, await mailed_token(sql))
    seat = await viewer_of(owner)
    assert (seat.role, seat.club.name, seat.email) == ("OWNER", "Newcomers", ADDRESS)
    assert (await admin.read("club", club, "isMember")).is_member is True
    assert (await sign_in(market, email=ADDRESS.upper())).id == owner.id


async def test_an_invitation_works_once_and_for_fourteen_days(market, clock, anonymous, seller):
    used, late = [
        (await seller.invite_create(email=f"{n}@example.test", role="SCOUT")).token for n in "ab"
    ]
    short = await anonymous.refused.invite_accept(token=used, password="short")
    assert (short.code, short.field) == ("INVALID", ["password"])
    await anonymous.invite_accept(token=used, password=PASSWORD)
    assert (
        await anonymous.refused.invite_accept(token=used, password=PASSWORD)
    ).code == "NOT_FOUND"
    clock.advance(days=14)
    assert (
        await anonymous.refused.invite_accept(token=late, password=PASSWORD)
    ).code == "NOT_FOUND"


async def test_an_admin_invites_only_to_a_party_that_has_no_seat(
    market, admin, anonymous, seller, player
):
    for role, party in (
        ("OWNER", {"club_id": seller}),
        ("PROFESSIONAL", {"professional_id": player}),
    ):
        assert (
            await admin.refused.invite_create(email=ADDRESS, role=role, **party)
        ).code == "FORBIDDEN"
    club = await market.shadow_club("Contested")
    assert (
        await admin.refused.invite_create(email=ADDRESS, role="SCOUT", club_id=club)
    ).code == "FORBIDDEN"
    second = await admin.invite_create(email=ADDRESS, role="OWNER", club_id=club)
    await market.join(club)
    assert (
        await anonymous.refused.invite_accept(token=second.token, password=PASSWORD)
    ).code == "NOT_FOUND"


async def test_an_invitation_names_the_one_party_that_its_role_needs(market, admin):
    club, person = await market.shadow_club("Club"), await market.record("Person")
    for party, code in (
        ({}, "INVALID"),
        ({"professional_id": person}, "INVALID"),
        ({"club_id": club, "professional_id": person}, "INVALID"),
        ({"club_id": person}, "NOT_FOUND"),
    ):
        refusal = await admin.refused.invite_create(email=ADDRESS, role="OWNER", **party)
        assert (refusal.code, refusal.field) == (code, ["clubId"])


async def test_an_owner_invites_his_own_staff_and_nobody_else(market, seller, buyer):
    own_player = await market.record("Own", seller)
    negotiator = await market.staff(seller, "NEGOTIATOR")
    for inviter, role, party in (
        (seller, "PROFESSIONAL", {"professional_id": own_player}),
        (seller, "ADMIN", {}),
        (seller, "OWNER", {"club_id": buyer}),
        (negotiator, "SCOUT", {}),
        (market.anonymous, "SCOUT", {"club_id": seller}),
    ):
        assert (
            await inviter.refused.invite_create(email=ADDRESS, role=role, **party)
        ).code == "FORBIDDEN"
    assert (
        await viewer_of(await join(market, seller, "OWNER", club_id=seller))
    ).club.name == "Puerto Alto"


async def test_an_invitation_cannot_replace_the_password_of_a_seat(market, anonymous, seller):
    await join(market, seller, "SCOUT")
    again = await seller.invite_create(email=ADDRESS, role="OWNER")
    assert (
        await anonymous.refused.invite_accept(token=again.token, password="another one")
    ).code == "FORBIDDEN"


async def test_inviting_a_taken_address_answers_as_for_a_free_one(
    market, sql, seller, buyer, scout
):
    for inviter in (seller, buyer):
        answers = []
        for email in (ADDRESS, "free@example.test"):
            invited = await inviter.invite_create(email=email, role="NEGOTIATOR")
            mail = await last_mail(sql, email)
            answers.append((len(invited.token), mail.replace(invited.token, "")))
        assert answers[0] == answers[1]
        assert await emails(inviter, "invitations") == [ADDRESS, "free@example.test"]


async def test_a_revoked_invitation_opens_nothing(market, seller):
    invited = await seller.invite_create(email=ADDRESS, role="OWNER")
    (invitation,) = await listed(seller, "invitations", "id")
    await seller.invite_revoke(id=invitation)
    assert await is_void(market, invited.token)
    assert await listed(seller, "invitations") == []
    assert (await seller.refused.invite_revoke(id=invitation)).code == "NOT_FOUND"


async def test_an_owner_lists_his_clubs_invitations_and_an_admin_the_admins(
    market, admin, seller, buyer, scout
):
    await seller.invite_create(email="staff@example.test", role="SCOUT")
    await admin.club_owner_replace(club_id=seller, email="heir@example.test", reason="Sold.")
    assert await emails(seller, "invitations") == ["staff@example.test"]
    assert await emails(admin, "invitations") == ["heir@example.test"]
    for outsider in (buyer, scout, market.anonymous):
        assert await listed(outsider, "invitations") == []


@pytest.mark.parametrize("accepted_first", [True, False])
async def test_an_invitation_is_revoked_or_accepted_and_never_both(
    market, sql, seller, accepted_first
):
    invited = await seller.invite_create(email=ADDRESS, role="OWNER")
    (invitation,) = await listed(seller, "invitations", "id")
    calls = [
        outcome(market.anonymous, "invite_accept", token=invited.token, password=PASSWORD),
        outcome(seller, "invite_revoke", id=invitation),
    ][:: 1 if accepted_first else -1]
    assert await in_a_queue(sql, "invitation", invitation.id, *calls) == ["OK", "NOT_FOUND"]
    assert await opens(market, PASSWORD) is accepted_first


async def test_one_token_sent_twenty_times_at_once_gives_one_seat(market, anonymous, seller):
    token = (await seller.invite_create(email=ADDRESS, role="SCOUT")).token
    calls = [outcome(anonymous, "invite_accept", token=token, password=PASSWORD) for _ in range(20)]
    assert sorted(await asyncio.gather(*calls)) == ["NOT_FOUND"] * 19 + ["OK"]
    assert (await emails(seller, "seats")).count(ADDRESS) == 1


async def test_of_two_first_owners_who_accept_at_once_one_gets_the_club(market, sql, admin):
    club, calls = await market.shadow_club("Contested"), []
    for email in ("first@example.test", "second@example.test"):
        token = (await admin.invite_create(email=email, role="OWNER", club_id=club)).token
        calls.append(outcome(market.anonymous, "invite_accept", token=token, password=PASSWORD))
    assert await in_a_queue(sql, "club", club.id, *calls) == ["OK", "NOT_FOUND"]
    assert await emails(admin, f'seats(partyId: "{club.id}")') == ["first@example.test"]


async def test_accepting_counts_as_a_try_at_the_addresss_password(market, platform, buyer, scout):
    """`viewer { seats }` tells an inviter whether the password that he chose is the victim's."""
    token = (await buyer.invite_create(email=ADDRESS, role="SCOUT")).token
    platform.limit_rates(RateLimits(account=Rate(1, "hour")))
    try:
        assert not await opens(market, "a first guess")
        second = await outcome(market.anonymous, "invite_accept", token=token, password=PASSWORD)
    finally:
        platform.limit_rates(None)
    assert second == "RATE_LIMITED"
