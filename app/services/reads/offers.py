"""Reading offers, and the legs that they make up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from operator import attrgetter
from uuid import UUID, uuid5

from sqlalchemy import ClauseElement

from app.db.selections import EVERYTHING, Selection, below
from app.db.statements import Row, Statement, statement
from app.domain.differences import Change, changes
from app.domain.offers import Offer, OfferState, RequestState
from app.domain.words import Leg
from app.policies.deals import current_offers, offers
from app.policies.views import Viewer
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

_DRAFT = OfferState.DRAFT


@dataclass(slots=True)
class Request:
    deal_id: UUID
    leg: Leg
    # It has no id where only the leg's state is seen.
    _latest: Offer | None = None
    draft: Offer | None = None

    def state_at(self, now: datetime) -> RequestState | None:
        latest = self._latest
        return latest.request_state(latest.state_at(now)) if latest else None

    @property
    def latest_offer(self) -> Offer | None:
        return self._latest if self._latest and self._latest.id else None

    @property
    def id(self) -> UUID:
        return uuid5(UUID(int=self.deal_id.int), self.leg)


@statement(Offer)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(offers(viewer), Offer)


async def by_ids(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[Offer | None]:
    return await one_each(session, _by_ids(session.viewer), ids, selection)


@statement(Offer)
def _current(viewer: Viewer, leg: Leg | None) -> ClauseElement:
    view = current_offers(viewer)
    rows = rows_among(view, Offer, "deal_id")
    return rows.where(view.value("leg") == leg.value) if leg else rows


async def current_of(
    session: Session, deal_ids: Ids, leg: Leg | None, selection: Selection = EVERYTHING
) -> list[list[Offer]]:
    reading = _current(session.viewer, leg).narrowed(selection, "deal_id")
    return await many_each(session, reading, deal_ids, attrgetter("deal_id"))


def for_requests(reading: Statement[Offer], selection: Selection) -> Statement[Offer]:
    needed = ["id", "deal_id", "state"]
    if "state_at" in selection:
        needed += ["state_at", "request_state"]
    return reading.narrowed(below(selection, "latest_offer", "draft"), *needed)


def request_with(leg: Leg, offer: Offer) -> Request:
    if offer.state is _DRAFT:
        return Request(offer.deal_id, leg, draft=offer)
    return Request(offer.deal_id, leg, offer)


async def requests(
    session: Session, deal_ids: Ids, leg: Leg, selection: Selection = EVERYTHING
) -> list[Request | None]:
    reading = for_requests(_current(session.viewer, leg), selection)
    found: dict[UUID | None, Request] = {}
    for offer in await session.fetch(reading.piped, ids=set(deal_ids)):
        request = found.setdefault(offer.deal_id, Request(offer.deal_id, leg))
        if offer.state is _DRAFT:
            request.draft = offer
        else:
            request._latest = offer
    return list(map(found.get, deal_ids))


async def next_deadlines(session: Session, deal_ids: Ids) -> list[datetime | None]:
    def earliest(current: list[Offer]) -> datetime | None:
        live = [o for o in current if o.id and o.state_at(session.now) is OfferState.SENT]
        return min((offer.expires_at for offer in live if offer.expires_at), default=None)

    return [earliest(current) for current in await current_of(session, deal_ids, None)]


@cache
def _history_pager(viewer: Viewer, leg: Leg) -> Pager[Offer]:
    view = offers(viewer)
    filters = [view.value("leg") == leg.value, view["number"].is_known]
    return Pager(view, Offer, "OFFERS", [view["number"]], filters=filters, parent="deal_id")


async def page_each_leg(
    session: Session,
    pager_of: Callable[[Leg], Pager[Row]],
    legs: Sequence[Request],
    request: PageRequest,
) -> list[Page[Row]]:
    pages: dict[tuple[UUID, Leg], Page[Row]] = {}
    for leg in {each.leg for each in legs}:
        ids = [each.deal_id for each in legs if each.leg is leg]
        found = await pager_of(leg).page_each(session, ids, request)
        pages |= {(id, leg): page for id, page in zip(ids, found, strict=True)}
    return [pages[each.deal_id, each.leg] for each in legs]


async def histories(
    session: Session, legs: Sequence[Request], request: PageRequest
) -> list[Page[Offer]]:
    return await page_each_leg(session, partial(_history_pager, session.viewer), legs, request)


async def changes_in(session: Session, later: Sequence[Offer]) -> list[list[Change]]:
    earlier = await by_ids(session, [offer.replaces_id for offer in later])
    pairs = zip(earlier, later, strict=True)
    return [changes(old.terms, new.terms, session.language) if old else [] for old, new in pairs]


async def changes_since(
    session: Session, later: Sequence[Offer], offer_id: UUID
) -> list[list[Change] | None]:
    (old,) = await by_ids(session, [offer_id])
    return [
        changes(old.terms, new.terms, session.language)
        if old and (old.deal_id, old.leg) == (new.deal_id, new.leg)
        else None
        for new in later
    ]
