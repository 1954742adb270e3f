"""Where a player was trained."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from uuid import UUID

from app.domain.inputs import check_order, clean_name
from app.domain.refusals import invalid, within

MAX_SPELLS = 30


@dataclass(frozen=True, slots=True)
class Spell:
    """Many youth clubs are not on file, so a spell always has a name."""

    club_name: str
    starts_on: date
    ends_on: date
    club_id: UUID | None = None

    def days_within(self, first: date, last: date) -> int:
        return max(0, (min(self.ends_on, last) - max(self.starts_on, first)).days + 1)


def checked_training(spells: Iterable[Spell]) -> tuple[Spell, ...]:
    checked = []
    for index, spell in enumerate(spells):
        with within("training", str(index)):
            check_order(spell.starts_on, spell.ends_on, "endsOn")
            checked.append(replace(spell, club_name=clean_name(spell.club_name, "clubName")))
    if len(checked) > MAX_SPELLS:
        raise invalid(f"A player has {MAX_SPELLS} spells at most.", "training")
    checked.sort(key=lambda spell: spell.starts_on)
    for earlier, later in pairwise(checked):
        if later.starts_on <= earlier.ends_on:
            raise invalid(f"Two spells both cover {later.starts_on}.", "training")
    return tuple(checked)
