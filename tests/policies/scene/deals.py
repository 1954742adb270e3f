"""A deal in each state that changes who sees what."""

from tests.policies.scene.cast import STRATEGIES
from tests.support.market import (
    agree,
    agree_alone,
    bid,
    consent_to,
    fee,
    free,
    loan,
    personal_offer,
    register,
    wages,
)


async def add_to(stage):
    await stage.window(closes="2027-09-01T00:00Z")
    for add in (_talks, _other_bids, _refusals, _agreements, _free_moves, _loans, _summer_move):
        await add(stage)


async def _open(stage, name, opener, person, terms=None, through=None, **options):
    if through:
        options["listing_id"] = stage[f"{person} by {through}"]
    offer = await bid(stage[opener], stage[person], terms, **options)
    stage.keep(name, offer.deal)
    return stage.keep(f"{name}: first", offer)


async def _disclose(stage, keeper, deal, data_type):
    await stage[keeper].disclosure_set(deal_id=stage[deal], data_type=data_type, disclosed=True)


async def _talks(stage):
    """The clubs have settled. The player has countered, and the buyer drafts its answer."""
    seller, buyer, player = stage["seller"], stage["buyer"], stage["player"]
    first = await _open(stage, "talks", "buyer", "player", through="seller")
    counter = (await seller.offer_counter(offer_id=first, terms=fee(30))).offer
    await buyer.offer_accept(offer_id=stage.keep("talks: fee", counter))
    pay = stage.keep("talks: pay", await personal_offer(buyer, first.deal))
    demand = (await player.offer_counter(offer_id=pay, terms=wages(3))).offer
    stage.keep("talks: demand", demand)
    draft = (await buyer.offer_counter(offer_id=demand, terms=wages(2), draft=True)).offer
    stage.keep("talks: draft", draft)
    await _disclose(stage, "seller", "talks", "MEDICAL")


async def _other_bids(stage):
    await _open(stage, "direct", "rival", "player", expires_at="2027-01-15T00:00Z")
    await _open(stage, "drafted", "club0", "player", draft=True)
    await _open(stage, "renewal", "seller", "player", wages(dealType="RENEWAL"))
    await _open(stage, "trayed", "rival", "prospect", through="seller")
    await _open(stage, "for coach", "rival", "coach")
    await _disclose(stage, "seller", "for coach", "MEDICAL")
    await _open(stage, "for minor", "buyer", "minor", through="seller")
    await _disclose(stage, "seller", "for minor", "CONTACT")
    for club in STRATEGIES:
        offer = await _open(stage, f"with {club}", "buyer", f"{club}_player")
        await stage[club].offer_accept(offer_id=offer)
    met = await stage["buyer"].release_clause_meet(professional_id=stage["star"])
    stage.keep("released", met.deal)


async def _refusals(stage):
    deal = (await _open(stage, "he refused", "club1", "player", through="seller")).deal
    await stage["player"].consent_refuse(deal_id=deal, gate="PROFESSIONAL", reason="Too far.")
    terms = fee(startsOn="2027-01-20")
    deal = (await _open(stage, "club refused", "club2", "player", terms, through="seller")).deal
    await stage["club2"].leg_refer(deal_id=deal, leg="CLUB")
    await stage["seller"].consent_refuse(deal_id=deal, gate="OWNING_CLUB", reason="Too little.")


async def _agreements(stage):
    deal = stage.keep("agreed", await agree(stage["seller"], stage["buyer"], stage["signing"]))
    await stage["buyer"].cancellation_propose(deal_id=deal, reason="Second thoughts.")


async def _free_moves(stage):
    buyer = stage["buyer"]
    deal = stage.keep("free move", await agree_alone(buyer, stage["leaver"], free()))
    await _disclose(stage, "guarded", "free move", "MEDICAL")
    await buyer.leg_refer(deal_id=deal, leg="PERSONAL")
    await buyer.cancellation_propose(deal_id=deal, reason="No room.")
    await _open(stage, "unattached", "buyer", "free_agent", free(), through="free_agent")
    await _disclose(stage, "free_agent", "unattached", "MEDICAL")
    await _open(stage, "in his tray", "rival", "free_agent", free(), through="free_agent")
    await _open(stage, "his own approach", "wary", "wary", free(), acquiring_club_id=buyer)


async def _lend(stage, deal, parent, name, **dates):
    buyer, person = stage["buyer"], stage[name]
    offer = await _open(stage, deal, parent, name, loan(**dates), acquiring_club_id=buyer)
    await buyer.offer_accept(offer_id=offer)
    personal = await personal_offer(buyer, offer.deal, wages(5, dealType="LOAN", **dates))
    await person.offer_accept(offer_id=personal)
    await person.consent_give(**consent_to(personal))
    await register(buyer, person, offer.deal)


async def _loans(stage):
    await _lend(stage, "loan of loanee", "guarded", "loanee", endsOn="2027-06-30")
    await _lend(stage, "loan of secret", "hidden", "secret", endsOn="2027-06-30")
    await _lend(stage, "next loan", "seller", "reserve", startsOn="2027-07-01", endsOn="2027-12-31")
    await stage.add_listing("hidden", "secret")
    await _open(stage, "to keep him", "buyer", "secret", through="hidden")


async def _summer_move(stage):
    """He joins the buyer on 1 July. Until then his old club lists him and deals with the rival."""
    buyer, mover = stage["buyer"], stage["mover"]
    clause = {"releaseClause": {"amount": "70", "startsOn": "2027-08-01", "endsOn": "2027-08-31"}}
    terms = wages(7, clause, dealType="FREE", startsOn="2027-07-01")
    await register(buyer, mover, stage.keep("summer move", await agree_alone(buyer, mover, terms)))
    await stage.add_listing("guarded", "mover")
    offer = await _open(stage, "too late", "rival", "mover")
    await stage["guarded"].consent_give(deal_id=offer.deal, gate="OWNING_CLUB")
    await _disclose(stage, "guarded", "too late", "SALARY")
