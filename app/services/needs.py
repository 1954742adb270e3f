"""Use cases on a club's own needs."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement

from app.db import tables
from app.db.database import Transaction
from app.db.log import announce
from app.db.rows import insert_row, row_exists, update_row
from app.db.statements import only, statement
from app.domain import needs as rules
from app.domain.events import Announced
from app.domain.money import Money
from app.domain.names import search_keys
from app.domain.needs import LIVE_NEEDS, Need, NeedState
from app.domain.parties import Actor
from app.policies.needs import own_needs
from app.policies.views import Viewer
from app.services import rates
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.reads import clubs, market
from app.services.reads import needs as reads
from app.services.sessions import Session


def _columns(need: Need) -> dict[str, Any]:
    stored = [name for name in tables.need.c.keys() if hasattr(need, name)]  # noqa: SIM118
    return {name: getattr(need, name) for name in stored} | {"search_keys": search_keys(need.name)}


async def _positions(session: Session) -> list[str]:
    return [position.code for position in await market.positions(session)]


@statement(only)
def _kept(viewer: Viewer) -> ClauseElement:
    view = own_needs(viewer)
    return view.count().where(view.value("state").in_(sorted(LIVE_NEEDS)))


async def create(session: Session, given: dict[str, Any]) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await row_exists(tx, tables.club, actor.party_id, lock=True)
        inside = session.within(tx)
        kept = sum(await inside.fetch(_kept(actor.role)))
        need = rules.create(actor, uuid4(), given, kept, await _positions(inside), session.now)
        await insert_row(tx, tables.need, _columns(need) | {"created_at": session.now})
        return Outcome(need.id)

    await clubs.check_competitions(session, given["criteria"])
    return await change(session, work)


async def _change(
    session: Session,
    id: UUID,
    decide: Callable[[Transaction, Actor, Need], Awaitable[dict[str, Any]]],
) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await row_exists(tx, tables.need, id, lock=True)
        need = await reads.find(session.within(tx), id, "id")
        await update_row(tx, tables.need, id, await decide(tx, actor, need))
        return Outcome(id)

    return await change(session, work)


async def update(session: Session, id: UUID, changes: dict[str, Any]) -> Outcome:
    async def decide(tx: Transaction, actor: Actor, need: Need) -> dict[str, Any]:
        inside = session.within(tx)
        kept, positions = sum(await inside.fetch(_kept(actor.role))), await _positions(inside)
        return _columns(rules.update(need, actor, changes, kept, positions, session.now))

    await clubs.check_competitions(session, changes.get("criteria"))
    return await _change(session, id, decide)


async def publish(
    session: Session, id: UUID, deadline: datetime, budget: Money | None, anonymous: bool
) -> Outcome:
    async def decide(tx: Transaction, actor: Actor, need: Need) -> dict[str, Any]:
        published = rules.publish(need, actor, deadline, budget, anonymous, session.now)
        await announce(tx, Announced.NEED, id, session.now)
        return _columns(published)

    await rates.count_approach(session)
    return await _change(session, id, decide)


async def close(session: Session, id: UUID, state: NeedState) -> Outcome:
    async def decide(tx: Transaction, actor: Actor, need: Need) -> dict[str, Any]:
        rules.check_may_change(need, actor)
        return {"closed_as": state}

    return await _change(session, id, decide)
