"""Reading the four files, as published and as a spreadsheet saves them again."""

import gzip
from datetime import date
from decimal import Decimal

import pytest

from app.domain.money import Money
from app.domain.people import Foot, Profile
from app.errors import OperatorError
from app.imports.country_names import country_code
from app.imports.market.files import Competition, Player, read_market
from tests.imports.samples import PUERTO, market_files, player, transfer, write_market
from tests.support.market import TODAY


def players_with(column, cells):
    return [player(id, **{column: cell}) for id, cell in enumerate(cells)]


def profiles(folder, column, cells):
    files = market_files(folder, players=players_with(column, cells))
    return [found.profile for found in files.players.values()]


def complaint(folder):
    with pytest.raises(OperatorError) as raised:
        read_market(folder, TODAY)
    return str(raised.value).replace(f"{folder}/", "")


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


def test_the_published_layout_is_read(tmp_path):
    files = market_files(tmp_path)
    profile = Profile(
        "Iker Solana",
        born_on=date(2000, 3, 24),
        position="CF",
        nationalities=("ES",),
        foot=Foot.LEFT,
        height_cm=184,
        market_value=Money(Decimal(20_000_000), "EUR"),
    )
    assert files.players == {10: Player(profile, PUERTO, date(2030, 6, 30), 2026)}
    assert files.competitions["GB1"] == Competition("Northern League", "GB-ENG", "domestic_league")
    assert files.emptied == []


RESAVED = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "semicolons": lambda data: data.replace(b",", b";"),
    "tabs": lambda data: data.replace(b",", b"\t"),
    "padded cells": lambda data: data.replace(b",", b" , "),
    "title": lambda data: b"Export, June\n\n" + data,
    "blank rows": lambda data: data.replace(b"\n", b"\n\n,,,\n"),
    "trailing separators": lambda data: data.replace(b"\n", b",\n"),
    "spoken header": lambda data: data.replace(b"player_id", b"Player ID"),
    "repeated row": lambda data: data + data.splitlines(keepends=True)[1],
}


@pytest.mark.parametrize("change", RESAVED.values(), ids=RESAVED)
def test_a_resaved_file_says_the_same(tmp_path, change):
    original = market_files(tmp_path)
    for path in tmp_path.iterdir():
        rewrite(path, change)
    assert read_market(tmp_path, TODAY) == original


def test_gzipped_files_say_the_same_and_a_cut_one_is_refused(tmp_path):
    original = market_files(tmp_path)
    for path in list(tmp_path.iterdir()):
        rewrite(path.rename(f"{path}.gz"), gzip.compress)
    assert read_market(tmp_path, TODAY) == original
    rewrite(tmp_path / "players.csv.gz", lambda data: data[:-20])
    assert complaint(tmp_path).startswith("players.csv.gz cannot be read: Compressed file ended")


@pytest.mark.parametrize(
    "cells",
    [
        ("2000-01-02T00:00:00Z", "2000/03/24"),
        ("02/01/2000", "24/03/2000"),
        ("1/2/2000 0:00", "3/24/2000 0:00"),
        ("02.01.2000", "24.03.2000"),
        ("Jan 2, 2000", "24 March 2000"),
        ("36527", "36609"),
    ],
)
def test_a_column_of_dates_is_read_in_the_one_order_that_fits(tmp_path, cells):
    born = [profile.born_on for profile in profiles(tmp_path, "date_of_birth", cells)]
    assert born == [date(2000, 1, 2), date(2000, 3, 24)]


@pytest.mark.parametrize(
    "cells",
    [
        ("500000.000", "1500000.000"),
        ("500,000", "1,500,000"),
        ("500.000", "1.500.000,00"),
        ("€500 000", "1\u202f500\u202f000 €"),
        ("5e+05", "1.500E+06"),
    ],
)
def test_a_column_of_numbers_is_read_in_the_one_notation_that_fits(tmp_path, cells):
    values = [profile.market_value for profile in profiles(tmp_path, "market_value_in_eur", cells)]
    assert [value.amount for value in values] == [500_000, 1_500_000]


@pytest.mark.parametrize(
    ("column", "cells", "cause"),
    [
        ("date_of_birth", ("01/01/2000", "02/01/2000"), "could be 2000-01-02 or 2000-02-01"),
        ("date_of_birth", ("24/03/2000", "03/24/2000"), "is not written like the cells above"),
        ("date_of_birth", ("", "24/03/00"), "is not a date such as 2027-06-30"),
        ("contract_expiration_date", ("", "2027-02-30"), "is not a date"),
        ("market_value_in_eur", ("0", "500.000"), "could be 500.000 or 500000"),
        ("market_value_in_eur", ("0", "$500"), "is not a plain number"),
        ("current_club_id", ("1", "1.5"), "is not a whole number"),
        ("player_id", ("1", "9" * 20), "is not a whole number"),
        ("player_id", ("1", ""), "is empty"),
        ("name", ("Nan", " "), "is empty"),
        ("name", ("Nan", "A\0"), "is not plain text"),
    ],
)
def test_a_faulty_or_ambiguous_cell_is_named_with_its_place(tmp_path, column, cells, cause):
    write_market(tmp_path, players=players_with(column, cells))
    place = f"players.csv, line 3, column {column}: {cells[1].strip()!r}"
    assert complaint(tmp_path).startswith(f"{place} {cause}")


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        (lambda data: data[:-26], ", line 2: the header has 8 cells and this row 5."),
        (
            lambda data: data.replace(b" ", b","),
            ", line 2: the header has 8 cells and this row 10.",
        ),
        (lambda data: data.replace(b"10,", b'"10,'), ", line 2: the row's quotation marks"),
        (lambda data: data.replace(b"_fee", b""), ", line 1: the header lacks transfer_fee."),
        (lambda data: data.replace(b"\n", b",player_id\n"), ", line 1: the header repeats"),
        (lambda data: b"", " is not CSV in UTF-8 with the columns player_id, "),
        (lambda data: data.decode().encode("utf-16"), " is not CSV in UTF-8"),
        (
            lambda data: data.decode().encode("cp1252"),
            ", line 2, column from_club_name: 'R?o Seco' is not UTF-8",
        ),
    ],
)
def test_a_malformed_file_is_refused(tmp_path, change, sentence):
    rewrite(write_market(tmp_path) / "transfers.csv", change)
    assert complaint(tmp_path).startswith(f"transfers.csv{sentence}")


def test_lines_are_counted_through_blank_rows_and_cells_of_several_lines(tmp_path):
    write_market(tmp_path, players=[player(name="Iker\nSolana"), player(11, height_in_cm="tall")])
    rewrite(tmp_path / "players.csv", lambda data: data.replace(b"\n11,", b"\n\n11,"))
    assert complaint(tmp_path).startswith("players.csv, line 5, column height_in_cm: 'tall'")


def test_two_different_rows_for_one_id_are_refused(tmp_path):
    write_market(tmp_path, players=[player(), player(name="Teo Marin")])
    assert complaint(tmp_path) == (
        "players.csv, line 3, column player_id: '10' repeats line 2 with other values."
    )


def test_a_missing_file_or_folder_is_named(tmp_path):
    (write_market(tmp_path) / "clubs.csv").unlink()
    assert complaint(tmp_path) == f"{tmp_path} has no clubs.csv or clubs.csv.gz."
    assert complaint(tmp_path / "gone").endswith("gone cannot be read: No such file or directory.")


def test_impossible_values_are_left_empty_and_counted(tmp_path):
    impossible = {
        "date_of_birth": "2027-01-11",
        "sub_position": "Bowler",
        "position": "Batter",
        "country_of_citizenship": "Atlantis",
        "foot": "third",
        "height_in_cm": 17,
        "market_value_in_eur": -5,
        "contract_expiration_date": "9999-12-31",
        "last_season": 2099,
    }
    files = market_files(
        tmp_path, players=[player(), player(11, **impossible), player(12, **impossible)]
    )
    assert files.players[11] == Player(Profile("Iker Solana"), PUERTO, None, None)
    counted = [(found.column, found.cells, found.line) for found in files.emptied]
    assert counted == [(column, 2, 3) for column in impossible]


def test_the_broad_position_stands_in_and_missing_is_no_fault(tmp_path):
    rows = [player(1, sub_position=""), player(2, sub_position="NA", position="Missing")]
    files = market_files(tmp_path, players=rows)
    assert [found.profile.position for found in files.players.values()] == ["FW", None]
    assert files.emptied == []


def test_a_fee_of_nothing_is_not_an_unknown_fee(tmp_path):
    rows = [transfer(transfer_fee="0.000"), transfer(transfer_fee="", from_club_id=7)]
    fees = [found.fee for found in market_files(tmp_path, transfers=rows).transfers.values()]
    assert fees == [0, None]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Turkey", "TR"),
        ("Türkiye", "TR"),
        ("Korea, South", "KR"),
        ("Korea, North", "KP"),
        ("Cote d'Ivoire", "CI"),
        ("Bosnia-Herzegovina", "BA"),
        ("The Gambia", "GM"),
        ("Saint-Martin", "MF"),
        ("Congo", "CG"),
        ("DR Congo", "CD"),
        ("Guinea", "GN"),
        ("KOSOVO", "XK"),
        ("Northern Ireland", "GB-NIR"),
        ("Ireland", "IE"),
        ("Europe", None),
    ],
)
def test_countries_are_known_by_their_usual_spellings(name, code):
    assert country_code(name) == code
