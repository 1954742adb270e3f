"""What is to be done after agreement. A condition is a milestone that the deal depends on."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import auto
from uuid import UUID

from app.domain.words import Leg, Side, Word


class MilestoneState(Word):
    """Where a milestone stands. PROPOSED is a later condition that one side has yet to accept."""

    PROPOSED = auto()
    PENDING = auto()
    MET = auto()
    FAILED = auto()


@dataclass(frozen=True, slots=True)
class Report:
    """A side's word on how it turned out. No side stands for an admin."""

    by: Side | None
    outcome: MilestoneState
    note: str | None
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Milestone:
    id: UUID
    deal_id: UUID
    leg: Leg
    title: str
    is_condition: bool
    due_on: date
    responsible: Side
    # Empty for a condition of the accepted terms.
    added_by: Side | None = None
    state: MilestoneState = MilestoneState.PENDING
    reports: tuple[Report, ...] = ()

    @property
    def judges(self) -> tuple[Side, ...]:
        """Whose word settles it. Nobody's alone may end a deal or force it through."""
        return self.leg.sides if self.is_condition else (self.responsible,)

    @property
    def blocks_registration(self) -> bool:
        return self.is_condition and self.state is MilestoneState.PENDING

    @property
    def awaited(self) -> tuple[Side, ...]:
        """The judges who have not spoken, or all of them if they disagree."""
        spoken = {report.by for report in self.reports}
        return tuple(side for side in self.judges if side not in spoken) or self.judges

    def said_by(self, outcome: MilestoneState) -> set[Side | None]:
        return {report.by for report in self.reports if report.outcome is outcome}
