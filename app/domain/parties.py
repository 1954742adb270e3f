"""Who acts: clubs, people, agents and admins, each through a seat."""

from dataclasses import dataclass
from enum import IntEnum, auto
from uuid import UUID

from app.domain.words import Word

# All admins are one party, with one stream of events.
ADMINS = UUID(int=1)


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


class Tier(IntEnum):
    BASIC = 0
    SPORTING = 1
    FULL = 2


def tier_of(role: Role | None) -> Tier:
    if role is None:
        return Tier.BASIC
    return Tier.SPORTING if role is Role.SCOUT else Tier.FULL


@dataclass(frozen=True, slots=True)
class Actor:
    """A credential in its seat. `party_id` is the club, the person, the agent or ADMINS."""

    credential_id: UUID
    seat_id: UUID
    role: Role
    party_id: UUID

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
