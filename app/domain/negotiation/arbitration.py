"""A limit of rounds, an impasse, and an arbitrator's one verdict."""

from uuid import UUID

from app.domain.deals import CloseReason, Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.inputs import check_between, required_text
from app.domain.journal import Entry, EntryKind
from app.domain.limits import MAX_ROUNDS
from app.domain.negotiation import ending, proposing, steps
from app.domain.negotiation.fit import check_dates, check_type
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.proposing import Proposal
from app.domain.negotiation.talking import check_talk
from app.domain.offers import Offer
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid
from app.domain.talks import NextStep, Procedure, Step
from app.domain.words import Leg, Side


def _check_bargaining(me: Participant, leg: Leg) -> Side:
    side = check_talk(me, leg)
    me.check_stage(DealStage.OPEN)
    if me.deal.accepted(leg):
        raise invalid("That leg is accepted.", "leg")
    return side


def check_propose(me: Participant, leg: Leg) -> Side:
    side = _check_bargaining(me, leg)
    me.check_may_answer()
    me.check_may_bind()
    if me.deal.talks(leg).decided:
        raise invalid("That leg has had its verdict.", "leg")
    return side


def propose(me: Participant, leg: Leg, arbitrator_id: UUID, rounds: int | None) -> None:
    side, latest = check_propose(me, leg), me.deal.latest(leg)
    check_between(rounds, 1, MAX_ROUNDS, "rounds")
    if rounds and latest and rounds < (latest.number or 0):
        raise invalid(f"That leg has had {latest.number} rounds already.", "rounds")
    me.deal.change_talks(leg, proposal=Procedure(me.dossier.new_id(), arbitrator_id, rounds, side))
    _tell(me, leg, EventType.PROCEDURE_PROPOSED)


def _tell(me: Participant, leg: Leg, what: EventType, entry: Entry | None = None) -> None:
    steps.note_activity(me.dossier, me.deal)
    steps.tell_leg(me.dossier, me.deal, what, leg, me.side, entry)


def check_agree(me: Participant, leg: Leg) -> Procedure:
    side, proposal = check_propose(me, leg), me.deal.talks(leg).proposal
    if proposal is None:
        raise invalid("No procedure is proposed on that leg.", "procedureId")
    if proposal.proposed_by is side:
        raise Refusal(ErrorCode.NOT_YOUR_TURN, "That proposal is your own side's.")
    return proposal


def agree(me: Participant, leg: Leg, procedure_id: UUID) -> None:
    proposal = check_agree(me, leg)
    if proposal.id != procedure_id:
        raise invalid("That is not the procedure that is now proposed.", "procedureId")
    me.deal.change_talks(leg, proposal=None, procedure=proposal, deadlocked=False)
    _tell(me, leg, EventType.PROCEDURE_AGREED)


def check_impasse(me: Participant, leg: Leg, next_step: NextStep) -> None:
    side, talks = _check_bargaining(me, leg), me.deal.talks(leg)
    if next_step is not NextStep.ARBITRATION:
        me.instructed(Step.END_DEAL).check_may_answer()
        if side is not Side.PROFESSIONAL:
            ending.check_withdraw(me)
        return
    me.check_may_answer()
    if talks.procedure is None or talks.decided:
        raise invalid(
            "Arbitration needs an agreed arbitrator who has given no verdict.", "nextStep"
        )
    if me.deal.arbitrator_of(leg):
        raise Refusal(ErrorCode.IN_ARBITRATION, "That leg is before its arbitrator already.")


def declare_impasse(me: Participant, leg: Leg, reason: str, next_step: NextStep) -> Entry:
    check_impasse(me, leg, next_step)
    reason = required_text(reason, "reason")
    entry = me.record(EntryKind.IMPASSE, leg, text=reason, next_step=next_step)
    _tell(me, leg, EventType.IMPASSE_DECLARED, entry)
    if next_step is NextStep.ARBITRATION:
        me.deal.change_talks(leg, deadlocked=True)
    else:
        steps.close(me.dossier, me.deal, CloseReason.IMPASSE, by=me.side, note=reason, note_leg=leg)
    return entry


def call_arbitrators(dossier: Dossier, deal: Deal) -> None:
    if not (deal.club_talks or deal.personal_talks):
        return
    for leg in Leg:
        if deal.talks(leg).deadlocked and deal.accepted(leg):
            deal.change_talks(leg, deadlocked=False)
        arbitrator_id = deal.arbitrator_of(leg)
        if arbitrator_id != deal.talks(leg).put_before:
            deal.change_talks(leg, put_before=arbitrator_id)
            if arbitrator_id:
                dossier.tell(deal, EventType.ARBITRATION_OPENED, leg.sides, leg=leg)
                dossier.tell_admins(deal, EventType.ARBITRATION_OPENED, leg)


def check_give_verdict(me: Participant, leg: Leg) -> None:
    if not me.arbitrates(leg):
        raise forbidden("Only its arbitrator gives a verdict, while the leg is before him.")


def give_verdict(me: Participant, leg: Leg, verdict: Proposal, reasons: str) -> Entry:
    check_give_verdict(me, leg)
    terms = verdict.terms.checked(leg)
    # He gives only one, so it must be an offer that a side can send.
    check_type(me.dossier, me.deal, leg, terms.deal_type)
    check_dates(me.dossier, me.deal, leg, terms)
    proposing.check_exchanges(me, verdict)
    entry = me.record(EntryKind.VERDICT, leg, terms=terms, text=required_text(reasons, "reasons"))
    me.deal.change_talks(leg, decided=True, proposal=None)
    _tell(me, leg, EventType.VERDICT_GIVEN, entry)
    return entry


def prepare_verdict(me: Participant, leg: Leg, verdict: Proposal | None) -> Offer:
    me.side_on(leg)
    if verdict is None:
        raise invalid("That leg has no verdict.", "leg")
    replaced = me.deal.open_offer(leg)
    return proposing.prepare(me, leg, verdict, replaced.id if replaced else None)


def send_verdict(me: Participant, leg: Leg, verdict: Proposal | None) -> Offer:
    return proposing.submit(me, prepare_verdict(me, leg, verdict), draft=False)
