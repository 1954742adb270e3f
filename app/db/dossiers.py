"""Loading a person's dossier in one statement, and saving what the rules changed in it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import compress
from operator import attrgetter, ne
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import (
    ClauseElement,
    Select,
    Table,
    Text,
    Uuid,
    bindparam,
    exists,
    func,
    literal,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY

from app.db import tables
from app.db.budgets import revalue
from app.db.columns import Ids
from app.db.conduct import record_conduct
from app.db.database import Transaction
from app.db.exchange import latest_rates
from app.db.rows import changed_row, deleted_row, insert_given, new_row, new_rows
from app.db.statements import NOW, among, as_tuple, columns_for, field_names, nested, statement
from app.db.writes import Write
from app.domain.calendar import NEVER
from app.domain.deals import LIVE, Deal
from app.domain.dossier import Dossier, Knowledge, MarketSettings, Permission
from app.domain.finance.exchange import ExchangeRate
from app.domain.journal import Entry
from app.domain.listings import Listing
from app.domain.mandates import Mandate
from app.domain.negotiation.seating import Place, places
from app.domain.offers import Offer, OfferState
from app.domain.parties import Club
from app.domain.people import Person
from app.domain.tenures import ContractRequest, Tenure
from app.domain.windows import Window

# Ids of anything to load besides what is live: a finished deal, an old offer, another club.
_WANTED = bindparam("wanted", type_=Ids)
_subject = tables.professional.alias("subject")
SUBJECT_ID = _subject.c.id


def select_dossiers() -> Select[*tuple[Any, ...]]:
    """The people in `ids`. `assemble` takes these columns, then those of `Knowledge`."""
    person = _subject
    deal, offer, tenure, club = tables.deal, tables.offer, tables.tenure, tables.club
    mandate, listing, permission = tables.mandate, tables.listing, tables.permission
    request, ids = tables.contract_request, ARRAY(Uuid)
    relevant = or_(deal.c.stage.in_(sorted(LIVE)), deal.c.committed, among(deal.c.id, _WANTED))
    found = (
        select(
            func.array_agg(deal.c.id).label("deals"),
            func.array_agg(deal.c.acquiring_club_id).label("acquirers"),
            func.array_agg(deal.c.owning_club_id).label("owners"),
        )
        .where(deal.c.professional_id == person.c.id, relevant)
        .lateral("found")
    )
    held = tenure.c.professional_id == person.c.id
    holders = select(tenure.c.club_id).where(held).correlate(person).scalar_subquery()
    # Found once, where each person of a page would look up every id of that page.
    named = select(club.c.id).where(among(club.c.id, _WANTED)).correlate(None).scalar_subquery()
    club_ids = found.c.acquirers + found.c.owners
    club_ids += func.array(holders, type_=ids) + func.array(named, type_=ids)
    # A club that was merged away stays only in the deals that it already has.
    is_nameable = or_(
        club.c.merged_into.is_(None), among(club.c.id, found.c.acquirers + found.c.owners)
    )
    countries = select(club.c.country).where(among(club.c.id, found.c.acquirers)).correlate(found)
    judges_bids = (
        exists()
        .where(listing.c.professional_id == person.c.id, listing.c.withdrawn_at.is_(None))
        .where(listing.c.policy.bool_op("?")(literal("criteria", Text)))
        .correlate(person)
    )
    return (
        select(
            NOW,
            *columns_for(Person, person),
            nested(MarketSettings, tables.market_settings),
            nested(Club, club, among(club.c.id, club_ids), is_nameable),
            nested(Window, tables.window, tables.window.c.country.in_(countries)),
            nested(Tenure, tenure, held),
            nested(
                Mandate,
                mandate,
                mandate.c.professional_id == person.c.id,
                or_(mandate.c.until_at > NOW, among(mandate.c.id, _WANTED)),
            ),
            nested(
                Listing,
                listing,
                listing.c.professional_id == person.c.id,
                or_(listing.c.withdrawn_at.is_(None), among(listing.c.id, _WANTED)),
            ),
            nested(
                Permission,
                permission,
                permission.c.professional_id == person.c.id,
                permission.c.revoked_at.is_(None),
            ),
            nested(Deal, deal, among(deal.c.id, found.c.deals)),
            nested(Offer, offer, among(offer.c.deal_id, found.c.deals), offer.c.is_current),
            nested(Offer, offer, among(offer.c.id, _WANTED), ~offer.c.is_current),
            nested(ExchangeRate, latest_rates(), judges_bids),
            nested(ContractRequest, request, request.c.professional_id == person.c.id),
        )
        .join_from(person, found, true())
        .where(among(person.c.id))
    )


def assemble(now: datetime, *columns: Any) -> Dossier:
    person, rest = Person(*columns[:5]), columns[5:]
    (settings,), clubs, windows, tenures, mandates, listings, permissions, deals = rest[:8]
    current_offers, old_offers, rates, contract_requests, *knowledge = rest[8:]
    by_id = {deal.id: deal for deal in deals}
    for offer in current_offers + old_offers:
        if offer.deal_id in by_id:
            by_id[offer.deal_id].offers.append(offer)
    return Dossier(
        now=now,
        new_id=uuid4,
        settings=settings,
        knowledge=Knowledge(*knowledge),
        clubs={club.id: club for club in clubs},
        windows=windows,
        person=person,
        tenures=tenures,
        mandates=mandates,
        listings=listings,
        permissions=permissions,
        deals=deals,
        rates=rates,
        contract_requests=contract_requests,
    )


@dataclass(frozen=True)
class _Part:
    table: Table
    items: Callable[[Dossier], list[Any]]
    names: tuple[str, ...]
    values: Callable[[Any], tuple[Any, ...]]


def _part(table: Table, items: Callable[[Dossier], list[Any]], *names: str) -> _Part:
    names = names or tuple(table.c.keys())
    return _Part(table, items, names, attrgetter(*names))


def _offers_in_order(dossier: Dossier) -> list[Offer]:
    """The old open offer ends before the index allows a new one, which a draft may answer."""
    turns = {OfferState.SENT: 1, OfferState.DRAFT: 2}
    offers = (offer for deal in dossier.deals for offer in deal.offers)
    return sorted(offers, key=lambda offer: turns.get(offer.state, 0))


# The database fills in the position.
_LISTING_COLUMNS = [column.name for column in tables.listing.c if column.name != "position"]
# And the copies of his name.
_TENURE_COLUMNS = [c.name for c in tables.tenure.c if not c.name.startswith("person_")]
# In the order that their foreign keys need.
_PARTS = (
    _part(tables.professional, lambda dossier: [dossier.person], "id", "vouched"),
    _part(tables.mandate, attrgetter("mandates")),
    _part(tables.listing, attrgetter("listings"), *_LISTING_COLUMNS),
    _part(tables.permission, attrgetter("permissions")),
    _part(tables.deal, attrgetter("deals")),
    _part(tables.tenure, attrgetter("tenures"), *_TENURE_COLUMNS),
    _part(tables.contract_request, attrgetter("contract_requests")),
    _part(tables.offer, _offers_in_order),
)


class Snapshot:
    """A dossier's rows as they were loaded, from which a save writes only what differs."""

    def __init__(self, dossier: Dossier) -> None:
        self.rows = [
            {item.id: part.values(item) for item in part.items(dossier)} for part in _PARTS
        ]
        self._held = _days_held(dossier)

    def retimed_deals(self, dossier: Dossier) -> set[UUID]:
        """Those whose tenure now has other days, and so other wages."""
        return {deal_id for deal_id, *_ in self._held ^ _days_held(dossier)}

    def writes(self, dossier: Dossier) -> tuple[list[Write], list[Any]]:
        """For the rows that differ, and the items that those are of."""
        writes, written = [], []
        for part, before in zip(_PARTS, self.rows, strict=True):
            items = part.items(dossier)
            if before:
                kept = {item.id for item in items}
                writes += [deleted_row(part.table, id) for id in before if id not in kept]
            for item in items:
                old, new = before.get(item.id), part.values(item)
                if new != old:
                    writes.append(_write(part, item.id, old, new))
                    written.append(item)
        return writes, written

    async def save(self, tx: Transaction, dossier: Dossier, *audit: Write) -> None:
        """The `audit` goes in the same round trip as the last of its rows."""
        writes, written = self.writes(dossier)
        offers = [item for item in written if isinstance(item, Offer)]
        changed_ids = {item.id for item in written} | {offer.deal_id for offer in offers}
        changed_ids |= {event.deal_id for event in dossier.events}
        changed_ids |= (retimed := self.retimed_deals(dossier))
        changed = [deal for deal in dossier.deals if deal.id in changed_ids]
        if rows := [row for deal in changed for row in _place_rows(dossier, deal, offers)]:
            writes.append(Write(tables.place, _placing(), {"rows": rows}))
        await tx.write(*writes, *entry_rows(dossier.entries), *audit)
        if not_loaded := retimed - {deal.id for deal in changed}:
            await revalue(tx, not_loaded)
        await record_conduct(tx, [deal.id for deal in changed if deal.stage not in LIVE])


def _days_held(dossier: Dossier) -> set[tuple[UUID, date | None, date | None]]:
    return {(t.deal_id, t.starts_on, t.ends_on) for t in dossier.tenures if t.deal_id}


_ENTRY_COLUMNS = tuple(field_names(Entry))


def entry_rows(entries: Sequence[Entry]) -> list[Write]:
    return new_rows(tables.entry, _ENTRY_COLUMNS, entries)


def _write(part: _Part, id: UUID, old: tuple[Any, ...] | None, new: tuple[Any, ...]) -> Write:
    if old is None:
        return new_row(part.table, dict(zip(part.names, new, strict=True)))
    differing = compress(zip(part.names, new, strict=True), map(ne, old, new))
    return changed_row(part.table, id, dict(differing))


_PLACE_COLUMNS = tuple(field_names(Place))


def _place_rows(dossier: Dossier, deal: Deal, written: list[Offer]) -> Iterator[dict[str, Any]]:
    """A party's last activity moves only with what it was told, or with its own drafts."""
    events = [event for event in dossier.events if event.deal_id == deal.id]
    told = {party for event in events for party in event.recipients}
    drafters = {o.sent_by for o in written if o.deal_id == deal.id and o.number is None}
    # One statement writes a row once, and a merge can put one club on both sides of a clause.
    for place in {each.party_id: each for each in places(dossier, deal)}.values():
        touched = place.party_id in told or place.side in drafters or (events and not place.side)
        # A new agent joins the live deals only.
        if touched or not place.mandate_id or deal.stage in LIVE:
            yield vars(place) | {"updated_at": dossier.now if touched else NEVER}


@statement(as_tuple)
def _placing() -> ClauseElement:
    place = tables.place
    adding = insert_given(place, (*_PLACE_COLUMNS, "updated_at"))
    changes: dict[str, Any] = {
        name: adding.excluded[name] for name in _PLACE_COLUMNS if name not in place.primary_key.c
    }
    changes["updated_at"] = func.greatest(place.c.updated_at, adding.excluded.updated_at)
    return adding.on_conflict_do_update(index_elements=place.primary_key.c, set_=changes)
