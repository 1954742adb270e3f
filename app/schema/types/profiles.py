"""What callers write of a person."""

from datetime import date
from typing import Any

from strawberry import ID, Maybe

from app.domain.people import Fitness, Foot, Profile, ProfileType
from app.domain.tenures import Contract
from app.domain.training import Spell
from app.schema.fields import input_type, optional, plain
from app.schema.operations import key
from app.schema.types.common import MoneyInput, as_money


def _as_profile_fields(given: dict[str, Any]) -> dict[str, Any]:
    readers: dict[str, Any] = {
        "nationalities": lambda codes: tuple(codes or ()),
        "market_value": as_money,
        "training": lambda spells: tuple(spell.read() for spell in spells or ()),
    }
    return given | {name: read(given[name]) for name, read in readers.items() if name in given}


@input_type
class SpellInput:
    """A time for which one club trained a player."""

    club_name: str = plain("The club's name.")
    club_id: ID | None = optional("The club, if it is on file.")
    starts_on: date = plain("The first day.")
    ends_on: date = plain("The last day, which may lie ahead.")

    def read(self) -> Spell:
        return Spell(self.club_name, self.starts_on, self.ends_on, key(self.club_id))


@input_type
class ProfileInput:
    """A person's profile."""

    name: str = plain("His name.")
    arabic_name: str | None = optional("His name in Arabic.")
    profile_type: ProfileType = optional("What he does.", ProfileType.PLAYER)
    born_on: date | None = optional("His birth date.")
    position: str | None = optional("A code from `positions`.")
    nationalities: list[str] | None = optional("Country codes.")
    foot: Foot | None = optional("His stronger foot.")
    height_cm: int | None = optional("From 100 to 250.")
    market_value: MoneyInput | None = optional("His market value.")
    email: str | None = optional("His address. It gives no seat.")
    phone: str | None = optional("His phone number.")
    fitness: Fitness | None = optional("Whether he can play or work today.")
    medical_note: str | None = optional("What the medical staff say.")
    training: list[SpellInput] | None = optional("Up to 30 spells that do not overlap.")

    def read(self) -> Profile:
        return Profile(**_as_profile_fields(vars(self)))


@input_type
class ProfileChangesInput:
    """What is given changes, and null clears it."""

    name: Maybe[str] = plain("His name.")
    arabic_name: Maybe[str | None] = plain("His name in Arabic.")
    born_on: Maybe[date | None] = plain("His birth date.")
    position: Maybe[str | None] = plain("A code from `positions`.")
    nationalities: Maybe[list[str] | None] = plain("Country codes.")
    foot: Maybe[Foot | None] = plain("His stronger foot.")
    height_cm: Maybe[int | None] = plain("From 100 to 250.")
    market_value: Maybe[MoneyInput | None] = plain("His market value.")
    email: Maybe[str | None] = plain("His address. It gives no seat.")
    phone: Maybe[str | None] = plain("His phone number.")
    fitness: Maybe[Fitness | None] = plain("Whether he can play or work today.")
    medical_note: Maybe[str | None] = plain("What the medical staff say.")
    training: Maybe[list[SpellInput] | None] = plain("Up to 30 spells that do not overlap.")

    def read(self) -> dict[str, Any]:
        return _as_profile_fields({name: some.value for name, some in vars(self).items() if some})


@input_type
class ContractInput:
    """A contract that was signed elsewhere."""

    club_id: ID = plain("The club that holds it.")
    starts_on: date | None = optional("Its first day: today or earlier.")
    ends_on: date = plain("Its last day.")
    yearly_salary: MoneyInput | None = optional("Gross pay for a year.")
    release_clause: MoneyInput | None = optional("The price at which he must be let go.")

    def read(self) -> Contract:
        pay, price = as_money(self.yearly_salary), as_money(self.release_clause)
        return Contract(key(self.club_id), self.ends_on, self.starts_on, pay, price)
