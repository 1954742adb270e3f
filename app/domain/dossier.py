"""Everything that the rules know about one person at one instant, and what they change."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from uuid import UUID

from app.domain.calendar import NO_CLUB_ZONE, day_of
from app.domain.deals import Deal
from app.domain.events import Event, EventType, Letter
from app.domain.finance.exchange import ExchangeRate
from app.domain.journal import Entry, EntryKind
from app.domain.listings import Listing
from app.domain.mandates import Mandate
from app.domain.offers import Offer
from app.domain.parties import ADMINS, Actor, ActorType, Club, Role
from app.domain.people import Person, Standing, deal_types_for, standing_of
from app.domain.refusals import Refusal
from app.domain.tenures import ContractRequest, Tenure
from app.domain.windows import Window
from app.domain.words import DealType, Leg, Side


@dataclass(slots=True, kw_only=True)
class Permission:
    """The owning club's standing consent. With no clubs named, it holds for any."""

    id: UUID
    professional_id: UUID
    club_id: UUID
    club_ids: frozenset[UUID]
    ends_on: date | None
    revoked_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class MarketSettings:
    barred_from_approaching: frozenset[ActorType] = frozenset()
    offer_days: int = 7


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What the policy layer lets the actor see of this person."""

    contract_end: bool = False
    loan_end: bool = False
    release_clause: bool = False
    # For an agent: the clubs in which he also holds a seat.
    own_clubs: Collection[UUID] = ()


@dataclass(slots=True, kw_only=True)
class Dossier:
    now: datetime
    new_id: Callable[[], UUID]
    settings: MarketSettings
    knowledge: Knowledge
    clubs: dict[UUID, Club]
    windows: list[Window]
    person: Person
    tenures: list[Tenure]
    mandates: list[Mandate]
    listings: list[Listing]
    permissions: list[Permission]
    deals: list[Deal]
    # Only while a listing of him has criteria.
    rates: list[ExchangeRate] = field(default_factory=list)
    contract_requests: list[ContractRequest] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    letters: list[Letter] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    # Offers that a brief has yet to look at, and the counters that briefs have made.
    unconsidered: list[Offer] = field(default_factory=list)
    automatic_offers: list[Offer] = field(default_factory=list)
    new_listing_ids: list[UUID] = field(default_factory=list)
    warnings: list[Refusal] = field(default_factory=list)

    @property
    def contract(self) -> Tenure | None:
        return self._holding(is_loan=False)

    @property
    def loan(self) -> Tenure | None:
        return self._holding(is_loan=True)

    def _holding(self, *, is_loan: bool) -> Tenure | None:
        for tenure in self.tenures:
            if tenure.is_loan == is_loan and tenure.holds_at(self.now):
                return tenure
        return None

    @property
    def mandate(self) -> Mandate | None:
        return next((mandate for mandate in self.mandates if mandate.runs_at(self.now)), None)

    @property
    def owner_id(self) -> UUID | None:
        contract = self.contract
        return contract.club_id if contract else None

    def zone_of(self, club_id: UUID | None) -> str:
        return self.clubs[club_id].time_zone if club_id else NO_CLUB_ZONE

    def today_at(self, club_id: UUID | None) -> date:
        return day_of(self.now, self.zone_of(club_id))

    @property
    def today(self) -> date:
        return self.today_at(self.owner_id)

    @property
    def standing(self) -> Standing:
        return standing_of(self.contract is not None, self.person.vouched)

    @property
    def free_window_opens_on(self) -> date | None:
        contract = self.contract
        return contract.free_window_opens_on if contract else None

    @property
    def in_free_window(self) -> bool:
        opens_on = self.free_window_opens_on
        return opens_on is not None and opens_on <= self.today

    @property
    def deal_types(self) -> list[DealType]:
        return deal_types_for(self.person.profile_type, self.standing, self.in_free_window)

    def is_himself(self, actor: Actor) -> bool:
        return actor.role is Role.PROFESSIONAL and actor.party_id == self.person.id

    def is_person_or_agent(self, actor: Actor) -> bool:
        if actor.role is Role.AGENT:
            mandate = self.mandate
            return mandate is not None and mandate.agent_id == actor.party_id
        return self.is_himself(actor)

    def permits(self, acquiring_club_id: UUID | None) -> bool:
        """With no club named: whether it permits talks with any."""
        return any(
            permission.club_id == self.owner_id
            and not permission.revoked_at
            and self.today <= (permission.ends_on or date.max)
            and (not permission.club_ids or acquiring_club_id in permission.club_ids)
            for permission in self.permissions
        )

    def listing_by(self, club_id: UUID | None) -> Listing | None:
        """The lister's active listing of him. No club means his own."""
        qualifies = club_id == self.owner_id if club_id else DealType.FREE in self.deal_types
        active = (each for each in self.listings if qualifies and not each.withdrawn_at)
        return next((listing for listing in active if listing.club_id == club_id), None)

    def join(self, tenure: Tenure) -> None:
        """A new contract or loan takes him off the market."""
        self.tenures.append(tenure)
        self.person.vouched = True
        for listing in self.listings:
            listing.withdrawn_at = listing.withdrawn_at or self.now

    def parties_on(self, deal: Deal, side: Side) -> list[UUID]:
        club_id = deal.club_on(side)
        return [club_id] if club_id else self.his_side

    @property
    def his_side(self) -> list[UUID]:
        mandate = self.mandate
        return [self.person.id, mandate.agent_id] if mandate else [self.person.id]

    def tell(
        self,
        deal: Deal,
        what: EventType,
        sides: Iterable[Side] = Side,
        *,
        by: Side | None = None,
        offer: Offer | None = None,
        leg: Leg | None = None,
        entry: Entry | None = None,
    ) -> None:
        """Addresses an event to those of the sides that the deal has reached."""
        recipients = tuple(
            party for side in sides if side in deal.reached for party in self.parties_on(deal, side)
        )
        offer_id, leg = (offer.id, offer.leg) if offer else (None, leg)
        entry_id = entry.id if entry else None
        self.events.append(Event(what, recipients, deal.id, offer_id, leg, by, entry_id=entry_id))

    def record(self, deal: Deal, kind: EntryKind, **details: Any) -> Entry:
        entry = Entry(id=self.new_id(), deal_id=deal.id, kind=kind, at=self.now, **details)
        self.entries.append(entry)
        return entry

    def tell_admins(self, deal: Deal, what: EventType, leg: Leg | None = None) -> None:
        self.events.append(Event(what, (ADMINS,), deal.id, leg=leg))
