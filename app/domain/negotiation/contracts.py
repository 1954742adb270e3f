"""Changing where a person stands without a new deal: early ends, and confirming a record."""

from collections.abc import Mapping

from app.domain.deals import DealStage
from app.domain.dossier import Dossier
from app.domain.events import Event, EventType
from app.domain.lines import RecallClause
from app.domain.money import Money, amount_of, checked_money, currency_of
from app.domain.negotiation.participants import Participant, check_approval
from app.domain.parties import ADMINS, Actor, Role, Tier
from app.domain.people import Standing
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, not_found, within
from app.domain.tenures import Contract, Tenure
from app.domain.terms import Terms
from app.domain.words import Leg, Side


def running_loan(me: Participant) -> tuple[Tenure, Terms]:
    """The loan that this deal registered, with what the clubs agreed about it."""
    me.check_stage(DealStage.REGISTERED)
    loan, offer = me.dossier.loan, me.deal.accepted(Leg.CLUB)
    running = loan and loan.deal_id == me.deal.id and me.deal.owning_club_id == me.dossier.owner_id
    if not (loan and offer and running):
        raise invalid("This deal is not a running loan.")
    return loan, offer.terms


def _may_recall(me: Participant, terms: Terms) -> bool:
    recalls = terms.lines_of(RecallClause)
    return me.side is Side.OWNING_CLUB and any(r.applies_on(me.dossier.today) for r in recalls)


def check_end_loan(me: Participant) -> tuple[Side, Tenure, Terms]:
    side = me.side_on(Leg.CLUB)
    loan, terms = running_loan(me)
    me.check_may_bind()
    if side in loan.end_asked_by and not _may_recall(me, terms):
        raise invalid("Your club has asked already; the other club must agree.")
    return side, loan, terms


def end_loan(me: Participant) -> None:
    side, loan, terms = check_end_loan(me)
    loan.end_asked_by |= {side}
    if _may_recall(me, terms) or loan.end_asked_by.issuperset(Leg.CLUB.sides):
        _end_now(me.dossier, loan)
        me.dossier.tell(me.deal, EventType.LOAN_ENDED, by=side)
    else:
        me.dossier.tell(me.deal, EventType.LOAN_END_REQUESTED, Leg.CLUB.sides, by=side)


def _end_now(dossier: Dossier, tenure: Tenure) -> None:
    tenure.cut(dossier.now, dossier.today_at(tenure.club_id))
    # Voiding a later registration must not bring back a tenure that was ended.
    tenure.signed_ends_on = tenure.ends_on


def end_contract_now(dossier: Dossier, contract: Tenure) -> None:
    if loan := dossier.loan:
        _end_now(dossier, loan)
        dossier.events.append(Event(EventType.LOAN_ENDED, (loan.club_id,), loan.deal_id))
    _end_now(dossier, contract)
    dossier.person.vouched = True


def _tell_of_contract(dossier: Dossier, contract: Tenure, what: EventType) -> None:
    confirmer = dossier.person.id if dossier.person.has_seat else ADMINS
    dossier.events.append(Event(what, (contract.club_id, confirmer)))


def propose_contract_end(dossier: Dossier, actor: Actor) -> None:
    contract = dossier.contract
    if contract is None or not actor.negotiates_for(contract.club_id):
        raise forbidden("Only his own club proposes to end his contract.")
    check_approval(dossier, actor)
    if contract.end_asked_by:
        raise invalid("That is already proposed; he or an admin must confirm it.")
    contract.end_asked_by = frozenset({Side.OWNING_CLUB})
    _tell_of_contract(dossier, contract, EventType.CONTRACT_END_REQUESTED)


def _contract_proposed_to_end(dossier: Dossier) -> Tenure:
    contract = dossier.contract
    if contract is None or not contract.end_asked_by:
        raise invalid("His club has not proposed to end his contract.")
    return contract


def confirm_contract_end(dossier: Dossier, actor: Actor) -> None:
    if not (dossier.is_himself(actor) or actor.role is Role.ADMIN):
        raise forbidden("Only the person himself or an admin confirms the end of a contract.")
    contract = _contract_proposed_to_end(dossier)
    if any(tenure.is_loan and tenure.from_at > dossier.now for tenure in dossier.tenures):
        message = "He is registered for a loan that rests on this contract."
        raise Refusal(ErrorCode.PERSON_COMMITTED, message)
    end_contract_now(dossier, contract)
    _tell_of_contract(dossier, contract, EventType.CONTRACT_ENDED)


def decline_contract_end(dossier: Dossier, actor: Actor) -> None:
    concerned = dossier.is_himself(actor) or actor.negotiates_for(dossier.owner_id)
    if not (concerned or actor.role is Role.ADMIN):
        raise forbidden("Only he, his club or an admin declines the end of a contract.")
    contract = _contract_proposed_to_end(dossier)
    contract.end_asked_by = frozenset()
    _tell_of_contract(dossier, contract, EventType.CONTRACT_END_DECLINED)


def confirm_standing(dossier: Dossier, actor: Actor, contract: Contract | None) -> None:
    """Says where an unconfirmed person stands: under that contract, or with none unattached."""
    unconfirmed = dossier.standing is Standing.UNCONFIRMED
    if contract is None:
        entitled = dossier.is_himself(actor)
    else:
        # Whether he has a seat is withheld from other clubs, so it counts only when it must.
        speaks_for_himself = unconfirmed and dossier.person.has_seat
        entitled = actor.negotiates_for(contract.club_id) and not speaks_for_himself
    if not (entitled or actor.role is Role.ADMIN):
        raise forbidden(
            "He confirms that he is unattached, and a club its own contract with someone "
            "who has no seat. Anything else needs an admin."
        )
    if not unconfirmed:
        raise invalid("Where he stands is already known.", "professionalId")
    if contract:
        with within("contract"):
            if contract.club_id not in dossier.clubs:
                raise not_found("club", "clubId")
            club = dossier.clubs[contract.club_id]
            tenure = contract.as_tenure(dossier.new_id(), dossier.person.id, club, dossier.now)
        dossier.tenures.append(tenure)
    dossier.person.vouched = True


def restate_pay(dossier: Dossier, actor: Actor, changes: Mapping[str, Money | None]) -> None:
    """For a contract that was signed elsewhere. `changes` has `yearlySalary` or `releaseClause`."""
    contract = dossier.contract
    if (
        contract is None
        or not actor.negotiates_for(contract.club_id)
        or actor.tier is not Tier.FULL
    ):
        raise forbidden("Only his club, in a seat that reads pay, records his pay.")
    check_approval(dossier, actor)
    if contract.deal_id:
        raise invalid(
            "This contract was agreed here, so only a renewal changes it.", "professionalId"
        )
    sums = {field: checked_money(money, field) for field, money in changes.items()}
    if "yearlySalary" in sums:
        pay = sums["yearlySalary"]
        contract.salary_amount, contract.salary_currency = amount_of(pay), currency_of(pay)
    if "releaseClause" in sums:
        price = sums["releaseClause"]
        contract.release_amount, contract.release_currency = amount_of(price), currency_of(price)
