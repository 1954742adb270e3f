"""The vocabulary that the rules, the database and the API share."""

from collections.abc import Iterator
from enum import EnumType, StrEnum, auto
from functools import cached_property
from typing import Any

from app.domain.language import Phrase


class _Words(EnumType):
    def __iter__(cls) -> Iterator[Any]:
        """The rules loop over legs and sides all the time, and EnumType's generator is slow."""
        return iter(cls._member_map_.values())


class Word(StrEnum, metaclass=_Words):
    """An enumeration whose members are stored and served under their own names."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    @property
    def spoken(self) -> str:
        return self.lower().replace("_", " ")


class DealType(Word):
    """The kind of move. PERMANENT and LOAN need both legs, FREE and RENEWAL the personal one."""

    PERMANENT = auto()
    LOAN = auto()
    FREE = auto()
    RENEWAL = auto()

    @cached_property
    def needs_owner(self) -> bool:
        return self in (DealType.PERMANENT, DealType.LOAN)


DEAL_TYPE_NAMES = {
    DealType.PERMANENT: Phrase("Permanent transfer", "انتقال دائم"),
    DealType.LOAN: Phrase("Loan", "إعارة"),
    DealType.FREE: Phrase("Free move", "انتقال حر"),
    DealType.RENEWAL: Phrase("Contract renewal", "تجديد عقد"),
}


class Side(Word):
    """A side of a deal. The person and his agent share PROFESSIONAL."""

    OWNING_CLUB = auto()
    ACQUIRING_CLUB = auto()
    PROFESSIONAL = auto()


SIDE_NAMES = {
    Side.OWNING_CLUB: Phrase("the owning club", "النادي المالك"),
    Side.ACQUIRING_CLUB: Phrase("the acquiring club", "النادي المتعاقد"),
    Side.PROFESSIONAL: Phrase("the professional", "المحترف"),
}


class Leg(Word):
    """CLUB runs between the clubs, PERSONAL between the acquiring club and the person."""

    CLUB = auto()
    PERSONAL = auto()

    @cached_property
    def counterpart(self) -> Side:
        """The side that faces the acquiring club."""
        return Side.OWNING_CLUB if self is Leg.CLUB else Side.PROFESSIONAL

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        return Side.ACQUIRING_CLUB, self.counterpart

    @property
    def other(self) -> "Leg":
        return Leg.PERSONAL if self is Leg.CLUB else Leg.CLUB

    def facing(self, side: Side) -> Side:
        return self.counterpart if side is Side.ACQUIRING_CLUB else Side.ACQUIRING_CLUB
