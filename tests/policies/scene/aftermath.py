"""A sale from need to reviews, offers that were left to expire, and contracts that wait."""

from tests.api.needs.steps import put_forward
from tests.support.market import bid, consent_to, eur, fee, personal_offer, register, wages


async def add_to(stage):
    for add in (_sale, _voided_moves, _ignored_bids, _contract_requests):
        await add(stage)


async def _appoint(person, agent):
    proposed = await person.mandate_propose(
        professional_id=person, agent_id=agent, ends_on="2028-12-31"
    )
    return (await agent.mandate_confirm(id=proposed.mandate)).mandate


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
    await _appoint(sold, broker)
    pay = (await buyer.offer_counter(offer_id=demand, terms=wages(1))).offer
    demand = (await sold.offer_counter(offer_id=pay, terms=wages(3))).offer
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


async def _voided_moves(stage):
    """The agent is reviewed for each move, leaves before it is voided, and is appointed again."""
    await stage.add_agent("returning")
    buyer, agent = stage["buyer"], stage["returning"]
    for name in ("approached", "listed"):
        await stage.add_person(name)
        person, through = stage[name], {}
        if name == "listed":
            through["listing_id"] = await stage.add_listing(name, name)
        mandate = await _appoint(person, agent)
        offer = await bid(buyer, person, wages(dealType="FREE"), **through)
        await person.offer_accept(offer_id=offer)
        await person.consent_give(**consent_to(offer))
        deal = await register(buyer, person, offer.deal)
        await buyer.review_create(deal_id=deal, subject="AGENT", rating=1)
        await person.mandate_end(id=mandate)
        await stage.admin.registration_void(deal_id=deal, reason="Filed in error.")
        await _appoint(person, agent)


async def _ignored_bids(stage):
    """The academy had 25 hours to answer two, 23 for a third, and one was withdrawn at once."""
    clock, bidder = stage.platform.clock, stage["club3"]
    for person, expires_at, days in (
        ("Rui Silvo", None, 0),
        ("Rui Silvo", "2027-01-11T13:00Z", 2),
        ("Fernando Silva", "2027-01-11T13:00Z", 2),
        ("Silvan Roth", "2027-01-11T11:00Z", 2),
    ):
        listing = stage[f"{person} by academy"]
        offer = await bid(bidder, stage[person], listing_id=listing, expires_at=expires_at)
        clock.advance(days=days)
        await bidder.deal_withdraw(deal_id=offer.deal, reason="No answer.")
        clock.advance(days=-days)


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
