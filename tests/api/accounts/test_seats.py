"""A club's seats: who lists them, and how they end."""

import pytest

from tests.api.accounts.steps import (
    ADDRESS,
    holder_of,
    in_a_queue,
    is_refused,
    is_void,
    join,
    listed,
    opens,
    outcome,
    reset_token,
    sign_in,
    viewer_of,
)
from tests.support.market import PASSWORD, bid


async def test_an_owner_lists_his_clubs_seats_and_an_admin_all(market, admin, seller, buyer, scout):
    own = await listed(seller, "seats", "id role")
    assert [seat.role for seat in own] == ["OWNER", "SCOUT"]
    assert await listed(admin, f'seats(partyId: "{seller.id}")', "id role") == own
    assert len(await listed(admin, "seats")) == 4
    assert await listed(buyer, f'seats(partyId: "{seller.id}")') == []
    assert await listed(scout, "seats") == await listed(market.anonymous, "seats") == []


async def test_a_removed_seat_keeps_no_way_in(market, sql, seller):
    partner = await join(market, seller, "OWNER")
    key = await holder_of(market, await partner.api_key_create(name="robot"))
    back_door = await partner.invite_create(email="alias@example.test", role="OWNER")
    reset = await reset_token(market, sql)
    await seller.seat_remove(seat_id=partner)
    assert await is_refused(partner) and await is_refused(key)
    assert await is_void(market, back_door.token)
    assert (
        await outcome(market.anonymous, "password_reset", token=reset, password=PASSWORD)
        == "NOT_FOUND"
    )
    assert not await opens(market, PASSWORD)
    assert (await seller.refused.seat_remove(seat_id=partner)).code == "NOT_FOUND"


async def test_someone_invited_twice_cannot_come_back_with_the_spare_token(market, seller):
    spare = await seller.invite_create(email=ADDRESS, role="NEGOTIATOR")
    other = await seller.invite_create(email="other@example.test", role="SCOUT")
    await seller.seat_remove(seat_id=await join(market, seller, "NEGOTIATOR"))
    assert await is_void(market, spare.token)
    assert not await is_void(market, other.token)


async def test_removal_leaves_his_other_seats_and_a_new_invitation_starts_afresh(
    market, seller, buyer, scout
):
    elsewhere = await join(market, buyer, "SCOUT")
    await seller.seat_remove(seat_id=scout)
    assert (await sign_in(market)).id == elsewhere.id
    again = await join(market, seller, "NEGOTIATOR")
    assert (await viewer_of(again)).seats == [{"id": elsewhere.id}, {"id": again.id}]
    assert await is_refused(scout)


async def test_the_last_owner_stays_until_there_is_another(market, seller, scout):
    own = await viewer_of(seller)
    assert (await seller.refused.seat_remove(seat_id=own)).code == "INVALID"
    await market.staff(seller, "OWNER")
    await seller.seat_remove(seat_id=own)
    assert await is_refused(seller)


@pytest.mark.parametrize("bystanders", [0, 1])
async def test_of_two_owners_who_remove_each_other_at_once_the_first_stays(
    market, sql, seller, bystanders
):
    partner, own = await join(market, seller, "OWNER"), await viewer_of(seller)
    for _ in range(bystanders):
        await market.staff(seller, "OWNER")
    calls = (
        outcome(seller, "seat_remove", seat_id=partner),
        outcome(partner, "seat_remove", seat_id=own),
    )
    assert await in_a_queue(sql, "club", seller.id, *calls) == ["OK", "UNAUTHENTICATED"]
    assert len(await listed(seller, "seats")) == 1 + bystanders


async def test_of_two_owners_who_leave_at_once_the_second_stays(market, sql, seller):
    partner, own = await join(market, seller, "OWNER"), await viewer_of(seller)
    calls = (
        outcome(partner, "seat_remove", seat_id=partner),
        outcome(seller, "seat_remove", seat_id=own),
    )
    assert await in_a_queue(sql, "club", seller.id, *calls) == ["OK", "INVALID"]


async def test_what_an_owner_began_before_his_removal_does_not_follow_it(
    market, sql, seller, scout
):
    partner = await join(market, seller, "OWNER", email="partner@example.test")
    back_door = await partner.invite_create(email="alias@example.test", role="OWNER")
    answers = await in_a_queue(
        sql,
        "club",
        seller.id,
        outcome(seller, "seat_remove", seat_id=partner),
        outcome(partner, "seat_tier_set", seat_id=scout, tier="BASIC"),
        outcome(partner, "invite_create", email="another@example.test", role="OWNER"),
        outcome(market.anonymous, "invite_accept", token=back_door.token, password=PASSWORD),
    )
    assert answers == ["OK", "UNAUTHENTICATED", "UNAUTHENTICATED", "NOT_FOUND"]


async def test_a_removed_seats_subscription_ends_and_nothing_more_arrives(
    market, seller, buyer, player
):
    negotiator = await join(market, seller, "NEGOTIATOR")
    async with negotiator.subscribe() as stream:
        offer = await bid(buyer, player)
        await stream.next()
        await seller.seat_remove(seat_id=negotiator)
        await buyer.offer_withdraw(offer_id=offer)
        ended = await stream.message()
    assert (ended.type, ended.payload[0].extensions.code) == ("error", "UNAUTHENTICATED")
