"""What both worlds have in common, before any secret."""

from functools import partial
from types import SimpleNamespace

from app.services.accounts.credentials import create_admin_key
from tests.api.after_agreement.steps import add_on, transfer
from tests.api.bargaining.steps import arbitrator
from tests.api.needs.steps import put_forward, seek
from tests.api.negotiation.stories import JULY, lend, let_talk, loan_wages, publish
from tests.api.webhooks.receiving import URL, hook, queue
from tests.support.client import Client
from tests.support.market import (
    TODAY,
    Market,
    agree,
    bid,
    eur,
    fee,
    free,
    loan,
    personal_offer,
    wages,
)
from tests.worlds import pivots
from tests.worlds.viewers import AUDIENCES, CLUBS, STAFF

# Where the letters to a club that has not joined go. The anonymous viewer reads them.
OUTSIDERS_ADDRESS = "outsider@example.test"
DATA_TYPES = ("LISTING", "CONTRACT", "VALUATION", "CONTACT", "SALARY", "MEDICAL")
# Between them, four clubs give each type each audience, and none gives all types the same one.
STRATEGIES = [
    {kind: list(AUDIENCES)[(turn + at) % len(AUDIENCES)] for at, kind in enumerate(DATA_TYPES)}
    for turn in range(len(AUDIENCES))
]
HIDING_AUDIENCES = ("CLUBS", "COUNTERPARTY", "NOBODY")
# Every participant reads the latest offer's start date, so both legs name the same one.
TERMS = {"club": partial(fee, startsOn=TODAY), "personal": wages}
NO_LOW_BIDS = {"restricted": True, "criteria": {"minValue": eur(1_000_000)}}


def keeper_with(data_type, audience):
    return next(at for at, strategy in enumerate(STRATEGIES) if strategy[data_type] == audience)


class Cast(SimpleNamespace):
    def __getitem__(self, name):
        return vars(self)[name]

    def add(self, name, member):
        vars(self)[name] = member
        return member


async def assemble(stage):
    admin_key = await create_admin_key(stage.platform, "admin@example.test")
    market = Market(stage, admin_key, stage.platform)
    cast = Cast(market=market, sql=stage.sql, anonymous=market.anonymous)
    cast.admin = cast.auditor = market.admin
    for step in (_clubs, _people, _keepers, _hiders, _webhooks, _deals, _agreed_deals, _needs):
        await step(cast, market)
    await queue(cast.sql, cast.buyer)
    return cast


async def _clubs(cast, market):
    for name, country in zip(CLUBS, ("ES", "GB-ENG", "IT"), strict=True):
        owner = cast.add(name, await market.club(name.title(), country))
        for post, (role, tier) in STAFF.items():
            seat = owner if role == "OWNER" else await market.staff(owner, role)
            if seat is not owner:
                id = (await seat.query("{ viewer { id } }")).viewer.id
                await owner.seat_tier_set(seat_id=id, tier=tier)
            cast.add(f"{name}_{post}", seat)
    key = await cast.buyer.api_key_create(name="reports", read_only=True)
    cast.read_only_key = Client(market.http, key.token, cast.buyer.id)
    cast.suitor = await market.club("Suitor", "GB-ENG")
    cast.bidder = await market.club("Bidder", "GB-ENG")
    cast.outsider = await market.shadow_club("Outsider", contact_email=OUTSIDERS_ADDRESS)


async def _people(cast, market):
    cast.player = await market.person("Player", cast.seller)
    cast.unreached_player = await market.person("Unreached", cast.seller)
    cast.sought = await market.person("Sought", cast.seller)
    cast.in_dispute = await market.record("In Dispute", cast.seller)
    cast.judge = await arbitrator(market)
    cast.signing = await market.person("Signing", cast.seller)
    cast.leaver = await market.person("Leaver", cast.seller, "2027-06-30")
    cast.promised = await market.person("Promised", cast.seller, "2027-06-30")
    cast.free_agent = await market.person("Free")
    cast.outsiders_player = await market.record("Outside", cast.outsider)
    # His values never change, so that a secret that crosses a pivot passes him in a sort.
    pivot = eur(pivots.AMOUNT)
    steady = await market.record(
        "Steady", cast.seller, pivots.DAY, {"yearlySalary": pivot}, marketValue=pivot
    )
    await publish(cast.seller, steady, asking=pivot)
    cast.other_agent = await market.agent(name="Other")
    cast.spare_agent = await market.agent(name="Spare")


async def _keepers(cast, market):
    for at, strategy in enumerate(STRATEGIES):
        keeper = cast.add(f"keeper_{at}", await market.club(f"Keeper {at}"))
        kept = cast.add(f"kept_{at}", await market.record(f"Kept {at}", keeper))
        cast.add(f"listing_of_kept_{at}", await publish(keeper, kept))
        for data_type, audience in strategy.items():
            await keeper.visibility_set(data_type=data_type, audience=audience)
        await let_talk(keeper, (await bid(cast.buyer, kept)).deal)
    # Neither a draft nor a deal that has closed makes the rival a counterparty.
    await bid(cast.rival, cast[f"kept_{keeper_with('VALUATION', 'COUNTERPARTY')}"], draft=True)
    closed = await bid(cast.rival, cast[f"kept_{keeper_with('SALARY', 'COUNTERPARTY')}"])
    await cast.rival.deal_withdraw(deal_id=closed.deal, reason="Too dear.")
    quiet_club = cast[f"keeper_{keeper_with('LISTING', 'NOBODY')}"]
    cast.unlisted = await market.record("Unlisted", quiet_club)
    cast.open_club = cast[f"keeper_{keeper_with('CONTACT', 'PUBLIC')}"]
    cast.minor = await market.record("Minor", cast.open_club, bornOn="2010-05-06")
    deal = await let_talk(cast.open_club, (await bid(cast.buyer, cast.minor)).deal)
    await cast.open_club.disclosure_set(deal_id=deal, data_type="CONTACT", disclosed=True)
    cast.close_club = cast[f"keeper_{keeper_with('CONTRACT', 'NOBODY')}"]
    cast.spare = await market.record("Spare", cast.close_club)
    cast.lent = await market.person("Lent", cast.close_club)
    await market.window(country="IT")
    await lend(market, cast.close_club, cast.rival, cast.lent, {"wageShare": {"percent": "50"}})


async def _hiders(cast, market):
    for audience in HIDING_AUDIENCES:
        hider = cast.add(f"hider_{audience}", await market.club(f"Hider {audience}"))
        hidden = cast.add(f"hidden_{audience}", await market.record("Hidden", hider))
        await publish(hider, hidden)
        await bid(cast.buyer, hidden)
        await hider.visibility_set(data_type="PROFILE", audience=audience)


async def _webhooks(cast, market):
    for type in ("OFFER_COUNTERED", "OFFER_ACCEPTED", "DEAL_AGREED", "DEAL_REGISTERED"):
        await hook(cast.buyer, URL, type)


async def _deals(cast, market):
    seller, buyer, player = cast.seller, cast.buyer, cast.player
    cast.former_agent = await market.agent(player, "Former", may_answer=True)
    listing = cast.listing_of_player = await publish(seller, player, policy=NO_LOW_BIDS)
    cast.makeweight = await market.record("Makeweight", buyer)
    exchange = {"playerExchange": {"professionalId": cast.makeweight.id, "value": "1000000"}}
    first = await bid(buyer, player, fee(10_000_000, exchange), listing_id=listing)
    cast.deal = await let_talk(seller, first.deal)
    personal = await personal_offer(buyer, cast.deal)
    # Both legs stay COUNTERED, with the buyer's offer open, however many rounds follow.
    for other, offer, leg in ((seller, first, "club"), (player, personal, "personal")):
        counter = (await other.offer_counter(offer_id=offer, terms=TERMS[leg](12_000_000))).offer
        await buyer.offer_counter(offer_id=counter, terms=TERMS[leg](11_000_000))
    await player.mandate_end(id=cast.former_agent.mandate)
    cast.agent = await market.agent(player, may_answer=True, may_consent=True)
    await bid(cast.rival, player, fee(1), listing_id=listing)
    cast.referred_deal = await let_talk(seller, (await bid(cast.bidder, player)).deal)
    await seller.leg_refer(deal_id=cast.referred_deal, leg="CLUB")
    unreached = (await bid(buyer, cast.unreached_player)).deal
    for data_type in ("SALARY", "CONTACT"):
        await seller.disclosure_set(deal_id=unreached, data_type=data_type, disclosed=True)
    await bid(buyer, cast.sought)
    cast.free_offer = await bid(buyer, cast.leaver, free())


async def _agreed_deals(cast, market):
    """He is registered on loan for the spring, and sold from July if two conditions are met."""
    cast.examined = await market.person("Examined", cast.seller)
    cast.sold_player = await market.person("Sold", cast.seller)
    parties = cast.seller, cast.buyer, cast.sold_player
    await market.window()
    lending = loan({"loanFee": {"amount": "500000"}}, add_on())
    pay = loan_wages(lines=[{"signingBonus": {"amount": "90000"}}, add_on()])
    cast.loan = await transfer(*parties, lending, pay)
    selling = fee(conditions=["Medical"], **JULY), wages(conditions=["Visa"], **JULY)
    cast.sale = await agree(*parties, *selling)


async def _needs(cast, market):
    """Their criteria lie on the pivots, so a withheld value would move a score or an alert."""
    pivot = eur(pivots.AMOUNT)
    bounds = {"maxValue": pivot, "maxAsking": pivot, "contractEndsBy": pivots.DAY}
    preferred = ["VALUE", "ASKING", "CONTRACT_END", "SALARY"]
    cast.need = await seek(cast.buyer, **bounds, preferred=preferred)
    cast.need_of_pay = await seek(cast.buyer, maxYearlySalary=pivot, preferred=preferred)
    for name, bound in (bounds | {"maxYearlySalary": pivot}).items():
        await seek(cast.rival, name, **{name: bound})
    cast.application = await put_forward(cast.seller, cast.need, cast.sought)
    await put_forward(cast.free_agent, cast.need, cast.free_agent)
    for watched in (cast.unlisted, cast.hidden_CLUBS):
        await cast.rival.shortlist_add(professional_id=watched)
