"""The two consents that a deal needs besides accepted offers."""

from uuid import UUID

from app.domain.deals import LIVE, CloseReason, DealStage, GateKind, GateState
from app.domain.events import EventType
from app.domain.inputs import required_text
from app.domain.journal import EntryKind
from app.domain.negotiation import steps
from app.domain.negotiation.agreement import agree_if_complete, check_may_complete
from app.domain.negotiation.ending import check_owner_may_stop
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.progress import Requirement
from app.domain.parties import Role
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid
from app.domain.talks import Step
from app.domain.words import Leg, Side


def _check_own_gate(me: Participant, gate: GateKind) -> None:
    if me.side is not Side(gate):
        raise forbidden(f"That is the {gate.spoken}'s consent, not yours.")


def check_give(me: Participant, gate: GateKind, offer_id: UUID | None) -> None:
    _check_own_gate(me, gate)
    me.check_stage(DealStage.OPEN)
    me.check_not_frozen()
    if gate is GateKind.OWNING_CLUB:
        me.check_may_bind()
        _check_pending(me.deal.owner_gate)
        check_may_complete(me, Requirement.OWNING_CLUB_CONSENT)
        return
    mandate = me.dossier.mandate
    if me.actor.role is Role.AGENT and not (mandate and mandate.may_consent):
        raise forbidden("Your mandate does not let you consent for your client.")
    if offer_id is None:
        raise invalid("Name the accepted personal offer that you consent to.", "offerId")
    accepted = me.deal.accepted(Leg.PERSONAL)
    if accepted is None or accepted.id != offer_id:
        message = "That is not the accepted personal offer of this deal."
        raise Refusal(ErrorCode.OFFER_NOT_OPEN, message, ("offerId",))
    _check_pending(me.deal.person_consent)
    check_may_complete(me, Requirement.PROFESSIONAL_CONSENT)


def _check_pending(state: GateState) -> None:
    if state is not GateState.PENDING:
        raise invalid(f"That consent is not pending; it is {state}.", "gate")


def give(me: Participant, gate: GateKind, offer_id: UUID | None) -> None:
    check_give(me, gate, offer_id)
    dossier, deal = me.dossier, me.deal
    if gate is GateKind.OWNING_CLUB:
        steps.grant_owner_gate(dossier, deal, me.actor.role)
    else:
        deal.person_consent, deal.person_decided_at = GateState.GRANTED, dossier.now
        me.record(EntryKind.CONSENT, None, offer_id=offer_id)
        dossier.tell(deal, EventType.CONSENT_GIVEN, by=me.side)
    steps.note_answer(dossier, deal, Side(gate))
    steps.note_activity(dossier, deal)
    agree_if_complete(dossier, deal)


def check_refuse(me: Participant, gate: GateKind) -> None:
    _check_own_gate(me, gate)
    if gate is GateKind.OWNING_CLUB:
        me.check_stage(DealStage.OPEN)
        check_owner_may_stop(me)
        return
    if me.deal.stage not in LIVE:
        raise me.wrong_stage()
    me.instructed(Step.END_DEAL).check_may_answer()
    if me.deal.person_signed_at:
        raise forbidden("The contract is signed; only a cancellation by all can end the deal.")


def refuse(me: Participant, gate: GateKind, reason: str) -> None:
    check_refuse(me, gate)
    required_text(reason, "reason")
    dossier, deal = me.dossier, me.deal
    if gate is GateKind.OWNING_CLUB:
        deal.owner_consent, deal.owner_decided_at = GateState.REFUSED, dossier.now
    else:
        deal.person_consent, deal.person_decided_at = GateState.REFUSED, dossier.now
    dossier.tell(deal, EventType.CONSENT_REFUSED, by=me.side)
    leg = Leg.CLUB if gate is GateKind.OWNING_CLUB else Leg.PERSONAL
    steps.close(dossier, deal, CloseReason.CONSENT_REFUSED, by=me.side, note=reason, note_leg=leg)
