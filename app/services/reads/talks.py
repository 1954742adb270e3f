"""Reading where a leg's talks stand: its procedure, questions and read marks, and your brief."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import ClauseElement, DateTime, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.columns import Texts
from app.db.statements import IDS, only, statement
from app.domain.briefs import Brief
from app.domain.calendar import NEVER
from app.domain.journal import SPOKEN_KINDS, Entry
from app.domain.talks import Procedure, Talks, WithTalks
from app.domain.words import Leg, Side
from app.policies.deals import deals
from app.policies.journal import entries
from app.policies.views import Viewer
from app.services.reads import journal
from app.services.reads.batches import one_each, rows_among
from app.services.reads.offers import Request
from app.services.sessions import Session


@dataclass(slots=True)
class _Desk(WithTalks):
    id: UUID
    side: Side | None
    club_talks: Talks | None
    personal_talks: Talks | None
    club_brief: Brief | None
    personal_brief: Brief | None


@statement(_Desk)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(deals(viewer), _Desk)


async def _desks(session: Session, rows: Sequence[Request | Entry]) -> list[_Desk]:
    found = await one_each(session, _by_ids(session.viewer), [row.deal_id for row in rows])
    return [
        desk or _Desk(row.deal_id, None, None, None, None, None)
        for row, desk in zip(rows, found, strict=True)
    ]


async def _talks(session: Session, rows: Sequence[Request | Entry]) -> list[Talks]:
    desks = await _desks(session, rows)
    return [desk.talks(row.leg) for row, desk in zip(rows, desks, strict=True)]


async def procedures(session: Session, legs: Sequence[Request]) -> list[Procedure | None]:
    return [talks.procedure for talks in await _talks(session, legs)]


async def proposals(session: Session, legs: Sequence[Request]) -> list[Procedure | None]:
    return [talks.proposal for talks in await _talks(session, legs)]


async def in_arbitration(session: Session, legs: Sequence[Request]) -> list[bool]:
    return [talks.put_before is not None for talks in await _talks(session, legs)]


async def briefs(session: Session, legs: Sequence[Request]) -> list[Brief | None]:
    return [
        desk.club_brief if each.leg is Leg.CLUB else desk.personal_brief
        for each, desk in zip(legs, await _desks(session, legs), strict=True)
    ]


async def open_questions(session: Session, legs: Sequence[Request]) -> list[list[Entry]]:
    asked = [[id for id, _ in talks.questions] for talks in await _talks(session, legs)]
    found = await journal.by_ids(session, [id for its in asked for id in its])
    by_id = {entry.id: entry for entry in found if entry}
    return [[by_id[id] for id in its if id in by_id] for its in asked]


async def are_read(session: Session, rows: Sequence[Entry]) -> list[bool | None]:
    return [
        talks.has_read(row.leg.facing(row.by_side), row.at)
        if row.kind in SPOKEN_KINDS and row.leg and row.by_side
        else None
        for row, talks in zip(rows, await _talks(session, rows), strict=True)
    ]


@statement(only)
def _unread(viewer: Viewer) -> ClauseElement:
    lists = IDS, *(bindparam(name, type_=Texts) for name in ("legs", "sides"))
    asked = func.unnest(*lists, bindparam("marks", type_=ARRAY(DateTime(timezone=True))))
    each = asked.table_valued("id", "leg", "side", "mark", with_ordinality="at").render_derived()
    view = entries(viewer)
    unread = view.count().where(
        view.value("deal_id") == each.c.id,
        view.value("leg") == each.c.leg,
        view.value("at") > each.c.mark,
        view.value("by_side") != each.c.side,
        view.value("kind").in_(sorted(SPOKEN_KINDS)),
    )
    return select(unread.correlate(each).scalar_subquery()).select_from(each).order_by(each.c.at)


async def unread_counts(session: Session, legs: Sequence[Request]) -> list[int]:
    desks = await _desks(session, legs)
    marks = [
        next((at for side, at in desk.talks(each.leg).read_until if side is desk.side), NEVER)
        for each, desk in zip(legs, desks, strict=True)
    ]
    return await session.fetch(
        _unread(session.viewer),
        ids=[each.deal_id for each in legs],
        legs=[each.leg for each in legs],
        sides=[desk.side for desk in desks],
        marks=marks,
    )
