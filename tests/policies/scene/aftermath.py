"""A sale from need to reviews, offers that were left to expire, and contracts that wait."""

from tests.api.needs.steps import put_forward
from tests.support.market import bid, consent_to, eur, fee, personal_offer, register, wages


async def add_to(stage):
    for add in (_sale, _ignored_bids, _contract_requests):
        await add(stage)


async def _sale(stage):
    """The broker joins after the first personal offer has been answered."""
    await stage.add_person("sold", "club0")
    await stage.add_agent("broker")
    seller, buyer, sold, broker = (stage[name] for name in ("club0", "buyer", "sold", "broker"))
    application = await put_forward(seller, stage["filled"], sold)
    first = (await buyer.application_take_up(id=application, terms=fee(10))).offer
    deal = stage.keep("sale", first.deal)
    await buyer.offer_accept(
        offer_id=(await seller.offer_counter(offer_id=first, terms=fee(20))).offer
    )
    pay = await personal_offer(buyer, deal)
    demand = (await sold.offer_counter(offer_id=pay, terms=wages(3))).offer
    mandate = await sold.mandate_propose(
        professional_id=sold, agent_id=broker, ends_on="2028-12-31"
    )
    await broker.mandate_confirm(id=mandate.mandate)
    agent_fee = {"agentFee": {"amount": "1", "paidBy": "ACQUIRING_CLUB"}}
    terms = wages(2, {"signingBonus": {"amount": "4"}}, agent_fee)
    last = (await buyer.offer_counter(offer_id=demand, terms=terms)).offer
    await broker.recommendation_give(offer_id=last, step="ACCEPT", reasons="None better.")
    await sold.offer_accept(offer_id=last)
    await sold.consent_give(**consent_to(last))
    for leg in ("CLUB", "PERSONAL"):
        plan = {"due_on": "2027-02-01", "responsible": "ACQUIRING_CLUB"}
        await buyer.milestone_add(deal_id=deal, leg=leg, title=leg, **plan)
    await register(buyer, sold, deal)
    for author, subject, rating in (
        (seller, "ACQUIRING_CLUB", 5),
        (buyer, "AGENT", 2),
        (buyer, "PROFESSIONAL", 3),
    ):
        await author.review_create(deal_id=deal, subject=subject, rating=rating)


async def _ignored_bids(stage):
    """The academy had 25 hours to answer one, and 23 for the other."""
    clock, bidder = stage.platform.clock, stage["club3"]
    for name, person, expires_at in (
        ("ignored", "Rui Silvo", "2027-01-11T13:00Z"),
        ("rushed", "Silvan Roth", "2027-01-11T11:00Z"),
    ):
        listing = stage[f"{person} by academy"]
        offer = await bid(bidder, stage[person], listing_id=listing, expires_at=expires_at)
        clock.advance(days=2)
        await bidder.deal_withdraw(deal_id=stage.keep(name, offer.deal), reason="No answer.")
        clock.advance(days=-2)


async def _contract_requests(stage):
    pay = {"yearlySalary": eur(11), "releaseClause": eur(12)}
    for name, club, person, dates in (
        ("claim", "buyer", "player", {"startsOn": "2027-01-01"}),
        ("lapsing claim", "rival", "discreet", {}),
        ("extension", "seller", "star", {}),
        ("attachment", "rival", "free_agent", {}),
    ):
        contract = {"clubId": stage[club].id, "endsOn": "2031-06-30", **dates, **pay}
        recorded = await stage[club].contract_record(
            professional_id=stage[person], contract=contract
        )
        stage.keep(name, recorded.request)
