"""Reading a deal's journal."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, func, null

from app.db.statements import ID, among, as_tuple, statement
from app.domain.finance.net import NetStatement, net_statement
from app.domain.journal import Entry, EntryKind
from app.domain.landmarks import MARKING_KINDS, Landmark, Tally, landmarks
from app.domain.refusals import not_found
from app.domain.valuation import Valuation
from app.domain.words import Leg
from app.policies.deals import offers as offers_view
from app.policies.journal import arbitrators, documents, entries
from app.policies.views import View, Viewer
from app.services.reads import offers
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.reads.offers import Request
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@statement(Entry)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(entries(viewer), Entry)


async def by_ids(session: Session, ids: Ids) -> list[Entry | None]:
    return await one_each(session, _by_ids(session.viewer), ids)


@cache
def _pager(viewer: Viewer, leg: Leg, kind: EntryKind | None, newest_first: bool) -> Pager[Entry]:
    view = entries(viewer)
    filters = [view.value("leg") == leg.value]
    if kind:
        filters.append(view.value("kind") == kind.value)
    keys = [view["at"], view["position"], view["id"]]
    return Pager(
        view, Entry, "ENTRIES", keys, descending=newest_first, filters=filters, parent="deal_id"
    )


async def of_legs(
    session: Session,
    legs: Sequence[Request],
    request: PageRequest,
    kind: EntryKind | None = None,
    newest_first: bool = False,
) -> list[Page[Entry]]:
    def pager(leg: Leg) -> Pager[Entry]:
        return _pager(session.viewer, leg, kind, newest_first)

    return await offers.page_each_leg(session, pager, legs, request)


@statement(Entry)
def _of_kinds(viewer: Viewer, kinds: tuple[EntryKind, ...]) -> ClauseElement:
    view = entries(viewer)
    rows = rows_among(view, Entry, "deal_id").where(view.value("kind").in_(kinds))
    return rows.order_by(view.value("at"), view.value("kind"))


async def _each_deals(session: Session, ids: Ids, *kinds: EntryKind) -> list[list[Entry]]:
    return await many_each(session, _of_kinds(session.viewer, kinds), ids, attrgetter("deal_id"))


async def verdicts(session: Session, legs: Sequence[Request]) -> list[Entry | None]:
    found = await _each_deals(session, [each.deal_id for each in legs], EntryKind.VERDICT)
    return [
        next((entry for entry in its if entry.leg is each.leg), None)
        for each, its in zip(legs, found, strict=True)
    ]


async def approvals(session: Session, deal_ids: Ids) -> list[list[Entry]]:
    """The acceptances and consents that an agreement rests on."""
    kinds = EntryKind.ACCEPTANCE, EntryKind.CONSENT, EntryKind.AGREEMENT
    current = await offers.current_of(session, deal_ids, None)

    def standing(its: list[Entry], accepted: set[UUID]) -> list[Entry]:
        if not any(entry.kind is EntryKind.AGREEMENT for entry in its):
            return []
        consents = {entry.by_side: entry for entry in its if entry.kind is EntryKind.CONSENT}
        return [
            entry
            for entry in its
            if entry in consents.values()
            or (entry.kind is EntryKind.ACCEPTANCE and entry.offer_id in accepted)
        ]

    return [
        standing(its, {offer.id for offer in latest if offer.stands_at(session.now)})
        for its, latest in zip(await _each_deals(session, deal_ids, *kinds), current, strict=True)
    ]


async def net_statements(session: Session, rows: Sequence[Entry]) -> list[NetStatement | None]:
    advised = [None if row.deductions is None else row.offer_id for row in rows]
    return [
        net_statement(Valuation(offer.terms, offer.leg), row.deductions or ()) if offer else None
        for row, offer in zip(rows, await offers.by_ids(session, advised), strict=True)
    ]


def _tally(view: View, kind: Any, at: str, *conditions: Any) -> Any:
    deal_id, leg, when = view.value("deal_id"), view.value("leg"), view.value(at)
    found = view.select(deal_id, kind, leg, func.count(), func.min(when), func.max(when))
    return found.where(among(deal_id), *conditions).group_by(deal_id, leg)


@statement(as_tuple)
def _tallies(viewer: Viewer) -> ClauseElement:
    journal, sent = entries(viewer), offers_view(viewer)
    kind = journal.value("kind")
    of_entries = _tally(journal, kind, "at", kind.in_(sorted(MARKING_KINDS))).group_by(kind)
    tallies: ClauseElement = of_entries.union_all(
        _tally(sent, null(), "sent_at", sent["number"].is_known)
    )
    return tallies


async def landmarks_of(session: Session, deal_ids: Sequence[UUID]) -> list[list[Landmark]]:
    tallies: defaultdict[UUID, list[Tally]] = defaultdict(list)
    for deal_id, *tally in await session.fetch(_tallies(session.viewer), ids=set(deal_ids)):
        tallies[deal_id].append(Tally(*tally))
    return [landmarks(tallies[id]) for id in deal_ids]


@statement(as_tuple)
def _document(viewer: Viewer) -> ClauseElement:
    view = documents(viewer)
    return view.select(view.value("text"), view.value("content")).where(view.value("id") == ID)


async def document(session: Session, id: UUID) -> tuple[Any, ...]:
    """Its name and content."""
    for found in await session.fetch(_document(session.viewer), id=id):
        return found
    raise not_found("document")


@dataclass(slots=True)
class Arbitrator:
    id: UUID
    name: str
    available: bool


@statement(Arbitrator)
def _arbitrators(viewer: Viewer, by_ids: bool) -> ClauseElement:
    view = arbitrators(viewer)
    if by_ids:
        return rows_among(view, Arbitrator)
    available = view.rows(Arbitrator).where(view.value("available"))
    return available.order_by(view.value("name"), view.value("id"))


async def arbitrators_by_ids(session: Session, ids: Ids) -> list[Arbitrator | None]:
    return await one_each(session, _arbitrators(session.viewer, True), ids)


async def available_arbitrators(session: Session) -> list[Arbitrator]:
    return await session.fetch(_arbitrators(session.viewer, False))
