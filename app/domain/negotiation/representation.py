"""Proposing, confirming and ending a mandate."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import auto
from uuid import UUID

from app.domain.calendar import add_months, end_of
from app.domain.deals import LIVE
from app.domain.dossier import Dossier
from app.domain.events import Event, EventType
from app.domain.mandates import MAX_MANDATE_MONTHS, Mandate
from app.domain.parties import Actor, Role
from app.domain.refusals import forbidden, invalid, not_found, passes
from app.domain.words import Side, Word


class MandateAction(Word):
    """Something that is the viewer's to do to a mandate."""

    CONFIRM = auto()
    END = auto()


@dataclass(frozen=True, slots=True)
class Powers:
    ends_on: date
    may_answer: bool = False
    may_consent: bool = False


def _is_one_of_the_two(actor: Actor, person_id: UUID, agent_id: UUID) -> bool:
    seat = (actor.role, actor.party_id)
    return seat in ((Role.AGENT, agent_id), (Role.PROFESSIONAL, person_id))


def check_has_mandates(actor: Actor) -> None:
    if actor.role not in (Role.AGENT, Role.PROFESSIONAL):
        raise forbidden("Only a person or an agent has mandates.")


def propose(dossier: Dossier, actor: Actor, agent_id: UUID, powers: Powers) -> Mandate:
    check_has_mandates(actor)
    if not _is_one_of_the_two(actor, dossier.person.id, agent_id):
        raise forbidden("You propose a mandate for yourself only.")
    if not dossier.today <= powers.ends_on <= add_months(dossier.today, MAX_MANDATE_MONTHS):
        raise invalid("A mandate must end between today and two years from now.", "endsOn")
    for earlier in dossier.mandates:
        if earlier.agent_id == agent_id and not earlier.confirmed_at:
            earlier.until_at = min(earlier.until_at, dossier.now)
    mandate = Mandate(
        id=dossier.new_id(),
        professional_id=dossier.person.id,
        agent_id=agent_id,
        proposed_by_agent=actor.role is Role.AGENT,
        ends_on=powers.ends_on,
        may_answer=powers.may_answer,
        may_consent=powers.may_consent,
        until_at=end_of(powers.ends_on, dossier.zone_of(dossier.owner_id)),
    )
    dossier.mandates.append(mandate)
    return mandate


def _find(dossier: Dossier, mandate_id: UUID) -> Mandate:
    for mandate in dossier.mandates:
        if mandate.id == mandate_id:
            return mandate
    raise not_found("mandate", "id")


def _check_may_end(mandate: Mandate, actor: Actor, now: datetime) -> None:
    if not _is_one_of_the_two(actor, mandate.professional_id, mandate.agent_id):
        raise not_found("mandate", "id")
    if mandate.until_at <= now:
        raise invalid("That mandate has ended.", "id")


def _check_may_confirm(mandate: Mandate, actor: Actor, now: datetime) -> None:
    _check_may_end(mandate, actor, now)
    if mandate.proposed_by_agent == (actor.role is Role.AGENT):
        raise forbidden("The other of the two confirms a mandate that you proposed.")
    if mandate.confirmed_at:
        raise invalid("That mandate runs already.", "id")


def confirm(dossier: Dossier, actor: Actor, mandate_id: UUID) -> None:
    mandate = _find(dossier, mandate_id)
    _check_may_confirm(mandate, actor, dossier.now)
    if dossier.mandate:
        raise invalid("One mandate runs at a time; the running one must end first.", "id")
    mandate.confirmed_at = dossier.now
    for deal in dossier.deals:
        if deal.stage in LIVE and Side.PROFESSIONAL in deal.reached:
            dossier.events.append(Event(EventType.DEAL_REACHED_YOU, (mandate.agent_id,), deal.id))


def end(dossier: Dossier, actor: Actor, mandate_id: UUID) -> None:
    mandate = _find(dossier, mandate_id)
    _check_may_end(mandate, actor, dossier.now)
    mandate.until_at = dossier.now


def mandate_actions(mandate: Mandate, actor: Actor, now: datetime) -> list[MandateAction]:
    """CONFIRM stays while another mandate runs, so that it tells no agent of a rival."""
    allowed = {
        MandateAction.CONFIRM: passes(lambda: _check_may_confirm(mandate, actor, now)),
        MandateAction.END: passes(lambda: _check_may_end(mandate, actor, now)),
    }
    return [action for action, ok in allowed.items() if ok]
