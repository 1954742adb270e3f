"""A professional's profile, and the moves that his situation allows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from enum import auto
from uuid import UUID

from app.domain.accounts import clean_email
from app.domain.countries import clean_countries
from app.domain.inputs import check_between, clean_arabic_name, clean_name
from app.domain.money import Money, checked_money
from app.domain.refusals import invalid
from app.domain.training import Spell, checked_training
from app.domain.words import DealType, Word

MIN_HEIGHT_CM = 100
MAX_HEIGHT_CM = 250
_PHONE = re.compile(r"\+?(?:[ ()./-]{0,3}\d){5,20}")


class ProfileType(Word):
    """What a professional does. Only players are loaned or need a registration window."""

    PLAYER = auto()
    COACH = auto()
    STAFF = auto()


class Foot(Word):
    """The stronger foot."""

    LEFT = auto()
    RIGHT = auto()
    BOTH = auto()


class Fitness(Word):
    """Whether he can play or work today."""

    FIT = auto()
    DOUBTFUL = auto()
    INJURED = auto()
    RECOVERING = auto()


class Standing(Word):
    """Where a person stands. UNCONFIRMED: imported, with no running contract on file."""

    UNDER_CONTRACT = auto()
    UNATTACHED = auto()
    UNCONFIRMED = auto()


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    profile_type: ProfileType = ProfileType.PLAYER
    born_on: date | None = None
    position: str | None = None
    nationalities: tuple[str, ...] = ()
    foot: Foot | None = None
    height_cm: int | None = None
    market_value: Money | None = None
    email: str | None = None
    phone: str | None = None
    fitness: Fitness | None = None
    medical_note: str | None = None
    training: tuple[Spell, ...] = ()
    arabic_name: str | None = None

    def checked(self, positions: Collection[str], today: date) -> "Profile":
        if self.born_on and self.born_on > today:
            raise invalid("A birth date cannot lie in the future.", "bornOn")
        check_between(self.height_cm, MIN_HEIGHT_CM, MAX_HEIGHT_CM, "heightCm")
        position = self.position.strip().upper() if self.position else None
        if position and position not in positions:
            raise invalid(f"The position must be one of {', '.join(positions)}.", "position")
        phone = self.phone.strip() if self.phone else None
        if phone and not _PHONE.fullmatch(phone):
            raise invalid("Write a phone number in digits, such as +44 20 7946 0000.", "phone")
        return replace(
            self,
            phone=phone or None,
            training=checked_training(self.training),
            name=clean_name(self.name),
            arabic_name=clean_arabic_name(self.arabic_name),
            position=position or None,
            nationalities=clean_countries(self.nationalities, "nationalities"),
            market_value=checked_money(self.market_value, "marketValue"),
            email=clean_email(self.email) if self.email else None,
        )


@dataclass(slots=True)
class Person:
    """What the rules of a deal know of him. `vouched`: people, not a file, keep his record."""

    id: UUID
    name: str
    profile_type: ProfileType
    vouched: bool
    has_seat: bool


def standing_of(has_club: bool, vouched: bool) -> Standing:
    if has_club:
        return Standing.UNDER_CONTRACT
    return Standing.UNATTACHED if vouched else Standing.UNCONFIRMED


def deal_types_for(
    profile_type: ProfileType, standing: Standing, in_free_window: bool
) -> list[DealType]:
    contracted = standing is Standing.UNDER_CONTRACT
    fits = {
        DealType.PERMANENT: contracted,
        DealType.LOAN: contracted and profile_type is ProfileType.PLAYER,
        DealType.FREE: in_free_window or standing is Standing.UNATTACHED,
        DealType.RENEWAL: contracted,
    }
    return [deal_type for deal_type, fit in fits.items() if fit]
