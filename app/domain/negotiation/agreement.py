"""The moment at which a deal binds, and the person is committed to it alone."""

from app.domain.deals import CloseReason, Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.journal import EntryKind
from app.domain.negotiation import steps
from app.domain.negotiation.fit import check_against_contract, check_against_loan
from app.domain.negotiation.fulfilling import list_conditions
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.progress import Requirement, lacks_for_agreement
from app.domain.negotiation.registration import window_refusal
from app.domain.refusals import ErrorCode, Refusal, passes


def check_may_complete(me: Participant, *supplied: Requirement) -> None:
    """Refuses an action that would agree a move which he can no longer make."""
    dossier, deal, terms = me.dossier, me.deal, me.deal.terms
    if terms is None or not set(lacks_for_agreement(deal)) <= set(supplied):
        return
    if any(other.committed and other.overlaps(deal) for other in dossier.deals):
        raise Refusal(
            ErrorCode.PERSON_COMMITTED, "He is already committed to another move for that period."
        )
    check_against_loan(dossier, deal, terms)
    if not passes(lambda: check_against_contract(dossier, terms)):
        message = "His contract has changed, and the accepted dates no longer fit it."
        raise Refusal(ErrorCode.TERMS_MISMATCH, message)


def agree_if_complete(dossier: Dossier, deal: Deal) -> None:
    if lacks_for_agreement(deal):
        return
    steps.withdraw_open_offers(dossier, deal)
    deal.move_to(DealStage.AGREED)
    deal.committed = True
    deal.out_of_scope = False
    dossier.record(deal, EntryKind.AGREEMENT)
    list_conditions(dossier, deal)
    dossier.tell(deal, EventType.DEAL_AGREED)
    for other in dossier.deals:
        if other.stage in (DealStage.OPEN, DealStage.INVITATION_SENT) and other.overlaps(deal):
            steps.close(dossier, other, CloseReason.OVERTAKEN)
    if warning := window_refusal(dossier, deal, dossier.now, dossier.now):
        dossier.warnings.append(warning)
