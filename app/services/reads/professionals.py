"""Reading people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.selections import EVERYTHING, Selection
from app.db.statements import among, as_tuple, field_names, statement
from app.domain.dossier import Permission
from app.domain.lines import PlayerExchange
from app.domain.money import Money, money_or_none
from app.domain.people import Fitness, Foot, ProfileType, Standing, deal_types_for, standing_of
from app.domain.tenures import WithPay
from app.domain.terms import Terms
from app.domain.training import Spell
from app.domain.words import DealType, Side
from app.policies import people
from app.policies.views import Viewer
from app.services.reads import searching
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.reads.facets import Facets, count_facets
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.reads.searching import Search
from app.services.sessions import Session


@dataclass(slots=True)
class Name:
    id: UUID
    name: str
    profile_type: ProfileType


@dataclass(slots=True)
class ProfessionalRow(Name, WithPay):
    arabic_name: str | None = None
    born_on: date | None = None
    position: str | None = None
    nationalities: tuple[str, ...] = ()
    foot: Foot | None = None
    height_cm: int | None = None
    club_id: UUID | None = None
    loan_club_id: UUID | None = None
    vouched: bool | None = None
    contract_ends_on: date | None = None
    loan_ends_on: date | None = None
    free_window_opens_on: date | None = None
    in_free_window: bool | None = None
    value_amount: Decimal | None = None
    value_currency: str | None = None
    salary_amount: Decimal | None = None
    salary_currency: str | None = None
    release_amount: Decimal | None = None
    release_currency: str | None = None
    email: str | None = None
    phone: str | None = None
    fitness: Fitness | None = None
    medical_note: str | None = None
    has_seat: bool | None = None
    end_asked_by: frozenset[Side] | None = None
    is_insider: bool | None = None

    @property
    def market_value(self) -> Money | None:
        return money_or_none(self.value_amount, self.value_currency)

    @property
    def contract_end_proposed(self) -> bool | None:
        return None if self.end_asked_by is None else bool(self.end_asked_by)

    @property
    def standing(self) -> Standing | None:
        return None if self.vouched is None else standing_of(bool(self.club_id), self.vouched)

    @property
    def deal_types(self) -> list[DealType]:
        standing = self.standing or Standing.UNCONFIRMED
        fitting = deal_types_for(self.profile_type, standing, bool(self.in_free_window))
        return [kind for kind in fitting if self.is_insider or kind is not DealType.RENEWAL]


@statement(ProfessionalRow)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(people.people(viewer), ProfessionalRow)


async def by_ids(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[ProfessionalRow | None]:
    return await one_each(session, _by_ids(session.viewer), ids, selection)


@statement(ProfessionalRow)
def _names() -> ClauseElement:
    return rows_among(people.names(), Name)


async def names(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[ProfessionalRow | None]:
    """Only for ids read from a deal, a mandate or an own listing that the viewer sees."""
    return await one_each(session, _names(), ids, selection)


_NAME_FIELDS = frozenset(field_names(Name))


async def at_least_named(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[ProfessionalRow | None]:
    """As `names`, with whatever else the viewer sees of each."""
    if selection <= _NAME_FIELDS:
        return await names(session, ids, selection)
    seen = await by_ids(session, ids, selection)
    if all(seen):
        return seen
    named = await names(session, [None if row else id for id, row in zip(ids, seen, strict=True)])
    return [row or name for row, name in zip(seen, named, strict=True)]


@statement(as_tuple)
def _training(viewer: Viewer) -> ClauseElement:
    view = people.people(viewer)
    return view.select(view.value("id"), view.value("training")).where(among(view.value("id")))


async def training_of(session: Session, ids: Ids) -> list[tuple[Spell, ...]]:
    found = dict(await session.fetch(_training(session.viewer), ids=set(ids)))
    return [found.get(id, ()) for id in ids]


async def search(session: Session, wanted: Search, request: PageRequest) -> Page[ProfessionalRow]:
    return await searching.run(session, people.people_with_asking, ProfessionalRow, wanted, request)


async def facets(session: Session, wanted: Search, up_to: int | None) -> Facets:
    return await count_facets(session, people.people_with_asking, wanted, up_to)


@cache
def _squad_pager(viewer: Viewer) -> Pager[ProfessionalRow]:
    view = people.squads(viewer)
    return Pager(view, ProfessionalRow, "SQUAD", [view["sort_name"], view["id"]], parent="squad_id")


async def squads(
    session: Session, club_ids: Sequence[UUID], request: PageRequest
) -> list[Page[ProfessionalRow]]:
    return await _squad_pager(session.viewer).page_each(session, club_ids, request)


async def exchanged_players_clubs(
    session: Session, terms: Iterable[Terms]
) -> dict[UUID, UUID | None]:
    ids = [line.professional_id for each in terms for line in each.lines_of(PlayerExchange)]
    return {row.id: row.club_id for row in await by_ids(session, ids) if row}


@statement(Permission)
def _permissions(viewer: Viewer, field: str) -> ClauseElement:
    view = people.permissions(viewer)
    return rows_among(view, Permission, field).order_by(view.value("id"))


async def permissions_by_ids(session: Session, ids: Ids) -> list[Permission | None]:
    return await one_each(session, _permissions(session.viewer, "id"), ids)


async def permissions_for(session: Session, ids: Ids) -> list[list[Permission]]:
    reading = _permissions(session.viewer, "professional_id")
    found = await many_each(session, reading, ids, attrgetter("professional_id"))
    return [[each for each in his if not each.revoked_at] for his in found]
