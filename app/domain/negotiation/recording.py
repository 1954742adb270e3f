"""A club puts on file a contract that was signed elsewhere. Its word never stands in for consent.

`contractRecord` and a squad's upload both come through `record`.
"""

from datetime import date
from enum import Enum, auto
from uuid import UUID

from app.domain.dossier import Dossier
from app.domain.events import Event, EventType
from app.domain.inputs import check_order
from app.domain.negotiation.contracts import end_contract_now
from app.domain.negotiation.participants import check_approval
from app.domain.parties import ADMINS, Actor, Role, Tier
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, not_found, passes
from app.domain.tenures import PAY_FIELDS, Contract, ContractRequest, Tenure, until_of
from app.domain.words import Word


class ContractRequestAction(Word):
    """Something that is the viewer's to do to a contract request."""

    CONFIRM = auto()
    DECLINE = auto()


class Recorded(Enum):
    AT_ONCE = auto()
    WAITS = auto()


def check_may_record(actor: Actor, contract: Contract) -> None:
    if not actor.negotiates_for(contract.club_id):
        raise forbidden("A club records only its own contracts.")
    if actor.tier is Tier.BASIC:
        raise forbidden("Your seat does not read contracts.")
    if actor.tier is not Tier.FULL and (contract.yearly_salary or contract.release_clause):
        raise forbidden("Your seat does not read pay.")


def record(dossier: Dossier, actor: Actor, contract: Contract) -> Recorded:
    """What the contract leaves out stays as it is."""
    check_may_record(actor, contract)
    check_approval(dossier, actor)
    stated = _as_tenure(dossier, contract)
    held = dossier.contract
    if held and held.club_id == stated.club_id:
        return _correct(dossier, held, stated)
    # Only the confirmation can be refused for what this club may not see.
    if held or dossier.person.has_seat or _is_committed(dossier):
        return _ask(dossier, stated)
    dossier.join(stated)
    return Recorded.AT_ONCE


def _as_tenure(dossier: Dossier, contract: Contract) -> Tenure:
    club = dossier.clubs[contract.club_id]
    tenure = contract.as_tenure(dossier.new_id(), dossier.person.id, club, dossier.now)
    if tenure.until_at <= dossier.now:
        message = "That last day has passed. An early end takes contractEndPropose."
        raise invalid(message, "endsOn")
    return tenure


def _correct(dossier: Dossier, held: Tenure, stated: Tenure) -> Recorded:
    names = ("starts_on", "ends_on", *PAY_FIELDS)
    given = {name: value for name in names if (value := getattr(stated, name)) is not None}
    changes = {name: value for name, value in given.items() if value != getattr(held, name)}
    if changes and held.deal_id:
        raise invalid("This contract was agreed here, so only a renewal changes it.")
    last_day = changes.pop("ends_on", None)
    if last_day:
        _check_last_day(dossier, last_day)
    check_order(stated.starts_on, held.ends_on, "startsOn")
    for name, value in changes.items():
        setattr(held, name, value)
    if "starts_on" in changes:
        held.season = stated.season
    # An import of the market rewrites a record that nobody has vouched for.
    dossier.person.vouched = True
    if last_day and dossier.person.has_seat:
        return _ask(dossier, _as_tenure(dossier, Contract(held.club_id, last_day)))
    if last_day:
        _move_last_day(dossier, held, last_day)
    return Recorded.AT_ONCE


def _is_committed(dossier: Dossier) -> bool:
    ahead = any(tenure.from_at > dossier.now for tenure in dossier.tenures)
    return ahead or any(deal.committed for deal in dossier.deals)


def _check_uncommitted(dossier: Dossier) -> None:
    if _is_committed(dossier):
        raise Refusal(ErrorCode.PERSON_COMMITTED, "A move of his is agreed, and rests on that.")


def _check_last_day(dossier: Dossier, last_day: date) -> None:
    _check_uncommitted(dossier)
    loan = dossier.loan
    if loan and loan.ends_on and loan.ends_on > last_day:
        raise Refusal(ErrorCode.ON_LOAN, "His loan runs past that day.", ("endsOn",))


def _move_last_day(dossier: Dossier, held: Tenure, last_day: date) -> None:
    held.ends_on, held.until_at = last_day, until_of(last_day, dossier.zone_of(held.club_id))
    dossier.contract_requests = [r for r in dossier.contract_requests if r.club_id != held.club_id]


def _ask(dossier: Dossier, stated: Tenure) -> Recorded:
    """Other terms make a new request, so that what is confirmed is what was read."""
    held, requests = dossier.contract, dossier.contract_requests
    request = ContractRequest(
        dossier.new_id(),
        dossier.person.id,
        stated.club_id,
        held.id if held else None,
        dossier.now,
        stated.starts_on,
        stated.ends_on,
        *(getattr(stated, name) for name in PAY_FIELDS),
    )
    earlier = request_by(dossier, stated.club_id)
    if earlier is None or earlier.contract != request.contract:
        dossier.contract_requests = [*(each for each in requests if each is not earlier), request]
        _tell(dossier, EventType.CONTRACT_RECORD_REQUESTED, stated.club_id, dossier.owner_id)
    return Recorded.WAITS


def request_by(dossier: Dossier, club_id: UUID) -> ContractRequest | None:
    return next((each for each in dossier.contract_requests if each.club_id == club_id), None)


def _tell(dossier: Dossier, what: EventType, *club_ids: UUID | None) -> None:
    person, mandate = dossier.person, dossier.mandate
    held = dossier.contract
    needs_admin = not person.has_seat or bool(held and held.deal_id)
    parties = (
        *club_ids,
        person.id if person.has_seat else None,
        mandate.agent_id if mandate else None,
        ADMINS if needs_admin and what is not EventType.CONTRACT_RECORDED else None,
    )
    dossier.events.append(Event(what, tuple(dict.fromkeys(filter(None, parties)))))


def _find(dossier: Dossier, request_id: UUID) -> ContractRequest:
    for request in dossier.contract_requests:
        if request.id == request_id:
            return request
    raise not_found("contract request", "id")


def _check_confirmer(dossier: Dossier, actor: Actor, request_id: UUID) -> ContractRequest:
    request, held = _find(dossier, request_id), dossier.contract
    if not (dossier.is_himself(actor) or actor.role is Role.ADMIN):
        raise forbidden("Only the person himself or an admin confirms a contract.")
    if held and held.deal_id and actor.role is not Role.ADMIN:
        raise forbidden("Your contract was agreed here, so only an admin can set it aside.")
    return request


def confirm(dossier: Dossier, actor: Actor, request_id: UUID) -> None:
    request, held = _check_confirmer(dossier, actor, request_id), dossier.contract
    stated = _as_tenure(dossier, request.contract)
    if held and held.club_id == stated.club_id:
        if stated.ends_on:
            _check_last_day(dossier, stated.ends_on)
            _move_last_day(dossier, held, stated.ends_on)
    else:
        _check_uncommitted(dossier)
        if held:
            end_contract_now(dossier, held)
            dossier.events.append(Event(EventType.CONTRACT_ENDED, (held.club_id,)))
        dossier.join(stated)
    dossier.contract_requests = [each for each in dossier.contract_requests if each is not request]
    _tell(dossier, EventType.CONTRACT_RECORDED, stated.club_id)


def _check_decliner(dossier: Dossier, actor: Actor, request_id: UUID) -> ContractRequest:
    request = _find(dossier, request_id)
    is_concerned_club = any(map(actor.negotiates_for, (request.club_id, dossier.owner_id)))
    if not (dossier.is_himself(actor) or is_concerned_club or actor.role is Role.ADMIN):
        raise forbidden("Only he, his club, the club that asks or an admin declines a contract.")
    return request


def decline(dossier: Dossier, actor: Actor, request_id: UUID) -> None:
    request = _check_decliner(dossier, actor, request_id)
    dossier.contract_requests.remove(request)
    _tell(dossier, EventType.CONTRACT_RECORD_DECLINED, request.club_id, dossier.owner_id)


def request_actions(dossier: Dossier, actor: Actor, id: UUID) -> list[ContractRequestAction]:
    allowed = {
        ContractRequestAction.CONFIRM: passes(lambda: _check_confirmer(dossier, actor, id)),
        ContractRequestAction.DECLINE: passes(lambda: _check_decliner(dossier, actor, id)),
    }
    return [action for action, ok in allowed.items() if ok]
