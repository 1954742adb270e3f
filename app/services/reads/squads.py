"""Reading a club's people for an import, inside its transaction, or for an export."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, Date, Text, bindparam, column, func, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.columns import Texts
from app.db.database import Transaction
from app.db.statements import among, as_tuple, only, statement
from app.domain.training import Spell
from app.policies import people
from app.policies.names import matching, sharing_a_word
from app.policies.views import PARTY, Viewer
from app.services.reads.batches import rows_among
from app.services.reads.professionals import ProfessionalRow
from app.services.sessions import Session

_NAMING = ("id", "name", "arabic_name", "born_on")
_DAYS = bindparam("days", type_=ARRAY(Date))
# A longer file shares a word with someone on most of its days.
_MOST_SIFTED = 500


@dataclass(slots=True)
class Member(ProfessionalRow):
    contract_starts_on: date | None = None
    training: tuple[Spell, ...] = ()


@statement(Member)
def members_among(viewer: Viewer) -> ClauseElement:
    return rows_among(people.people(viewer), Member)


async def members(tx: Transaction, session: Session, ids: Collection[UUID]) -> dict[UUID, Member]:
    rows = await tx.fetch(members_among(session.viewer), session.values(ids=ids)) if ids else []
    return {row.id: row for row in rows}


@statement(as_tuple)
def _in_squad(viewer: Viewer) -> ClauseElement:
    view = people.own_squad(viewer)
    return view.select(*map(view.value, _NAMING)).order_by(view.value("id"))


async def names_in_squad(tx: Transaction, session: Session) -> list[tuple[Any, ...]]:
    return await tx.fetch(_in_squad(session.viewer), session.values())


@statement(as_tuple)
def _outside(viewer: Viewer) -> ClauseElement:
    view = people.people(viewer)
    born = among(view.value("born_on"), _DAYS)
    elsewhere = (view.value(name).is_distinct_from(PARTY) for name in ("club_id", "loan_club_id"))
    return view.select(*map(view.value, _NAMING)).where(born, *elsewhere)


@statement(only)
def _days_with_a_like_name(viewer: Viewer) -> ClauseElement:
    view, pairs = people.people(viewer), func.unnest(_DAYS, bindparam("words", type_=Texts))
    sought = pairs.table_valued(column("day", Date), column("words", Text)).render_derived("sought")
    alike = view.value("born_on") == sought.c.day, matching(view, sought.c.words)
    anyone = view.select(true()).where(*alike).limit(1).correlate(sought).lateral()
    return select(sought.c.day).join_from(sought, anyone, true())


async def names_outside(
    tx: Transaction, session: Session, sought: Collection[tuple[date, str]]
) -> list[tuple[Any, ...]]:
    """Everyone born on such a day, at least if one of them has a word of the name beside it."""
    days = [day for day, _ in sought]
    if 0 < len(sought) <= _MOST_SIFTED:
        values = session.values(days=days, words=[sharing_a_word(name) for _, name in sought])
        days = await tx.fetch(_days_with_a_like_name(session.viewer), values)
    values = session.values(days=list(set(days)))
    return await tx.fetch(_outside(session.viewer), values) if days else []
