"""Who holds a person when. Tenures are written ahead, so that the date alone moves him."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

from app.domain.calendar import DAY, FOREVER, day_of, end_of, free_window_opens_on, season_of
from app.domain.inputs import check_order
from app.domain.money import Money, amount_of, checked_money, currency_of, money_or_none
from app.domain.parties import Club
from app.domain.refusals import invalid
from app.domain.words import Side

PAY_FIELDS = ("salary_amount", "salary_currency", "release_amount", "release_currency")


class WithPay:
    """For a row that has a contract's sums."""

    __slots__ = ()
    salary_amount: Decimal | None
    salary_currency: str | None
    release_amount: Decimal | None
    release_currency: str | None

    @property
    def yearly_salary(self) -> Money | None:
        return money_or_none(self.salary_amount, self.salary_currency)

    @property
    def release_clause(self) -> Money | None:
        return money_or_none(self.release_amount, self.release_currency)


@dataclass(slots=True, kw_only=True)
class Tenure:
    """A contract or a loan. It holds from `from_at` up to, not including, `until_at`."""

    id: UUID
    professional_id: UUID
    club_id: UUID
    is_loan: bool = False
    season: str
    starts_on: date | None
    ends_on: date | None
    from_at: datetime
    until_at: datetime
    deal_id: UUID | None = None
    salary_amount: Decimal | None = None
    salary_currency: str | None = None
    release_amount: Decimal | None = None
    release_currency: str | None = None
    release_from: date | None = None
    release_until: date | None = None
    release_disclosed_to: frozenset[UUID] = frozenset()
    # The registered deal that follows this tenure, and the last day as it was before.
    followed_by: UUID | None = None
    signed_ends_on: date | None = None
    end_asked_by: frozenset[Side] = frozenset()

    def holds_at(self, now: datetime) -> bool:
        return self.from_at <= now < self.until_at

    @property
    def free_window_opens_on(self) -> date | None:
        if self.ends_on is None or self.followed_by:
            return None
        return free_window_opens_on(self.ends_on)

    def release_clause_on(self, day: date) -> Money | None:
        applies = (self.release_from or day) <= day <= (self.release_until or day)
        return money_or_none(self.release_amount, self.release_currency) if applies else None

    def cut(self, at: datetime, next_first_day: date) -> None:
        """Ends it at that instant, unless it ends sooner anyway."""
        self.until_at = max(self.from_at, min(self.until_at, at))
        self.ends_on = min(self.ends_on or date.max, next_first_day - DAY)


def until_of(ends_on: date | None, zone: str) -> datetime:
    return end_of(ends_on, zone) if ends_on else FOREVER


def line_up(tenures: list[Tenure], zone_of: Callable[[UUID], str]) -> None:
    """Ends each tenure where the one that takes over begins, and otherwise as it was signed."""
    for tenure in tenures:
        if tenure.followed_by:
            tenure.ends_on, tenure.followed_by = tenure.signed_ends_on, None
            tenure.until_at = max(tenure.from_at, until_of(tenure.ends_on, zone_of(tenure.club_id)))
    ordered = sorted(tenures, key=lambda each: (each.from_at, each.is_loan, each.until_at))
    parent_id = None
    for at, tenure in enumerate(ordered):
        parent_id = parent_id if tenure.is_loan else tenure.club_id
        successor = next((t for t in ordered[at + 1 :] if _takes_over(t, tenure, parent_id)), None)
        if successor and successor.deal_id and successor.starts_on:
            tenure.followed_by, tenure.signed_ends_on = successor.deal_id, tenure.ends_on
            tenure.cut(successor.from_at, successor.starts_on)
        elif successor and successor.from_at < tenure.until_at:
            # A voiding has brought it back, but a contract has been put on file since.
            tenure.cut(successor.from_at, day_of(successor.from_at, zone_of(successor.club_id)))


def _takes_over(later: Tenure, earlier: Tenure, parent_id: UUID | None) -> bool:
    """A loan leaves the contract in place, and the parent's renewal leaves the loan."""
    if earlier.is_loan:
        return later.is_loan or later.club_id != parent_id
    return not later.is_loan


@dataclass(frozen=True, slots=True)
class Contract:
    """A contract that was signed elsewhere, as someone puts it on file."""

    club_id: UUID
    # Only a squad's file may leave it unknown.
    ends_on: date | None
    starts_on: date | None = None
    yearly_salary: Money | None = None
    release_clause: Money | None = None

    def as_tenure(self, id: UUID, professional_id: UUID, club: Club, now: datetime) -> Tenure:
        today = day_of(now, club.time_zone)
        check_order(self.starts_on, self.ends_on, "endsOn")
        if self.starts_on and self.starts_on > today:
            raise invalid("A contract that has not started yet must come from a deal.", "startsOn")
        until_at = until_of(self.ends_on, club.time_zone)
        pay = checked_money(self.yearly_salary, "yearlySalary")
        price = checked_money(self.release_clause, "releaseClause")
        return Tenure(
            id=id,
            professional_id=professional_id,
            club_id=club.id,
            season=season_of(self.starts_on or today),
            starts_on=self.starts_on,
            ends_on=self.ends_on,
            from_at=min(now, until_at),
            until_at=until_at,
            salary_amount=amount_of(pay),
            salary_currency=currency_of(pay),
            release_amount=amount_of(price),
            release_currency=currency_of(price),
        )


@dataclass(slots=True)
class ContractRequest(WithPay):
    """A club's word that waits for confirmation. It holds while `tenure_id` is his contract."""

    id: UUID
    professional_id: UUID
    club_id: UUID
    tenure_id: UUID | None
    asked_at: datetime
    starts_on: date | None
    ends_on: date | None
    salary_amount: Decimal | None = None
    salary_currency: str | None = None
    release_amount: Decimal | None = None
    release_currency: str | None = None

    @property
    def contract(self) -> Contract:
        pay, price = self.yearly_salary, self.release_clause
        return Contract(self.club_id, self.ends_on, self.starts_on, pay, price)
