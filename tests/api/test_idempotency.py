"""An Idempotency-Key makes a mutation safe to retry."""

import asyncio

import pytest

from tests.support.market import PASSWORD, bid, fee

OTHER_CONTENT = "That Idempotency-Key was used for another mutation or other arguments."


async def test_twenty_tries_at_once_make_one_offer_and_get_one_answer(buyer, seller, player, sql):
    first = await bid(buyer, player)
    retrying = seller.under("counter")
    answers = await asyncio.gather(
        *(retrying.offer_counter(offer_id=first, terms=fee(12)) for _ in range(20))
    )
    assert len({answer.offer.id for answer in answers}) == 1
    assert await buyer.told() == ["OFFER_SENT", "OFFER_COUNTERED"]
    assert await sql.fetchval("SELECT count(*) FROM audit WHERE action = 'offerCounter'") == 1


async def test_the_same_key_with_other_content_is_refused(buyer, player, leaver):
    retrying = buyer.under("key")
    offer = await bid(retrying, player)
    for refusal in (
        await retrying.refused.deal_open(professional_id=player, terms=fee(1)),
        await retrying.refused.deal_open(professional_id=leaver, terms=fee()),
        await retrying.refused.offer_withdraw(offer_id=offer),
    ):
        assert (refusal.code, refusal.message) == ("INVALID", OTHER_CONTENT)
    assert await buyer.inbox() == [offer.deal.id]


async def test_a_key_belongs_to_one_seat(buyer, rival, player):
    offers = [await bid(club.under("1"), player) for club in (buyer, rival)]
    assert offers[0].id != offers[1].id


async def test_a_key_lasts_for_a_day(admin, clock):
    async def create():
        return (await admin.under("key").club_create(name="Twice", country="ES")).club.id

    first = await create()
    clock.advance(hours=23, minutes=59)
    assert await create() == first
    clock.advance(minutes=1)
    second = await create()
    assert first != second == await create()


async def test_a_refusal_is_not_kept(seller, buyer, player, admin):
    await admin.direct_approach_set(actor="CLUB", enabled=False)
    await buyer.under("key").refused.deal_open(professional_id=player, terms=fee())
    await admin.direct_approach_set(actor="CLUB", enabled=True)
    assert (await bid(buyer.under("key"), player)).state == "SENT"


async def test_a_retry_succeeds_when_what_it_named_has_gone(seller, buyer, player, listing):
    first = await bid(buyer.under("key"), player, listing_id=listing)
    await seller.listing_withdraw(id=listing)
    assert (await bid(buyer.under("key"), player, listing_id=listing)).id == first.id


async def test_a_replay_reads_under_todays_policy(seller, buyer, player, agent, listing):
    offer = await bid(buyer, player, listing_id=listing)
    refusing = {"deal_id": offer.deal, "gate": "PROFESSIONAL", "reason": "No"}
    assert (await agent.under("key").consent_refuse(**refusing)).deal.stage == "CLOSED"
    await player.mandate_end(id=agent.mandate)
    assert (await agent.under("key").consent_refuse(**refusing)).deal is None


async def test_a_replay_keeps_warnings_and_results(market, admin, buyer):
    outsider = await market.record("Outsider", await market.shadow_club("Shadow"))
    window = {"country": "ES", "season": "2026/27", "time_zone": "Europe/Madrid"}
    window |= {"opens_at": "2027-01-02T00:00Z", "closes_at": "2027-02-02T00:00Z"}
    for client, name, arguments in (
        (buyer, "deal_open", {"professional_id": outsider, "terms": fee()}),
        (admin, "window_create", window),
        (admin, "direct_approach_set", {"actor": "AGENT", "enabled": False}),
        (admin, "offer_lifetime_set", {"days": 3}),
    ):
        first = await client.under(name).attempt(name, **arguments)
        assert first.errors == [] and bool(first.warnings) == (name == "deal_open")
        assert await client.under(name).attempt(name, **arguments) == first


async def test_a_token_is_not_stored_for_a_replay(market, seller, sql):
    made = await seller.under("key").api_key_create(name="robot")
    again = await seller.under("key").api_key_create(name="robot")
    assert (again.api_key, again.token) == (made.api_key, None)
    assert made.token not in str(await sql.fetch("SELECT * FROM idempotency_key"))
    invited = await seller.invite_create(email="new@example.test", role="SCOUT")
    for has_token in (True, False):
        accepted = await market.anonymous.under("key").invite_accept(
            token=invited.token, password=PASSWORD
        )
        assert bool(accepted.token) is has_token


async def test_each_root_mutation_of_an_operation_is_made_once(admin):
    def two(first_name):
        return f"""mutation {{
            a: clubCreate(name: "{first_name}", country: "ES") {{ errors {{ code }} club {{ id }} }}
            b: clubCreate(name: "Same", country: "ES") {{ errors {{ code }} club {{ id }} }} }}"""

    first = await admin.under("key").query(two("Same"))
    assert first.a.club != first.b.club
    assert await admin.under("key").query(two("Same")) == first
    other = await admin.under("key").query(two("Other"))
    assert other.a.errors == other.b.errors == [{"code": "INVALID"}]
    assert (await admin.query("{ clubs { totalCount } }")).clubs.total_count == 2


@pytest.mark.parametrize("key", ["", "k" * 256])
async def test_a_key_has_up_to_255_characters(admin, key):
    answer = await admin.post("{ viewer { id } }", idempotency_key=key)
    assert answer.errors[0].message == "An Idempotency-Key has 1 to 255 characters."
