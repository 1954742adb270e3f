"""What the rules must remember of a leg's talks, and of a client's instruction."""

from dataclasses import dataclass
from datetime import datetime
from enum import auto
from uuid import UUID

from app.domain.words import Leg, Side, Word


class Step(Word):
    """What an agent recommends, or his client instructs. SEND is for a draft, WITHDRAW for his
    side's open offer. END_DEAL and WAIT name no offer; WAIT takes an instruction back."""

    ACCEPT = auto()
    COUNTER = auto()
    REJECT = auto()
    SEND = auto()
    WITHDRAW = auto()
    END_DEAL = auto()
    WAIT = auto()


ANSWERS = frozenset({Step.ACCEPT, Step.COUNTER, Step.REJECT})


class NextStep(Word):
    """What follows an impasse. All but ARBITRATION close the deal."""

    ARBITRATION = auto()
    BACK_TO_MARKET = auto()
    NOTHING = auto()


@dataclass(frozen=True, slots=True)
class Instruction:
    step: Step
    offer_id: UUID | None
    mandate_id: UUID


@dataclass(frozen=True, slots=True)
class Concession:
    gives: str
    asks: str


@dataclass(frozen=True, slots=True)
class Procedure:
    """A round is one sent offer."""

    id: UUID
    arbitrator_id: UUID
    rounds: int | None
    proposed_by: Side


@dataclass(frozen=True, slots=True)
class Talks:
    # Each open question, with the side that asked it.
    questions: tuple[tuple[UUID, Side], ...] = ()
    read_until: tuple[tuple[Side, datetime], ...] = ()
    documents: int = 0
    proposal: Procedure | None = None
    procedure: Procedure | None = None
    deadlocked: bool = False
    decided: bool = False
    # The arbitrator whom the sides were last told of.
    put_before: UUID | None = None

    def has_read(self, side: Side, at: datetime) -> bool:
        return any(reader is side and at <= until for reader, until in self.read_until)


NO_TALKS = Talks()


class WithTalks:
    """For a row that holds both legs' talks."""

    __slots__ = ()
    club_talks: Talks | None
    personal_talks: Talks | None

    def talks(self, leg: Leg | None) -> Talks:
        return (self.club_talks if leg is Leg.CLUB else self.personal_talks) or NO_TALKS
