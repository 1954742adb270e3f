"""The terms of an offer: a move and its line items."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from app.domain.inputs import check_order
from app.domain.limits import MAX_CONDITIONS, MAX_LINES
from app.domain.lines import Line, Salary
from app.domain.money import clean_currency
from app.domain.payments import PERIODS_IN_A_YEAR, Move
from app.domain.refusals import ErrorCode, Refusal, invalid, within
from app.domain.words import DealType, Leg

Kind = TypeVar("Kind", bound=Line)
_MAX_YEARS = 30


@dataclass(frozen=True, slots=True)
class Terms(Move):
    lines: tuple[Line, ...] = ()
    conditions: tuple[str, ...] = ()

    def lines_of(self, kind: type[Kind]) -> list[Kind]:
        return [line for line in self.lines if isinstance(line, kind)]

    @property
    def yearly_salary(self) -> Decimal | None:
        yearly = [line.amount * PERIODS_IN_A_YEAR[line.per] for line in self.lines_of(Salary)]
        return sum(yearly, Decimal()) if yearly else None

    @property
    def likely_leg(self) -> Leg:
        """The leg that unsent terms were written for, judging by their type and lines."""
        personal = any(Leg.CLUB not in line.legs for line in self.lines)
        return Leg.CLUB if self.deal_type.needs_owner and not personal else Leg.PERSONAL

    def checked(self, leg: Leg) -> "Terms":
        """The terms as they are stored. They may still lack the dates that sending needs."""
        with within("terms"):
            terms = replace(self, currency=clean_currency(self.currency))
            terms._check_shape()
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
                    f"{line.label} does not belong on the {leg.spoken} leg "
                    f"of a {self.deal_type.spoken} deal.",
                )
            if line.only_once and any(other.key == line.key for other in self.lines[:index]):
                raise invalid(f"An offer holds one {line.label.lower()} at most.")
            return line.checked(self)


def same_move(club: Terms, personal: Terms) -> bool:
    return (
        club.deal_type is personal.deal_type
        and club.starts_on in (None, personal.starts_on)
        and (club.deal_type is not DealType.LOAN or club.ends_on == personal.ends_on)
    )
