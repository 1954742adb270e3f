"""Which side an actor is on, and what his seat lets him do there."""

from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from app.domain.deals import UNAGREED, Deal, DealStage, Sight
from app.domain.dossier import Dossier
from app.domain.journal import Entry, EntryKind
from app.domain.offers import Offer
from app.domain.parties import Actor, Role, tier_reads
from app.domain.refusals import ErrorCode, Refusal, forbidden, not_found
from app.domain.talks import Instruction, Step
from app.domain.words import Leg, Side


@dataclass(frozen=True, slots=True)
class Participant:
    """An actor inside one deal. An admin is on no side."""

    dossier: Dossier
    deal: Deal
    actor: Actor
    side: Side | None
    # Whether the client has instructed the step that is being taken.
    is_instructed: bool = False

    def side_on(self, leg: Leg) -> Side:
        if self.side is None or self.side not in leg.sides:
            raise forbidden(f"You are not a side of the {leg.spoken} leg.")
        if not tier_reads(self.actor.tier, leg):
            raise forbidden("Your seat does not read pay, so it takes no part in personal terms.")
        return self.side

    def reads_leg(self, leg: Leg) -> bool:
        in_full = self.deal.sight_of(self.side, leg) is Sight.FULL or self.arbitrates(leg)
        return in_full and tier_reads(self.actor.tier, leg)

    def reads(self, offer: Offer) -> bool:
        if offer.number is None:
            return offer.sent_by is self.side and tier_reads(self.actor.tier, offer.leg)
        return self.reads_leg(offer.leg)

    def arbitrates(self, leg: Leg) -> bool:
        return self.deal.arbitrator_of(leg) == self.actor.seat_id

    def record(self, kind: EntryKind, leg: Leg | None, **details: Any) -> Entry:
        by = {"by_side": self.side, "by_role": self.actor.role}
        return self.dossier.record(self.deal, kind, leg=leg, **by, **details)

    def instructed(self, step: Step, offer_id: UUID | None = None) -> "Participant":
        """Himself, free to take that step if the client has told this agent to."""
        given = self.deal.instruction
        mandate = given and self.dossier.mandate
        told = mandate and given == Instruction(step, offer_id, mandate.id)
        return replace(self, is_instructed=True) if told else self

    def check_may_answer(self) -> None:
        if not self.is_instructed:
            check_mandate(self.dossier, self.actor)

    def check_impartial(self) -> None:
        own = self.dossier.knowledge.own_clubs
        if self.deal.owning_club_id in own or self.deal.acquiring_club_id in own:
            raise forbidden(
                "You hold a seat in one of this deal's clubs, so you cannot act for him."
            )

    def check_may_bind(self) -> None:
        check_approval(self.dossier, self.actor)

    def check_unagreed(self) -> None:
        if self.deal.stage not in UNAGREED:
            raise self.wrong_stage()

    def check_stage(self, stage: DealStage) -> None:
        if self.deal.stage is not stage:
            raise self.wrong_stage()

    def wrong_stage(self) -> Refusal:
        message = f"That cannot be done while the deal is {self.deal.stage}."
        return Refusal(ErrorCode.DEAL_NOT_OPEN, message)

    def check_not_frozen(self) -> None:
        if self.deal.frozen:
            raise Refusal(
                ErrorCode.DEAL_FROZEN, "The listing was withdrawn, so the deal is frozen."
            )


def needs_approval(dossier: Dossier, actor: Actor) -> bool:
    return actor.role is Role.NEGOTIATOR and dossier.clubs[actor.party_id].approval_required


def check_approval(dossier: Dossier, actor: Actor) -> None:
    if needs_approval(dossier, actor):
        raise Refusal(ErrorCode.APPROVAL_REQUIRED, "Your club lets only an owner do that.")


def check_mandate(dossier: Dossier, actor: Actor) -> None:
    mandate = dossier.mandate
    if actor.role is Role.AGENT and not (mandate and mandate.may_answer):
        raise Refusal(
            ErrorCode.CLIENT_INSTRUCTION_REQUIRED,
            "Your mandate does not let you act alone; your client must instruct you, or do this.",
        )


def participant_in(dossier: Dossier, deal: Deal, actor: Actor) -> Participant | None:
    if actor.role is Role.ADMIN:
        return Participant(dossier, deal, actor, None) if deal.approached_at else None
    if dossier.is_person_or_agent(actor):
        side = Side.PROFESSIONAL
    elif actor.negotiates_for(deal.acquiring_club_id):
        side = Side.ACQUIRING_CLUB
    elif actor.negotiates_for(deal.owning_club_id):
        side = Side.OWNING_CLUB
    else:
        return None
    return Participant(dossier, deal, actor, side) if side in deal.reached else None


def find_deal(dossier: Dossier, actor: Actor, deal_id: UUID) -> Participant:
    for deal in dossier.deals:
        if deal.id == deal_id and (me := participant_in(dossier, deal, actor)):
            me.check_impartial()
            return me
    raise not_found("deal", "dealId")


def find_offer(dossier: Dossier, actor: Actor, offer_id: UUID) -> tuple[Participant, Offer]:
    for deal in dossier.deals:
        for offer in deal.offers:
            me = participant_in(dossier, deal, actor) if offer.id == offer_id else None
            if me and me.reads(offer):
                me.check_impartial()
                return me, offer
    raise not_found("offer", "offerId")
