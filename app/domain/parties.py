"""Who acts: clubs, people, agents and admins, each through a seat."""

from dataclasses import dataclass
from datetime import datetime
from enum import auto
from uuid import UUID

from app.domain.words import Leg, Word

# All admins are one party, with one stream of events.
ADMINS = UUID(int=1)
# The command line and a standing brief act in no seat.
NO_SEAT = UUID(int=0)


class Role(Word):
    """The kind of seat that a credential acts in. The first three are a club's."""

    OWNER = auto()
    NEGOTIATOR = auto()
    SCOUT = auto()
    PROFESSIONAL = auto()
    AGENT = auto()
    ADMIN = auto()


CLUB_ROLES = frozenset({Role.OWNER, Role.NEGOTIATOR, Role.SCOUT})
NEGOTIATING_ROLES = CLUB_ROLES - {Role.SCOUT}


class ActorType(Word):
    """Who makes a direct approach."""

    CLUB = auto()
    AGENT = auto()
    PROFESSIONAL = auto()


class Tier(Word):
    """How much a seat reads. SPORTING adds listings, contracts and values; FULL adds the rest."""

    BASIC = auto()
    SPORTING = auto()
    FULL = auto()

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {tier: rank for rank, tier in enumerate(Tier)}


def tier_of(role: Role | None) -> Tier:
    """The highest that a seat of this kind can have."""
    if role is None:
        return Tier.BASIC
    return Tier.SPORTING if role is Role.SCOUT else Tier.FULL


def tier_reads(tier: Tier, leg: Leg) -> bool:
    """Personal terms are his pay."""
    return leg is Leg.CLUB or tier is Tier.FULL


@dataclass(frozen=True, slots=True)
class Actor:
    """A credential in its seat. `party_id` is the club, the person, the agent or ADMINS."""

    credential_id: UUID
    seat_id: UUID
    role: Role
    party_id: UUID
    tier: Tier = Tier.FULL
    read_only: bool = False
    key_expires_at: datetime | None = None

    @property
    def club_id(self) -> UUID | None:
        return self.party_id if self.role in CLUB_ROLES else None

    @property
    def actor_type(self) -> ActorType:
        return ActorType.CLUB if self.role in CLUB_ROLES else ActorType(self.role)

    def negotiates_for(self, club_id: UUID | None) -> bool:
        return self.role in NEGOTIATING_ROLES and self.party_id == club_id


@dataclass(frozen=True, slots=True)
class Club:
    id: UUID
    name: str
    country: str
    time_zone: str
    is_member: bool
    approval_required: bool
    competition_id: UUID | None = None
