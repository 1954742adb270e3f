"""What a header says of its column, and which column holds each field."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from app.domain.limits import MAX_COLUMNS
from app.domain.names import words_of
from app.domain.payments import PayPeriod
from app.domain.refusals import Refusal
from app.domain.squads import SquadField
from app.imports.squad.amounts import Unit, split_unit
from app.imports.squad.options import Options, quoted, settled_by
from app.imports.vocabulary import (
    Glossary,
    entries,
    glossary,
    languages,
    listed,
    plain_words,
    position_code,
)

SALARIES = {
    PayPeriod.YEAR: SquadField.YEARLY_SALARY,
    PayPeriod.MONTH: SquadField.MONTHLY_SALARY,
    PayPeriod.WEEK: SquadField.WEEKLY_SALARY,
}
NAMES = (SquadField.NAME, SquadField.GIVEN_NAME, SquadField.FAMILY_NAME)
_LONGEST = 100
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_BRACKETS = re.compile(r"[(\[].*?[)\]]")
# `p/m` and `€/m` are by the month, and not in millions.
_PER_PERIOD = re.compile(r"(?:\bp[/.]|/)([wma])\b", re.IGNORECASE)
_YEAR = re.compile(r"(20)?\d\d")
_DATE = re.compile(r"\d+([-/.])\d+\1\d+")
_ARABIC = re.compile("[\u0621-\u064a]")
_LENGTHS = frozenset({"cm", "cms", "سم"})
_DATE_PARTS = frozenset({"dd", "mm", "yy", "yyyy"})
# After every exact spelling.
_LOOSELY = 100


@dataclass(frozen=True, slots=True)
class Meaning:
    field: SquadField = SquadField.IGNORED
    rank: int = 0
    unit: Unit = Unit()  # noqa: RUF009
    is_english: bool = False
    # Read as a year's pay, though the header does not say so.
    lacks_period: bool = False
    # Words in brackets that are not understood, and may be a unit.
    unread: tuple[str, ...] = ()


@dataclass(slots=True)
class Column:
    number: int
    header: str
    meaning: Meaning
    is_mapped: bool = False
    read_as: str | None = None

    @property
    def field(self) -> SquadField:
        return self.meaning.field

    def __str__(self) -> str:
        return f"column {quoted(self.header) if self.header else self.number}"

    def ignore(self, why: str) -> None:
        self.meaning, self.read_as = Meaning(), why


@cache
def _fields() -> Glossary[tuple[SquadField, int]]:
    return Glossary((text, (SquadField(name), rank)) for text, name, rank in entries("columns"))


@cache
def _english() -> frozenset[str]:
    return frozenset(words_of(" ".join(languages()["en"]["columns"].values())))


@lru_cache(1024)
def _meaning_of(header: str) -> Meaning:
    text = _PER_PERIOD.sub(r" p\1", _CAMEL_HUMP.sub(" ", header))
    unit, words = split_unit(text)
    meaning = Meaning(unit=unit, is_english=not _english().isdisjoint(words))
    periods = list(filter(None, map(glossary("periods").get, words)))
    for rank, each in ((0, text), (_LOOSELY, _BRACKETS.sub(" ", text))):
        bare = [word for word in split_unit(each)[1] if word not in _LENGTHS]
        if rank:
            meaning = replace(
                meaning, unread=tuple(w for w in words if not (w in bare or _is_plain(w)))
            )
        if period := glossary("salaries").get(" ".join(bare)):
            return replace(meaning, field=SALARIES[PayPeriod(period)], rank=rank)
        timeless = " ".join(word for word in bare if not glossary("periods").get(word))
        found = _fields().get(each) or _fields().get(" ".join(bare))
        if (pay := _fields().get(timeless)) and pay[0] is SquadField.YEARLY_SALARY:
            field = SALARIES[PayPeriod(periods[0])] if periods else pay[0]
            return replace(meaning, field=field, rank=rank + pay[1], lacks_period=not periods)
        if found:
            return replace(meaning, field=found[0], rank=rank + found[1])
    return meaning


def _is_plain(word: str) -> bool:
    """Whether it leaves an amount as it is written: a period, a year or a word such as `gross`."""
    is_listed = not {*plain_words(word)}.isdisjoint(listed("fillers") | listed("gross"))
    return is_listed or bool(_YEAR.fullmatch(word) or glossary("periods").get(word))


def _meaning(header: str) -> Meaning:
    return _meaning_of(header) if 0 < len(header) <= _LONGEST else Meaning()


def _is_named(header: str, name: str) -> bool:
    return header.casefold().split() == name.casefold().split()


def _is_position(cell: str) -> bool:
    """A letter alone may also head a column, as G does for goals."""
    return len(cell) > 1 and bool(position_code(cell[:_LONGEST]))


def likeness(cells: Sequence[str], options: Options) -> float:
    """How much a row looks like the header. With no known word in it, the fullest row wins."""
    filled = [cell.strip() for cell in cells[:MAX_COLUMNS] if cell.strip()]
    known = {_meaning(cell).field for cell in filled} - {SquadField.IGNORED}
    named = sum(any(_is_named(cell, name) for cell in filled) for name, _ in options.columns)
    is_data = any(_DATE.match(cell) or _is_position(cell) for cell in filled)
    # A title such as "Players" is no header for a wider table below it.
    breadth = 0.6 * min(len(filled), 3) + len(filled) / MAX_COLUMNS
    return len(known) + 2 * named - 2 * is_data + breadth


def read_header(cells: Sequence[str], options: Options) -> list[Column]:
    columns = [Column(at, cell.strip(), _meaning(cell.strip())) for at, cell in enumerate(cells, 1)]
    for name, field in options.columns:
        named = [each for each in columns if _is_named(each.header, name)]
        named = named or [each for each in columns if str(each.number) == name.strip()]
        if len(named) != 1:
            raise settled_by(
                "columns",
                f"The file has {len(named) or 'no'} columns called {quoted(name)}. "
                f"`columns` takes a column's number, or one of {_listing(columns)}.",
            )
        named[0].meaning = replace(named[0].meaning, field=field, rank=-1, lacks_period=False)
        named[0].is_mapped = True
    return columns


def take_units(columns: Sequence[Column], cells: Sequence[str]) -> bool:
    """Whether the row below the header holds units, such as `cm` or `€m`, which then count."""
    pairs = zip(columns, (cell.strip(" -") for cell in cells), strict=False)
    read = [(each, cell) for each, cell in pairs if cell and each.field is not SquadField.IGNORED]
    if not read or any(column.field in NAMES or not _is_unit(cell) for column, cell in read):
        return False
    for column, cell in read:
        both = _meaning(f"{column.header} ({cell})")
        is_retimed = column.meaning.lacks_period and both.field in SALARIES.values()
        column.meaning = both if is_retimed else replace(column.meaning, unit=both.unit)
    return True


def _is_unit(cell: str) -> bool:
    unit, words = split_unit(cell[:_LONGEST])
    known = _LENGTHS | _DATE_PARTS | listed("fillers")
    are_units = all(word in known or glossary("periods").get(word) for word in words)
    return are_units and (any(unit) or bool(words))


def _listing(columns: Sequence[Column]) -> str:
    return ", ".join(quoted(each.header) for each in columns[:30] if each.header)


def settle_rivals(columns: Sequence[Column]) -> list[Refusal]:
    """Leaves one column for each field, and returns what only the caller can settle."""
    names = [each for each in columns if each.field is SquadField.NAME]
    in_arabic = [each for each in names if _ARABIC.search(each.header) and not each.is_mapped]
    if len(in_arabic) == 1 < len(names) and in_arabic[0].meaning.rank <= 2:
        in_arabic[0].meaning = replace(in_arabic[0].meaning, field=SquadField.ARABIC_NAME)
    rivals = defaultdict(list)
    for column in sorted(columns, key=lambda each: (each.meaning.rank, each.meaning.lacks_period)):
        is_salary = column.field in SALARIES.values()
        rivals[SquadField.YEARLY_SALARY if is_salary else column.field].append(column)
    rivals.pop(SquadField.IGNORED, None)
    problems = []
    for field, (best, *others) in rivals.items():
        for other in others:
            is_tie = other.meaning.rank == best.meaning.rank and not other.meaning.lacks_period
            if (is_tie and other.field is best.field) or other.header == best.header:
                message = (
                    f"Columns {best.number} ({quoted(best.header)}) and {other.number} "
                    f"({quoted(other.header)}) could both be `{field}`. "
                    "Use `columns` to mark one as `IGNORED`."
                )
                if other.is_mapped or not best.is_mapped:
                    problems.append(settled_by("columns", message))
            other.ignore(f"{best} gives `{best.field}`")
    if rivals.keys().isdisjoint((*NAMES, SquadField.ARABIC_NAME, SquadField.ID)):
        message = (
            f"No column is known to hold the name. Use `columns` to mark one of "
            f"{_listing(columns)} as `NAME`, and to say what the others hold."
        )
        problems.append(settled_by("columns", message))
    return problems
