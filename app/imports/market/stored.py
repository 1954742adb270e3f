"""What earlier imports left in the database, in the shapes in which it is compared."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

from sqlalchemy import ClauseElement, ColumnElement, Table, false, func, select

from app.db import tables
from app.db.database import Transaction
from app.db.statements import as_tuple, statement
from app.domain.money import money_or_none
from app.domain.people import Profile
from app.imports.market.files import Competition

Row = TypeVar("Row")

_person, _tenure = tables.professional, tables.tenure
# A seat counts as well, because no file may sign a contract for someone who can speak for himself.
KEPT_BY_MEMBERS: dict[Table, ColumnElement[bool]] = {
    tables.club: tables.club.c.is_member | tables.club.c.merged_into.is_not(None),
    _person: _person.c.vouched | _person.c.has_seat,
}
_PROFILE = ("name", "profile_type", "born_on", "position", "nationalities", "foot", "height_cm")
PROFILE_FIELDS = (*_PROFILE, "market_value")


class ClubRow(NamedTuple):
    name: str
    country: str
    competition_id: UUID | None


class ContractRow(NamedTuple):
    professional_id: UUID
    club_id: UUID
    ends_on: date | None
    until_at: datetime


class TransferRow(NamedTuple):
    professional_id: UUID
    moved_on: date
    from_club_id: UUID | None
    to_club_id: UUID | None
    from_club_name: str | None
    to_club_name: str | None
    fee_amount: Decimal | None
    value_amount: Decimal | None


class Stored(NamedTuple, Generic[Row]):
    id: UUID
    row: Row
    kept: bool = False


@dataclass(frozen=True)
class StoredMarket:
    """Each kind of row by its id in the files; a contract by its player's."""

    competitions: dict[str, Stored[Competition]]
    clubs: dict[int, Stored[ClubRow]]
    players: dict[int, Stored[Profile]]
    contracts: dict[int, Stored[ContractRow]]
    transfers: dict[str, Stored[TransferRow]]


@statement(as_tuple)
def _imported(table: Table, names: tuple[str, ...]) -> ClauseElement:
    id = func.coalesce(table.c.merged_into, table.c.id) if table is tables.club else table.c.id
    columns = [id, KEPT_BY_MEMBERS.get(table, false()), *table.c[names]]
    if table is _tenure:
        # Whoever gets a tenure in any other way is vouched for, so each of these has one at most.
        theirs = select(_person.c.source_id, *columns).join_from(_tenure, _person)
        return theirs.where(_person.c.source_id.is_not(None), ~KEPT_BY_MEMBERS[_person])
    return select(table.c.source_id, *columns).where(table.c.source_id.is_not(None))


def _profile(*columns: Any) -> Profile:
    *leading, amount, currency = columns
    leading.append(money_or_none(amount, currency))
    return Profile(*leading)


async def load_market(tx: Transaction) -> StoredMarket:
    async def load(
        table: Table, names: tuple[str, ...], make: Callable[..., Row]
    ) -> dict[Any, Stored[Row]]:
        rows = await tx.fetch(_imported(table, names), {})
        return {key: Stored(id, make(*columns), kept) for key, id, kept, *columns in rows}

    return StoredMarket(
        await load(tables.competition, Competition._fields, Competition),
        await load(tables.club, ClubRow._fields, ClubRow),
        await load(_person, (*_PROFILE, "value_amount", "value_currency"), _profile),
        await load(_tenure, ContractRow._fields, ContractRow),
        await load(tables.past_transfer, TransferRow._fields, TransferRow),
    )
