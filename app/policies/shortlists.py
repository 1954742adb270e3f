"""A shortlist is its club's alone, and holds only those whom the club can still see."""

from functools import cache

from sqlalchemy import and_, false

from app.db import tables
from app.domain.parties import CLUB_ROLES, Actor
from app.domain.refusals import forbidden
from app.policies.audiences import sees_profile
from app.policies.holders import person, with_holders
from app.policies.views import PARTY, View, Viewer, shown


def check_keeps_shortlist(actor: Actor) -> None:
    if actor.role not in CLUB_ROLES:
        raise forbidden("Only a club keeps a shortlist.")


@cache
def shortlist(viewer: Viewer) -> View:
    entry = tables.shortlist_entry
    own = entry.c.club_id == PARTY if viewer in CLUB_ROLES else false()
    fields = shown(entry, "id", "professional_id", "note", "added_at")
    return View(with_holders(entry.join(person)), fields, and_(own, sees_profile(viewer)))
