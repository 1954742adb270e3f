"""What the four files say. Reading them needs no database."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple, TypeVar

from app.domain.limits import FIRST_YEAR, LAST_YEAR
from app.domain.money import clean_amount, money_or_none
from app.domain.people import MAX_HEIGHT_CM, MIN_HEIGHT_CM, Foot, Profile, ProfileType
from app.domain.refusals import Refusal
from app.errors import OperatorError
from app.imports.cells import DATE, NUMBER, TEXT, WHOLE, WORD, Kind
from app.imports.country_names import country_code
from app.imports.sheets import Sheet, read_sheet
from app.imports.vocabulary import position_code
from app.progress import Progress, unreported

Key = TypeVar("Key")
Raw = TypeVar("Raw")
Value = TypeVar("Value")

CURRENCY = "EUR"
COLUMNS = {
    "competitions": ("competition_id", "name", "type", "country_name"),
    "clubs": ("club_id", "name", "domestic_competition_id"),
    "players": (
        "player_id",
        "name",
        "last_season",
        "current_club_id",
        "country_of_citizenship",
        "date_of_birth",
        "sub_position",
        "position",
        "foot",
        "height_in_cm",
        "contract_expiration_date",
        "market_value_in_eur",
    ),
    "transfers": (
        "player_id",
        "transfer_date",
        "from_club_id",
        "to_club_id",
        "from_club_name",
        "to_club_name",
        "transfer_fee",
        "market_value_in_eur",
    ),
}
_POSITION = Kind(WORD.expected, WORD.notations, WORD.blanks | {"missing"})


class Competition(NamedTuple):
    name: str
    country: str | None
    kind: str | None


class Club(NamedTuple):
    name: str
    competition: str | None


class Player(NamedTuple):
    profile: Profile
    club: int | None
    contract_ends_on: date | None
    last_season: int | None


class Transfer(NamedTuple):
    player: int
    moved_on: date | None
    from_club: int | None
    to_club: int | None
    from_club_name: str | None
    to_club_name: str | None
    fee: Decimal | None
    value: Decimal | None


class Emptied(NamedTuple):
    """A column's impossible or unknown values, with the first as an example."""

    file: str
    column: str
    cells: int
    line: int
    value: object


@dataclass(frozen=True)
class MarketFiles:
    """Each kind of row by its id in the files."""

    competitions: dict[str, Competition]
    clubs: dict[int, Club]
    players: dict[int, Player]
    transfers: dict[str, Transfer]
    emptied: list[Emptied]


def read_market(folder: Path, today: date, progress: Progress = unreported) -> MarketFiles:
    paths = {name: _find(folder, name) for name in COLUMNS}
    sheets = (read_sheet(path, COLUMNS[name], progress) for name, path in paths.items())
    emptied: list[Emptied] = []
    return MarketFiles(
        _competitions(next(sheets), emptied),
        _clubs(next(sheets)),
        _players(next(sheets), emptied, today),
        _transfers(next(sheets), emptied),
        emptied,
    )


def _find(folder: Path, name: str) -> Path:
    try:
        present = {path.name for path in folder.iterdir()}
    except OSError as error:
        raise OperatorError(f"The folder {folder} cannot be read: {error.strerror}.") from error
    for candidate in (f"{name}.csv", f"{name}.csv.gz"):
        if candidate in present:
            return folder / candidate
    raise OperatorError(f"{folder} has no {name}.csv or {name}.csv.gz.")


def _competitions(sheet: Sheet, emptied: list[Emptied]) -> dict[str, Competition]:
    rows = map(
        Competition,
        map(_from_slug, sheet.required("name", TEXT)),
        _possible(sheet, emptied, "country_name", WORD, country_code),
        sheet.optional("type", WORD),
    )
    return _by_id(sheet, "competition_id", sheet.required("competition_id", TEXT), rows)


def _clubs(sheet: Sheet) -> dict[int, Club]:
    rows = map(Club, sheet.required("name", TEXT), sheet.optional("domestic_competition_id", WORD))
    return _by_id(sheet, "club_id", sheet.required("club_id", WHOLE), rows)


def _players(sheet: Sheet, emptied: list[Emptied], today: date) -> dict[int, Player]:
    profiles = map(
        _profile,
        sheet.required("name", TEXT),
        _possible(sheet, emptied, "date_of_birth", DATE, lambda day: _day(day, today)),
        _possible(sheet, emptied, "sub_position", _POSITION, position_code),
        _possible(sheet, emptied, "position", _POSITION, position_code),
        _possible(sheet, emptied, "country_of_citizenship", WORD, country_code),
        _possible(sheet, emptied, "foot", WORD, lambda foot: Foot.__members__.get(foot.upper())),
        _possible(sheet, emptied, "height_in_cm", NUMBER, _height),
        _possible(sheet, emptied, "market_value_in_eur", NUMBER, _amount),
    )
    rows = map(
        Player,
        profiles,
        sheet.optional("current_club_id", WHOLE),
        _possible(sheet, emptied, "contract_expiration_date", DATE, _day),
        _possible(sheet, emptied, "last_season", WHOLE, lambda year: _season(year, today)),
    )
    return _by_id(sheet, "player_id", sheet.required("player_id", WHOLE), rows)


def _profile(
    name: str,
    born_on: date | None,
    position: str | None,
    broad_position: str | None,
    country: str | None,
    foot: Foot | None,
    height_cm: int | None,
    value: Decimal | None,
) -> Profile:
    return Profile(
        name,
        ProfileType.PLAYER,
        born_on,
        position or broad_position,
        (country,) if country else (),
        foot,
        height_cm,
        money_or_none(value, CURRENCY),
    )


def _transfers(sheet: Sheet, emptied: list[Emptied]) -> dict[str, Transfer]:
    rows = list(
        map(
            Transfer,
            sheet.required("player_id", WHOLE),
            _possible(sheet, emptied, "transfer_date", DATE, _day),
            sheet.optional("from_club_id", WHOLE),
            sheet.optional("to_club_id", WHOLE),
            sheet.optional("from_club_name", WORD),
            sheet.optional("to_club_name", WORD),
            _possible(sheet, emptied, "transfer_fee", NUMBER, _amount),
            _possible(sheet, emptied, "market_value_in_eur", NUMBER, _amount),
        )
    )
    # A transfer has no id in the files, and a player can move twice in a day.
    ids = [
        f"{row.player}:{row.moved_on or line}:{row.from_club or ''}:{row.to_club or ''}"
        for line, row in zip(sheet.lines, rows, strict=True)
    ]
    return _by_id(sheet, "transfer_date", ids, rows)


def _by_id(sheet: Sheet, column: str, ids: list[Key], rows: Iterable[Value]) -> dict[Key, Value]:
    """A row that is merely repeated counts once."""
    found: dict[Key, Value] = {}
    for at, (id, row) in enumerate(zip(ids, rows, strict=True)):
        if found.setdefault(id, row) != row:
            cause = f"repeats line {sheet.lines[ids.index(id)]} with other values"
            raise sheet.fault(at, column, cause)
    return found


def _possible(
    sheet: Sheet,
    emptied: list[Emptied],
    column: str,
    kind: Kind[Raw],
    clean: Callable[[Raw], Value | None],
) -> list[Value | None]:
    """The column, with whatever `clean` has no value for left empty and counted."""
    values = sheet.optional(column, kind)
    counts = Counter(values)
    cleaned = {value: clean(value) for value in counts if value is not None}
    if dropped := [value for value, result in cleaned.items() if result is None]:
        cells, line = sum(counts[value] for value in dropped), sheet.lines[values.index(dropped[0])]
        emptied.append(Emptied(sheet.path.name, column, cells, line, dropped[0]))
    return [None if value is None else cleaned[value] for value in values]


def _from_slug(name: str) -> str:
    return name.replace("-", " ").title() if name.islower() else name


def _height(centimetres: Decimal) -> int | None:
    return round(centimetres) if MIN_HEIGHT_CM <= centimetres <= MAX_HEIGHT_CM else None


def _day(day: date, latest: date = date(LAST_YEAR, 12, 31)) -> date | None:
    return day if day.year >= FIRST_YEAR and day <= latest else None


def _season(year: int, today: date) -> int | None:
    return year if FIRST_YEAR <= year <= today.year else None


def _amount(amount: Decimal) -> Decimal | None:
    try:
        return clean_amount(amount, CURRENCY, "amount")
    except Refusal:
        return None
