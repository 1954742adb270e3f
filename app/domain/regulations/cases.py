"""A move as the regulations see it. It holds only what its viewer may see."""

from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from dateutil.relativedelta import relativedelta

from app.domain.finance.exchange import Converter
from app.domain.people import ProfileType
from app.domain.terms import Terms
from app.domain.training import Spell
from app.domain.words import DealType, Leg


@dataclass(frozen=True, slots=True)
class Player:
    id: UUID | None = None
    profile_type: ProfileType = ProfileType.PLAYER
    born_on: date | None = None
    nationalities: tuple[str, ...] = ()
    training: tuple[Spell, ...] = ()
    club_id: UUID | None = None
    club_country: str | None = None
    loan_club_id: UUID | None = None
    loan_club_country: str | None = None
    loan_ends_on: date | None = None
    contract_ends_on: date | None = None

    def age_on(self, day: date) -> int | None:
        return relativedelta(day, self.born_on).years if self.born_on else None

    def borrower_on(self, day: date) -> UUID | None:
        """A loan whose end is withheld is taken to run on."""
        return self.loan_club_id if day <= (self.loan_ends_on or day) else None

    def plays_for_on(self, day: date) -> UUID | None:
        """A contract whose end is withheld is taken to run on."""
        held = day <= (self.contract_ends_on or day)
        return self.borrower_on(day) or (self.club_id if held else None)


@dataclass(frozen=True, slots=True)
class Entrant:
    """A club, as far as the regulations care."""

    id: UUID
    country: str
    competition_id: UUID | None


@dataclass(frozen=True, slots=True)
class PastMove:
    professional_id: UUID
    moved_on: date
    from_club_id: UUID | None
    to_club_id: UUID


@dataclass(slots=True)
class Case:
    terms: Terms
    leg: Leg
    today: date
    person: Player
    owner: Entrant | None
    acquirer: Entrant | None
    past_moves: list[PastMove] = field(default_factory=list)
    # Of the people whom either club holds or borrows, at least those whom a rule counts.
    squads: list[Player] = field(default_factory=list)
    # Into the terms' currency.
    converter: Converter | None = None

    @property
    def first_day(self) -> date:
        return self.terms.starts_on or self.today

    @property
    def club_ids(self) -> set[UUID]:
        return {club.id for club in (self.owner, self.acquirer) if club}

    @property
    def competition_id(self) -> UUID | None:
        return self.acquirer.competition_id if self.acquirer else None

    @property
    def is_of_player(self) -> bool:
        return self.person.profile_type is ProfileType.PLAYER

    @property
    def changes_club(self) -> bool:
        return self.terms.deal_type is not DealType.RENEWAL

    @property
    def is_between_countries(self) -> bool:
        return bool(self.owner and self.acquirer and self.owner.country != self.acquirer.country)

    @property
    def is_loan_abroad(self) -> bool:
        return self.terms.deal_type is DealType.LOAN and self.is_between_countries

    @property
    def other_players(self) -> list[Player]:
        players = (each for each in self.squads if each.profile_type is ProfileType.PLAYER)
        return [each for each in players if each.id != self.person.id]
