"""Queries and mutations on clubs, windows and settings."""

from datetime import datetime
from uuid import uuid4

from strawberry import ID

from app.domain import windows as domain
from app.domain.countries import TIME_ZONES, clean_countries
from app.domain.criteria import Criteria
from app.domain.parties import ActorType
from app.domain.strategy import Audience, DataType
from app.schema.fields import Info, asked_page, searching
from app.schema.operations import key, mutation, query
from app.schema.types.agents import AgentPayload
from app.schema.types.clubs import (
    Club,
    ClubPayload,
    Country,
    DirectApproachPayload,
    DirectApproachSetting,
    OfferLifetimePayload,
    Position,
    Window,
    WindowPayload,
)
from app.schema.types.common import Connection
from app.services import market
from app.services.outcomes import Outcome
from app.services.reads import clubs as club_reads
from app.services.reads import market as reads
from app.services.reads.searching import Search


@query(Club | None)
async def club(info: Info, id: ID) -> object:
    """One club."""
    return (await club_reads.by_ids(info.context, [key(id)]))[0]


@searching
@query(Connection[Club])
async def clubs(
    info: Info,
    text: str | None = None,
    countries: list[str] | None = None,
    competition_ids: list[ID] | None = None,
    is_member: bool | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """Clubs in any of those countries and competitions, by name; with `text`, the best first."""
    criteria = Criteria(
        club_countries=clean_countries(tuple(countries or ()), "countries"),
        competition_ids=tuple(key(id) for id in competition_ids or ()),
    )
    page = asked_page(info, first, after)
    return await club_reads.search(info.context, Search(text, criteria), page, is_member)


@query(list[Country])
async def countries(info: Info) -> object:
    """The countries that a club, a window or a nationality can name, by code."""
    return sorted(TIME_ZONES)


@query(list[Position])
async def positions(info: Info) -> object:
    """The positions that a profile can have."""
    return await reads.positions(info.context)


@query(list[Window])
async def windows(info: Info, country: str | None = None) -> object:
    """The registration windows on file, oldest first."""
    return await reads.windows(info.context, country)


@query(list[DirectApproachSetting])
async def direct_approach_settings(info: Info) -> object:
    """Who may open a deal outside the market."""
    return await reads.direct_approaches(info.context)


@query(int)
async def offer_lifetime_days(info: Info) -> object:
    """How long an offer lasts if its sender sets no expiry."""
    return (await reads.settings(info.context)).offer_days


@mutation(ClubPayload)
async def club_create(
    info: Info,
    name: str,
    country: str,
    contact_email: str | None = None,
    arabic_name: str | None = None,
) -> Outcome:
    """An admin adds a club. It becomes a member when its first owner accepts an invitation."""
    return await market.create_club(info.context, name, country, contact_email, arabic_name)


@mutation(ClubPayload)
async def club_arabic_name_set(info: Info, club_id: ID, arabic_name: str | None = None) -> Outcome:
    """Its owner or an admin gives a club its Arabic name, or with none removes it."""
    return await market.set_arabic_name(info.context, key(club_id), arabic_name)


@mutation(AgentPayload)
async def agent_create(info: Info, name: str, licence_number: str | None = None) -> Outcome:
    """An admin adds an agent."""
    return await market.create_agent(info.context, name, licence_number)


@mutation(WindowPayload)
async def window_create(
    info: Info, country: str, season: str, opens_at: datetime, closes_at: datetime, time_zone: str
) -> Outcome:
    """An admin adds a registration window."""
    window = domain.Window(uuid4(), country, season, opens_at, closes_at, time_zone)
    return await market.create_window(info.context, window)


@mutation(WindowPayload)
async def window_delete(info: Info, id: ID) -> Outcome:
    """An admin removes a window. Registrations made in it stand."""
    return await market.delete_window(info.context, key(id))


@mutation(DirectApproachPayload)
async def direct_approach_set(info: Info, actor: ActorType, enabled: bool) -> Outcome:
    """An admin allows or stops new direct approaches, at once. Deals already sent go on."""
    return await market.set_direct_approach(info.context, actor, enabled)


@mutation(OfferLifetimePayload)
async def offer_lifetime_set(info: Info, days: int) -> Outcome:
    """An admin sets how long an offer lasts if its sender sets no expiry."""
    return await market.set_offer_days(info.context, days)


@mutation(ClubPayload)
async def visibility_set(info: Info, data_type: DataType, audience: Audience) -> Outcome:
    """A club's owner sets who sees a type of its people's data. A person sets his own, which
    holds while he is unattached and for his own listing."""
    return await market.set_visibility(info.context, data_type, audience)


@mutation(ClubPayload)
async def approval_set(info: Info, enabled: bool) -> Outcome:
    """A club's owner makes its negotiators' offers and other binding acts need an owner."""
    return await market.set_approval(info.context, enabled)
