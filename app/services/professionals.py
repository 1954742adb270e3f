"""Use cases on a person: adding him, and proposing his mandate."""

from dataclasses import asdict
from functools import partial
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, select

from app.db import tables
from app.db.database import Transaction
from app.db.rows import insert_row, name_columns
from app.db.statements import ID, columns_for, statement
from app.domain.money import amount_of, currency_of
from app.domain.negotiation import representation
from app.domain.negotiation.representation import Powers
from app.domain.parties import Actor, Club
from app.domain.people import Profile
from app.domain.refusals import not_found, within
from app.domain.tenures import Contract
from app.policies.authority import check_may_create_professional, signed_in
from app.services.changes import Outcome, change
from app.services.commands import About, run_on
from app.services.reads import agents, market
from app.services.sessions import Session


@statement(Club)
def _club() -> ClauseElement:
    return select(*columns_for(Club, tables.club)).where(tables.club.c.id == ID)


def profile_columns(profile: Profile) -> dict[str, object]:
    return name_columns(profile.name) | {
        "profile_type": profile.profile_type,
        "born_on": profile.born_on,
        "position": profile.position,
        "nationalities": profile.nationalities,
        "foot": profile.foot,
        "height_cm": profile.height_cm,
        "value_amount": amount_of(profile.market_value),
        "value_currency": currency_of(profile.market_value),
    }


async def create(session: Session, profile: Profile, contract: Contract | None) -> Outcome:
    positions = [position.code for position in await market.positions(session)]

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_may_create_professional(actor, contract)
        with within("profile"):
            checked = profile.checked(positions, session.now.date())
        id = uuid4()
        record = {"id": id, "email": checked.email, "vouched": True, "created_at": session.now}
        await insert_row(tx, tables.professional, record | profile_columns(checked))
        if contract:
            club = await tx.first(_club(), {"id": contract.club_id})
            with within("contract"):
                if club is None:
                    raise not_found("club", "clubId")
                tenure = contract.as_tenure(uuid4(), id, club, session.now)
            await insert_row(tx, tables.tenure, asdict(tenure))
        return Outcome(id)

    return await change(session, work)


async def propose_mandate(
    session: Session, professional_id: UUID, agent_id: UUID, powers: Powers
) -> Outcome:
    signed_in(session.actor)
    if not (await agents.by_ids(session, [agent_id]))[0]:
        raise not_found("agent", "agentId")

    command = partial(representation.propose, agent_id=agent_id, powers=powers)
    return await run_on(session, About.PERSON, professional_id, command)
