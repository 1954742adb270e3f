"""Merging a duplicate club into the one that it stands for."""

import pytest

from app.imports.market.writing import import_market
from tests.api.accounts.steps import (
    ADDRESS,
    claim,
    in_a_queue,
    is_void,
    listed,
    outcome,
    reset_token,
    sign_in,
    viewer_of,
)
from tests.imports import samples
from tests.support.market import PASSWORD, bid, fee, free


@pytest.fixture
async def duplicate(market):
    return await market.shadow_club("Puerto Alto CF")


@pytest.fixture
async def stray(market, duplicate):
    """A player on file at the duplicate."""
    return await market.person("Teo Marin", duplicate, "2027-06-30")


async def test_the_duplicates_people_move_and_it_leaves_the_list(admin, seller, duplicate, stray):
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    assert (await seller.professional(stray, "club { id }")).club.id == seller.id
    assert (await admin.read("club", duplicate, "mergedInto { id }")).merged_into.id == seller.id
    assert await listed(admin, "clubs", "name") == [{"name": "Puerto Alto"}]
    await seller.listing_publish(professional_id=stray)


async def test_a_bid_that_waited_for_the_duplicate_reaches_the_club(
    market, admin, seller, buyer, duplicate, stray
):
    draft = await bid(buyer, stray)
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    await market.settle()
    assert (await buyer.told())[-1] == "CLUB_JOINED"
    assert await seller.inbox() == []
    await seller.offer_accept(offer_id=(await buyer.draft_send(offer_id=draft)).offer)


async def test_an_offer_to_the_duplicate_as_buyer_reaches_the_club(
    market, admin, seller, buyer, duplicate
):
    offered = await market.record("Sam Hale", buyer)
    draft = await bid(buyer, offered, acquiring_club_id=duplicate)
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    await seller.offer_accept(offer_id=(await buyer.draft_send(offer_id=draft)).offer)


async def test_a_free_move_goes_on_and_the_club_has_its_notice(
    admin, seller, buyer, duplicate, stray
):
    offer = await bid(buyer, stray, free())
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    assert await seller.inbox() == [offer.deal.id]
    assert await seller.offer(offer) is None
    await stray.offer_accept(offer_id=offer)


@pytest.mark.parametrize("terms", [fee(), free()], ids=["permanent", "free"])
async def test_a_club_that_bid_for_its_own_player_sees_that_deal_close(
    market, admin, seller, duplicate, stray, terms
):
    deal = (await bid(seller, stray, terms)).deal
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    await market.settle()
    assert (await seller.deal(deal)).close_reason == "CONTRACT_CHANGED"


async def test_a_permission_that_named_the_duplicate_names_the_club(
    market, admin, seller, buyer, duplicate
):
    wanted = await market.record("Sam Hale", buyer)
    await buyer.permission_grant(professional_id=wanted, club_ids=[duplicate.id])
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    deal = await seller.deal((await bid(seller, wanted)).deal)
    assert deal.owning_club_gate.state == "GRANTED"


async def test_nobody_joins_or_names_a_merged_club(market, sql, admin, seller, duplicate):
    invited = await admin.invite_create(email="chair@example.test", role="OWNER", club_id=duplicate)
    pending = await claim(market, sql, clubId=duplicate.id)
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    assert await is_void(market, invited.token)
    assert await listed(admin, "invitations") == []
    assert (await admin.refused.claim_verify(id=pending)).code == "FORBIDDEN"
    contract = {"clubId": duplicate.id, "endsOn": "2030-06-30"}
    assert {
        await outcome(admin, "invite_create", email=ADDRESS, role="OWNER", club_id=duplicate),
        await outcome(admin, "sign_up", email=ADDRESS, claim={"clubId": duplicate.id}),
        await outcome(admin, "professional_create", profile={"name": "X"}, contract=contract),
        await outcome(admin, "club_merge", duplicate_id=duplicate, into_id=seller),
    } == {"NOT_FOUND"}


async def test_only_a_club_that_was_never_a_member_merges_and_within_its_country(
    admin, seller, buyer, duplicate
):
    await admin.verification_revoke(party_id=seller, reason="Forged papers.")
    for one, into, field in (
        (duplicate, duplicate, "intoId"),
        (duplicate, buyer, "intoId"),
        (seller, duplicate, "duplicateId"),
    ):
        refusal = await admin.refused.club_merge(duplicate_id=one, into_id=into)
        assert (refusal.code, refusal.field) == ("INVALID", [field])


async def test_a_chain_of_merges_leads_to_the_last_club(market, admin, seller, duplicate):
    between = await market.shadow_club("CF Puerto Alto")
    await admin.club_merge(duplicate_id=duplicate, into_id=between)
    await admin.club_merge(duplicate_id=between, into_id=seller)
    assert (await admin.read("club", duplicate, "mergedInto { id }")).merged_into.id == seller.id


async def test_two_clubs_merged_into_each_other_at_once_leave_one(market, sql, admin, duplicate):
    other = await market.shadow_club("CF Puerto Alto")
    there = outcome(admin, "club_merge", duplicate_id=duplicate, into_id=other)
    back = outcome(admin, "club_merge", duplicate_id=other, into_id=duplicate)
    assert await in_a_queue(sql, "club", duplicate.id, there, back) == ["OK", "NOT_FOUND"]


async def test_a_claim_verified_during_a_merge_follows_it_without_a_deadlock(
    market, sql, admin, duplicate, monkeypatch
):
    monkeypatch.setattr("app.db.database._DEADLOCK_ATTEMPTS", 1)
    into = await market.shadow_club("Puerto Alto")
    pending = await claim(market, sql, clubId=duplicate.id)
    merging = outcome(admin, "club_merge", duplicate_id=duplicate, into_id=into)
    verifying = outcome(admin, "claim_verify", id=pending)
    assert await in_a_queue(sql, "club", duplicate.id, merging, verifying) == ["OK", "OK"]
    assert (await viewer_of(await sign_in(market))).club.name == "Puerto Alto"


async def test_a_merge_a_reset_and_a_removal_at_once_do_not_deadlock(
    market, sql, admin, seller, duplicate, scout, monkeypatch
):
    monkeypatch.setattr("app.db.database._DEADLOCK_ATTEMPTS", 1)
    await claim(market, sql, clubId=duplicate.id)
    token = await reset_token(market, sql)
    calls = (
        outcome(seller, "seat_remove", seat_id=scout),
        outcome(admin, "club_merge", duplicate_id=duplicate, into_id=seller),
        outcome(market.anonymous, "password_reset", token=token, password=PASSWORD),
    )
    assert await in_a_queue(sql, "club", seller.id, *calls) == ["OK", "OK", "INVALID"]


async def test_the_club_hears_of_a_deal_that_goes_stale_during_the_merge(
    market, sql, clock, admin, seller, buyer, duplicate, stray
):
    deal = (await bid(buyer, stray, free())).deal
    clock.advance(days=40)
    merging = outcome(admin, "club_merge", duplicate_id=duplicate, into_id=seller)
    await in_a_queue(sql, "deal", deal.id, merging, market.settle())
    assert await seller.inbox("FINISHED") == [deal.id]
    assert (await seller.told())[-1] == "DEAL_CLOSED"


async def test_a_later_import_brings_neither_the_duplicate_nor_its_squad_back(
    platform, tmp_path, admin, seller
):
    async def load(**rows):
        files = samples.market_files(tmp_path, **rows)
        return await import_market(platform.db, files, platform.clock)

    await load()
    (imported,) = await listed(admin, "professionals", "id club { id }")
    await admin.club_merge(duplicate_id=imported.club, into_id=seller)
    assert not (await load()).changes_anything
    renamed = [samples.club(samples.PUERTO, "Renamed", "ES1")]
    await load(clubs=renamed, players=[samples.player(), samples.player(11, "New Signing")])
    assert await listed(admin, "clubs", "name") == [
        {"name": "Northbridge"},
        {"name": "Puerto Alto"},
    ]
    assert await listed(admin, "professionals(sort: NAME)", "standing club { id }") == [
        {"standing": "UNDER_CONTRACT", "club": {"id": seller.id}},
        {"standing": "UNCONFIRMED", "club": None},
    ]
