"""Reading what the admins keep for everyone, and a party's own strategy."""

from dataclasses import dataclass

from sqlalchemy import ClauseElement, Text, bindparam

from app.db.statements import as_tuple, statement
from app.domain.countries import clean_country
from app.domain.dossier import MarketSettings
from app.domain.parties import ActorType
from app.domain.strategy import Audience, DataType
from app.domain.windows import Window
from app.policies.market import POSITIONS, SETTINGS, WINDOWS, strategy
from app.policies.views import Viewer
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class Position:
    code: str
    name: str


@dataclass(frozen=True, slots=True)
class DirectApproach:
    actor: ActorType
    enabled: bool


@dataclass(frozen=True, slots=True)
class Visibility:
    data_type: DataType
    audience: Audience


@statement(Position)
def _positions() -> ClauseElement:
    return POSITIONS.rows(Position).order_by(POSITIONS.value("code"))


async def positions(session: Session) -> list[Position]:
    return await session.fetch(_positions())


@statement(Window)
def _windows(in_country: bool) -> ClauseElement:
    country = WINDOWS.value("country")
    rows = WINDOWS.rows(Window).order_by(country, *map(WINDOWS.value, ("opens_at", "id")))
    return rows.where(country == bindparam("country", type_=Text)) if in_country else rows


async def windows(session: Session, country: str | None) -> list[Window]:
    code = clean_country(country, "country") if country else None
    return await session.fetch(_windows(code is not None), country=code)


@statement(MarketSettings)
def _settings() -> ClauseElement:
    return SETTINGS.rows(MarketSettings)


async def settings(session: Session) -> MarketSettings:
    return (await session.fetch(_settings()))[0]


async def direct_approaches(session: Session) -> list[DirectApproach]:
    barred = (await settings(session)).barred_from_approaching
    return [DirectApproach(actor, actor not in barred) for actor in ActorType]


@statement(as_tuple)
def _strategy(viewer: Viewer) -> ClauseElement:
    view = strategy(viewer)
    return view.select(*(view.value(data_type) for data_type in DataType))


async def own_strategy(session: Session) -> list[Visibility]:
    rows = await session.fetch(_strategy(session.viewer))
    return [Visibility(*pair) for row in rows for pair in zip(DataType, row, strict=True)]
