"""What admins do to a deal, and how a leg is put before them."""

from app.domain.calendar import DAY
from app.domain.deals import CloseReason, DealStage
from app.domain.events import EventType
from app.domain.inputs import required_text
from app.domain.negotiation import steps
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.registration import agreed_move
from app.domain.refusals import forbidden, invalid
from app.domain.tenures import Tenure, line_up
from app.domain.words import Leg


def check_refer(me: Participant, leg: Leg) -> None:
    me.side_on(leg)
    me.check_may_answer()
    me.check_may_bind()
    if not me.deal.latest(leg):
        raise invalid("Nothing has been sent on that leg.", "leg")
    if leg in me.deal.referred_legs:
        raise invalid("That leg is already before the admins.", "leg")


def refer(me: Participant, leg: Leg) -> None:
    check_refer(me, leg)
    me.deal.referred_legs |= {leg}
    me.dossier.tell(me.deal, EventType.LEG_REFERRED, leg.sides, by=me.side, leg=leg)
    me.dossier.tell_admins(me.deal, EventType.LEG_REFERRED, leg)


def _check_admin(me: Participant, stage: DealStage) -> None:
    if me.side is not None:
        raise forbidden("Only an admin can do that.")
    me.check_stage(stage)


def check_close_unregistered(me: Participant) -> None:
    _check_admin(me, DealStage.AGREED)
    _, starts_on, _ = agreed_move(me.deal)
    if me.dossier.today_at(me.deal.acquiring_club_id) <= starts_on:
        refusal = forbidden("An agreed deal can be closed only after its start date.")
        # The start date is a term, which an admin reads only on a leg that is referred to him.
        refusal.changes_on = starts_on + DAY if me.deal.referred_legs else None
        raise refusal


def close_unregistered(me: Participant, reason: str) -> None:
    check_close_unregistered(me)
    note = required_text(reason, "reason")
    steps.close(me.dossier, me.deal, CloseReason.NOT_REGISTERED, note=note)


def check_void(me: Participant) -> Tenure:
    _check_admin(me, DealStage.REGISTERED)
    tenures = me.dossier.tenures
    written = next(tenure for tenure in tenures if tenure.deal_id == me.deal.id)
    loaned_since = any(other.is_loan and other.from_at >= written.from_at for other in tenures)
    if not written.is_loan and (written.followed_by or loaned_since):
        raise invalid("A later registration rests on this one; void that first.")
    return written


def void(me: Participant, reason: str) -> None:
    written = check_void(me)
    note = required_text(reason, "reason")
    dossier = me.dossier
    dossier.tenures.remove(written)
    line_up(dossier.tenures, dossier.zone_of)
    steps.close(dossier, me.deal, CloseReason.VOIDED, note=note)
