"""Headlines for rows, from no more than the viewer reads of them."""

from collections.abc import Sequence
from uuid import UUID

from app.domain import headlines
from app.domain.headlines import Cast
from app.domain.listings import Listing, ListingPolicy
from app.domain.needs import LIVE_NEEDS, Need
from app.services.reads import clubs, deals, professionals
from app.services.reads.deals import DealRow
from app.services.reads.events import EventRow
from app.services.sessions import Session


async def _names(
    session: Session, people: Sequence[UUID], club_ids: Sequence[UUID | None]
) -> dict[UUID | None, str]:
    rows = [*await professionals.names(session, people), *await clubs.by_ids(session, club_ids)]
    return {row.id: row.name for row in rows if row}


async def _casts(
    session: Session, people: Sequence[UUID], rows: Sequence[DealRow | None]
) -> list[Cast]:
    club_ids = [id for row in rows if row for id in (row.owning_club_id, row.acquiring_club_id)]
    names = await _names(session, people, club_ids)
    return [
        Cast(names[person], names.get(row.owning_club_id), names[row.acquiring_club_id], row.side)
        if row
        else Cast(names[person])
        for person, row in zip(people, rows, strict=True)
    ]


async def of_deals(session: Session, rows: Sequence[DealRow]) -> list[str]:
    casts = await _casts(session, [row.professional_id for row in rows], rows)
    return [
        headlines.of_deal(session.language, cast, row.deal_type, _status(row))
        for row, cast in zip(rows, casts, strict=True)
    ]


def _status(row: DealRow) -> str:
    return headlines.deal_status(row.stage, row.box, row.frozen, row.close_reason)


async def of_events(session: Session, rows: Sequence[EventRow]) -> list[str]:
    deal_rows = await deals.by_ids(session, [row.deal_id for row in rows])
    casts = await _casts(session, [row.professional_id for row in rows], deal_rows)
    return [
        headlines.of_event(session.language, cast, row.type, row.by_side, row.leg)
        for row, cast in zip(rows, casts, strict=True)
    ]


async def of_listings(session: Session, rows: Sequence[Listing]) -> list[str]:
    names = await _names(session, [r.professional_id for r in rows], [r.club_id for r in rows])
    own_club = session.actor.club_id if session.actor else None
    return [
        headlines.of_listing(
            session.language,
            Cast(names[row.professional_id], names.get(row.club_id)),
            own=row.club_id is not None and row.club_id == own_club,
            withdrawn=row.withdrawn_at is not None,
        )
        for row in rows
    ]


async def of_policies(session: Session, rows: Sequence[ListingPolicy]) -> list[str]:
    return [row.summary(session.language) for row in rows]


async def of_needs(session: Session, rows: Sequence[Need]) -> list[str]:
    names = await _names(session, [], [row.club_id for row in rows])
    own_club = session.actor.club_id if session.actor else None
    return [
        headlines.of_need(
            session.language,
            row.name,
            names.get(row.club_id),
            own=row.club_id is not None and row.club_id == own_club,
            closed=row.state not in LIVE_NEEDS,
        )
        for row in rows
    ]
