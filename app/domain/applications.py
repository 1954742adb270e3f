"""A candidate for a need: a person who nominates himself, or whom his club offers."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import auto
from uuid import UUID

from app.domain.criteria import Result, Verdict
from app.domain.money import Money, money_or_none
from app.domain.words import Leg, Word


class ApplicationKind(Word):
    """NOMINATION: by him or his agent. OFFER: by the club that holds him."""

    NOMINATION = auto()
    OFFER = auto()

    @property
    def leg(self) -> Leg:
        """The leg that taking him up opens."""
        return Leg.CLUB if self is ApplicationKind.OFFER else Leg.PERSONAL


class ApplicationState(Word):
    """Where an application stands. Once he is taken up, see its deal."""

    STANDING = auto()
    DECLINED = auto()
    WITHDRAWN = auto()


@dataclass(slots=True, kw_only=True)
class Application:
    id: UUID
    need_id: UUID
    professional_id: UUID
    # The club that offers him.
    club_id: UUID | None
    asking_amount: Decimal | None = None
    asking_currency: str | None = None
    note: str | None = None
    results: tuple[Result, ...] = ()
    state: ApplicationState = ApplicationState.STANDING
    applied_at: datetime

    @property
    def kind(self) -> ApplicationKind:
        return ApplicationKind.OFFER if self.club_id else ApplicationKind.NOMINATION

    @property
    def asking(self) -> Money | None:
        return money_or_none(self.asking_amount, self.asking_currency)

    @property
    def preferred_met(self) -> int:
        return sum(each.verdict is Verdict.MET for each in self.results if not each.required)

    @property
    def flagged(self) -> bool:
        return any(each.verdict is not Verdict.MET for each in self.results)

    @property
    def shortfall(self) -> int:
        """Candidates are ranked by this, lowest first."""
        return sum(not each.required for each in self.results) - self.preferred_met
