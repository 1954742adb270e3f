"""Use cases on a deal and its offers."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace
from uuid import UUID

from app.db.database import Transaction
from app.domain.deals import Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.journal import Entry
from app.domain.negotiation import clauses, opening, proposing
from app.domain.negotiation.opening import Approach
from app.domain.negotiation.participants import Participant, find_deal, find_offer
from app.domain.negotiation.proposing import Proposal
from app.domain.offers import Offer
from app.domain.parties import Actor
from app.domain.refusals import Refusal, not_found
from app.domain.words import Leg
from app.policies.authority import signed_in
from app.services import rates
from app.services.commands import About, run, run_on, run_within
from app.services.outcomes import Outcome
from app.services.reads import listings, offers
from app.services.reads.professionals import exchanged_players_clubs
from app.services.sessions import Session


def _outcome(me: Participant, offer: Offer | None, step: Callable[[], object]) -> Outcome:
    """A refusal still shows the deal and the offer, which the actor has just been found to see."""
    was_open = me.deal.stage is DealStage.OPEN
    try:
        made = step()
    except Refusal as refusal:
        refusal.deal_id = refusal.deal_id or me.deal.id
        refusal.offer_id = offer.id if offer else None
        raise
    offer = made if isinstance(made, Offer) else offer
    deal = made if isinstance(made, Deal) else me.deal
    agreed = was_open and deal.stage is DealStage.AGREED
    to_check = [deal.accepted(leg) for leg in Leg] if agreed else [made]
    return Outcome(
        id=made.id if isinstance(made, Entry) else None,
        deal_id=deal.id,
        offer_id=offer.id if offer else None,
        offers_to_check=tuple(each.id for each in to_check if isinstance(each, Offer)),
    )


async def on_deal(
    session: Session,
    deal_id: UUID,
    command: Callable[[Participant], object],
    also: Collection[UUID | None] = (),
) -> Outcome:
    def decide(dossier: Dossier, actor: Actor) -> Outcome:
        me = find_deal(dossier, actor, deal_id)
        return _outcome(me, None, lambda: command(me))

    return await run(session, About.DEAL, deal_id, decide, also=also)


async def within_deal(
    session: Session,
    deal_id: UUID,
    command: Callable[[Transaction, Participant], Awaitable[UUID | None]],
) -> Outcome:
    """For a command that also touches rows outside the dossier. It returns the id of its own."""

    async def step(tx: Transaction, dossier: Dossier, actor: Actor) -> Outcome:
        me = find_deal(dossier, actor, deal_id)
        try:
            return Outcome(await command(tx, me), deal_id)
        except Refusal as refusal:
            refusal.deal_id = deal_id
            raise

    return await run_within(session, About.DEAL, deal_id, step)


async def on_offer(
    session: Session, offer_id: UUID, command: Callable[[Participant, Offer], object]
) -> Outcome:
    def decide(dossier: Dossier, actor: Actor) -> Outcome:
        me, offer = find_offer(dossier, actor, offer_id)
        return _outcome(me, offer, lambda: command(me, offer))

    return await run(session, About.OFFER, offer_id, decide)


async def with_exchanges(session: Session, proposal: Proposal) -> Proposal:
    clubs_of = await exchanged_players_clubs(session, [proposal.terms])
    return replace(proposal, clubs_of=clubs_of) if clubs_of else proposal


async def open_deal(
    session: Session, professional_id: UUID, approach: Approach, proposal: Proposal
) -> Outcome:
    signed_in(session.actor)
    await rates.count_approach(session)
    if approach.listing_id and not (await listings.by_ids(session, [approach.listing_id]))[0]:
        raise not_found("listing", "listingId")
    proposal = await with_exchanges(session, proposal)

    def decide(dossier: Dossier, actor: Actor) -> Outcome:
        offer = opening.open_deal(dossier, actor, approach, proposal)
        return Outcome(deal_id=offer.deal_id, offer_id=offer.id, offers_to_check=(offer.id,))

    clubs = [approach.acquiring_club_id]
    return await run(session, About.PERSON, professional_id, decide, also=clubs)


async def meet_release_clause(session: Session, professional_id: UUID) -> Outcome:
    await rates.count_approach(session)
    return await run_on(session, About.PERSON, professional_id, clauses.meet_release_clause)


async def send_offer(session: Session, deal_id: UUID, leg: Leg, proposal: Proposal) -> Outcome:
    proposal = await with_exchanges(session, proposal)
    return await on_deal(session, deal_id, lambda me: proposing.send(me, leg, proposal))


Proposing = Callable[[Participant, Offer, Proposal], Offer]


async def propose_on_offer(
    session: Session, offer_id: UUID, command: Proposing, proposal: Proposal
) -> Outcome:
    proposal = await with_exchanges(session, proposal)
    return await on_offer(session, offer_id, lambda me, offer: command(me, offer, proposal))


async def propose_own_terms(session: Session, offer_id: UUID, command: Proposing) -> Outcome:
    """An offer's terms never change, so they can be read before the lock is taken."""
    signed_in(session.actor)
    (offer,) = await offers.by_ids(session, [offer_id])
    if offer is None:
        raise not_found("offer", "offerId")
    return await propose_on_offer(session, offer_id, command, Proposal(offer.terms))
