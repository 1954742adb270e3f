"""The vocabulary of a squad's file."""

from dataclasses import dataclass, field
from enum import auto
from typing import IO

from app.domain.strategy import DataType
from app.domain.words import Word


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that a caller has sent. Its digest stands for it under an idempotency key."""

    digest: str
    content: IO[bytes] = field(repr=False)


class SquadField(Word):
    """What a column of a squad's file holds. ID is the person's id here, as exported. A weekly or
    monthly salary is stored as 52 or 12 times as much. CURRENCY serves every amount in its row."""

    ID = auto()
    NAME = auto()
    ARABIC_NAME = auto()
    GIVEN_NAME = auto()
    FAMILY_NAME = auto()
    PROFILE_TYPE = auto()
    BORN_ON = auto()
    POSITION = auto()
    NATIONALITIES = auto()
    FOOT = auto()
    HEIGHT = auto()
    MARKET_VALUE = auto()
    MARKET_VALUE_CURRENCY = auto()
    CONTRACT_STARTS_ON = auto()
    CONTRACT_ENDS_ON = auto()
    YEARLY_SALARY = auto()
    MONTHLY_SALARY = auto()
    WEEKLY_SALARY = auto()
    SALARY_CURRENCY = auto()
    RELEASE_CLAUSE = auto()
    RELEASE_CLAUSE_CURRENCY = auto()
    CURRENCY = auto()
    EMAIL = auto()
    PHONE = auto()
    FITNESS = auto()
    MEDICAL_NOTE = auto()
    IGNORED = auto()

    @property
    def data_type(self) -> DataType:
        return next((kind for kind, names in _COVERED.items() if self in names), DataType.PROFILE)


_COVERED = {
    DataType.VALUATION: {SquadField.MARKET_VALUE, SquadField.MARKET_VALUE_CURRENCY},
    DataType.CONTRACT: {SquadField.CONTRACT_STARTS_ON, SquadField.CONTRACT_ENDS_ON},
    DataType.SALARY: {each for each in SquadField if "SALARY" in each or "RELEASE" in each},
    DataType.CONTACT: {SquadField.EMAIL, SquadField.PHONE},
    DataType.MEDICAL: {SquadField.FITNESS, SquadField.MEDICAL_NOTE},
}


class DateOrder(Word):
    """Whether 01/02/2027 is in February or in January."""

    DAY_FIRST = auto()
    MONTH_FIRST = auto()


class DecimalMark(Word):
    """What parts a number from its fraction. The other mark groups thousands."""

    POINT = auto()
    COMMA = auto()


class Lookalike(Word):
    """Who a row is, if someone on file has its birth date or much of its name, but not both."""

    SAME_PERSON = auto()
    NEW_PERSON = auto()


class SquadAction(Word):
    """What a row does. JOIN attaches someone on file who has no club; if he has a seat, the import
    itself says WAIT instead. WAIT needs his or an admin's confirmation. LEAVE_ALONE: he is
    borrowed, or he is not in the squad and the row's contract has run out."""

    ADD = auto()
    UPDATE = auto()
    JOIN = auto()
    WAIT = auto()
    UNCHANGED = auto()
    LEAVE_ALONE = auto()


@dataclass(frozen=True, slots=True)
class SquadCounts:
    added: int = 0
    updated: int = 0
    joined: int = 0
    waiting: int = 0
    unchanged: int = 0
    left_alone: int = 0
    bad: int = 0
