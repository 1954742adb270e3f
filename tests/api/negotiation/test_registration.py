"""Agreed is not registered: signatures, windows and the contract that follows."""

import pytest

from tests.api.negotiation.stories import JULY, codes, missing, publish, renewal
from tests.support.market import (
    accept_both_legs,
    agree,
    agree_alone,
    consent_to,
    fee,
    free,
    register,
    sign,
    wages,
)

SUMMER = ("2027-06-14T23:00Z", "2027-09-01T22:00Z")


@pytest.fixture
async def signed(buyer, player, agreed):
    await sign(buyer, player, agreed)
    return agreed


async def club_of(person):
    club = (await person.professional(person, "club { id }")).club
    return club and club.id


async def test_a_closed_window_warns_and_never_blocks_agreement(market, seller, buyer, player):
    await market.window(*SUMMER)
    personal = await accept_both_legs(seller, buyer, player)
    agreed = await player.consent_give(**consent_to(personal))
    assert (agreed.deal.stage, codes(agreed.warnings)) == ("AGREED", ["WINDOW_CLOSED"])
    assert agreed.deal.earliest_registration_on == agreed.warnings[0].changes_on == "2027-06-15"


async def test_with_no_window_on_file_agreement_warns_and_registration_waits(seller, buyer, player):
    personal = await accept_both_legs(seller, buyer, player)
    agreed = await player.consent_give(**consent_to(personal))
    assert (agreed.deal.stage, codes(agreed.warnings)) == ("AGREED", ["WINDOW_UNKNOWN"])
    assert agreed.deal.earliest_registration_on is None
    await sign(buyer, player, agreed.deal)
    refusal = await buyer.refused.deal_register(deal_id=agreed.deal)
    assert refusal.code in ("WINDOW_UNKNOWN", "WINDOW_CLOSED") and refusal.changes_on is None


async def test_nobody_signs_before_agreement(seller, buyer, player):
    deal = (await accept_both_legs(seller, buyer, player)).deal
    for party in (buyer, player):
        await party.refused.deal_sign(deal_id=deal)
    assert (await buyer.deal(deal)).signed_by == []


async def test_the_buyer_and_the_person_sign_and_never_his_agent(
    market, seller, buyer, player, agreed
):
    agent = await market.agent(player, may_answer=True, may_consent=True)
    for party in (agent, seller, market.admin):
        assert (await party.refused.deal_sign(deal_id=agreed)).code == "FORBIDDEN"
    await sign(buyer, player, agreed)
    assert set((await seller.deal(agreed)).signed_by) == {"ACQUIRING_CLUB", "PROFESSIONAL"}
    assert await missing(seller, agreed) == {"REGISTRATION": ["ACQUIRING_CLUB"]}


@pytest.mark.parametrize("signatory", ["club", "person"])
async def test_registration_needs_both_signatures(market, buyer, player, agreed, signatory):
    await market.window()
    await {"club": buyer, "person": player}[signatory].deal_sign(deal_id=agreed)
    assert (await buyer.refused.deal_register(deal_id=agreed)).code == "CONTRACT_NOT_SIGNED"


async def test_only_the_buyer_records_the_registration(market, seller, buyer, player, signed):
    await market.window()
    for party in (seller, player, market.admin):
        assert (await party.refused.deal_register(deal_id=signed)).code == "FORBIDDEN"
    assert await club_of(player) == seller.id
    await buyer.deal_register(deal_id=signed)
    assert await club_of(player) == buyer.id
    for party in (seller, player):
        assert (await party.told())[-1] == "DEAL_REGISTERED"


async def test_the_buyers_window_counts_from_its_first_instant(market, clock, buyer, signed):
    await market.window(country="ES")
    await market.window(*SUMMER)
    refusal = await buyer.refused.deal_register(deal_id=signed)
    assert (refusal.code, refusal.changes_on) == ("WINDOW_CLOSED", "2027-06-15")
    clock.set("2027-06-14T22:59:59Z")
    assert (await buyer.refused.deal_register(deal_id=signed)).code == "WINDOW_CLOSED"
    clock.set("2027-06-15T09:00Z")
    registered = await buyer.deal_register(deal_id=signed, filed_at=SUMMER[0])
    assert registered.deal.stage == "REGISTERED"


async def test_a_july_move_cannot_be_registered_in_the_january_window(
    market, seller, buyer, player
):
    await market.window()
    await market.window(*SUMMER)
    deal = await agree(seller, buyer, player, fee(), wages(**JULY))
    await sign(buyer, player, deal)
    refusal = await buyer.refused.deal_register(deal_id=deal)
    assert (refusal.code, refusal.changes_on) == ("WINDOW_CLOSED", "2027-06-15")


async def test_papers_filed_at_two_minutes_to_eleven_count_next_morning(
    market, clock, buyer, signed
):
    await market.window()
    clock.set("2027-02-03T09:00Z")
    assert (await buyer.refused.deal_register(deal_id=signed)).code == "WINDOW_CLOSED"
    await buyer.deal_register(deal_id=signed, filed_at="2027-02-02T22:58Z")
    assert (await buyer.deal(signed, "filedAt")).filed_at.startswith("2027-02-02T22:58:00")


async def test_the_filing_time_lies_between_the_last_signature_and_now(
    market, clock, buyer, player, agreed
):
    await market.window()
    await buyer.deal_sign(deal_id=agreed)
    clock.set("2027-01-12T12:00Z")
    await player.deal_sign(deal_id=agreed)
    for instant in ("2027-01-11T12:00Z", "2027-01-13T12:00Z"):
        refusal = await buyer.refused.deal_register(deal_id=agreed, filed_at=instant)
        assert (refusal.code, refusal.field) == ("INVALID", ["filedAt"])


@pytest.mark.parametrize(
    ("eleven_in_london", "a_second_earlier", "in_utc"),
    [
        ("2027-03-28T23:00+01:00", "2027-03-28T21:59:59Z", "2027-03-28T22:00Z"),
        ("2027-10-31T23:00+00:00", "2027-10-31T22:59:59Z", "2027-10-31T23:00Z"),
    ],
)
async def test_a_window_closes_at_eleven_in_london_on_the_day_that_the_clocks_change(
    market, clock, buyer, signed, eleven_in_london, a_second_earlier, in_utc
):
    await market.window(closes=eleven_in_london)
    clock.set(a_second_earlier)
    assert "REGISTER" in (await buyer.deal(signed)).actions
    clock.set(in_utc)
    for filing in ({}, {"filed_at": in_utc}):
        assert (await buyer.refused.deal_register(deal_id=signed, **filing)).code == "WINDOW_CLOSED"
    await buyer.deal_register(deal_id=signed, filed_at=a_second_earlier)


async def test_only_an_admin_keeps_windows(admin, buyer):
    window = {
        "country": "GB-ENG",
        "season": "2027/28",
        "opens_at": SUMMER[0],
        "closes_at": SUMMER[1],
        "time_zone": "Europe/London",
    }
    assert (await buyer.refused.window_create(**window)).code == "FORBIDDEN"
    for fault in ({"closes_at": SUMMER[0]}, {"time_zone": "Europe/Nowhere"}):
        assert (await admin.refused.window_create(**{**window, **fault})).code == "INVALID"
    await admin.window_create(**window)
    assert (await buyer.query("{ windows { season timeZone } }")).windows == [
        {"season": "2027/28", "timeZone": "Europe/London"}
    ]


async def test_a_renewal_needs_no_window(seller, player):
    await register(seller, player, await agree_alone(seller, player, renewal()))
    assert await seller.professional(player, "contractEndsOn yearlySalary { amount }") == {
        "contractEndsOn": "2032-06-30",
        "yearlySalary": {"amount": "1500000.00"},
    }


@pytest.mark.parametrize("profile_type", ["COACH", "STAFF"])
async def test_coaches_and_staff_need_no_window(market, seller, buyer, profile_type):
    person = await market.person("Rui Calado", seller, profileType=profile_type, position=None)
    personal = await accept_both_legs(seller, buyer, person)
    agreed = await person.consent_give(**consent_to(personal))
    assert agreed.warnings == []
    assert (await register(buyer, person, agreed.deal)).stage == "REGISTERED"


@pytest.mark.parametrize(
    ("last_day", "errors"), [("2027-01-31", []), ("2027-02-10", ["WINDOW_CLOSED"])]
)
async def test_a_player_needs_no_window_if_his_contract_ran_out_before_the_last_one_closed(
    market, clock, seller, buyer, last_day, errors
):
    await market.window()
    await market.window(*SUMMER)
    person = await market.person("Noel Varga", seller, last_day)
    clock.set("2027-03-01T12:00Z")
    deal = await agree_alone(buyer, person, free(startsOn="2027-03-01"))
    await sign(buyer, person, deal)
    assert codes((await buyer.attempt("deal_register", deal_id=deal)).errors) == errors


async def test_a_registered_move_takes_effect_on_its_start_date(
    market, clock, seller, buyer, player
):
    await market.window()
    deal = await agree(seller, buyer, player, fee(), wages(startsOn="2027-01-20"))
    await register(buyer, player, deal)
    assert await player.professional(player, "club { id } contractEndsOn") == {
        "club": {"id": seller.id},
        "contractEndsOn": "2027-01-19",
    }
    clock.set("2027-01-19T22:59Z")
    assert await club_of(player) == seller.id
    clock.set("2027-01-19T23:30Z")
    assert await club_of(player) is not None
    clock.set("2027-01-20T00:00Z")
    assert await club_of(player) == buyer.id


async def test_a_late_registration_starts_the_contract_on_that_day(
    market, sql, clock, buyer, signed
):
    await market.window()
    clock.set("2027-01-25T12:00Z")
    await buyer.deal_register(deal_id=signed)
    old, new = await sql.fetch("SELECT starts_on::text, ends_on::text FROM tenure ORDER BY from_at")
    assert (old["ends_on"], *new) == ("2027-01-24", "2027-01-25", "2031-06-30")


async def test_registration_closes_all_his_listings(market, seller, buyer, rival, leaver):
    await market.window("2027-01-01T00:00Z", SUMMER[1])
    listings = {lister: await publish(lister, leaver) for lister in (seller, leaver)}
    deal = await agree_alone(buyer, leaver, free())
    assert (await rival.query("{ listings { totalCount } }")).listings.total_count == 2
    await register(buyer, leaver, deal)
    assert (await rival.query("{ listings { totalCount } }")).listings.total_count == 0
    for lister, listing in listings.items():
        assert (await lister.read("listing", listing)).withdrawn_at is not None
