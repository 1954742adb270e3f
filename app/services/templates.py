"""Use cases on a club's templates."""

from uuid import UUID, uuid4

from sqlalchemy import ClauseElement

from app.db import tables
from app.db.database import Transaction
from app.db.rows import delete_row, insert_row, row_exists, update_row
from app.db.statements import only, statement
from app.domain.limits import MAX_TEMPLATES
from app.domain.parties import Actor
from app.domain.refusals import invalid, not_found
from app.domain.templates import Template, checked_template
from app.domain.terms import Terms
from app.domain.words import Leg
from app.policies.templates import check_keeps_templates, templates
from app.policies.views import Viewer
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.reads import templates as reads
from app.services.sessions import Session


@statement(only)
def _count(viewer: Viewer, leg: Leg) -> ClauseElement:
    view = templates(viewer)
    return view.count().where(view.value("leg") == leg.value)


async def create(session: Session, name: str, leg: Leg | None, terms: Terms) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        on_leg = leg or terms.likely_leg
        check_keeps_templates(actor, on_leg)
        made = checked_template(uuid4(), name, on_leg, terms)
        await row_exists(tx, tables.club, actor.party_id, lock=True)
        if sum(await session.within(tx).fetch(_count(actor.role, on_leg))) >= MAX_TEMPLATES:
            raise invalid(f"A club keeps {MAX_TEMPLATES} templates for each leg at most.")
        row = {"id": made.id, "name": made.name, "leg": on_leg, "terms": made.terms}
        await insert_row(tx, tables.template, row | {"club_id": actor.party_id})
        return Outcome(made.id)

    return await change(session, work)


async def _own(session: Session, tx: Transaction, actor: Actor, id: UUID) -> Template:
    await row_exists(tx, tables.club, actor.party_id, lock=True)
    (template,) = await reads.by_ids(session.within(tx), [id])
    if template is None:
        raise not_found("template of your club's", "id")
    check_keeps_templates(actor, template.leg)
    return template


async def update(session: Session, id: UUID, name: str | None, terms: Terms | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        old = await _own(session, tx, actor, id)
        new = checked_template(id, old.name if name is None else name, old.leg, terms or old.terms)
        await update_row(tx, tables.template, id, {"name": new.name, "terms": new.terms})
        return Outcome(id)

    return await change(session, work)


async def delete(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _own(session, tx, actor, id)
        await delete_row(tx, tables.template, id)
        return Outcome(id)

    return await change(session, work)
