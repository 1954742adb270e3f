"""The market's figures agree with a plain calculation on the rows that the viewer reads."""

from contextlib import nullcontext
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from statistics import quantiles
from unittest.mock import patch
from uuid import UUID, uuid4

import pytest
from dateutil.relativedelta import relativedelta

from app.jobs.tidying import tidy
from app.services.reads import index
from tests.support.market import NEVER_EXISTED, TODAY, agree, bid, free, register

SPREAD = "count unconverted p10 { amount } p50 { amount } p90 { amount } rates { base source }"
FIGURES = f"""query($position: String, $minAge: Int, $maxAge: Int, $country: String) {{
  marketFigures(position: $position, minAge: $minAge, maxAge: $maxAge, country: $country) {{
    listings {{ count asking {{ {SPREAD} }} }} fees {{ {SPREAD} }} movesWithoutFee
    deals {{ active registered }} }} }}"""
ROWS = """{ professionals(first: 200) { nodes { position bornOn club { country }
    listings { asking { amount currency } }
    pastTransfers { movedOn fee { amount currency } fromClub { country } } } } }"""
COMPARABLE = """query($id: ID!) {
    comparableTransfers(professionalId: $id) { nodes { professional { name } } } }"""
IN_EUR = {"EUR": Decimal(1), "GBP": Decimal("1.17")}


async def figures(viewer, **segment):
    return (await viewer.query(FIGURES, **segment)).market_figures


@pytest.fixture
def move(sql):
    """Only an import writes past transfers."""

    async def add(person, day, fee, value=None, seller=None):
        await sql.execute(
            """INSERT INTO past_transfer (id, professional_id, moved_on, season, from_club_id,
                   fee_amount, value_amount, currency, source_id)
               VALUES ($1::uuid, $2, $3, '2024/25', $4, $5, $6, 'EUR', $1::text)""",
            *(uuid4(), UUID(person.id), day, seller and UUID(seller.id), fee, value),
        )

    return add


def check_spread(spread, sums):
    known = [each for each in sums if each.currency in IN_EUR]
    amounts = [Decimal(each.amount) * IN_EUR[each.currency] for each in known]
    assert (spread["count"], spread.unconverted) == (len(known), len(sums) - len(known))
    assert [rate.base for rate in spread.rates] == list({m.currency for m in known} - {"EUR"})
    expected = [None] * 3
    if amounts:
        deciles = quantiles(amounts * 2 if len(amounts) == 1 else amounts, n=10, method="inclusive")
        cents = (deciles[at].quantize(Decimal("0.01"), ROUND_HALF_UP) for at in (0, 4, 8))
        expected = [{"amount": str(amount)} for amount in cents]
    assert [spread.p10, spread.p50, spread.p90] == expected


def is_in(segment, person, day, club):
    age = relativedelta(day, date.fromisoformat(person.born_on)).years
    return (
        segment.get("position", person.position) == person.position
        and segment.get("minAge", 0) <= age <= segment.get("maxAge", 99)
        and segment.get("country") in (None, club and club.country)
    )


async def test_the_figures_are_those_of_the_rows_that_each_viewer_reads(
    market, admin, seller, buyer, rival, anonymous, move
):
    rng, clubs = Random(5), [seller, buyer, rival]
    rate = {"base": "GBP", "quote": "EUR", "rate": "1.17", "dated": TODAY, "source": "Bank"}
    await admin.exchange_rates_load(rates=[rate])
    for kind in ("LISTING", "CONTRACT"):
        await rival.visibility_set(data_type=kind, audience="NOBODY")
        await seller.visibility_set(data_type=kind, audience="PUBLIC")
    for number in range(45):
        club, born_on = rng.choice(clubs), TODAY - relativedelta(years=rng.randint(21, 26))
        born_on += timedelta(days=rng.randint(-1, 1))
        position = rng.choice(["GK", "CF"])
        person = await market.record(f"P{number}", club, bornOn=born_on, position=position)
        currency = rng.choice(["EUR", "EUR", "GBP", "JPY"])
        asking = {"amount": str(rng.randint(1, 30) * 1001), "currency": currency}
        await club.listing_publish(professional_id=person, asking=asking if number % 6 else None)
        for _ in range(2):
            day = TODAY - relativedelta(years=rng.randint(-1, 3))
            fee = rng.choice([None, 0, rng.randint(1, 9999), rng.randint(1, 9999)])
            await move(person, day, fee, seller=rng.choice([*clubs, None]))

    segments = [{}, {"position": "GK"}, {"minAge": 22, "maxAge": 23}, {"country": "IT"}]
    segments.append({"position": "CF", "minAge": 21, "maxAge": 24, "country": "ES"})
    medians = set()
    for viewer in (buyer, rival, anonymous, await market.agent()):
        people = (await viewer.query(ROWS)).professionals.nodes
        for segment in segments:
            found = await figures(viewer, **segment)
            listed = [
                each for p in people if is_in(segment, p, TODAY, p.club) for each in p.listings
            ]
            fees = [
                each.fee
                for p in people
                for each in p.past_transfers
                if each.fee and is_in(segment, p, date.fromisoformat(each.moved_on), each.from_club)
            ]
            paid = [fee for fee in fees if Decimal(fee.amount)]
            assert found.listings["count"] == len(listed)
            assert found.moves_without_fee == len(fees) - len(paid)
            check_spread(found.listings.asking, [each.asking for each in listed if each.asking])
            check_spread(found.fees, paid)
            medians |= {str(found.listings.asking.p50), str(found.fees.p50)}
    assert len(medians) > 15


async def test_only_own_recent_deals_through_a_listing_count(
    market, clock, admin, seller, buyer, rival, player, listing
):
    async def deals(viewer, **segment):
        return tuple((await figures(viewer, **segment)).deals.values())

    await market.window()
    await bid(rival, await market.record("Unlisted", seller))
    assert [await deals(viewer) for viewer in (rival, seller, admin)] == [(0, 0)] * 3

    deal = await agree(seller, buyer, player, listing_id=listing)
    assert await deals(seller) == (1, 0)
    await register(buyer, player, deal)
    assert [await deals(viewer) for viewer in (seller, buyer, rival)] == [(1, 1), (1, 1), (0, 0)]
    assert await deals(buyer, position="CF", minAge=26, maxAge=26, country="ES") == (1, 1)
    assert await deals(buyer, position="GK") == await deals(buyer, country="GB-ENG") == (0, 0)
    clock.advance(days=89)
    assert await deals(buyer) == (1, 1)
    clock.advance(days=2)
    assert await deals(buyer) == (0, 0)


async def test_each_deal_counts_by_his_position_now_and_only_while_he_is_seen(
    market, admin, seller, buyer, rival, player, listing
):
    async def active(viewer, **segment):
        deals = (await figures(viewer, **segment)).deals
        with patch.object(index, "consult", lambda *_: nullcontext()):
            assert (await figures(viewer, **segment)).deals == deals
        return deals.active

    await bid(buyer, player, listing_id=listing)
    withdrawn = await bid(rival, player, listing_id=listing)
    await rival.deal_withdraw(deal_id=withdrawn.deal, reason="Too dear")
    await seller.professional_update(professional_id=player, changes={"position": "GK"})
    for viewer, count in ((admin, 2), (seller, 2), (buyer, 1), (rival, 1)):
        assert await active(viewer, position="GK") == await active(viewer, maxAge=26) == count
        assert await active(viewer, position="CF") == await active(viewer, minAge=27) == 0
    await seller.visibility_set(data_type="PROFILE", audience="COUNTERPARTY")
    assert [await active(each, position="GK") for each in (admin, buyer, rival)] == [2, 1, 0]


async def test_the_admins_count_is_exact_as_deals_move_on_and_age(
    platform, market, clock, admin, seller, buyer, rival, player, listing
):
    async def deals():
        """By country, each deal is counted and the tally is not read."""
        asked = [{}, {"position": "CF"}, {"country": "ES"}, {"position": "CF", "country": "ES"}]
        asked += [{"minAge": 18}, {"minAge": 26, "maxAge": 27}]
        (found,) = {tuple((await figures(admin, **each)).deals.values()) for each in asked}
        return found

    await market.window()
    start, offer = clock.now, await bid(rival, player, listing_id=listing)
    clock.advance(days=1)
    await seller.offer_reject(offer_id=offer, reason="No")
    await rival.deal_withdraw(deal_id=offer.deal, reason="Too dear")
    await tidy(platform)
    clock.advance(days=1)
    await register(buyer, player, await agree(seller, buyer, player, listing_id=listing))
    for days, expected in ((2, (2, 1)), (90.99, (2, 1)), (91.01, (1, 1)), (92.01, (0, 0))):
        clock.now = start + timedelta(days=days)
        assert await deals() == expected


async def test_the_admins_count_by_age_turns_at_midnight_where_his_club_is(
    market, clock, admin, buyer
):
    """A buyer's count of the same deals reads each person's age."""
    segments = [{"minAge": 26}, {"maxAge": 25}, {"minAge": 22, "maxAge": 25}, {"minAge": 0}]
    segments += [{"maxAge": 25, "country": "NZ"}, {"minAge": 27, "maxAge": 20}]
    births = ["2001-01-11", "2001-01-10", "2003-06-01", "2000-12-31", "1994-01-01"]
    for country in ("NZ", "MX"):
        club = await market.club(f"Club {country}", country)
        for born_on in births:
            person = await market.record(f"{country} {born_on}", club, bornOn=born_on)
            listing = (await club.listing_publish(professional_id=person)).listing
            await bid(buyer, person, listing_id=listing)

    async def counts():
        found = [(await figures(admin, **each)).deals.active for each in segments]
        assert found == [(await figures(buyer, **each)).deals.active for each in segments]
        return found

    assert await counts() == [7, 3, 3, 10, 1, 0]
    clock.advance(hours=20)
    assert await counts() == [8, 2, 2, 10, 1, 0]
    await club.professional_update(professional_id=person, changes={"bornOn": "2007-01-01"})
    assert await counts() == [7, 3, 2, 10, 1, 0]
    await club.professional_update(professional_id=person, changes={"bornOn": None})
    assert await counts() == [7, 2, 2, 9, 1, 0]


async def test_the_admins_count_by_country_follows_a_merge(market, sql, admin, seller, buyer):
    duplicate = await market.shadow_club("Puerto Alto CF")
    person = await market.person("Teo Marin", duplicate, "2027-06-30")
    need = (await buyer.need_create(name="Wanted", criteria={})).need
    await buyer.need_publish(id=need, deadline="2027-02-01T00:00:00Z")
    nominated = await person.need_apply(need_id=need, professional_id=person)
    await buyer.application_take_up(id=nominated.application, terms=free())

    async def active():
        return [(await figures(admin, country=each)).deals.active for each in ("ES", "IT")]

    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    assert await active() == [1, 0]
    # Only an import changes a club's country.
    await sql.execute("UPDATE club SET country = 'IT' WHERE id = $1", UUID(seller.id))
    assert await active() == [0, 1]


async def test_a_position_is_read_alike_for_every_viewer(
    market, admin, seller, buyer, player, listing
):
    await bid(buyer, player, listing_id=listing)
    for viewer in (admin, buyer):
        assert (await figures(viewer, position=" cf ")).deals.active == 1
    await seller.professional_update(professional_id=player, changes={"position": None})
    for viewer in (admin, buyer):
        assert (await figures(viewer)).deals.active == 1
        assert (await figures(viewer, position=" ")).deals.active == 0


async def test_a_draft_does_not_count_once_it_is_discarded(buyer, player, listing):
    draft = await bid(buyer, player, listing_id=listing, draft=True)
    assert (await figures(buyer)).deals.active == 0
    await buyer.deal_withdraw(deal_id=draft.deal, reason="Too dear")
    assert (await figures(buyer)).deals.active == 0


async def test_a_need_counts_only_while_its_club_is_a_member(market, admin, seller, buyer):
    async def needs(position):
        query = "query($of: String) { marketFigures(position: $of) { needs } }"
        return (await seller.query(query, of=position)).market_figures.needs

    for criteria in ({"positions": ["CF"]}, {}):
        need = (await buyer.need_create(name="Wanted", criteria=criteria)).need
        await buyer.need_publish(id=need, deadline="2027-02-01T00:00:00Z")
    assert (await needs("CF"), await needs("GK")) == (2, 1)
    await admin.verification_revoke(party_id=buyer, reason="An impostor")
    assert await needs("CF") == 0
    await market.seat(admin, "OWNER", buyer.id, club_id=buyer.id)
    assert await needs("CF") == 2


async def test_comparable_transfers_are_paid_moves_at_his_position_age_and_value(
    market, seller, buyer, rival, player, move
):
    """He is a centre-forward of 26, worth 20 million."""
    await move(player, date(2026, 7, 1), 1, 20_000_000)
    for days, (name, age, position, fee, millions) in enumerate(
        [
            ("Younger", 24, "CF", 1, 10),
            ("Older", 28, "CF", 1, 40),
            ("Too dear", 26, "CF", 1, 41),
            ("Too young", 23, "CF", 1, 20),
            ("Too old", 29, "CF", 1, 20),
            ("Keeper", 26, "GK", 1, 20),
            ("Free", 26, "CF", 0, 20),
            ("Unpublished", 26, "CF", None, 20),
        ]
    ):
        other = await market.record(name, rival, bornOn=date(2020 - age, 1, 1), position=position)
        await move(other, date(2020, 7, 30 - days), fee, millions * 10**6)

    async def comparable(id=player.id):
        found = (await buyer.query(COMPARABLE, id=id)).comparable_transfers
        return found and [each.professional.name for each in found.nodes]

    assert await comparable() == ["Younger", "Older"]
    await seller.visibility_set(data_type="VALUATION", audience="NOBODY")
    assert await comparable() == ["Younger", "Older", "Too dear"]
    await rival.visibility_set(data_type="CONTRACT", audience="NOBODY")
    assert await comparable() == []
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    assert await comparable() is await comparable(NEVER_EXISTED) is None


@pytest.mark.parametrize("given", ['country: "Spain"', 'currency: "XXZ"', "minAge: -1"])
async def test_a_bad_segment_is_refused(anonymous, given):
    answer = await anonymous.post(f"{{ marketFigures({given}) {{ movesWithoutFee }} }}", {})
    assert [error.extensions.code for error in answer.errors] == ["INVALID"]
