"""Answering a need, and taking a candidate up into a deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import auto
from uuid import UUID

from app.domain import needs
from app.domain.applications import Application, ApplicationState
from app.domain.criteria import Criterion, Facts, Result, Verdict, evaluate
from app.domain.deals import Route
from app.domain.dossier import Dossier
from app.domain.events import Event, EventType
from app.domain.finance.exchange import ExchangeRate
from app.domain.money import Money, amount_of, checked_money, currency_of
from app.domain.needs import Need, NeedState
from app.domain.negotiation.fit import unavailable
from app.domain.negotiation.opening import check_first_of_its_kind, new_deal
from app.domain.negotiation.participants import Participant, check_mandate
from app.domain.negotiation.proposing import Proposal, prepare, submit
from app.domain.offers import Offer
from app.domain.parties import NEGOTIATING_ROLES, Actor, Tier
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, passes
from app.domain.words import DealType, Side, Word


class NeedAction(Word):
    """Something that the viewer can do with a need now. OFFER also depends on whom he names."""

    UPDATE = auto()
    PUBLISH = auto()
    FILL = auto()
    WITHDRAW = auto()
    NOMINATE = auto()
    OFFER = auto()


class ApplicationAction(Word):
    """Something that the viewer can do with an application now."""

    TAKE_UP = auto()
    DECLINE = auto()
    WITHDRAW = auto()


@dataclass(frozen=True, slots=True)
class Candidate:
    dossier: Dossier
    # What any member club sees of him. What only the publisher sees would tell of its deals.
    facts: Facts
    # Those of his applications that the actor sees.
    applications: Sequence[Application]


def _applicant(dossier: Dossier, actor: Actor) -> UUID | None:
    """The club for which the actor would offer him, or None for his own side."""
    if actor.negotiates_for(dossier.owner_id):
        return actor.party_id
    if not dossier.is_person_or_agent(actor):
        raise forbidden("Only he, his agent or his own club puts him forward.")
    check_mandate(dossier, actor)
    return None


def _check_may_answer(need: Need, actor: Actor) -> None:
    if actor.club_id and actor.club_id == need.club_id:
        raise forbidden("A club does not answer its own need.")
    if need.tests_pay and actor.tier is not Tier.FULL:
        raise forbidden("This need tests his pay, which your seat does not read.")
    need.check_state(NeedState.OPEN)


def _check_may_open_talks(dossier: Dossier, club_id: UUID | None) -> None:
    if DealType.FREE not in dossier.deal_types and not dossier.permits(club_id):
        raise Refusal(
            ErrorCode.OWNER_CONSENT_REQUIRED,
            "He opens talks only when unattached, in his free window, or with a permission.",
            changes_on=dossier.free_window_opens_on,
        )


def _unmet(result: Result) -> Refusal:
    criterion = f"the need's {result.criterion.spoken} criterion"
    if result.verdict is Verdict.MISSED:
        message = (
            f"He misses {criterion}, which is {'required' if result.required else 'preferred'}."
        )
    else:
        message = f"The club cannot tell whether he meets {criterion}."
    return Refusal(ErrorCode.CRITERION_MISSED, message, rule=result.criterion)


def _application(
    candidate: Candidate,
    actor: Actor,
    need: Need,
    rates: Sequence[ExchangeRate],
    asking: Money | None = None,
) -> Application:
    dossier = candidate.dossier
    club_id = _applicant(dossier, actor)
    _check_may_answer(need, actor)
    if any(held and held.club_id == need.club_id for held in (dossier.contract, dossier.loan)):
        raise forbidden("He is on that club's roster already.")
    if club_id is None:
        _check_may_open_talks(dossier, need.club_id)
    for earlier in candidate.applications:
        same = (earlier.need_id, earlier.club_id) == (need.id, club_id)
        if same and earlier.state is not ApplicationState.WITHDRAWN:
            raise invalid("Your side has put him forward for this need already.", "professionalId")
    asking = checked_money(asking, "asking")
    if asking and club_id is None:
        raise invalid("Only a club that offers him names an asking price.", "asking")
    facts = {**candidate.facts, Criterion.ASKING: asking} if asking else candidate.facts
    results = evaluate(need.criteria.tests(rates), facts)
    for result in results:
        if result.required and result.verdict is Verdict.MISSED:
            raise _unmet(result)
    return Application(
        id=dossier.new_id(),
        need_id=need.id,
        professional_id=dossier.person.id,
        club_id=club_id,
        asking_amount=amount_of(asking),
        asking_currency=currency_of(asking),
        results=results,
        applied_at=dossier.now,
    )


def apply(
    candidate: Candidate,
    actor: Actor,
    need: Need,
    publisher_id: UUID,
    rates: Sequence[ExchangeRate],
    asking: Money | None,
    note: str | None,
) -> Application:
    application = _application(candidate, actor, need, rates, asking)
    application.note = note
    unmet = [each for each in application.results if each.verdict is not Verdict.MET]
    candidate.dossier.warnings += map(_unmet, unmet)
    _tell(candidate.dossier, application, EventType.APPLICATION_MADE, publisher_id)
    return application


def _tell(dossier: Dossier, application: Application, what: EventType, publisher_id: UUID) -> None:
    applicants = [application.club_id] if application.club_id else dossier.his_side
    recipients = (publisher_id, *applicants)
    dossier.events.append(Event(what, recipients, application_id=application.id))


def _check_standing(application: Application) -> None:
    if application.state is not ApplicationState.STANDING:
        raise invalid(f"That application is {application.state}.", "id")


def _check_withdraw(dossier: Dossier, actor: Actor, application: Application) -> None:
    if not actor.negotiates_for(application.club_id):
        if application.club_id or not dossier.is_person_or_agent(actor):
            raise forbidden("Only the side that put him forward withdraws an application.")
        check_mandate(dossier, actor)
    _check_standing(application)


def _check_answers(actor: Actor, application: Application, need: Need | None) -> Need:
    if need is None or not actor.negotiates_for(need.club_id):
        raise forbidden("Only the club that published the need answers its candidates.")
    _check_standing(application)
    return need


def withdraw(
    dossier: Dossier, actor: Actor, application: Application, _: Need | None, publisher_id: UUID
) -> None:
    _check_withdraw(dossier, actor, application)
    application.state = ApplicationState.WITHDRAWN
    _tell(dossier, application, EventType.APPLICATION_WITHDRAWN, publisher_id)


def decline(
    dossier: Dossier, actor: Actor, application: Application, need: Need | None, publisher_id: UUID
) -> None:
    _check_answers(actor, application, need)
    application.state = ApplicationState.DECLINED
    _tell(dossier, application, EventType.APPLICATION_DECLINED, publisher_id)


def _begin(
    dossier: Dossier, actor: Actor, application: Application, need: Need | None
) -> Participant:
    need = _check_answers(actor, application, need)
    need.check_state(NeedState.OPEN, NeedState.EXPIRED)
    if dossier.owner_id == actor.party_id:
        raise unavailable("He has joined your club since he was put forward.")
    if application.club_id is None:
        # Not the refusal that he would get, whose date may be withheld from the club.
        if not passes(lambda: _check_may_open_talks(dossier, actor.party_id)):
            raise unavailable("He may no longer open talks himself.")
    elif application.club_id != dossier.owner_id:
        raise unavailable("The club that offered him no longer holds him.")
    deal = new_deal(dossier, Side.ACQUIRING_CLUB, actor.party_id)
    deal.route, deal.need_id, deal.taken_up_from = Route.MARKET, need.id, application.kind
    check_first_of_its_kind(dossier, deal)
    return Participant(dossier, deal, actor, Side.ACQUIRING_CLUB)


def take_up(
    dossier: Dossier, actor: Actor, application: Application, need: Need | None, proposal: Proposal
) -> Offer:
    me = _begin(dossier, actor, application, need)
    offer = prepare(me, application.kind.leg, proposal, None)
    dossier.deals.append(me.deal)
    return submit(me, offer, proposal.draft)


def application_actions(
    dossier: Dossier, actor: Actor, application: Application, need: Need | None
) -> list[ApplicationAction]:
    leg = application.kind.leg
    checks = {
        ApplicationAction.TAKE_UP: lambda: _begin(dossier, actor, application, need).side_on(leg),
        ApplicationAction.DECLINE: lambda: _check_answers(actor, application, need),
        ApplicationAction.WITHDRAW: lambda: _check_withdraw(dossier, actor, application),
    }
    return [action for action, check in checks.items() if passes(check)]


def need_actions(
    need: Need, actor: Actor, represented: Sequence[Candidate], rates: Sequence[ExchangeRate]
) -> list[NeedAction]:
    """`represented` is the person himself, or an agent's clients."""

    def could_apply(candidate: Candidate) -> bool:
        return passes(lambda: _application(candidate, actor, need, rates))

    changes = passes(lambda: needs.check_may_change(need, actor))
    offers = actor.role in NEGOTIATING_ROLES and passes(lambda: _check_may_answer(need, actor))
    possible = {
        NeedAction.UPDATE: changes,
        NeedAction.PUBLISH: passes(lambda: needs.check_may_publish(need, actor)),
        NeedAction.FILL: changes,
        NeedAction.WITHDRAW: changes,
        NeedAction.NOMINATE: any(map(could_apply, represented)),
        NeedAction.OFFER: offers,
    }
    return [action for action, works in possible.items() if works]
