"""Who sees agents and their mandates."""

from functools import cache

from sqlalchemy import FromClause, and_, false

from app.db import tables
from app.db.statements import NOW, Condition
from app.domain.parties import Actor, Role
from app.domain.refusals import forbidden
from app.policies.views import PARTY, View, Viewer, shown


def mandate_runs(mandate: FromClause) -> Condition:
    return and_(mandate.c.confirmed_at.is_not(None), mandate.c.until_at > NOW)


@cache
def mandates(viewer: Viewer) -> View:
    mandate = tables.mandate
    own: dict[Viewer, Condition] = {
        Role.AGENT: mandate.c.agent_id == PARTY,
        Role.PROFESSIONAL: mandate.c.professional_id == PARTY,
    }
    return View(mandate, shown(mandate, *mandate.c.keys()), own.get(viewer, false()))


def check_is_agent(actor: Actor) -> None:
    if actor.role is not Role.AGENT:
        raise forbidden("Only an agent has an agent's profile.")


@cache
def agents(viewer: Viewer) -> View:
    fields = shown(tables.agent, *tables.agent.c.keys())
    return View(tables.agent, fields) if viewer else View(tables.agent, fields, false())
