"""What a participant can do now, found by running the commands' own checks."""

from collections.abc import Callable
from enum import auto
from functools import partial
from typing import TypeVar

from app.domain.deals import GateKind
from app.domain.negotiation import (
    advice,
    answering,
    arbitration,
    briefing,
    clauses,
    contracts,
    disclosing,
    ending,
    fulfilling,
    gates,
    oversight,
    proposing,
    registration,
    sending,
    talking,
)
from app.domain.negotiation.participants import Participant
from app.domain.offers import Offer, OfferState
from app.domain.refusals import passes
from app.domain.talks import NextStep, Step
from app.domain.words import DealType, Leg, Side, Word


class OfferAction(Word):
    """Something that the viewer can do to an offer now. On a draft, REVISE edits it."""

    SEND = auto()
    COUNTER = auto()
    REVISE = auto()
    ACCEPT = auto()
    REJECT = auto()
    WITHDRAW = auto()
    MARK_SEEN = auto()
    RETURN = auto()
    RESEND = auto()
    RECOMMEND = auto()


class DealAction(Word):
    """Something that the viewer can do to a deal now."""

    OFFER_ON_CLUB_LEG = auto()
    OFFER_ON_PERSONAL_LEG = auto()
    GIVE_CONSENT = auto()
    REFUSE_CONSENT = auto()
    WITHDRAW = auto()
    ADD_CLUB_MILESTONE = auto()
    ADD_PERSONAL_MILESTONE = auto()
    SIGN = auto()
    REGISTER = auto()
    PROPOSE_CANCELLATION = auto()
    CONFIRM_CANCELLATION = auto()
    DECLINE_CANCELLATION = auto()
    REFER_CLUB_LEG = auto()
    REFER_PERSONAL_LEG = auto()
    DISCLOSE = auto()
    EXERCISE_PURCHASE_CLAUSE = auto()
    END_LOAN = auto()
    CLOSE_UNREGISTERED = auto()
    VOID_REGISTRATION = auto()
    INSTRUCT = auto()


class LegAction(Word):
    """Something that the viewer can do on a leg now, besides acting on its offers."""

    SEND_MESSAGE = auto()
    ADD_DOCUMENT = auto()
    ASK_QUESTION = auto()
    ANSWER_QUESTION = auto()
    FOLLOW_UP = auto()
    PROPOSE_PROCEDURE = auto()
    AGREE_PROCEDURE = auto()
    ASK_FOR_ARBITRATION = auto()
    CLOSE_AT_IMPASSE = auto()
    GIVE_VERDICT = auto()
    SEND_VERDICT = auto()
    SET_BRIEF = auto()


Action = TypeVar("Action")


def _listed(me: Participant, allowed: dict[Action, bool]) -> list[Action]:
    return [action for action, ok in allowed.items() if ok] if passes(me.check_impartial) else []


def _for_some_type(check: Callable[..., None], me: Participant, leg: Leg) -> bool:
    return any(passes(partial(check, me, leg, deal_type)) for deal_type in DealType)


def _may_offer(me: Participant, leg: Leg) -> bool:
    free = passes(lambda: sending.check_no_open_offer(me, leg))
    return free and _for_some_type(sending.check_may_send, me, leg)


def deal_actions(me: Participant) -> list[DealAction]:
    gate = GateKind.OWNING_CLUB if me.side is Side.OWNING_CLUB else GateKind.PROFESSIONAL
    accepted = me.deal.accepted(Leg.PERSONAL)
    offer_id = accepted.id if accepted else None
    allowed = {
        DealAction.OFFER_ON_CLUB_LEG: _may_offer(me, Leg.CLUB),
        DealAction.OFFER_ON_PERSONAL_LEG: _may_offer(me, Leg.PERSONAL),
        DealAction.GIVE_CONSENT: passes(lambda: gates.check_give(me, gate, offer_id)),
        DealAction.REFUSE_CONSENT: passes(lambda: gates.check_refuse(me, gate)),
        DealAction.WITHDRAW: passes(lambda: ending.check_withdraw(me)),
        DealAction.ADD_CLUB_MILESTONE: passes(lambda: fulfilling.check_add(me, Leg.CLUB)),
        DealAction.ADD_PERSONAL_MILESTONE: passes(lambda: fulfilling.check_add(me, Leg.PERSONAL)),
        DealAction.SIGN: passes(lambda: registration.check_sign(me)),
        DealAction.REGISTER: passes(lambda: registration.check_register(me, None)),
        DealAction.PROPOSE_CANCELLATION: passes(lambda: ending.check_propose_cancellation(me)),
        DealAction.CONFIRM_CANCELLATION: passes(lambda: ending.check_confirm_cancellation(me)),
        DealAction.DECLINE_CANCELLATION: passes(lambda: ending.check_decline_cancellation(me)),
        DealAction.REFER_CLUB_LEG: passes(lambda: oversight.check_refer(me, Leg.CLUB)),
        DealAction.REFER_PERSONAL_LEG: passes(lambda: oversight.check_refer(me, Leg.PERSONAL)),
        DealAction.DISCLOSE: passes(lambda: disclosing.check_disclose(me)),
        DealAction.EXERCISE_PURCHASE_CLAUSE: passes(lambda: clauses.check_exercise(me)),
        DealAction.END_LOAN: passes(lambda: contracts.check_end_loan(me)),
        DealAction.CLOSE_UNREGISTERED: passes(lambda: oversight.check_close_unregistered(me)),
        DealAction.VOID_REGISTRATION: passes(lambda: oversight.check_void(me)),
        DealAction.INSTRUCT: passes(lambda: advice.check_instruct(me)),
    }
    return _listed(me, allowed)


def offer_actions(me: Participant, offer: Offer, again: proposing.Proposal) -> list[OfferAction]:
    """`again` proposes the offer's own terms."""
    sender = me.instructed(Step.COUNTER, offer.id)
    sendable = _for_some_type(sending.check_may_send, sender, offer.leg)
    is_draft = offer.state is OfferState.DRAFT
    editable = _for_some_type(sending.check_may_draft, me, offer.leg) if is_draft else sendable
    allowed = {
        OfferAction.SEND: passes(lambda: proposing.check_send_draft(me, offer, again)),
        OfferAction.COUNTER: sendable and passes(lambda: proposing.check_receiver(me, offer)),
        OfferAction.REVISE: editable and passes(lambda: proposing.check_author(me, offer)),
        OfferAction.ACCEPT: passes(lambda: answering.check_accept(me, offer)),
        OfferAction.REJECT: passes(lambda: answering.check_reject(me, offer)),
        OfferAction.WITHDRAW: passes(lambda: answering.check_withdraw(me, offer)),
        OfferAction.MARK_SEEN: passes(lambda: answering.check_mark_seen(me, offer)),
        OfferAction.RETURN: passes(lambda: proposing.check_return_draft(me, offer)),
        OfferAction.RESEND: passes(lambda: proposing.check_resend(me, offer, again)),
        OfferAction.RECOMMEND: passes(lambda: advice.check_recommend(me, offer)),
    }
    return _listed(me, allowed)


def leg_actions(me: Participant, leg: Leg, verdict: proposing.Proposal | None) -> list[LegAction]:
    def can(check: Callable[..., object], *more: object) -> bool:
        return passes(partial(check, me, leg, *more))

    questions = me.deal.talks(leg).questions
    allowed = {
        LegAction.SEND_MESSAGE: can(talking.check_talk),
        LegAction.ADD_DOCUMENT: can(talking.check_add_document),
        LegAction.ASK_QUESTION: can(talking.check_ask),
        LegAction.ANSWER_QUESTION: any(can(talking.check_answer, id) for id, _ in questions),
        LegAction.FOLLOW_UP: can(talking.check_follow_up),
        LegAction.PROPOSE_PROCEDURE: can(arbitration.check_propose),
        LegAction.AGREE_PROCEDURE: can(arbitration.check_agree),
        LegAction.ASK_FOR_ARBITRATION: can(arbitration.check_impasse, NextStep.ARBITRATION),
        LegAction.CLOSE_AT_IMPASSE: can(arbitration.check_impasse, NextStep.NOTHING),
        LegAction.GIVE_VERDICT: can(arbitration.check_give_verdict),
        LegAction.SEND_VERDICT: can(arbitration.prepare_verdict, verdict),
        LegAction.SET_BRIEF: can(briefing.check_set),
    }
    return _listed(me, allowed)
