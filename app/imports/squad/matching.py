"""Which person on file each row is about. Pure."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from app.domain.names import words_of
from app.domain.squads import Lookalike, SquadField
from app.imports.squad.lookalikes import Known, Unlisted, lookalikes_outside
from app.imports.squad.reading import SquadFile
from app.imports.squad.report import BadRow

_GIVE_ID = "give his id, from an export, in a column called id"


def _key(name: str) -> str:
    return " ".join(sorted(words_of(name))) or name


def _by_name(people: Iterable[Known]) -> dict[str, list[Known]]:
    found = defaultdict(list)
    for person in people:
        for key in {_key(name) for name in (person.name, person.arabic_name) if name}:
            found[key].append(person)
    return found


@dataclass(slots=True)
class Matches:
    """A good row that is neither matched nor bad is a new person, or merely repeats another."""

    file: SquadFile
    lookalike_is: Lookalike | None
    people: dict[int, UUID] = field(default_factory=dict)
    bad: dict[int, BadRow] = field(default_factory=dict)
    repeats: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)
    _rows: dict[object, int] = field(default_factory=dict)
    _unmatched: dict[int, str] = field(default_factory=dict)
    _namesakes: dict[int, list[Known]] = field(default_factory=dict)
    _lookalikes: dict[int, list[Known]] = field(default_factory=dict)

    def _born_on(self, at: int) -> date | None:
        born_on: date | None = self.file.get(SquadField.BORN_ON, at)
        return born_on

    def _refuse(self, at: int, cause: str) -> None:
        self.bad[at] = self.file.bad_row(at, None, cause)

    def _is_first(self, at: int, identity: object) -> bool:
        first = self._rows.setdefault(identity, at)
        if first != at and self.file.row(first) == self.file.row(at):
            self.repeats.add(at)
        elif first != at:
            self._refuse(
                at, f"it is the person of line {self.file.lines[first]}, with other values"
            )
        return first == at

    def _match(self, at: int, candidates: list[Known]) -> None:
        if len(candidates) > 1:
            self._refuse(at, f"{len(candidates)} people on file fit this row; {_GIVE_ID}")
        elif self._is_first(at, candidates[0].id):
            self.people[at] = candidates[0].id

    def within_squad(self, squad: list[Known]) -> list[tuple[date, str]]:
        """Returns the birth dates and names of those who are still to be looked for."""
        by_name, rest = _by_name(squad), []
        for at in self.file.good:
            if id := self.file.get(SquadField.ID, at):
                if self._is_first(at, id):
                    self.people[at] = id
                continue
            key, born_on = _key(self.file.get(SquadField.NAME, at)), self._born_on(at)
            named = by_name.get(key, [])
            same = [each for each in named if each.born_on == born_on]
            if born_on is None and not (same and SquadField.BORN_ON in self.file.values):
                same = named
            if same:
                self._match(at, same)
            else:
                rest.append((at, key, named))
        unlisted = Unlisted(self._not_listed(squad) if rest else [])
        for at, key, named in rest:
            if self._is_first(at, (key, self._born_on(at))):
                self._match_loosely(at, key, named, unlisted)
        return [(day, key) for at, key in self._unmatched.items() if (day := self._born_on(at))]

    def _not_listed(self, people: Iterable[Known]) -> list[Known]:
        return [each for each in people if each.id not in self._rows]

    def _match_loosely(self, at: int, key: str, named: list[Known], unlisted: Unlisted) -> None:
        """One who has no birth date on file, or a longer or shorter form of the name."""
        words, born_on = set(key.split()), self._born_on(at)
        fitting = self._not_listed(each for each in named if not each.born_on)
        if fitting := fitting or self._not_listed(unlisted.under_another_form(words, born_on)):
            self._match(at, fitting)
            return
        self._unmatched[at] = key
        if named:
            self._namesakes[at] = named
        if lookalikes := unlisted.lookalikes(words, born_on):
            self._lookalikes[at] = lookalikes

    def beyond_squad(self, others: list[Known]) -> None:
        """Outside the squad a name alone proves nothing, so the birth date must agree too."""
        by_name, rest = _by_name(others), defaultdict(list)
        for at, key in self._unmatched.items():
            born_on = self._born_on(at)
            if same := [each for each in by_name.get(key, ()) if each.born_on == born_on]:
                self._match(at, same)
            elif unlisted := self._not_listed(self._namesakes.get(at, ())):
                self._refuse(
                    at,
                    f"the squad has this name, born on {unlisted[0].born_on}. To correct that "
                    f"date, {_GIVE_ID}; to add a namesake, list them both",
                )
            else:
                rest[born_on].append((at, key))
        if self.lookalike_is is not Lookalike.NEW_PERSON:
            outside = dict(lookalikes_outside(rest, self._not_listed(others)))
            doubts = {
                at: self._not_listed(self._lookalikes.get(at, ())) or outside.get(at)
                for rows in rest.values()
                for at, _ in rows
            }
            for at, lookalikes in doubts.items():
                if lookalikes:
                    self._settle(at, lookalikes)

    def _settle(self, at: int, lookalikes: list[Known]) -> None:
        first = lookalikes[0]
        who = first.name + (f", born on {first.born_on}" if first.born_on else "")
        if self.lookalike_is is Lookalike.SAME_PERSON:
            self._match(at, lookalikes)
            self.notes[at] = f"The row is taken for {who}."
        else:
            self._refuse(
                at,
                f"this may be {who}. Write that name if it is, or set `lookalikes` to "
                "`SAME_PERSON` or `NEW_PERSON`",
            )
