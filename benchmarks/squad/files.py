"""A generated squad, written as a secretary would."""

import csv
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random

from xlsxwriter import Workbook

_HEADER = (
    *("Name", "Date of birth", "Position", "Nationality", "Foot", "Height", "Market value"),
    *("Contract end", "Annual salary (EUR)", "Email"),
)
_POSITIONS = ("Goalkeeper", "Centre-Back", "LB", "Central Midfield", "Right Winger", "Striker")
_COUNTRIES = ("Spain", "England", "Brazil / Italy", "Morocco", "Saudi Arabia", "Korea, South")


def _word(random: Random, syllables: int) -> str:
    letters = (random.choice("bdfghklmnprstvz") + random.choice("aeioué") for _ in range(syllables))
    return "".join(letters).title()


def _rows(count: int, later_by_years: int) -> Iterator[tuple[object, ...]]:
    random = Random(1)
    for number in range(count):
        yield (
            f"{_word(random, 3)} {_word(random, 4)}",
            date(1988, 1, 1) + timedelta(days=random.randrange(7_000)),
            random.choice(_POSITIONS),
            random.choice(_COUNTRIES),
            random.choice(("left", "right", "both")),
            f"1,{random.randrange(65, 99)} m",
            f"€{random.randrange(10, 9_000) / 100:.2f}m",
            date(2080 + random.randrange(5) + later_by_years, 6, 30),
            random.randrange(20_000, 9_000_000),
            f"player{number}@example.test",
        )


def write_squad(path: Path, count: int, later_by_years: int = 0) -> None:
    rows = _rows(count, later_by_years)
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=";")
            writer.writerow(_HEADER)
            for row in rows:
                writer.writerow(f"{x:%d/%m/%Y}" if isinstance(x, date) else x for x in row)
        return
    with Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate((_HEADER, *rows)):
            sheet.write_row(at, 0, row)
