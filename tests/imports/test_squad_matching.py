"""Which person on file a row is about."""

from datetime import date
from uuid import UUID

import pytest

from app.domain.squads import Lookalike
from app.imports.squad.lookalikes import Known
from app.imports.squad.matching import Matches
from tests.imports.squads import read

BORN = date(2000, 3, 24)


def fate(rows, name, *, in_squad=True, lookalike_is=None):
    matches = Matches(read(f"name;born\n{rows}"), lookalike_is)
    known = [Known(UUID(int=1), name, None, BORN)]
    matches.within_squad(known if in_squad else [])
    matches.beyond_squad([] if in_squad else known)
    return [
        "asked" if at in matches.bad else "same" if at in matches.people else "new"
        for at in matches.file.good
    ]


@pytest.mark.parametrize(
    ("row", "name", "in_squad", "outside"),
    [
        (f"SOLANA RUIZ, Daniel;{BORN}", "Dani Solana", "same", "asked"),
        (f"Illia Brandt;{BORN}", "Ilya Brandt", "asked", "asked"),
        (f"Luc Brandt;{BORN}", "Noé Brandt", "asked", "new"),
        (f"Dean de Vries;{BORN}", "Luc de Vries", "asked", "new"),
        (f"Iker Solana;{BORN}", "Ikerinho", "asked", "new"),
        (f"سامي حداد;{BORN}", "Sami Haddad", "asked", "new"),
        ("I. Solana;", "Iker Solana", "asked", "new"),
        ("Solana;", "Iker Solana", "asked", "new"),
        ("Teo Solana;", "Iker Solana", "new", "new"),
        ("Iker Solana Ruiz;2004-04-04", "Iker Solana", "new", "new"),
    ],
)
def test_nobody_is_added_again_under_another_name_unasked(row, name, in_squad, outside):
    assert fate(row, name) + fate(row, name, in_squad=False) == [in_squad, outside]


def test_someone_whom_another_row_names_is_no_lookalike():
    rows = f"Luc Brandt;{BORN}\nBrandt Noé Paul;{BORN}"
    assert fate(rows, "Noé Brandt") == ["new", "same"]


def test_two_rows_are_not_both_taken_for_one_lookalike():
    rows = f"Luc Brandt;{BORN}\nTeo Brandt;{BORN}"
    assert fate(rows, "Noé Brandt", lookalike_is=Lookalike.SAME_PERSON) == ["same", "asked"]
