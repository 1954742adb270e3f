"""Whether a viewer sees one type of a person's data: by audience, by disclosure and by tier."""

from typing import Any
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    FromClause,
    and_,
    exists,
    false,
    func,
    literal,
    literal_column,
    or_,
    select,
    true,
)

from app.db import tables
from app.db.statements import NOW, Condition, among
from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES, Actor, Role, Tier
from app.domain.strategy import LEAST_TIER, Audience, DataType
from app.policies.deals import has_reached_person
from app.policies.holders import contract, in_free_window, is_adult, is_unkept, loan, owner, person
from app.policies.mandates import mandate_runs
from app.policies.views import PARTY, Viewer, likely, tier_reaches

# Parties that no seat has. A preview reads as one of them, through the same policies.
_STRANGER, ANY_COUNTERPARTY = UUID(int=2), UUID(int=3)
_STAND_INS = {
    Audience.PUBLIC: (Role.PROFESSIONAL, _STRANGER),
    Audience.CLUBS: (Role.OWNER, _STRANGER),
    Audience.COUNTERPARTY: (Role.OWNER, ANY_COUNTERPARTY),
}
IS_ANY_COUNTERPARTY = PARTY == ANY_COUNTERPARTY
IS_HOLDER = contract.c.club_id == PARTY
ANY_CLUB = Actor(_STRANGER, _STRANGER, Role.OWNER, _STRANGER, read_only=True)


def stand_in(actor: Actor, audience: Audience, tier: Tier) -> Actor | None:
    """One of the audience, who reads no higher a tier than the actor does."""
    if audience not in _STAND_INS:
        return None
    role, party_id = _STAND_INS[audience]
    lower = min(tier, actor.tier, key=lambda each: each.rank)
    return Actor(party_id, party_id, role, party_id, lower, read_only=True)


def is_himself(viewer: Viewer, id: ColumnElement[Any] = person.c.id) -> Condition:
    """The person, or his agent while the mandate runs."""
    if viewer is Role.AGENT:
        mandate = tables.mandate
        running = mandate.c.agent_id == PARTY, mandate_runs(mandate)
        clients = select(mandate.c.professional_id).where(*running).correlate(None)
        # As an array they are read once, and an index can find them.
        return among(id, func.array(clients.scalar_subquery()))
    return id == PARTY if viewer is Role.PROFESSIONAL else false()


def is_insider(viewer: Viewer) -> Condition:
    return IS_HOLDER if viewer in CLUB_ROLES else is_himself(viewer)


def audience_of(data_type: DataType) -> ColumnElement[Any]:
    name = tables.audience_column(data_type)
    return func.coalesce(owner.c[name], person.c[name])


def makes_counterparty(deal: FromClause, data_type: DataType) -> Condition:
    same_keeper = or_(contract.c.id.is_(None), deal.c.owning_club_id == contract.c.club_id)
    running = and_(deal.c.counterparty_until > NOW, same_keeper)
    return and_(running, has_reached_person(deal)) if data_type is DataType.CONTACT else running


def discloses_any(deal: FromClause) -> Condition:
    return deal.c.disclosed != literal_column("'{}'")


def discloses(deal: FromClause, data_type: DataType) -> Condition:
    """A disclosure ends when whoever made it no longer keeps the data."""
    return and_(
        # Implied by the next condition, but it is the one that the index knows.
        discloses_any(deal),
        among(literal(data_type.value), deal.c.disclosed),
        deal.c.owning_club_id.is_not_distinct_from(contract.c.club_id),
    )


def may_reach_clubs(data_type: DataType) -> Condition:
    return is_adult if data_type is DataType.CONTACT else true()


_granting = tables.deal.alias("granting")


def _has_deal(viewer: Viewer, data_type: DataType, *conditions: Condition) -> Condition:
    # What a scout saw through a deal would tell him of it.
    if viewer not in NEGOTIATING_ROLES:
        return false()
    own = and_(_granting.c.professional_id == person.c.id, _granting.c.acquiring_club_id == PARTY)
    found = exists().where(own, makes_counterparty(_granting, data_type), *conditions)
    return found.correlate_except(_granting)


def in_audience(viewer: Viewer, data_type: DataType, audience: ColumnElement[Any]) -> Condition:
    for_clubs = audience.in_([Audience.PUBLIC.value, Audience.CLUBS.value])
    public = and_(audience == Audience.PUBLIC.value, is_adult)
    if viewer in CLUB_ROLES:
        deals = or_(IS_ANY_COUNTERPARTY, _has_deal(viewer, data_type))
        within = or_(for_clubs, and_(audience == Audience.COUNTERPARTY.value, deals))
        return and_(within, may_reach_clubs(data_type))
    if viewer is Role.ADMIN:
        return or_(public, and_(for_clubs, is_unkept))
    return public


def sees(viewer: Viewer, data_type: DataType) -> Condition:
    disclosed = _has_deal(
        viewer, data_type, discloses(_granting, data_type), may_reach_clubs(data_type)
    )
    admitted = or_(
        is_insider(viewer), in_audience(viewer, data_type, audience_of(data_type)), disclosed
    )
    return and_(tier_reaches(viewer, LEAST_TIER[data_type]), likely(admitted))


def sees_profile(viewer: Viewer) -> Condition:
    if viewer is Role.ADMIN:
        return true()
    borrows = loan.c.club_id == PARTY if viewer in CLUB_ROLES else false()
    return likely(or_(sees(viewer, DataType.PROFILE), borrows))


def sees_dates(viewer: Viewer, regardless: Condition) -> Condition:
    """Contract data, which a club within its tier also sees where `regardless` holds."""
    by_strategy = sees(viewer, DataType.CONTRACT)
    if viewer not in CLUB_ROLES:
        return by_strategy
    return or_(by_strategy, and_(tier_reaches(viewer, LEAST_TIER[DataType.CONTRACT]), regardless))


def sees_last_day(viewer: Viewer) -> Condition:
    """A club cannot hide his right to leave."""
    return sees_dates(viewer, in_free_window)
