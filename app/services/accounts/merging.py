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
    literal_column,
    or_,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import array

from app.db import tables
from app.db.database import Transaction
from app.db.rows import update_row
from app.db.statements import ID, NOW, Statement, as_tuple, only, statement
from app.domain.accounts import check_mergeable
from app.domain.parties import Actor, Role
from app.policies.authority import check_admin
from app.services.accounts.membership import lock_party, voiding_invitations, vouching
from app.services.changes import change
from app.services.commands import wait_for_commands
from app.services.outcomes import Outcome
from app.services.professionals import club_on_file
from app.services.sessions import Session

_INTO = bindparam("into", type_=Uuid)
_deal, _place = tables.deal, tables.place
_SIDES = _deal.c.owning_club_id, _deal.c.acquiring_club_id
_ITS_DEALS = or_(*(side == ID for side in _SIDES))


@statement(only)
def _ever_seated() -> ClauseElement:
    return select(exists().where(tables.seat.c.party_id == ID))


def _repointing(column: Column[Any]) -> Update:
    return update(column.table).where(column == ID).values({column.name: _INTO})


@statement(as_tuple)
def _moving_claims() -> ClauseElement:
    return _repointing(tables.claim.c.party_id)


@statement(only)
def _locking_people_in_deals() -> ClauseElement:
    """The job that settles a person's deals waits for his row, and not for the market's lock."""
    person = tables.professional
    theirs = select(_deal.c.professional_id).where(_ITS_DEALS)
    return select(person.c.id).where(person.c.id.in_(theirs)).with_for_update(key_share=True)


def _moves() -> Iterator[Update]:
    """In order: the places and the wake-up find the deals by the duplicate's id."""
    # A deal between the two stays as it is; no club deals with itself.
    with_others = [side.is_distinct_from(_INTO) for side in _SIDES]
    moved = select(_deal.c.id).where(_ITS_DEALS, *with_others)
    for party_id in (
        _place.c.party_id,
        _place.c.seller_id,
        tables.payment.c.payee_id,
        tables.review.c.subject_id,
        tables.conduct.c.party_id,
    ):
        yield _repointing(party_id).where(party_id.table.c.deal_id.in_(moved))
    yield update(_deal).where(_ITS_DEALS).values(due_at=NOW)
    for column in (_deal.c.invited_club_id, *_SIDES):
        yield _repointing(column).where(*with_others)
    yield _repointing(tables.tenure.c.club_id)
    yield _repointing(tables.contract_request.c.club_id)
    yield _repointing(tables.past_transfer.c.from_club_id)
    yield _repointing(tables.past_transfer.c.to_club_id)
    yield _repointing(tables.club.c.merged_into)
    for column in (tables.permission.c.club_ids, tables.tenure.c.release_disclosed_to):
        replaced = func.array_replace(column, ID, _INTO)
        # In the words that the index knows.
        names_it = column != literal_column("'{}'"), column.bool_op("@>")(array([ID]))
        yield update(column.table).where(*names_it).values({column.name: replaced})


async def merge(session: Session, duplicate_id: UUID, into_id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        await wait_for_commands(tx)
        session.read_clock()
        values = session.values(id=duplicate_id, into=into_id)
        # Before the clubs are locked, as a verification locks its claim and then the club.
        await tx.fetch(_moving_claims(), values)
        await lock_party(tx, Role.OWNER, duplicate_id, "duplicateId")
        await lock_party(tx, Role.OWNER, into_id, "intoId")
        duplicate = await club_on_file(tx, duplicate_id)
        into = await club_on_file(tx, into_id)
        check_mergeable(duplicate, into, any(await tx.fetch(_ever_seated(), values)))
        # Else the next import would move these people back.
        await tx.fetch(vouching(for_club=True), values)
        await tx.fetch(_locking_people_in_deals(), values)
        await tx.fetch(voiding_invitations(), values)
        for move in _moves():
            await tx.fetch(Statement(move, as_tuple), values)
        await update_row(tx, tables.club, duplicate_id, {"merged_into": into_id})
        return Outcome(into_id, detail=f"{duplicate.name} ({duplicate_id})")

    return await change(session, work)
