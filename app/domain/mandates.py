"""An agent's authority to act for a person."""

from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

MAX_MANDATE_MONTHS = 24


@dataclass(slots=True, kw_only=True)
class Mandate:
    id: UUID
    professional_id: UUID
    agent_id: UUID
    proposed_by_agent: bool
    ends_on: date
    may_answer: bool
    may_consent: bool
    confirmed_at: datetime | None = None
    # The end of its last day, or the instant at which one of the two ended it.
    until_at: datetime

    def runs_at(self, now: datetime) -> bool:
        return self.confirmed_at is not None and now < self.until_at
