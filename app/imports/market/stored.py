"""What earlier imports left in the database, in the shapes in which it is compared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

from sqlalchemy import ClauseElement, ColumnElement, Table, bindparam, false, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from app.db import tables
from app.db.database import Transaction
from app.db.statements import as_tuple, statement
from app.domain.money import money_or_none
from app.domain.people import Profile
from app.imports.market.files import Competition, MarketFiles

Row = TypeVar("Row")

_person, _tenure, _transfer = tables.professional, tables.tenure, tables.past_transfer
# A seat counts as well, because no file may sign a contract for someone who can speak for himself.
KEPT_BY_MEMBERS: dict[Table, ColumnElement[bool]] = {
    tables.club: tables.club.c.is_member | tables.club.c.merged_into.is_not(None),
    _person: _person.c.vouched | _person.c.has_seat,
}
_PROFILE = ("name", "profile_type", "born_on", "position", "nationalities", "foot", "height_cm")
PROFILE_FIELDS = (*_PROFILE, "market_value")
_PROFILE_COLUMNS = (*_PROFILE, "value_amount", "value_currency")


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
def _imported(table: Table, names: tuple[str, ...], by: str) -> ClauseElement:
    id = func.coalesce(table.c.merged_into, table.c.id) if table is tables.club else table.c.id
    key = _person.c.source_id if table is _tenure else table.c.source_id
    # With `among`, a scan would search the whole list for each row.
    wanted = select(func.unnest(bindparam("wanted", type_=ARRAY(table.c[by].type))))
    rows = select(key, id, KEPT_BY_MEMBERS.get(table, false()), *table.c[names])
    if table is _tenure:
        rows = rows.join_from(_tenure, _person)
    return rows.where(key.is_not(None), table.c[by].in_(wanted))


def _profile(*columns: Any) -> Profile:
    *leading, amount, currency = columns
    leading.append(money_or_none(amount, currency))
    return Profile(*leading)


async def load_market(tx: Transaction, files: MarketFiles) -> StoredMarket:
    """Only what the files name, with their players' present clubs and past transfers."""

    async def load(
        table: Table,
        names: tuple[str, ...],
        make: Callable[..., Row],
        wanted: Iterable[object],
        by: str = "source_id",
    ) -> dict[Any, Stored[Row]]:
        rows = await tx.fetch(_imported(table, names, by), {"wanted": list(set(wanted))})
        return {key: Stored(id, make(*columns), kept) for key, id, kept, *columns in rows}

    moves = files.transfers.values()
    movers = {move.player for move in moves}
    players = await load(_person, _PROFILE_COLUMNS, _profile, chain(files.players, movers))
    # Whoever gets a tenure in any other way is vouched for, so each of these has one at most.
    unkept = (each.id for key, each in players.items() if key in files.players and not each.kept)
    contracts = await load(_tenure, ContractRow._fields, ContractRow, unkept, "professional_id")
    named_clubs = chain(
        files.clubs,
        (player.club for player in files.players.values()),
        (club for move in moves for club in (move.from_club, move.to_club)),
    )
    holders = (contract.row.club_id for contract in contracts.values())
    clubs = await load(tables.club, ClubRow._fields, ClubRow, named_clubs)
    clubs |= await load(tables.club, ClubRow._fields, ClubRow, holders, "id")
    leagues = chain(files.competitions, (club.competition for club in files.clubs.values()))
    mover_ids = (players[key].id for key in movers if key in players)
    return StoredMarket(
        await load(tables.competition, Competition._fields, Competition, leagues),
        clubs,
        players,
        contracts,
        await load(_transfer, TransferRow._fields, TransferRow, mover_ids, "professional_id"),
    )
