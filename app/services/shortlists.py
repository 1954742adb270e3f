"""Use cases on a club's shortlist. The audit trail names the entry, and never the person."""

from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, case, func, select

from app.db import tables
from app.db.database import Transaction
from app.db.rows import delete_row, insert_row, row_exists, update_row
from app.db.statements import only, statement
from app.domain.limits import MAX_SHORTLIST
from app.domain.parties import Actor
from app.domain.refusals import invalid, not_found
from app.policies.shortlists import check_keeps_shortlist, shortlist
from app.policies.views import PARTY, Viewer
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.reads import professionals, shortlists
from app.services.sessions import Session

_entry = tables.shortlist_entry


@statement(only)
def _length(viewer: Viewer, most: int) -> ClauseElement:
    """Those whom the club can no longer see are looked for only if they make a difference."""
    stored = select(func.count()).where(_entry.c.club_id == PARTY).scalar_subquery()
    seen = shortlist(viewer).count().scalar_subquery()
    return select(case((stored < most, stored), else_=seen))


async def add(session: Session, professional_id: UUID, given: dict[str, str | None]) -> Outcome:
    """`given` has the note, if the caller gave one."""

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_keeps_shortlist(actor)
        await row_exists(tx, tables.club, actor.party_id, lock=True)
        inside = session.within(tx)
        (person,) = await professionals.by_ids(inside, [professional_id])
        if person is None:
            raise not_found("professional", "professionalId")
        if entry := (await shortlists.of_people(inside, [person.id]))[0]:
            await update_row(tx, _entry, entry.id, {"note": entry.note} | given)
            return Outcome(entry.id)
        if sum(await inside.fetch(_length(actor.role, MAX_SHORTLIST))) >= MAX_SHORTLIST:
            raise invalid(f"A shortlist holds {MAX_SHORTLIST:,} people at most.")
        new = {"id": uuid4(), "club_id": actor.party_id, "professional_id": person.id}
        known = person.free_window_opens_on if person.in_free_window else None
        more = {"note": given.get("note"), "added_at": session.now, "window_told": known}
        await insert_row(tx, _entry, new | more)
        return Outcome(new["id"])

    return await change(session, work)


async def remove(session: Session, professional_id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_keeps_shortlist(actor)
        (entry,) = await shortlists.of_people(session.within(tx), [professional_id])
        if entry is None:
            raise not_found("professional on your shortlist", "professionalId")
        await delete_row(tx, _entry, entry.id)
        return Outcome(entry.id)

    return await change(session, work)
