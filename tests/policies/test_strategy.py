"""Who sees which of a person's data."""

import pytest

from tests.support.market import NEVER_EXISTED, agree, bid, eur, fee, free, loan, register
from tests.support.sight import EVERYTHING, SPORTING, seen, set_all


@pytest.fixture
async def viewers(market, seller, buyer, rival, player, agent, listing):
    await bid(buyer, player, listing_id=listing)
    return {
        "anonymous": market.anonymous,
        "other agent": await market.agent(),
        "other person": await market.person("Else", rival),
        "admin": market.admin,
        "club": rival,
        "counterparty's scout": await market.staff(buyer, "SCOUT"),
        "counterparty": buyer,
        "own scout": await market.staff(seller, "SCOUT"),
        "own club": await market.staff(seller, "NEGOTIATOR"),
        "himself": player,
        "his agent": agent,
    }


async def test_each_audience_includes_the_narrower_ones_within_the_viewers_tier(
    viewers, seller, player
):
    insiders = dict.fromkeys(("own club", "himself", "his agent"), EVERYTHING)
    nobody = insiders | {"own scout": SPORTING, "admin": {"PROFILE"}}
    counterparty = nobody | {"counterparty": EVERYTHING}
    clubs = counterparty | {"club": EVERYTHING, "counterparty's scout": SPORTING}
    public = clubs | dict.fromkeys(("other agent", "other person", "admin"), EVERYTHING)
    public["anonymous"] = {"PROFILE"}
    expected = {"PUBLIC": public, "CLUBS": clubs, "COUNTERPARTY": counterparty, "NOBODY": nobody}
    for audience, sees in expected.items():
        await set_all(seller, audience)
        actual = {name: await seen(viewer, player) for name, viewer in viewers.items()}
        assert {name: kinds for name, kinds in actual.items() if kinds} == sees, audience


async def test_the_default_strategy(viewers, player):
    assert await seen(viewers["anonymous"], player) == {"PROFILE"}
    assert await seen(viewers["other agent"], player) == {"PROFILE"}
    assert await seen(viewers["admin"], player) == {"PROFILE"}
    assert await seen(viewers["club"], player) == SPORTING
    assert await seen(viewers["counterparty"], player) == SPORTING | {"CONTACT"}


async def test_each_data_type_has_its_own_audience(seller, rival, player, listing):
    await set_all(seller, "CLUBS")
    for kind in EVERYTHING - {"PROFILE"}:
        await set_all(seller, "NOBODY", [kind])
        assert await seen(rival, player) == EVERYTHING - {kind}
        await set_all(seller, "CLUBS", [kind])


async def test_a_party_reads_its_own_strategy_and_only_an_owner_sets_it(market, seller, rival):
    negotiator = await market.staff(seller, "NEGOTIATOR")
    refusal = await negotiator.refused.visibility_set(data_type="SALARY", audience="PUBLIC")
    assert refusal.code == "FORBIDDEN"
    await seller.visibility_set(data_type="SALARY", audience="CLUBS")
    query = "{ viewer { strategy { dataType audience } } }"
    for viewer, audience in ((negotiator, "CLUBS"), (rival, "NOBODY")):
        strategy = (await viewer.query(query)).viewer.strategy
        assert {"dataType": "SALARY", "audience": audience} in strategy
    assert (await market.admin.query(query)).viewer.strategy == []
    assert await rival.read("club", seller, "approvalRequired") == {"approvalRequired": None}
    assert await seller.read("club", seller, "approvalRequired") == {"approvalRequired": False}


async def test_contact_details_wait_until_the_person_is_reached(seller, buyer, player):
    await set_all(seller, "COUNTERPARTY", ["SALARY"])
    offer = await bid(buyer, player)
    assert await seen(buyer, player) & {"SALARY", "CONTACT"} == {"SALARY"}
    await seller.consent_give(deal_id=offer.deal, gate="OWNING_CLUB")
    assert "CONTACT" in await seen(buyer, player)


async def test_a_counterparty_sees_that_one_person_and_only_until_the_deal_closes(
    market, seller, buyer, player
):
    teammate = await market.record("Mate", seller, contract={"yearlySalary": eur(1)})
    await set_all(seller, "COUNTERPARTY", ["SALARY"])
    offer = await bid(buyer, player)
    assert "SALARY" not in await seen(buyer, teammate)
    await buyer.deal_withdraw(deal_id=offer.deal, reason="No.")
    assert "SALARY" not in await seen(buyer, player)


async def test_a_borrower_is_a_counterparty_until_the_loan_takes_effect(
    market, clock, seller, buyer, player
):
    await market.window()
    await set_all(seller, "COUNTERPARTY", ["SALARY"])
    terms = loan(startsOn="2027-01-20")
    await register(buyer, player, await agree(seller, buyer, player, terms, terms))
    clock.set("2027-01-19T23:59:59Z")
    assert "SALARY" in await seen(buyer, player)
    clock.set("2027-01-20T00:00Z")
    assert "SALARY" not in await seen(buyer, player)
    await set_all(seller, "NOBODY")
    assert await seen(buyer, player) == {"PROFILE"}
    assert await buyer.professional(player, "loanEndsOn") == {"loanEndsOn": "2027-06-30"}


async def test_drafts_and_trayed_bids_grant_nothing(seller, buyer, rival, player):
    await set_all(seller, "COUNTERPARTY", ["SALARY"])
    policy = {"dealType": "LOAN", "restricted": True}
    listing = (await seller.listing_publish(professional_id=player, policy=policy)).listing
    await bid(buyer, player, draft=True)
    await bid(rival, player, listing_id=listing)
    assert await seen(buyer, player) == await seen(rival, player) == SPORTING


async def test_a_deal_that_the_owning_club_was_not_told_of_grants_nothing(market, seller, buyer):
    leaver = await market.person("Teo", seller, "2027-06-30", email="teo@example.test")
    offer = await bid(leaver, leaver, free(), acquiring_club_id=buyer)
    assert "CONTACT" not in await seen(buyer, leaver)
    await buyer.offer_counter(offer_id=offer, terms=free())
    assert "CONTACT" in await seen(buyer, leaver)


async def test_a_bid_to_his_old_club_grants_nothing_at_his_new_one(
    market, clock, seller, buyer, rival, player
):
    await market.window()
    await set_all(buyer, "COUNTERPARTY", ["SALARY"])
    terms = fee(startsOn="2027-01-12")
    await register(
        buyer,
        player,
        await agree(
            seller,
            buyer,
            player,
            terms,
            {**free(), "dealType": "PERMANENT", "startsOn": "2027-01-12"},
        ),
    )
    await bid(rival, player)
    clock.advance(days=3)
    assert "SALARY" in await seen(buyer, player)
    assert "SALARY" not in await seen(rival, player)


async def test_an_unattached_person_sets_his_own_strategy(market, rival, buyer):
    person = await market.person("Free Man", marketValue=eur(5), email="free@example.test")
    assert await seen(rival, person) == {"PROFILE", "VALUATION"}
    await bid(buyer, person, free())
    assert "CONTACT" in await seen(buyer, person)
    await person.visibility_set(data_type="PROFILE", audience="NOBODY")
    assert await seen(rival, person) == set()


async def test_his_own_listing_follows_his_own_strategy(market, seller, rival, leaver):
    await set_all(seller, "NOBODY", ["LISTING"])
    await leaver.listing_publish(professional_id=leaver)
    assert "LISTING" in await seen(rival, leaver)
    assert "LISTING" not in await seen(await market.agent(), leaver)
    await leaver.visibility_set(data_type="LISTING", audience="NOBODY")
    assert "LISTING" not in await seen(rival, leaver) | await seen(seller, leaver)
    assert "LISTING" in await seen(leaver, leaver)


async def test_a_club_cannot_hide_an_open_free_window(market, clock, seller, rival):
    person = await market.record("Soon Free", seller, "2027-12-31")
    await set_all(seller, "NOBODY", ["CONTRACT"])
    fields = "contractEndsOn freeWindowOpensOn dealTypes"
    hidden = {"contractEndsOn": None, "freeWindowOpensOn": None, "dealTypes": ["PERMANENT", "LOAN"]}
    clock.set("2027-06-30T23:59:59+02:00")
    assert await rival.professional(person, fields) == hidden
    clock.set("2027-07-01T00:00+02:00")
    assert await rival.professional(person, fields) == {
        "contractEndsOn": "2027-12-31",
        "freeWindowOpensOn": "2027-07-01",
        "dealTypes": ["PERMANENT", "LOAN", "FREE"],
    }
    assert await market.anonymous.professional(person, fields) == hidden
    assert await (await market.agent()).professional(person, fields) == hidden


async def test_a_minor_is_never_public_and_no_other_club_gets_his_address(
    market, clock, seller, buyer
):
    minor = await market.record("Young", seller, bornOn="2009-01-12", email="young@example.test")
    await set_all(seller, "PUBLIC")
    outsider = await market.agent()
    clock.set("2027-01-11T23:59:59+01:00")
    assert await seen(market.anonymous, minor) == await seen(outsider, minor) == set()
    assert await seen(buyer, minor) == {"PROFILE", "CONTRACT"}
    assert "CONTACT" in await seen(seller, minor)
    clock.set("2027-01-12T00:00+01:00")
    assert await seen(market.anonymous, minor) == {"PROFILE"}
    assert "CONTACT" in await seen(buyer, minor)


async def test_admins_read_as_a_club_would_the_records_that_no_member_keeps(market, admin):
    club = await market.shadow_club("Outside")
    details = {"marketValue": eur(5), "email": "kept@example.test"}
    kept = await market.record("Kept", club, contract={"yearlySalary": eur(1)}, **details)
    assert await seen(admin, kept) == {"PROFILE", "CONTRACT", "VALUATION"}
    assert await seen(admin, await market.record("Loose", **details)) == {"PROFILE", "VALUATION"}
    assert await seen(admin, await market.person("Seated", **details)) == {"PROFILE"}


async def test_a_withheld_person_answers_as_one_who_never_existed(seller, buyer, player, listing):
    await set_all(seller, "NOBODY", ["PROFILE"])
    for name, arguments in (
        ("deal_open", {"terms": fee()}),
        ("listing_publish", {}),
        ("permission_grant", {}),
        ("release_clause_meet", {}),
        ("contract_end_propose", {}),
    ):
        withheld = await buyer.attempt(name, professional_id=player, **arguments)
        assert withheld == await buyer.attempt(name, professional_id=NEVER_EXISTED, **arguments)
        assert withheld.errors[0].code == "NOT_FOUND"
    assert await buyer.read("listing", listing) is None
    assert (await buyer.read("club", seller, "squad { totalCount }")).squad.total_count == 0


async def test_a_withheld_listing_cannot_be_bid_through_or_previewed(
    seller, buyer, player, listing
):
    await set_all(seller, "NOBODY", ["LISTING"])
    preview = (
        "query($t: TermsInput!, $l: ID) { valuation(terms: $t, listingId: $l) { errors { code } } }"
    )
    for id in (listing.id, NEVER_EXISTED):
        refusal = await buyer.refused.deal_open(professional_id=player, terms=fee(), listing_id=id)
        assert (refusal.code, refusal.field) == ("NOT_FOUND", ["listingId"])
        assert (await buyer.query(preview, t=fee(), l=id)).valuation.errors == [
            {"code": "NOT_FOUND"}
        ]


async def test_a_deals_participants_keep_his_name_when_the_profile_is_withheld(
    seller, buyer, player
):
    offer = await bid(buyer, player)
    await set_all(seller, "NOBODY", ["PROFILE"])
    deal = await buyer.deal(
        offer.deal, "professional { name bornOn contractEndsOn club { id } standing }"
    )
    absent = dict.fromkeys(("bornOn", "contractEndsOn", "club", "standing"))
    assert deal.professional == {"name": "Iker Solana", **absent}


async def test_permissions_are_read_by_the_club_the_person_and_his_agent(
    viewers, seller, buyer, player
):
    await seller.permission_grant(professional_id=player, club_ids=[buyer])
    readers = {
        name
        for name, viewer in viewers.items()
        if (await viewer.professional(player, "permissions { clubs { name } }")).permissions
        == [{"clubs": [{"name": "Northbridge"}]}]
    }
    assert readers == {"own club", "himself", "his agent"}
