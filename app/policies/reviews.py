"""A review is for its author and its subject. Others get a reputation, which names no deal."""

from functools import cache
from typing import Any

from sqlalchemy import (
    Select,
    Uuid,
    and_,
    column,
    func,
    or_,
    select,
    true,
    type_coerce,
)
from sqlalchemy.types import NullType

from app.db import tables
from app.db.conduct import kept_waits
from app.db.statements import IDS
from app.domain.parties import Tier
from app.domain.reviews import LATEST_DEALS
from app.policies.deals import is_own_place
from app.policies.views import PARTY, View, Viewer, shown, tier_reaches

_place, _review = tables.place, tables.review


@cache
def reviews(viewer: Viewer) -> View:
    own = or_(_review.c.author_id == PARTY, _review.c.subject_id == PARTY)
    allowed = and_(is_own_place(viewer), tier_reaches(viewer, Tier.FULL), own)
    source = _review.join(_place, _place.c.deal_id == _review.c.deal_id)
    return View(source, shown(_review, *_review.c.keys()), allowed)


def conduct() -> Select[*tuple[Any, ...]]:
    """Of the parties in `ids`, a row for each deal that counts. Only a `Reputation` may leave."""
    party = func.unnest(IDS).table_valued(column("id", Uuid)).render_derived("party")
    kept = tables.conduct
    # The driver's lists need no converting.
    lists = (type_coerce(each, NullType) for each in (kept.c.ratings, kept_waits()))
    latest = (
        select(kept.c.party_id, *lists)
        .where(kept.c.party_id == party.c.id)
        .order_by(kept.c.on_record_at.desc(), kept.c.deal_id.desc())
        .limit(LATEST_DEALS)
        .correlate(party)
        .lateral("latest")
    )
    return select(latest).join_from(party, latest, true())
