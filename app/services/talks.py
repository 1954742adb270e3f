"""Use cases on what is said around a deal's offers."""

import asyncio
from collections.abc import Callable
from functools import partial
from uuid import UUID

from app.db import tables
from app.db.database import Transaction
from app.db.rows import insert_row, upsert_rows
from app.domain.briefs import Brief
from app.domain.inputs import clean_name
from app.domain.journal import Entry
from app.domain.negotiation import advice, arbitration, briefing, talking
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.proposing import Proposal
from app.domain.parties import Actor
from app.domain.refusals import not_found
from app.domain.squads import Upload
from app.domain.talks import Step
from app.domain.terms import Terms
from app.domain.words import Leg
from app.policies.authority import check_admin, signed_in
from app.services.changes import change
from app.services.deals import on_deal, on_offer, with_exchanges, within_deal
from app.services.outcomes import Outcome
from app.services.reads import finance, journal, offers
from app.services.reads.offers import Request
from app.services.sessions import Session


async def on_entry(
    session: Session, id: UUID, argument: str, command: Callable[[Participant, Entry], object]
) -> Outcome:
    """An entry never changes, so it can be read before the lock is taken."""
    signed_in(session.actor)
    (entry,) = await journal.by_ids(session, [id])
    if entry is None:
        raise not_found("entry", argument)
    return await on_deal(session, entry.deal_id, lambda me: command(me, entry))


async def add_document(
    session: Session, deal_id: UUID, leg: Leg, name: str, file: Upload
) -> Outcome:
    file.content.seek(0)
    content = await asyncio.to_thread(file.content.read)

    async def work(tx: Transaction, me: Participant) -> UUID:
        entry = talking.add_document(me, leg, name, len(content))
        await insert_row(tx, tables.document, {"entry_id": entry.id, "content": content})
        return entry.id

    return await within_deal(session, deal_id, work)


async def recommend(session: Session, offer_id: UUID, step: Step, reasons: str) -> Outcome:
    (offer,) = await offers.by_ids(session, [offer_id])
    (deductions,) = await finance.deductions_on(session, [offer]) if offer else [()]
    command = partial(advice.recommend, step=step, reasons=reasons, deductions=deductions)
    return await on_offer(session, offer_id, command)


async def propose_procedure(
    session: Session, deal_id: UUID, leg: Leg, arbitrator_id: UUID, rounds: int | None
) -> Outcome:
    signed_in(session.actor)
    (arbitrator,) = await journal.arbitrators_by_ids(session, [arbitrator_id])
    if not (arbitrator and arbitrator.available):
        raise not_found("available arbitrator", "arbitratorId")
    command = partial(arbitration.propose, leg=leg, arbitrator_id=arbitrator_id, rounds=rounds)
    return await on_deal(session, deal_id, command)


async def give_verdict(
    session: Session, deal_id: UUID, leg: Leg, terms: Terms, reasons: str
) -> Outcome:
    verdict = await with_exchanges(session, Proposal(terms))
    command = partial(arbitration.give_verdict, leg=leg, verdict=verdict, reasons=reasons)
    return await on_deal(session, deal_id, command)


async def send_verdict(session: Session, deal_id: UUID, leg: Leg) -> Outcome:
    (verdict,) = await journal.verdicts(session, [Request(deal_id, leg)])
    terms = verdict.terms if verdict else None
    proposal = await with_exchanges(session, Proposal(terms)) if terms else None
    command = partial(arbitration.send_verdict, leg=leg, verdict=proposal)
    return await on_deal(session, deal_id, command)


async def set_brief(session: Session, deal_id: UUID, leg: Leg, brief: Brief | None) -> Outcome:
    # A brief answers an open offer at once, starting from the offer before it.
    (current,) = await offers.current_of(session, [deal_id], leg)
    earlier = [offer.replaces_id for offer in current]
    command = partial(briefing.set_on_leg, leg=leg, brief=brief)
    return await on_deal(session, deal_id, command, also=earlier)


async def set_arbitrator(session: Session, name: str, available: bool) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        row = {"id": actor.seat_id, "name": clean_name(name), "available": available}
        await upsert_rows(tx, tables.arbitrator, ("id",), [row])
        return Outcome(actor.seat_id)

    return await change(session, work)
