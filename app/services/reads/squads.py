"""Reading a club's people for an import, inside its transaction, or for an export."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, Date, bindparam
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.database import Transaction
from app.db.statements import among, as_tuple, statement
from app.domain.training import Spell
from app.policies import people
from app.policies.views import PARTY, Viewer
from app.services.reads.batches import rows_among
from app.services.reads.professionals import ProfessionalRow
from app.services.sessions import Session

_NAMING = ("id", "name", "arabic_name", "born_on")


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
    view = people.squads(viewer)
    named = view.select(*map(view.value, _NAMING)).where(view.value("squad_id") == PARTY)
    return named.order_by(view.value("id"))


async def names_in_squad(tx: Transaction, session: Session) -> list[tuple[Any, ...]]:
    return await tx.fetch(_in_squad(session.viewer), session.values())


@statement(as_tuple)
def _outside(viewer: Viewer) -> ClauseElement:
    view = people.people(viewer)
    born = among(view.value("born_on"), bindparam("days", type_=ARRAY(Date)))
    elsewhere = (view.value(name).is_distinct_from(PARTY) for name in ("club_id", "loan_club_id"))
    return view.select(*map(view.value, _NAMING)).where(born, *elsewhere)


async def names_outside(
    tx: Transaction, session: Session, born_on: Collection[date]
) -> list[tuple[Any, ...]]:
    return await tx.fetch(_outside(session.viewer), session.values(days=list(born_on)))
