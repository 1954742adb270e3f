"""Real clubs' files, which are not in the repository."""

import pytest

from tests.imports.squads import counts, squad, upload
from tests.imports.test_real_market import FOLDER
from tests.support.market import eur

SQUADS = FOLDER.with_name("squads")
pytestmark = pytest.mark.skipif(not SQUADS.is_dir(), reason="The real files are not here.")

INDONESIAN = {"Nama": "NAME", "Posisi": "POSITION", "Asal Negara": "NATIONALITIES"}
# fmt: off
CASES = [
    ("arsenal.csv", 25, {}, "David Raya",
     {"position": "GK", "bornOn": "1995-09-15", "heightCm": 183, "contractEndsOn": "2028-06-30",
      "marketValue": eur("35000000.00")}),
    ("french-months.csv", 59, {}, "Erling Haaland",
     {"bornOn": "2000-07-21", "heightCm": 195, "foot": "LEFT", "contractEndsOn": "2027-06-30",
      "marketValue": eur("200000000.00"), "position": "CF", "nationalities": ["NO"]}),
    ("french-semicolons.csv", 59, {"salaire": "IGNORED"}, "Benjamin LEROY",
     {"position": "GK", "bornOn": "1989-04-07", "heightCm": 184}),
    ("dotted-dates.csv", 59, {"FIFA Popular Name": "NAME"}, "TAGLIAFICO Nicolas",
     {"position": "DF", "bornOn": "1992-08-31", "heightCm": 169}),
    ("serial-dates.csv", 59, {}, "Robert Lewandowski", {"position": "FW", "bornOn": "1988-08-21"}),
    ("windows-euro.csv", 59, {}, "Alisson", {"position": "GK", "marketValue": eur("80000000.00")}),
    ("barcelona.csv", 29, {}, "Marc-André Ter Stegen", {"position": "GK"}),
    ("real-madrid.xlsx", 25, INDONESIAN, "Eden Hazard",
     {"position": "LW", "nationalities": ["BE"]}),
    ("real-madrid.xlsx", 25, INDONESIAN, "Zinedine Zidane", {"profileType": "COACH"}),
]
# fmt: on


@pytest.mark.parametrize(("file", "rows", "mapping", "name", "facts"), CASES)
async def test_it_imports_after_one_correction_at_most(seller, file, rows, mapping, name, facts):
    content = (SQUADS / file).read_bytes()
    if mapping:
        (error,) = (await upload(seller, content)).errors
        assert error.field == ["options", "columns"]
        assert all(repr(header) in error.message for header in mapping)
    columns = [{"column": header, "field": field} for header, field in mapping.items()]
    answer = await upload(seller, content, columns=columns)
    assert (answer.errors, counts(answer)) == ([], {"added": rows})
    person = (await squad(seller))[name]
    assert {fact: person[fact] for fact in facts} == facts
    assert counts(await upload(seller, content, columns=columns)) == {"unchanged": rows}
