"""A club's templates are for those of its seats that could send them."""

from functools import cache

from sqlalchemy import and_, false

from app.db import tables
from app.domain import parties
from app.domain.parties import NEGOTIATING_ROLES, Actor
from app.domain.refusals import forbidden
from app.domain.words import Leg
from app.policies.deals import tier_reads
from app.policies.views import PARTY, View, Viewer, shown


def check_keeps_templates(actor: Actor, leg: Leg) -> None:
    if actor.role not in NEGOTIATING_ROLES:
        raise forbidden("Only a club's owners and negotiators keep templates.")
    if not parties.tier_reads(actor.tier, leg):
        raise forbidden("Your seat does not read pay, so it keeps no personal terms.")


@cache
def templates(viewer: Viewer) -> View:
    table = tables.template
    own = table.c.club_id == PARTY if viewer in NEGOTIATING_ROLES else false()
    fields = shown(table, "id", "name", "leg", "terms")
    return View(table, fields, and_(own, tier_reads(viewer, table.c.leg)))
