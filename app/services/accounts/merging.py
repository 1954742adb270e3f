"""Merging a duplicate club, which has never been a member, into the club that it stands for."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ClauseElement,
    Column,
    Update,
    Uuid,
    bindparam,
    exists,
    func,
    or_,
    select,
    update,
)

from app.db import tables
from app.db.database import Transaction
from app.db.rows import update_row
from app.db.statements import ID, NOW, Statement, among, as_tuple, only, statement
from app.domain.accounts import check_mergeable
from app.domain.parties import Actor, Role
from app.policies.authority import check_admin
from app.services.accounts.membership import lock_party, vouching
from app.services.changes import change
from app.services.commands import wait_for_commands
from app.services.outcomes import Outcome
from app.services.professionals import club_on_file
from app.services.sessions import Session

_INTO = bindparam("into", type_=Uuid)
_deal, _place = tables.deal, tables.place


@statement(only)
def _ever_seated() -> ClauseElement:
    return select(exists().where(tables.seat.c.party_id == ID))


def _repointing(column: Column[Any]) -> Update:
    return update(column.table).where(column == ID).values({column.name: _INTO})


def _moves() -> Iterator[Update]:
    """In order: the places and the wake-up find the deals by the duplicate's id."""
    sides = _deal.c.owning_club_id, _deal.c.acquiring_club_id
    # A deal between the two stays as it is; no club deals with itself.
    with_others = [side.is_distinct_from(_INTO) for side in sides]
    its_deals = or_(*(side == ID for side in sides))
    moved = select(_deal.c.id).where(its_deals, *with_others)
    yield _repointing(_place.c.party_id).where(_place.c.deal_id.in_(moved))
    yield update(_deal).where(its_deals).values(due_at=NOW)
    for column in (_deal.c.invited_club_id, *sides):
        yield _repointing(column).where(*with_others)
    yield _repointing(tables.tenure.c.club_id)
    yield _repointing(tables.past_transfer.c.from_club_id)
    yield _repointing(tables.past_transfer.c.to_club_id)
    yield _repointing(tables.claim.c.party_id)
    yield _repointing(tables.club.c.merged_into)
    for column in (tables.permission.c.club_ids, tables.tenure.c.release_disclosed_to):
        replaced = func.array_replace(column, ID, _INTO)
        yield update(column.table).where(among(ID, column)).values({column.name: replaced})


async def merge(session: Session, duplicate_id: UUID, into_id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        await wait_for_commands(tx)
        session.read_clock()
        await lock_party(tx, Role.OWNER, duplicate_id, "duplicateId")
        await lock_party(tx, Role.OWNER, into_id, "intoId")
        duplicate = await club_on_file(tx, duplicate_id)
        into = await club_on_file(tx, into_id)
        values = session.values(id=duplicate_id, into=into_id)
        check_mergeable(duplicate, into, any(await tx.fetch(_ever_seated(), values)))
        # Else the next import would move these people back.
        await tx.fetch(vouching(for_club=True), values)
        for move in _moves():
            await tx.fetch(Statement(move, as_tuple), values)
        await update_row(tx, tables.club, duplicate_id, {"merged_into": into_id})
        return Outcome(into_id, detail=f"{duplicate.name} ({duplicate_id})")

    return await change(session, work)
