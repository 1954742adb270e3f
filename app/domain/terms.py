"""The terms of an offer: a move and its line items."""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import auto
from typing import TypeVar

from app.domain.inputs import check_order
from app.domain.limits import MAX_CONDITIONS, MAX_LINES
from app.domain.lines import Line, PlayerExchange, Salary
from app.domain.money import clean_currency
from app.domain.payments import PERIODS_IN_A_YEAR, Move
from app.domain.refusals import ErrorCode, Refusal, invalid, within
from app.domain.words import DealType, Leg, Word

Kind = TypeVar("Kind", bound=Line)
_MAX_YEARS = 30


class Solidarity(Word):
    """Whether the share of the clubs that trained him comes out of the fee, or on top of it."""

    INCLUDED = auto()
    ON_TOP = auto()


@dataclass(frozen=True, slots=True)
class Terms(Move):
    lines: tuple[Line, ...] = ()
    conditions: tuple[str, ...] = ()
    solidarity: Solidarity = Solidarity.INCLUDED

    def lines_of(self, kind: type[Kind]) -> list[Kind]:
        return [line for line in self.lines if isinstance(line, kind)]

    @property
    def _first_salaries(self) -> list[Salary]:
        lines = self.lines_of(Salary)
        return [line for line in lines if not self.starts_on or line.applies_on(self.starts_on)]

    @property
    def yearly_pay(self) -> Decimal | None:
        """His salary on the first day, for a year."""
        yearly = [line.amount * PERIODS_IN_A_YEAR[line.per] for line in self._first_salaries]
        return sum(yearly, Decimal()) if yearly else None

    @property
    def yearly_salary(self) -> Decimal | None:
        """The same, if it is stated gross."""
        return None if any(line.net for line in self._first_salaries) else self.yearly_pay

    @property
    def likely_leg(self) -> Leg:
        """The leg that unsent terms were written for, judging by their type and lines."""
        personal = any(Leg.CLUB not in line.legs for line in self.lines)
        return Leg.CLUB if self.deal_type.needs_owner and not personal else Leg.PERSONAL

    def checked(self, leg: Leg) -> "Terms":
        """The terms as they are stored. They may still lack the dates that sending needs."""
        with within("terms"):
            currency = clean_currency(self.currency)
            terms = self if currency == self.currency else replace(self, currency=currency)
            terms._check_shape()
            if leg is Leg.PERSONAL and self.solidarity is Solidarity.ON_TOP:
                raise invalid("Solidarity is a term of the club leg.", "solidarity")
            lines = [terms._checked_line(index, leg) for index in range(len(terms.lines))]
        return replace(terms, lines=tuple(lines))

    def _check_shape(self) -> None:
        check_order(self.starts_on, self.ends_on, "endsOn")
        if self.starts_on and self.ends_on and self.ends_on.year - self.starts_on.year > _MAX_YEARS:
            raise invalid(f"A move may run for {_MAX_YEARS} years at most.", "endsOn")
        if len(self.lines) > MAX_LINES:
            raise invalid(f"An offer holds {MAX_LINES} lines at most.", "lines")
        if len(self.conditions) > MAX_CONDITIONS:
            raise invalid(f"An offer holds {MAX_CONDITIONS} conditions at most.", "conditions")
        if not all(condition.strip() for condition in self.conditions):
            raise invalid("A condition may not be empty.", "conditions")

    def _checked_line(self, index: int, leg: Leg) -> Line:
        line = self.lines[index]
        with within("lines", str(index), line.key):
            if leg not in line.legs or self.deal_type not in line.deal_types:
                raise Refusal(
                    ErrorCode.LINE_NOT_ALLOWED,
                    f"{line.label.english} does not belong on the {leg.spoken} leg "
                    f"of a {self.deal_type.spoken} deal.",
                )
            if line.only_once and any(other.key == line.key for other in self.lines[:index]):
                raise invalid(f"An offer holds one {line.label.english.lower()} at most.")
            if isinstance(line, PlayerExchange) and any(
                isinstance(other, PlayerExchange) and other.professional_id == line.professional_id
                for other in self.lines[:index]
            ):
                raise invalid("This player is already offered in exchange.", "professionalId")
            return line.checked(self)


def same_move(club: Terms, personal: Terms) -> bool:
    return (
        club.deal_type is personal.deal_type
        and club.starts_on in (None, personal.starts_on)
        and (club.deal_type is not DealType.LOAN or club.ends_on == personal.ends_on)
    )
