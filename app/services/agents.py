"""An agent's own profile."""

from app.db import tables
from app.db.database import Transaction
from app.db.rows import update_row
from app.domain.agents import Availability, clean_tags
from app.domain.parties import Actor
from app.domain.refusals import invalid
from app.policies.mandates import check_is_agent
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.sessions import Session


async def update_profile(
    session: Session, tags: list[str] | None, availability: Availability | None
) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_is_agent(actor)
        given = {"tags": None if tags is None else clean_tags(tags), "availability": availability}
        changes = {name: value for name, value in given.items() if value is not None}
        if not changes:
            raise invalid("Give the tags, the availability, or both.")
        await update_row(tx, tables.agent, actor.party_id, changes)
        return Outcome(actor.party_id)

    return await change(session, work)
