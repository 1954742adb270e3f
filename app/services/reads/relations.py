"""Relations that a page brings in its own statement. Each is read through its own policy.

Their fields are `joinable`, and read for themselves wherever a parent comes without them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any, cast

from sqlalchemy import ClauseElement, ColumnElement, Label, select
from sqlalchemy.sql.visitors import replacement_traverse

from app.db.selections import ANY, EVERYTHING, Selection, below
from app.db.statements import Join, Joins, Statement, field_names, of_parent
from app.domain.events import Stream
from app.domain.listings import Listing
from app.domain.offers import Offer
from app.domain.words import Leg
from app.policies import deals, listings, market, people
from app.policies.views import View, Viewer
from app.services.reads import offers
from app.services.reads.clubs import ClubRow
from app.services.reads.paging import PageRequest
from app.services.reads.professionals import Name, ProfessionalRow

# From the relation's name, the viewer and what is used of it. None leaves it to its field.
Joining = Callable[[str, Viewer, Selection], Join | None]
Relations = tuple[tuple[str, Joining], ...]


def bringing(relations: Relations, viewer: Viewer, request: PageRequest) -> PageRequest:
    """The request, with those of the relations that its answer uses."""
    return replace(request, joins=joins_for(relations, viewer, request.of_rows))


@lru_cache(256)
def joins_for(relations: Relations, viewer: Viewer, selection: Selection) -> Joins:
    named = selection - EVERYTHING
    joins = (join(name, viewer, below(named, name)) for name, join in relations if name in named)
    return tuple(filter(None, joins))


class _Borrowing:
    """Notes what a relation takes from the tables that its parent's statement has joined."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.lent: dict[Any, Label[Any]] = {}

    def __call__(self, value: ColumnElement[Any]) -> ColumnElement[Any]:
        label = self.lent.setdefault(value, value.label(f"{self._name}_{len(self.lent)}"))
        return of_parent(label.name, value.type)


def _by_key(view: View, row_class: Any, key: str) -> Statement[Any]:
    # With a limit it can only be run row by row, which keeps the page's order.
    rows = view.rows(row_class).where(view.value("id") == of_parent(key)).limit(1)
    return Statement(rows, row_class)


@cache
def _club_of(viewer: Viewer, key: str) -> Statement[ClubRow]:
    return _by_key(market.clubs(viewer), ClubRow, key)


def _club(name: str, viewer: Viewer, selection: Selection) -> Join:
    return Join(name, _club_of(viewer, f"{name}_id").narrowed(selection, "id"))


@cache
def _name_of(key: str) -> Statement[Name]:
    return _by_key(people.names(), Name, key)


def _name(name: str, _: Viewer, selection: Selection) -> Join | None:
    is_enough = selection.issubset(field_names(Name))
    return Join(name, _name_of(f"{name}_id").narrowed(selection, "id")) if is_enough else None


@cache
def _whole_profile(name: str, viewer: Viewer) -> Join:
    """A found listing has its person joined, and whoever finds it sees his profile."""
    fields, borrow = people.fields(viewer), _Borrowing(name)
    row = select(*(borrow(fields[each].value).label(each) for each in field_names(ProfessionalRow)))
    return Join(name, Statement(row, ProfessionalRow), tuple(borrow.lent.values()))


def _profile(name: str, viewer: Viewer, selection: Selection) -> Join:
    whole = _whole_profile(name, viewer)
    return whole._replace(read=whole.read.narrowed(selection, "id"))


@cache
def _whole_leg(leg: Leg, name: str, viewer: Viewer) -> Join:
    """Its latest offer, or else a draft."""
    view, borrow = deals.current_offers_beside(viewer), _Borrowing(name)
    rows = view.rows(Offer).where(view.value("leg") == leg.value)
    first = rows.order_by(view["number"].sort_key).limit(1)

    def borrowed(element: Any, **_: Any) -> Any:
        return borrow(element) if deals.is_of_place(element) else None

    read = Statement(cast(ClauseElement, replacement_traverse(first, {}, borrowed)), Offer)
    wrap = partial(offers.request_with, leg)
    return Join(name, read, tuple(borrow.lent.values()), wrap)


def _leg(leg: Leg, name: str, viewer: Viewer, selection: Selection) -> Join | None:
    """One offer shows that there is a leg, and is enough for an answer that uses no draft."""
    if ANY in selection or "draft" in selection:
        return None
    whole = _whole_leg(leg, name, viewer)
    return whole._replace(read=offers.for_requests(whole.read, selection))


@cache
def _alerted_listing(viewer: Viewer) -> Statement[Listing]:
    """Whoever reads an alert sees its listing. A later statement could not rely on that."""
    is_alert = of_parent("stream") == Stream.MARKET.value
    view = replace(listings.listings_seen_beside(viewer), allowed=is_alert)
    return _by_key(view, Listing, "listing_id")


def _listing(name: str, viewer: Viewer, selection: Selection) -> Join:
    return Join(name, _alerted_listing(viewer).narrowed(selection, "id"))


OF_EVENTS: Relations = (("listing", _listing),)
OF_DEALS: Relations = (
    ("professional", _name),
    ("owning_club", _club),
    ("acquiring_club", _club),
    ("club_leg", partial(_leg, Leg.CLUB)),
    ("personal_leg", partial(_leg, Leg.PERSONAL)),
)
OF_FOUND_LISTINGS: Relations = (("professional", _profile), ("club", _club))
