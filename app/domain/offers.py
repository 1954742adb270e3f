"""An offer, its seven states, and the state of the request that follows from it."""

from dataclasses import dataclass
from datetime import datetime
from enum import auto
from uuid import UUID

from app.domain.criteria import Result
from app.domain.talks import Concession
from app.domain.terms import Terms
from app.domain.words import Leg, Side, Word


class OfferState(Word):
    """Where an offer stands. A sent offer reads as EXPIRED from its expiry instant."""

    DRAFT = auto()
    SENT = auto()
    ACCEPTED = auto()
    REJECTED = auto()
    WITHDRAWN = auto()
    EXPIRED = auto()
    SUPERSEDED = auto()


class RequestState(Word):
    """Where a leg stands, derived from its latest sent offer."""

    SENT = auto()
    UNDER_REVIEW = auto()
    COUNTERED = auto()
    ACCEPTED = auto()
    REJECTED = auto()
    WITHDRAWN = auto()


# Every change of state goes through this table. The manual's diagram is drawn from it.
OFFER_TRANSITIONS = {
    (OfferState.DRAFT, OfferState.SENT): "author sends",
    (OfferState.DRAFT, OfferState.WITHDRAWN): "author discards or edits",
    (OfferState.SENT, OfferState.ACCEPTED): "receiver accepts",
    (OfferState.SENT, OfferState.REJECTED): "receiver rejects",
    (OfferState.SENT, OfferState.SUPERSEDED): "receiver counters, or sender revises",
    (OfferState.SENT, OfferState.WITHDRAWN): "sender withdraws, or the deal ends",
    (OfferState.SENT, OfferState.EXPIRED): "its expiry comes",
}


@dataclass(slots=True, kw_only=True)
class OfferStatus:
    """All that a leg's state is derived from."""

    state: OfferState = OfferState.DRAFT
    countering: bool = False
    expires_at: datetime | None = None
    seen_at: datetime | None = None
    lapsed_at: datetime | None = None

    def state_at(self, now: datetime) -> OfferState:
        if self.state is OfferState.SENT and self.expires_at and self.expires_at <= now:
            return OfferState.EXPIRED
        return self.state

    @property
    def is_accepted(self) -> bool:
        return self.state is OfferState.ACCEPTED and not self.lapsed_at

    def stands_at(self, now: datetime) -> bool:
        """Open, or accepted and not lapsed."""
        return self.state_at(now) in (OfferState.SENT, OfferState.ACCEPTED) and not self.lapsed_at

    def request_state(self, state: OfferState) -> RequestState:
        """The leg's state, were this its latest sent offer and in that state."""
        if state is OfferState.SENT and self.countering:
            return RequestState.COUNTERED
        if state is OfferState.EXPIRED or self.lapsed_at:
            return RequestState.UNDER_REVIEW
        if state is OfferState.SENT and self.seen_at:
            return RequestState.UNDER_REVIEW
        return RequestState(state)


@dataclass(slots=True, kw_only=True)
class Offer(OfferStatus):
    id: UUID
    deal_id: UUID
    leg: Leg
    sent_by: Side
    terms: Terms
    # True for a leg's latest sent offer and for live drafts: the offers that rules look at.
    is_current: bool = True
    number: int | None = None
    replaces_id: UUID | None = None
    awaiting_approval: bool = False
    sent_at: datetime | None = None
    # When the receiving side accepted, rejected or countered it.
    answered_at: datetime | None = None
    reason: str | None = None
    policy_results: tuple[Result, ...] = ()
    concessions: tuple[Concession, ...] | None = None
    automatic: bool = False
    reminded: bool = False

    @property
    def receiver(self) -> Side:
        return self.leg.facing(self.sent_by)

    def move_to(self, state: OfferState) -> None:
        if (self.state, state) not in OFFER_TRANSITIONS:
            raise ValueError(f"An offer cannot go from {self.state} to {state}.")
        self.state = state
        self.awaiting_approval = False
