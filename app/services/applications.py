"""Use cases on a need's candidates. Each runs under the person's lock, like any deal."""

from collections.abc import Callable
from uuid import UUID

from sqlalchemy import ClauseElement, select

from app.db import tables
from app.db.database import Transaction
from app.db.rows import insert_row, update_row
from app.db.statements import ID, only, statement
from app.domain.applications import Application
from app.domain.dossier import Dossier
from app.domain.money import Money
from app.domain.needs import Need
from app.domain.negotiation import applying
from app.domain.negotiation.proposing import Proposal
from app.domain.parties import Actor
from app.domain.refusals import not_found
from app.policies.authority import signed_in
from app.services import rates
from app.services.commands import About, run_within
from app.services.deals import with_exchanges
from app.services.outcomes import Outcome
from app.services.reads import applications, exchange, needs
from app.services.sessions import Session


@statement(only)
def _holding_need() -> ClauseElement:
    """Its club, named or not. The need cannot be closed until this commits."""
    need = tables.need
    return select(need.c.club_id).where(need.c.id == ID).with_for_update(read=True)


async def apply(
    session: Session, need_id: UUID, professional_id: UUID, asking: Money | None, note: str | None
) -> Outcome:
    async def work(tx: Transaction, dossier: Dossier, actor: Actor) -> Outcome:
        inside = session.within(tx)
        publishers = await inside.fetch(_holding_need(), id=need_id)
        need = await needs.find(inside, need_id)
        seen = await applications.seen_by_clubs(inside, [dossier.person.id])
        (candidate,) = await applications.as_candidates(inside, [dossier], seen)
        on_file = await exchange.rates_for(inside, need.criteria)
        made = applying.apply(candidate, actor, need, publishers[0], on_file, asking, note)
        columns = {column.name: getattr(made, column.name) for column in tables.application.c}
        await insert_row(tx, tables.application, columns)
        return Outcome(made.id)

    signed_in(session.actor)
    await rates.count_approach(session)
    return await run_within(session, About.PERSON, professional_id, work)


async def _load(session: Session, tx: Transaction, id: UUID) -> tuple[Application, Need | None]:
    inside = session.within(tx)
    (application,) = await applications.by_ids(inside, [id])
    if application is None:
        raise not_found("application", "id")
    return application, (await needs.by_ids(inside, [application.need_id]))[0]


async def end(
    session: Session,
    id: UUID,
    command: Callable[[Dossier, Actor, Application, Need | None, UUID], None],
) -> Outcome:
    async def work(tx: Transaction, dossier: Dossier, actor: Actor) -> Outcome:
        application, need = await _load(session, tx, id)
        (publisher_id,) = await tx.fetch(_holding_need(), {"id": application.need_id})
        command(dossier, actor, application, need, publisher_id)
        await update_row(tx, tables.application, id, {"state": application.state})
        return Outcome(id)

    return await run_within(session, About.APPLICATION, id, work)


async def take_up(session: Session, id: UUID, proposal: Proposal) -> Outcome:
    proposal = await with_exchanges(session, proposal)

    async def work(tx: Transaction, dossier: Dossier, actor: Actor) -> Outcome:
        offer = applying.take_up(dossier, actor, *await _load(session, tx, id), proposal)
        return Outcome(deal_id=offer.deal_id, offer_id=offer.id, offers_to_check=(offer.id,))

    return await run_within(session, About.APPLICATION, id, work)
