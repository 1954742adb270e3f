"""Everything that a club holds. A new kind of record takes one line in `HOLDINGS`."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any
from uuid import UUID

import orjson

from app.domain.applications import Application
from app.domain.dossier import Permission
from app.domain.events import Stream
from app.domain.journal import Entry
from app.domain.ledger import PAYMENT_ORDER, LedgerPayment
from app.domain.limits import MAX_PAGE_SIZE
from app.domain.lines import Line
from app.domain.listings import Listing
from app.domain.needs import Need
from app.domain.offers import Offer
from app.domain.reviews import Review
from app.domain.templates import Template
from app.exports.reading import Rows
from app.policies import (
    accounts,
    contracts,
    deals,
    journal,
    listings,
    market,
    needs,
    people,
    shortlists,
)
from app.policies.payments import ledger
from app.policies.reviews import reviews
from app.policies.templates import templates
from app.services.reads import events, finance, milestones, webhooks
from app.services.reads.accounts import InvitationRow, SeatRow
from app.services.reads.clubs import ClubRow
from app.services.reads.contracts import RequestRow
from app.services.reads.deals import DealRow
from app.services.reads.market import own_strategy
from app.services.reads.paging import Page, PageRequest
from app.services.reads.shortlists import Entry as Watched
from app.services.reads.squads import Member
from app.services.sessions import Session

Batches = Callable[[Session], AsyncIterator[Sequence[Any]]]


@dataclass(slots=True)
class _Contract:
    id: UUID
    professional_id: UUID
    is_loan: bool
    deal_id: UUID | None
    starts_on: date | None
    ends_on: date | None
    salary_amount: Decimal | None
    salary_currency: str | None
    release_amount: Decimal | None
    release_currency: str | None


def whole(read: Callable[[Session], Awaitable[Sequence[Any]]]) -> Batches:
    async def batches(session: Session) -> AsyncIterator[Sequence[Any]]:
        yield await read(session)

    return batches


def every_page(read: Callable[[Session, PageRequest], Awaitable[Page[Any]]]) -> Batches:
    async def batches(session: Session) -> AsyncIterator[Sequence[Any]]:
        page = await read(session, PageRequest(MAX_PAGE_SIZE))
        yield page.nodes
        while page.has_next_page:
            page = await read(session, PageRequest(MAX_PAGE_SIZE, page.end_cursor))
            yield page.nodes

    return batches


_OFFERS = Rows(deals.offers, Offer, ("deal_id", "leg", "number"))


async def _offers(session: Session) -> AsyncIterator[Sequence[Offer]]:
    async for batch in _OFFERS(session):
        yield [replace(offer, state=offer.state_at(session.now)) for offer in batch]


SQUAD = Rows(people.squads, Member, ("sort_name",), own="squad_id")
DEALS = Rows(deals.deals, DealRow, ("updated_at",))
LEDGER = Rows(partial(ledger, direction=None), LedgerPayment, PAYMENT_ORDER)


async def _milestones(session: Session) -> AsyncIterator[Sequence[Any]]:
    async for batch in DEALS(session):
        yield list(chain(*await milestones.of_deals(session, [deal.id for deal in batch])))


HOLDINGS: dict[str, Batches] = {
    "club": Rows(market.clubs, ClubRow, own="id"),
    "strategy": whole(own_strategy),
    "seats": Rows(accounts.seats, SeatRow, ("created_at",)),
    "invitations": Rows(accounts.invitations, InvitationRow, ("expires_at",)),
    "squad": SQUAD,
    "contracts": Rows(contracts.own_contracts, _Contract, ("professional_id", "ends_on")),
    "contract_requests": Rows(contracts.contract_requests, RequestRow, ("asked_at",)),
    "permissions": Rows(people.permissions, Permission),
    "listings": Rows(
        partial(listings.listings, past_too=True), Listing, ("published_at",), "club_id"
    ),
    "needs": Rows(needs.needs, Need, ("created_at",), "club_id"),
    "applications": Rows(needs.applications, Application, ("applied_at",)),
    "shortlist": Rows(shortlists.shortlist, Watched, ("added_at",)),
    "deals": DEALS,
    "journal": Rows(journal.entries, Entry, ("deal_id", "at", "kind", "position")),
    "offers": _offers,
    "deductions": whole(finance.own_deductions),
    "milestones": _milestones,
    "payments": LEDGER,
    "reviews": Rows(reviews, Review, ("written_at",)),
    "templates": Rows(templates, Template, ("name",)),
    "webhooks": whole(webhooks.own),
    "events": every_page(lambda session, page: events.page(session, Stream.DEALS, page)),
    "market_events": every_page(lambda session, page: events.page(session, Stream.MARKET, page)),
}


def _plain(value: Any) -> object:
    if isinstance(value, Line):
        return {value.key: asdict(value)}
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, UUID):  # The driver's own subclass.
        return str(value)
    return sorted(value)


async def as_json(session: Session) -> AsyncIterator[bytes]:
    dump = partial(orjson.dumps, default=_plain, option=orjson.OPT_PASSTHROUGH_DATACLASS)
    yield b'{"exported_at":' + dump(session.now)
    for name, batches in HOLDINGS.items():
        yield b",\n" + dump(name) + b":["
        separator = b"\n"
        async for rows in batches(session):
            if rows:
                yield separator + b",\n".join(map(dump, rows))
                separator = b",\n"
        yield b"]"
    yield b"}\n"
