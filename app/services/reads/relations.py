"""Relations that a page brings in its own statement. Each is read through its own policy.

Their fields are `joinable`, and read for themselves wherever a parent comes without them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from sqlalchemy import Select

from app.db.selections import ANY, EVERYTHING, Selection, below
from app.db.statements import ID, Join, Joins, Statement, field_names
from app.domain.offers import Offer, OfferState
from app.domain.words import Leg
from app.policies import deals, market, people
from app.policies.views import View, Viewer
from app.services.reads import offers
from app.services.reads.clubs import ClubRow
from app.services.reads.paging import PageRequest
from app.services.reads.professionals import Name, ProfessionalRow


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    by: str
    # From the viewer and what is used of the relation. None leaves it to its field.
    read: Callable[[Viewer, Selection], Statement[Any] | None]
    wrap: Callable[[Any], Any] | None = None


def bringing(relations: tuple[Relation, ...], viewer: Viewer, request: PageRequest) -> PageRequest:
    """The request, with those of the relations that its answer uses."""
    return replace(request, joins=_joins(relations, viewer, request.of_rows))


@lru_cache(256)
def _joins(relations: tuple[Relation, ...], viewer: Viewer, selection: Selection) -> Joins:
    return tuple(
        Join(each.name, each.by, read, each.wrap)
        for each in relations
        if each.name in selection
        and (read := each.read(viewer, below(selection - EVERYTHING, each.name)))
    )


def _row_of(view: View, row_class: Any, field: str = "id") -> Select[*tuple[Any, ...]]:
    return view.rows(row_class).where(view[field].where(lambda column: column == ID))


@lru_cache(64)
def _by_id(view_of: Callable[..., View], row_class: Any, *viewer: Viewer) -> Statement[Any]:
    return Statement(_row_of(view_of(*viewer), row_class), row_class)


def _club(viewer: Viewer, selection: Selection) -> Statement[ClubRow]:
    return _by_id(market.clubs, ClubRow, viewer).narrowed(selection, "id")


def _profile(viewer: Viewer, selection: Selection) -> Statement[ProfessionalRow]:
    return _by_id(people.people, ProfessionalRow, viewer).narrowed(selection, "id")


def _name(_: Viewer, selection: Selection) -> Statement[Name] | None:
    is_enough = selection.issubset(field_names(Name))
    return _by_id(people.names, Name).narrowed(selection, "id") if is_enough else None


@lru_cache(64)
def _latest_first(viewer: Viewer, leg: Leg) -> Statement[Offer]:
    view = deals.current_offers(viewer)
    rows = _row_of(view, Offer, "deal_id").where(view.value("leg") == leg.value)
    return Statement(rows.order_by(view.value("state") == OfferState.DRAFT.value), Offer)


def _leg(name: str, leg: Leg) -> Relation:
    """One offer shows that there is a leg, and is enough for an answer that uses no draft."""

    def read(viewer: Viewer, selection: Selection) -> Statement[Offer] | None:
        if ANY in selection or "draft" in selection:
            return None
        return offers.for_requests(_latest_first(viewer, leg), selection)

    return Relation(name, "id", read, partial(offers.request_with, leg))


OF_DEALS = (
    Relation("professional", "professional_id", _name),
    Relation("owning_club", "owning_club_id", _club),
    Relation("acquiring_club", "acquiring_club_id", _club),
    _leg("club_leg", Leg.CLUB),
    _leg("personal_leg", Leg.PERSONAL),
)
# Whoever finds a listing sees its person's profile.
OF_FOUND_LISTINGS = (
    Relation("professional", "professional_id", _profile),
    Relation("club", "club_id", _club),
)
