"""The deal: one aggregate that holds its gates, and each leg's latest offer and drafts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import auto
from operator import attrgetter
from typing import Any
from uuid import UUID

from app.domain.applications import ApplicationKind
from app.domain.briefs import Brief
from app.domain.calendar import FOREVER
from app.domain.milestones import Milestone
from app.domain.offers import Offer, OfferState, RequestState
from app.domain.strategy import DataType
from app.domain.talks import Instruction, Talks, WithTalks
from app.domain.terms import Terms
from app.domain.words import DealType, Leg, Side, Word


class Route(Word):
    """MARKET if the deal came through a listing or a need, else DIRECT. It never changes."""

    MARKET = auto()
    DIRECT = auto()


class DealStage(Word):
    """How far a deal has come. INVITATION_SENT waits for a club that is not a member."""

    DRAFT = auto()
    INVITATION_SENT = auto()
    OPEN = auto()
    AGREED = auto()
    REGISTERED = auto()
    CLOSED = auto()


class CloseReason(Word):
    """Why a deal ended without a move. OVERTAKEN: he agreed another for the same period."""

    WITHDRAWN = auto()
    CONSENT_REFUSED = auto()
    OVERTAKEN = auto()
    STALE = auto()
    IMPASSE = auto()
    CANCELLED = auto()
    CONDITION_FAILED = auto()
    CONTRACT_CHANGED = auto()
    NOT_REGISTERED = auto()
    VOIDED = auto()


class GateKind(Word):
    """Whose consent a gate is."""

    OWNING_CLUB = auto()
    PROFESSIONAL = auto()


class GateState(Word):
    """Where a consent stands."""

    NOT_REQUIRED = auto()
    PENDING = auto()
    GRANTED = auto()
    REFUSED = auto()


class Clause(Word):
    """The kind of clause that settled the club leg in advance."""

    OPTION = auto()
    OBLIGATION = auto()
    RELEASE = auto()


class Sight(Word):
    NONE = auto()
    STATE = auto()
    FULL = auto()


UNAGREED = frozenset({DealStage.DRAFT, DealStage.INVITATION_SENT, DealStage.OPEN})
LIVE = UNAGREED | {DealStage.AGREED}

# Every change of stage goes through this table. The manual's diagram is drawn from it.
DEAL_TRANSITIONS = {
    (DealStage.DRAFT, DealStage.OPEN): "first offer sent",
    (DealStage.DRAFT, DealStage.INVITATION_SENT): "the club is not a member",
    (DealStage.DRAFT, DealStage.CLOSED): "discarded",
    (DealStage.INVITATION_SENT, DealStage.OPEN): "sent once the club has joined",
    (DealStage.INVITATION_SENT, DealStage.CLOSED): "withdrawn or stale",
    (DealStage.OPEN, DealStage.AGREED): "legs accepted, gates granted",
    (DealStage.OPEN, DealStage.CLOSED): "withdrawn, refused, impasse, overtaken or stale",
    (DealStage.AGREED, DealStage.REGISTERED): "signed and registered",
    (DealStage.AGREED, DealStage.CLOSED): "he refuses, a condition fails, or all cancel",
    (DealStage.REGISTERED, DealStage.CLOSED): "an admin voids it",
}


@dataclass(slots=True, kw_only=True)
class Deal(WithTalks):
    id: UUID
    professional_id: UUID
    owning_club_id: UUID | None
    acquiring_club_id: UUID
    opened_by: Side
    route: Route
    season: str
    listing_id: UUID | None = None
    lister: Side | None = None
    need_id: UUID | None = None
    taken_up_from: ApplicationKind | None = None
    clause: Clause | None = None
    stage: DealStage = DealStage.DRAFT
    reached: frozenset[Side]
    # When it first left its opener's desk.
    approached_at: datetime | None = None
    active_at: datetime
    reminded: bool = False
    invitation_email: str | None = None
    invited_club_id: UUID | None = None
    frozen: bool = False
    out_of_scope: bool = False
    lister_answered: bool = False
    free_notice_given: bool = False
    owner_consent: GateState = GateState.PENDING
    owner_decided_at: datetime | None = None
    person_consent: GateState = GateState.PENDING
    person_decided_at: datetime | None = None
    committed: bool = False
    club_signed_at: datetime | None = None
    person_signed_at: datetime | None = None
    filed_at: datetime | None = None
    takes_effect_at: datetime | None = None
    # His agent when it was registered.
    agent_of_record_id: UUID | None = None
    club_milestones: tuple[Milestone, ...] = ()
    personal_milestones: tuple[Milestone, ...] = ()
    cancellation_by: frozenset[Side] = frozenset()
    referred_legs: frozenset[Leg] = frozenset()
    # What the acquiring club is shown in this deal, whatever the strategy says.
    disclosed: frozenset[DataType] = frozenset()
    close_reason: CloseReason | None = None
    # Why it was, or is proposed to be, ended. With a leg, only that leg's readers see it.
    note: str | None = None
    note_leg: Leg | None = None
    latest_leg: Leg | None = None
    club_talks: Talks | None = None
    personal_talks: Talks | None = None
    instruction: Instruction | None = None
    # By side and leg. Replaced and never changed, so that a save sees the difference.
    briefs: Mapping[str, Brief] | None = None
    # When its first offer was sent, until another side replies.
    unanswered_since: datetime | None = None
    follow_up_prompts: int = 0
    warned_of_closing: datetime | None = None
    # The next instant at which the clock alone changes it.
    due_at: datetime | None = None
    offers: list[Offer] = field(default_factory=list)

    def move_to(self, stage: DealStage) -> None:
        if (self.stage, stage) not in DEAL_TRANSITIONS:
            raise ValueError(f"A deal cannot go from {self.stage} to {stage}.")
        self.stage = stage

    def latest(self, leg: Leg) -> Offer | None:
        for offer in self.offers:
            if offer.leg is leg and offer.is_current and offer.number:
                return offer
        return None

    def open_offer(self, leg: Leg) -> Offer | None:
        offer = self.latest(leg)
        return offer if offer and offer.state is OfferState.SENT else None

    def open_offers(self) -> list[Offer]:
        """In the order of the legs. Only a leg's latest can be open."""
        found = [offer for offer in self.offers if offer.state is OfferState.SENT]
        return sorted(found, key=attrgetter("leg")) if found[1:] else found

    def accepted(self, leg: Leg) -> Offer | None:
        offer = self.latest(leg)
        return offer if offer and offer.is_accepted else None

    def binding_offers(self) -> list[Offer]:
        """The accepted offers on the legs that its type needs."""
        legs = Leg if self.needs_owner else [Leg.PERSONAL]
        return [offer for leg in legs if (offer := self.accepted(leg))]

    def milestones_on(self, leg: Leg) -> tuple[Milestone, ...]:
        return self.club_milestones if leg is Leg.CLUB else self.personal_milestones

    def milestones_become(self, leg: Leg, milestones: Iterable[Milestone]) -> None:
        if leg is Leg.CLUB:
            self.club_milestones = tuple(milestones)
        else:
            self.personal_milestones = tuple(milestones)

    def drafts(self, side: Side) -> list[Offer]:
        return [o for o in self.offers if o.state is OfferState.DRAFT and o.sent_by is side]

    def change_talks(self, leg: Leg, **changes: Any) -> None:
        if leg is Leg.CLUB:
            self.club_talks = replace(self.talks(leg), **changes)
        else:
            self.personal_talks = replace(self.talks(leg), **changes)

    def arbitrator_of(self, leg: Leg) -> UUID | None:
        """The admin's seat that the leg is before. An accepted leg skips arbitration."""
        talks = self.talks(leg)
        procedure = talks.procedure
        if not procedure or talks.decided or self.stage is not DealStage.OPEN or self.accepted(leg):
            return None
        latest, limit = self.latest(leg), procedure.rounds
        at_limit = latest and latest.number and limit and latest.number >= limit
        return procedure.arbitrator_id if talks.deadlocked or at_limit else None

    def leg_state(self, leg: Leg) -> RequestState | None:
        offer = self.latest(leg)
        return offer.request_state(offer.state) if offer else None

    @property
    def terms(self) -> Terms | None:
        """The terms that say which move this is."""
        latest = None
        for offer in self.offers:
            if offer.is_current and offer.number:
                if offer.leg is Leg.PERSONAL and offer.is_accepted:
                    return offer.terms
                if offer.leg is self.latest_leg:
                    latest = offer
        latest = latest or next(iter(self.drafts(self.opened_by)), None)
        return latest.terms if latest else None

    @property
    def deal_type(self) -> DealType | None:
        terms = self.terms
        return terms.deal_type if terms else None

    @property
    def starts_on(self) -> date | None:
        terms = self.terms
        return terms.starts_on if terms else None

    @property
    def ends_on(self) -> date | None:
        terms = self.terms
        return terms.ends_on if terms else None

    @property
    def needs_owner(self) -> bool:
        deal_type = self.deal_type
        return deal_type is not None and deal_type.needs_owner

    @property
    def is_renewal(self) -> bool:
        return self.owning_club_id == self.acquiring_club_id

    @property
    def is_free_move(self) -> bool:
        """True also while the owning club proposes an immediate move instead."""
        personal = self.latest(Leg.PERSONAL)
        return (personal.terms.deal_type if personal else self.deal_type) is DealType.FREE

    @property
    def owner_gate(self) -> GateState:
        return self.owner_consent if self.needs_owner else GateState.NOT_REQUIRED

    @property
    def counterparty_until(self) -> datetime | None:
        """Until when the acquiring club sees what is shown to counterparties."""
        if self.stage is DealStage.REGISTERED:
            return self.takes_effect_at
        owner_knows = self.is_renewal or not self.owning_club_id or Side.OWNING_CLUB in self.reached
        talking = self.stage in (DealStage.OPEN, DealStage.AGREED) and not self.out_of_scope
        return FOREVER if talking and owner_knows else None

    def club_on(self, side: Side) -> UUID | None:
        if side is Side.PROFESSIONAL:
            return None
        return self.owning_club_id if side is Side.OWNING_CLUB else self.acquiring_club_id

    def sight_of(self, side: Side | None, leg: Leg) -> Sight:
        """How much of a leg a side reads. No side stands for the admins."""
        if side is None:
            return Sight.FULL if leg in self.referred_legs else Sight.STATE
        if side in leg.sides:
            return Sight.FULL
        return Sight.NONE if side is Side.OWNING_CLUB and self.is_free_move else Sight.STATE

    def overlaps(self, other: "Deal") -> bool:
        """A move with no start date overlaps everything; one with no end runs on."""
        mine, theirs = self.starts_on, other.starts_on
        if mine is None or theirs is None:
            return True
        return mine <= other._claims_until(self) and theirs <= self._claims_until(other)

    def _claims_until(self, other: "Deal") -> date:
        """A new contract also rules out any later loan, which would rest on the old one."""
        ends_parent_contract = (
            other.deal_type is DealType.LOAN and self.deal_type is not DealType.LOAN
        )
        return date.max if ends_parent_contract else self.ends_on or date.max
