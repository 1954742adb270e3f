"""Between agent and client: his recommendation, and the client's instruction."""

from dataclasses import dataclass
from functools import partial
from uuid import UUID

from app.domain.deals import LIVE
from app.domain.events import EventType
from app.domain.finance.net import Deduction
from app.domain.inputs import required_text
from app.domain.journal import Entry, EntryKind
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.proposing import check_author, check_is_draft, check_receiver
from app.domain.negotiation.sending import check_open
from app.domain.offers import Offer
from app.domain.parties import Role
from app.domain.refusals import forbidden, invalid, not_found, passes
from app.domain.talks import ANSWERS, Instruction, Step
from app.domain.words import Leg, Side


def _tell_his_side(me: Participant, what: EventType, entry: Entry) -> Entry:
    me.dossier.tell(me.deal, what, [Side.PROFESSIONAL], leg=Leg.PERSONAL, entry=entry)
    return entry


def check_recommend(me: Participant, offer: Offer) -> None:
    if me.actor.role is not Role.AGENT:
        raise forbidden("Only his agent recommends an answer.")
    check_receiver(me, offer)


def recommend(
    me: Participant, offer: Offer, step: Step, reasons: str, deductions: tuple[Deduction, ...]
) -> Entry:
    """It keeps the side's deductions as they are now, so its net statement never changes."""
    check_recommend(me, offer)
    if step not in ANSWERS:
        raise invalid("Recommend ACCEPT, COUNTER or REJECT.", "step")
    entry = me.record(
        EntryKind.RECOMMENDATION,
        offer.leg,
        text=required_text(reasons, "reasons"),
        step=step,
        offer_id=offer.id,
        deductions=deductions,
    )
    return _tell_his_side(me, EventType.ADVICE_GIVEN, entry)


def check_instruct(me: Participant) -> UUID:
    """Returns the mandate that an instruction would hold for."""
    if me.actor.role is not Role.PROFESSIONAL:
        raise forbidden("Only the person himself instructs his agent.")
    if me.deal.stage not in LIVE:
        raise me.wrong_stage()
    if me.dossier.mandate is None:
        raise invalid("You have no agent to instruct.")
    return me.dossier.mandate.id


def _check_fits(me: Participant, step: Step, offer_id: UUID | None) -> None:
    if (offer_id is None) != (step in (Step.END_DEAL, Step.WAIT)):
        raise invalid("END_DEAL and WAIT name no offer, and every other step does.", "offerId")
    if offer_id is None:
        return
    offer = next((o for o in me.deal.offers if o.id == offer_id and me.reads(o)), None)
    if offer is None:
        raise not_found("offer", "offerId")
    if step in ANSWERS:
        check_receiver(me, offer)
    elif step is Step.SEND:
        check_is_draft(offer)
    else:
        check_open(offer)
        check_author(me, offer)


def instruct(me: Participant, step: Step, offer_id: UUID | None, note: str | None) -> Entry:
    """It takes the place of any earlier instruction in this deal."""
    mandate_id = check_instruct(me)
    _check_fits(me, step, offer_id)
    me.deal.instruction = Instruction(step, offer_id, mandate_id)
    entry = me.record(EntryKind.INSTRUCTION, Leg.PERSONAL, text=note, step=step, offer_id=offer_id)
    return _tell_his_side(me, EventType.INSTRUCTION_GIVEN, entry)


@dataclass(frozen=True, slots=True)
class Choice:
    step: Step
    offer_id: UUID | None


def instruction_choices(me: Participant) -> list[Choice]:
    if not passes(partial(check_instruct, me)):
        return []
    named = [*(offer.id for offer in me.deal.offers), None]
    return [
        Choice(step, offer_id)
        for offer_id in named
        for step in Step
        if passes(partial(_check_fits, me, step, offer_id))
    ]
