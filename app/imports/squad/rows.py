"""What one row asks for, beside what is on file. Pure."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from app.domain.people import Profile, ProfileType
from app.domain.refusals import Refusal, invalid
from app.domain.squads import SquadField
from app.domain.tenures import Contract
from app.imports.squad.report import Change
from app.imports.vocabulary import POSITIONS_IN_LINE
from app.services.reads.squads import Member

# The names of each field in `Member`, and in a refusal.
_PROFILE = {
    SquadField.NAME: ("name", "name"),
    SquadField.ARABIC_NAME: ("arabic_name", "arabicName"),
    SquadField.PROFILE_TYPE: ("profile_type", "profileType"),
    SquadField.BORN_ON: ("born_on", "bornOn"),
    SquadField.POSITION: ("position", "position"),
    SquadField.NATIONALITIES: ("nationalities", "nationalities"),
    SquadField.FOOT: ("foot", "foot"),
    SquadField.HEIGHT: ("height_cm", "heightCm"),
    SquadField.MARKET_VALUE: ("market_value", "marketValue"),
    SquadField.EMAIL: ("email", "email"),
    SquadField.PHONE: ("phone", "phone"),
    SquadField.FITNESS: ("fitness", "fitness"),
    SquadField.MEDICAL_NOTE: ("medical_note", "medicalNote"),
}
_CONTRACT = {
    SquadField.CONTRACT_ENDS_ON: ("contract_ends_on", "endsOn"),
    SquadField.CONTRACT_STARTS_ON: ("contract_starts_on", "startsOn"),
    SquadField.YEARLY_SALARY: ("yearly_salary", "yearlySalary"),
    SquadField.RELEASE_CLAUSE: ("release_clause", "releaseClause"),
}
_FIELDS = _PROFILE | _CONTRACT
PROFILE_NAMES = tuple(name for name, _ in _PROFILE.values())


def field_at_fault(refusal: Refusal) -> SquadField | None:
    path = refusal.field or ()
    return next((field for field, (_, name) in _FIELDS.items() if name in path), None)


@dataclass(frozen=True, slots=True)
class Row:
    """An empty cell says nothing, so `stated` has no None in it."""

    stated: dict[SquadField, Any]
    profile: Profile
    # A last day that has passed. It ends nothing: the club says that he is in its squad.
    ran_out_on: date | None

    def contract(self, club_id: UUID) -> Contract:
        return Contract(club_id, *map(self.stated.get, _CONTRACT))

    def changes(self, person: Member | None) -> list[Change]:
        """With no person, everything that the row states."""
        if person is None:
            return [Change(field, None, new) for field, new in self.stated.items()]
        old = {field: getattr(person, _FIELDS[field][0]) for field in self.stated}
        return [
            Change(field, old[field], new)
            for field, new in self.stated.items()
            if old[field] != new and _comparable(old[field]) != _comparable(new)
        ]


def _comparable(value: object) -> object:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).split()
    return set(value) if isinstance(value, tuple) else value


def checked_row(
    values: dict[SquadField, Any], person: Member | None, positions: Collection[str], today: date
) -> Row:
    if isinstance(values.get(SquadField.POSITION), ProfileType):
        values.setdefault(SquadField.PROFILE_TYPE, values.pop(SquadField.POSITION))
    if person and person.position in POSITIONS_IN_LINE.get(values.get(SquadField.POSITION, ""), ()):
        # A right-back is a defender, so the row says nothing new.
        del values[SquadField.POSITION]
    if person and SquadField.ID not in values:
        # The name found him, and the file's spelling of it may be the poorer.
        del values[SquadField.NAME]
    given: dict[str, Any] = {
        name: values[field] for field, (name, _) in _PROFILE.items() if field in values
    }
    unstated: dict[str, Any] = {"name": person.name if person else ""}
    profile = Profile(**unstated | given).checked(positions, today)
    stated = {
        field: getattr(profile, name) for field, (name, _) in _PROFILE.items() if name in given
    }
    stated |= {field: values[field] for field in _CONTRACT if field in values}
    if person and stated.pop(SquadField.PROFILE_TYPE, person.profile_type) != person.profile_type:
        raise invalid(
            f"He is on file as {person.profile_type}, which cannot change.", "profileType"
        )
    has_run_out = stated.get(SquadField.CONTRACT_ENDS_ON, today) < today
    return Row(stated, profile, stated.pop(SquadField.CONTRACT_ENDS_ON) if has_run_out else None)


def profile_names(changes: list[Change]) -> tuple[str, ...]:
    return tuple(_PROFILE[each.field][0] for each in changes if each.field in _PROFILE)


def touches_contract(changes: list[Change]) -> bool:
    return any(each.field in _CONTRACT for each in changes)
