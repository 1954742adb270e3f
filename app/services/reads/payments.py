"""Reading payments: a deal's, a party's ledger, and the add-ons that can become one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement, Date, bindparam, func

from app.db.statements import among, as_tuple, statement
from app.domain.ledger import OUTSTANDING, PAYMENT_ORDER, Direction, LedgerPayment, PaymentState
from app.domain.lines import Line
from app.domain.negotiation import paying
from app.domain.negotiation.paying import AgreedAddOn, Claims, PaymentAction
from app.domain.parties import Role
from app.domain.refusals import passes
from app.domain.terms import Terms
from app.policies.authority import check_may_change
from app.policies.payments import ledger, payments
from app.policies.views import Guarded, View, Viewer
from app.services.reads import offers
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.deals import DealRow
from app.services.reads.dossiers import participants_in, unless_read_only
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@statement(LedgerPayment)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(payments(viewer), LedgerPayment)


async def by_ids(session: Session, ids: Ids) -> list[LedgerPayment | None]:
    return await one_each(session, _by_ids(session.viewer), ids)


def _order(view: View) -> list[Guarded]:
    return [view[name] for name in (*PAYMENT_ORDER, "id")]


@cache
def _deal_pager(viewer: Viewer) -> Pager[LedgerPayment]:
    view = payments(viewer)
    return Pager(view, LedgerPayment, "PAYMENTS", _order(view), parent="deal_id")


async def of_deals(
    session: Session, rows: Sequence[DealRow], request: PageRequest
) -> list[Page[LedgerPayment]]:
    return await _deal_pager(session.viewer).page_each(session, [row.id for row in rows], request)


@cache
def _ledger_pager(
    viewer: Viewer, direction: Direction | None, outstanding: bool
) -> Pager[LedgerPayment]:
    view = ledger(viewer, direction)
    days = bindparam("first_day", type_=Date), bindparam("last_day", type_=Date)
    filters = [view.value("due_on").between(*days)]
    if outstanding:
        filters.append(view.value("state").in_([state.value for state in OUTSTANDING]))
    return Pager(view, LedgerPayment, "LEDGER", _order(view), filters=filters)


async def own_ledger(
    session: Session,
    direction: Direction | None,
    outstanding: bool,
    days: tuple[date | None, date | None],
    request: PageRequest,
) -> Page[LedgerPayment]:
    pager = _ledger_pager(session.viewer, direction, outstanding)
    first, last = days[0] or date.min, days[1] or date.max
    return await pager.page(session, request, first_day=first, last_day=last)


async def directions(session: Session, rows: Sequence[LedgerPayment]) -> list[Direction | None]:
    if session.actor is None or session.viewer is Role.ADMIN:
        return [None] * len(rows)
    own_id = session.actor.party_id
    return [Direction.PAYABLE if row.payer_id == own_id else Direction.RECEIVABLE for row in rows]


async def lines_of(session: Session, rows: Sequence[LedgerPayment]) -> list[tuple[Line, Terms]]:
    found = await offers.by_ids(session, [row.offer_id for row in rows])
    terms = {offer.id: offer.terms for offer in found if offer}
    return [(terms[row.offer_id].lines[row.line_index], terms[row.offer_id]) for row in rows]


@unless_read_only
async def actions(session: Session, rows: Sequence[LedgerPayment]) -> list[list[PaymentAction]]:
    pairs = zip(rows, await participants_in(session, [row.deal_id for row in rows]), strict=True)
    return [paying.payment_actions(me, row) if me else [] for row, me in pairs]


@statement(as_tuple)
def _standing_by_line(viewer: Viewer) -> ClauseElement:
    view = payments(viewer)
    line = view.value("offer_id"), view.value("line_index")
    standing = view.value("state") != PaymentState.CANCELLED.value
    counts = view.select(*line, func.count()).where(among(view.value("deal_id")), standing)
    return counts.group_by(*line)


async def claims_in(session: Session, deal_ids: Ids) -> Claims:
    rows = await session.fetch(_standing_by_line(session.viewer), ids=set(deal_ids))
    return {(offer_id, index): count for offer_id, index, count in rows}


@dataclass(frozen=True, slots=True)
class AddOnRow:
    add_on: AgreedAddOn
    claimable: bool


async def add_ons(session: Session, deal_ids: Sequence[UUID]) -> list[list[AddOnRow]]:
    claims = await claims_in(session, deal_ids)
    may_change = passes(lambda: check_may_change(session.actor))
    return [
        [
            AddOnRow(each, may_change and paying.may_claim(me, each))
            for each in paying.add_ons(me, claims)
        ]
        if me
        else []
        for me in await participants_in(session, deal_ids)
    ]
