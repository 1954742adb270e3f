"""Who sees a listing. His own follows his own strategy, whatever his club's is."""

from functools import cache

from sqlalchemy import Text, and_, case, func, literal, or_

from app.db import tables
from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES
from app.domain.strategy import LEAST_TIER, DataType
from app.domain.words import DealType
from app.policies import people
from app.policies.audiences import (
    in_audience,
    is_himself,
    sees,
    sees_profile,
)
from app.policies.deals import without_seed
from app.policies.holders import contract, in_free_window, is_unattached, person, with_holders
from app.policies.views import (
    PARTY,
    Guarded,
    Indexing,
    Options,
    View,
    Viewer,
    likely,
    shown,
    tier_reaches,
)

_listing = tables.listing
_by_club = _listing.c.club_id.is_not(None)
_is_active = and_(
    _listing.c.withdrawn_at.is_(None),
    likely(
        or_(
            _listing.c.club_id == contract.c.club_id,
            and_(~_by_club, or_(is_unattached, in_free_window)),
        )
    ),
)


def _listed_types(viewer: Viewer) -> Guarded:
    """Those open to him, narrowed to the one that the listing names."""
    named = _listing.c.policy.op("->>", return_type=Text)(literal("deal_type"))
    only = case((_by_club, named), else_=DealType.FREE.value)
    return Options(
        {
            kind: and_(fit, likely(func.coalesce(only, kind.value) == kind.value))
            for kind, fit in people.fitting_types(viewer).items()
        }
    )


def _brief(viewer: Viewer) -> Guarded:
    if viewer in NEGOTIATING_ROLES:
        return Guarded(without_seed(_listing.c.brief), _listing.c.club_id == PARTY)
    is_his = and_(~_by_club, is_himself(viewer, _listing.c.professional_id))
    return Guarded(without_seed(_listing.c.brief), is_his)


def listings_seen_beside(viewer: Viewer) -> View:
    """Only for an id that another part of the same statement has found in `listings`."""
    return View(_listing, shown(_listing, *_listing.c.keys()) | {"brief": _brief(viewer)})


@cache
def listings(viewer: Viewer, *, past_too: bool = False) -> View:
    own_audience = person.c[tables.audience_column(DataType.LISTING)]
    sees_own = or_(is_himself(viewer), in_audience(viewer, DataType.LISTING, own_audience))
    seen = or_(and_(_by_club, sees(viewer, DataType.LISTING)), and_(~_by_club, sees_own))
    allowed = and_(_is_active, sees_profile(viewer), likely(seen))
    fields = dict(listings_seen_beside(viewer).fields)
    if past_too:
        # A former club keeps its old listing, and nothing of the person with it.
        lister = _listing.c.club_id == PARTY if viewer in CLUB_ROLES else is_himself(viewer)
        allowed = or_(allowed, lister)
        del fields["position"]
    else:
        searched = {"created_at": fields["published_at"], "deal_types": _listed_types(viewer)}
        fields = people.fields(viewer) | fields | searched
    within_tier = tier_reaches(viewer, LEAST_TIER[DataType.LISTING])
    indexing = None if past_too else Indexing(_listing.c.withdrawn_at.is_(None))
    return View(with_holders(_listing.join(person)), fields, and_(within_tier, allowed), indexing)
