"""What must change for the stored market to say what the files say. Pure."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Any, Generic, TypeVar
from uuid import UUID, uuid4

from app.domain.countries import TIME_ZONES
from app.domain.people import Profile
from app.domain.tenures import until_of
from app.imports.market.files import Competition, MarketFiles, Player
from app.imports.market.stored import ClubRow, ContractRow, Stored, StoredMarket, TransferRow

Key = TypeVar("Key")
Row = TypeVar("Row")


class Unconfirmed(Enum):
    """Why a player gets no contract."""

    RUN_OUT = auto()
    UNKNOWN_CLUB = auto()
    NOT_IN_NEWEST_SEASON = auto()
    MEMBER_CLUB = auto()


@dataclass
class Changes(Generic[Key, Row]):
    """One table's changes, by the files' ids. `after` holds every row as it will then be."""

    before: Mapping[Key, Stored[Row]]
    after: dict[Key, Stored[Row]] = field(init=False)
    added: list[Key] = field(default_factory=list)
    updated: list[Key] = field(default_factory=list)
    removed: list[Key] = field(default_factory=list)
    unchanged: int = 0
    kept: int = 0
    skipped: int = 0

    def __post_init__(self) -> None:
        self.after = dict(self.before)

    def want(self, key: Key, row: Row) -> None:
        stored = self.before.get(key)
        if stored is None:
            self.after[key] = Stored(uuid4(), row)
            self.added.append(key)
        elif stored.kept:
            self.kept += 1
        elif stored.row == row:
            self.unchanged += 1
        else:
            self.after[key] = Stored(stored.id, row)
            self.updated.append(key)

    def remove(self, key: Key) -> None:
        del self.after[key]
        self.removed.append(key)

    def find(self, key: Key | None) -> Stored[Row] | None:
        return None if key is None else self.after.get(key)

    def id_of(self, key: Key | None) -> UUID | None:
        found = self.find(key)
        return found.id if found else None

    @property
    def changed(self) -> list[Key]:
        return self.added + self.updated + self.removed

    def changed_rows(self) -> Iterator[Row]:
        """Each changed row, both as it was and as it will be."""
        for key in self.changed:
            yield from (rows[key].row for rows in (self.before, self.after) if key in rows)


@dataclass(frozen=True)
class Plan:
    competitions: Changes[str, Competition]
    clubs: Changes[int, ClubRow]
    players: Changes[int, Profile]
    contracts: Changes[int, ContractRow]
    transfers: Changes[str, TransferRow]
    unconfirmed: Counter[Unconfirmed] = field(default_factory=Counter)

    @property
    def parts(self) -> dict[str, Changes[Any, Any]]:
        return {name: part for name, part in vars(self).items() if isinstance(part, Changes)}

    @property
    def changes_anything(self) -> bool:
        return any(part.changed for part in self.parts.values())

    def stored_clubs_touched(self) -> set[UUID]:
        """Non-members whose record, squad or players change."""
        ids = {contract.club_id for contract in self.contracts.changed_rows()}
        held = filter(None, map(self.contracts.find, self.players.updated))
        ids |= {contract.row.club_id for contract in held}
        ids |= {self.clubs.before[key].id for key in self.clubs.updated}
        return ids & {club.id for club in self.clubs.before.values() if not club.kept}

    def stored_players_touched(self) -> set[UUID]:
        before, keys = self.players.before, self.players.updated + self.contracts.changed
        return {before[key].id for key in keys if key in before}


def plan_import(files: MarketFiles, stored: StoredMarket, now: datetime) -> Plan:
    plan = Plan(
        Changes(stored.competitions),
        Changes(stored.clubs),
        Changes(stored.players),
        Changes(stored.contracts),
        Changes(stored.transfers),
    )
    for key, competition in files.competitions.items():
        plan.competitions.want(key, competition)
    _plan_clubs(plan, files)
    _plan_players(plan, files, now)
    _plan_transfers(plan, files)
    return plan


def _plan_clubs(plan: Plan, files: MarketFiles) -> None:
    for key, club in files.clubs.items():
        league = plan.competitions.find(club.competition)
        if league and league.row.country:
            plan.clubs.want(key, ClubRow(club.name, league.row.country, league.id))
        else:
            plan.clubs.skipped += 1


def _plan_players(plan: Plan, files: MarketFiles, now: datetime) -> None:
    newest_season = max((player.last_season or 0 for player in files.players.values()), default=0)
    for key, player in files.players.items():
        plan.players.want(key, player.profile)
        person = plan.players.after[key]
        if person.kept:
            continue
        contract = _contract(person.id, player, plan.clubs.find(player.club), newest_season, now)
        if isinstance(contract, ContractRow):
            plan.contracts.want(key, contract)
            continue
        plan.unconfirmed[contract] += 1
        if (old := plan.contracts.find(key)) and old.row.until_at > now:
            plan.contracts.remove(key)


def _contract(
    person_id: UUID, player: Player, club: Stored[ClubRow] | None, newest_season: int, now: datetime
) -> ContractRow | Unconfirmed:
    if club is None:
        return Unconfirmed.UNKNOWN_CLUB
    if player.contract_ends_on is None and player.last_season != newest_season:
        return Unconfirmed.NOT_IN_NEWEST_SEASON
    until_at = until_of(player.contract_ends_on, TIME_ZONES[club.row.country])
    if until_at <= now:
        return Unconfirmed.RUN_OUT
    if club.kept:
        return Unconfirmed.MEMBER_CLUB
    return ContractRow(person_id, club.id, player.contract_ends_on, until_at)


def _plan_transfers(plan: Plan, files: MarketFiles) -> None:
    with_history = set()
    for key, transfer in files.transfers.items():
        person_id = plan.players.id_of(transfer.player)
        if person_id is None or transfer.moved_on is None:
            plan.transfers.skipped += 1
            continue
        with_history.add(person_id)
        row = TransferRow(
            person_id,
            transfer.moved_on,
            plan.clubs.id_of(transfer.from_club),
            plan.clubs.id_of(transfer.to_club),
            transfer.from_club_name,
            transfer.to_club_name,
            transfer.fee,
            transfer.value,
        )
        plan.transfers.want(key, row)
    # The files give a player's whole history, so a move whose date was corrected is not kept twice.
    for key, old in plan.transfers.before.items():
        if key not in files.transfers and old.row.professional_id in with_history:
            plan.transfers.remove(key)
