"""Use cases by which admins set the market up, and clubs their own settings."""

from dataclasses import asdict
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, Text, bindparam, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.rows import arabic_name_columns, delete_row, insert_row, name_columns, update_row
from app.db.statements import NOW, as_tuple, statement
from app.domain.accounts import clean_email
from app.domain.countries import TIME_ZONES, clean_country
from app.domain.deals import DealStage
from app.domain.inputs import check_between, clean_arabic_name, clean_name
from app.domain.limits import MAX_OFFER_DAYS
from app.domain.parties import Actor, ActorType
from app.domain.refusals import not_found
from app.domain.strategy import Audience, DataType
from app.domain.windows import Window
from app.policies.authority import (
    check_admin,
    check_club_owner,
    check_may_name_club,
    check_may_set_strategy,
)
from app.services.changes import change
from app.services.commands import wait_for_commands
from app.services.outcomes import Outcome
from app.services.professionals import club_on_file
from app.services.reads.market import DirectApproach
from app.services.sessions import Session


def club_columns(name: str, country: str) -> dict[str, Any]:
    return name_columns(name) | {"country": country, "time_zone": TIME_ZONES[country]}


async def create_club(
    session: Session, name: str, country: str, email: str | None, arabic_name: str | None
) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        club = club_columns(clean_name(name), clean_country(country, "country"))
        club |= arabic_name_columns(clean_arabic_name(arabic_name))
        club["contact_email"] = clean_email(email, "contactEmail") if email else None
        await insert_row(tx, tables.club, club | {"id": (id := uuid4())})
        return Outcome(id)

    return await change(session, work)


async def set_arabic_name(session: Session, club_id: UUID, name: str | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_may_name_club(actor, club_id)
        await club_on_file(tx, club_id)
        await update_row(tx, tables.club, club_id, arabic_name_columns(clean_arabic_name(name)))
        return Outcome(club_id)

    return await change(session, work)


async def create_agent(session: Session, name: str, licence_number: str | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        licence = clean_name(licence_number, "licenceNumber") if licence_number else None
        agent = {"id": (id := uuid4()), "licence_number": licence}
        await insert_row(tx, tables.agent, agent | name_columns(clean_name(name)))
        return Outcome(id)

    return await change(session, work)


@statement(as_tuple)
def _waking_agreed_deals() -> ClauseElement:
    """So that they are reminded before the new window closes."""
    deal, club = tables.deal, tables.club
    there = (
        club.c.id == deal.c.acquiring_club_id,
        club.c.country == bindparam("country", type_=Text),
    )
    return update(deal).where(deal.c.stage == DealStage.AGREED.value, *there).values(due_at=NOW)


async def create_window(session: Session, window: Window) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        checked = window.checked()
        await insert_row(tx, tables.window, asdict(checked))
        await tx.fetch(_waking_agreed_deals(), session.values(country=checked.country))
        return Outcome(window.id, result=checked, detail=f"{checked.country} {checked.season}")

    return await change(session, work)


async def delete_window(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        if not await delete_row(tx, tables.window, id):
            raise not_found("window", "id")
        return Outcome(id)

    return await change(session, work)


@statement(as_tuple)
def _settings() -> ClauseElement:
    return select(tables.market_settings.c.id, tables.market_settings.c.barred_from_approaching)


async def _lock_settings(tx: Transaction, actor: Actor) -> tuple[Any, ...]:
    """Once this commits, no command on any server still runs under the old settings."""
    check_admin(actor)
    await wait_for_commands(tx)
    (row,) = await tx.fetch(_settings(), {})
    return row


async def set_direct_approach(session: Session, who: ActorType, enabled: bool) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        id, barred = await _lock_settings(tx, actor)
        session.read_clock()
        barred = barred - {who} if enabled else barred | {who}
        await update_row(tx, tables.market_settings, id, {"barred_from_approaching": barred})
        setting = DirectApproach(who, enabled)
        return Outcome(result=setting, detail=f"{who} {'on' if enabled else 'off'}")

    return await change(session, work)


async def set_offer_days(session: Session, days: int) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        id, _ = await _lock_settings(tx, actor)
        check_between(days, 1, MAX_OFFER_DAYS, "days")
        await update_row(tx, tables.market_settings, id, {"offer_days": days})
        return Outcome(result=days, detail=f"{days} days")

    return await change(session, work)


async def set_visibility(session: Session, data_type: DataType, audience: Audience) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_may_set_strategy(actor)
        table = tables.club if actor.club_id else tables.professional
        await update_row(tx, table, actor.party_id, {tables.audience_column(data_type): audience})
        return Outcome(actor.party_id, detail=f"{data_type} {audience}")

    return await change(session, work)


async def set_approval(session: Session, enabled: bool) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_club_owner(actor)
        await update_row(tx, tables.club, actor.party_id, {"approval_required": enabled})
        return Outcome(actor.party_id, detail="on" if enabled else "off")

    return await change(session, work)
