"""Use cases on a person: adding him, editing his profile, and proposing his mandate."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, select

from app.db import tables
from app.db.database import Transaction
from app.db.rows import arabic_name_columns, insert_row, name_columns, row_exists, update_row
from app.db.statements import ID, columns_for, field_names, only, statement
from app.domain.money import amount_of, currency_of
from app.domain.negotiation import representation
from app.domain.negotiation.representation import Powers
from app.domain.parties import Actor, Club
from app.domain.people import Profile
from app.domain.refusals import invalid, not_found, within
from app.domain.tenures import Contract
from app.policies.authority import check_may_create_professional, check_may_edit_profile, signed_in
from app.policies.people import people
from app.policies.views import Viewer
from app.services import rates
from app.services.changes import change, confirm_actor
from app.services.commands import About, run_on
from app.services.outcomes import Outcome
from app.services.reads import agents
from app.services.sessions import Session


@statement(Club)
def _club(lock: bool) -> ClauseElement:
    club = tables.club
    found = select(*columns_for(Club, club)).where(club.c.id == ID, club.c.merged_into.is_(None))
    # It cannot be merged away until this commits.
    return found.with_for_update(read=True) if lock else found


async def club_on_file(tx: Transaction, id: UUID, *, lock: bool = True) -> Club:
    if club := await tx.first(_club(lock), {"id": id}):
        return club
    raise not_found("club", "clubId")


@statement(only)
def position_codes() -> ClauseElement:
    return select(tables.position.c.code).order_by(tables.position.c.code)


def profile_columns(profile: Profile, fields: Iterable[str]) -> dict[str, object]:
    columns: dict[str, object] = {}
    for field in fields:
        value = getattr(profile, field)
        if field == "name":
            columns |= name_columns(value)
        elif field == "arabic_name":
            columns |= arabic_name_columns(value)
        elif field == "market_value":
            columns |= {"value_amount": amount_of(value), "value_currency": currency_of(value)}
        else:
            columns[field] = value
    return columns


async def _checked(tx: Transaction, session: Session, profile: Profile, field: str) -> Profile:
    with within(field):
        checked = profile.checked(await tx.fetch(position_codes(), {}), session.now.date())
        for index, spell in enumerate(profile.training):
            if spell.club_id and not await row_exists(tx, tables.club, spell.club_id):
                raise not_found("club", "training", str(index), "clubId")
    return checked


async def create(session: Session, profile: Profile, contract: Contract | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_may_create_professional(actor, contract)
        checked = await _checked(tx, session, profile, "profile")
        id = uuid4()
        record = {"id": id, "vouched": True, "created_at": session.now}
        columns = profile_columns(checked, field_names(Profile))
        await insert_row(tx, tables.professional, record | columns)
        if contract:
            with within("contract"):
                club = await club_on_file(tx, contract.club_id)
                tenure = contract.as_tenure(uuid4(), id, club, session.now)
            await insert_row(tx, tables.tenure, asdict(tenure))
        return Outcome(id)

    return await change(session, work)


@dataclass(frozen=True, slots=True)
class _Record:
    name: str
    club_id: UUID | None
    vouched: bool
    has_seat: bool | None
    is_unkept: bool | None


@statement(_Record)
def _record(viewer: Viewer) -> ClauseElement:
    view = people(viewer)
    return view.rows(_Record).where(view.value("id") == ID)


async def update(session: Session, id: UUID, changes: dict[str, Any]) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await row_exists(tx, tables.professional, id, lock=True)
        actor = await confirm_actor(tx, session)
        record = await tx.first(_record(actor.role), session.values(id=id))
        if record is None:
            raise not_found("professional", "professionalId")
        check_may_edit_profile(actor, id, record.club_id, bool(record.is_unkept), changes)
        # An import rewrites a record that nobody has vouched for.
        vouched = record.vouched or record.club_id is not None
        if not (vouched or record.has_seat):
            raise invalid("Say where he stands first, with professionalConfirm.", "professionalId")
        checked = await _checked(tx, session, replace(Profile(record.name), **changes), "changes")
        columns = profile_columns(checked, changes) | {"vouched": vouched}
        await update_row(tx, tables.professional, id, columns)
        return Outcome(id, detail=", ".join(changes))

    return await change(session, work)


async def propose_mandate(
    session: Session, professional_id: UUID, agent_id: UUID, powers: Powers
) -> Outcome:
    signed_in(session.actor)
    await rates.count_approach(session)
    if not (await agents.by_ids(session, [agent_id]))[0]:
        raise not_found("agent", "agentId")

    command = partial(representation.propose, agent_id=agent_id, powers=powers)
    return await run_on(session, About.PERSON, professional_id, command)
