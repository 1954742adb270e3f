"""Reading a squad's file as its secretary saved it."""

import zipfile
from datetime import date
from decimal import Decimal
from io import BytesIO

import pytest

from app.domain.money import Money
from app.domain.refusals import Refusal
from app.domain.squads import DateOrder, DecimalMark, SquadField
from app.imports import vocabulary
from tests.imports.squads import read, workbook

JUNE = date(2027, 6, 30)


def money(amount, currency="EUR"):
    return Money(Decimal(amount), currency)


def column(header, *cells, **options):
    rows = "".join(f'Player {at};"{cell}"\n' for at, cell in enumerate(cells))
    return read(f"name;{header}\n{rows}", **options)


def values(file):
    assert (file.problems, file.bad) == ([], [])
    return [list(file.row(at).values()) for at in file.good]


def option_asked(file):
    (problem,) = file.problems
    assert f"`{problem.field[1]}`" in problem.message
    return problem.field[1]


@pytest.mark.parametrize(
    ("header", "cell", "value"),
    [
        *(
            ("Contract end", cell, JUNE)
            for cell in (
                *("30/06/2027", "6/30/2027", "30.06.27", "Jun 30, 2027", "30-Jun-27", "46568"),
                *("30th June 2027", "30 de junio de 2027", "30. Juni 2027", "30 giu 2027"),
                *("٣٠/٠٦/٢٠٢٧", "٣٠ يونيو ٢٠٢٧", "30 حزيران 2027", "06/2027", "2027-06-30 00:00"),
            )
        ),
        ("Born (mm/dd/yyyy)", "01/02/2000", date(2000, 1, 2)),
        ("D.O.B.", "15/09/95 (31)", date(1995, 9, 15)),
        ("Né(e) le", "1er févr. 2000", date(2000, 2, 1)),
        *(("HEIGHT", cell, 185) for cell in ("1,85 m", "185cm", "1m85", "6'1", "١٨٥", "185.0")),
        *(
            ("marketValue", cell, money(1_500_000))
            for cell in ("€1.5m", "1,50 Mio. €", "EUR 1,500,000", "1.500.000,00 €", "€1500k")
        ),
        ("Value (€m)", "1.5", money(1_500_000)),
        ("Valor", "500 mil €", money(500_000)),
        ("Value", "£900,000", money(900_000, "GBP")),
        ("Valor", "R$ 900.000", money(900_000, "BRL")),
        ("القيمة السوقية", "١٫٥ مليون ر.س", money(1_500_000, "SAR")),
        ("Weekly wage", "£1,000", money(52_000, "GBP")),
        *((each, "£1,000", money(12_000, "GBP")) for each in ("Wage (p/m)", "Salary (£/m)")),
        ("Basic Wage (p/w)", "£1,000", money(52_000, "GBP")),
        ("Gehalt (brutto, mtl.)", "1.000 €", money(12_000)),
        *((f"Marktwert ({each})", "800", money(800_000)) for each in ("TEUR", "T€", "in 1000 €")),
        ("Value (our estimate)", "€1.5m", money(1_500_000)),
        ("Value (2026/27)", "€500", money(500)),
        ("Multa rescisória", "R$ 1,2 bi", money(1_200_000_000, "BRL")),
        ("القيمة", "500 ريال سعودي", money(500, "SAR")),
        ("Ruolo", "P", "GK"),
        ("Monatsgehalt (EUR)", "1000", money(12_000)),
        *(("Pos.", cell, "CB") for cell in ("cb", "Centre-Back", "قلب دفاع", "Defender - CB")),
        ("Nationality", "Korea, South", ("KR",)),
        ("Nationality", "Guinea, Guinea-Bissau", ("GN", "GW")),
        ("Nat.", "GER/ENG", ("DE", "GB-ENG")),
        ("Nationalité", "Brésil\xa0\xa0Espagne", ("BR", "ES")),
        ("الجنسية", "مصرية", ("EG",)),
        ("Nationality", "NA", ("NA",)),
        ("Fuß", "beidfüßig", "BOTH"),
    ],
)
def test_a_value_is_read_however_it_is_written(header, cell, value):
    assert values(column(header, cell)) == [[value, "Player 0"]]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *(("Value", each) for each in ("(€500)", "<€5m", "€-5", "about €5m", "£5 mil", "€1e99")),
        *(("Value", each) for each in ("€1-2m", "#REF!", "€5000.1234")),
        *(("Born", each) for each in ("31/02/2000", "2000", "1420/05/03", "Jun-27")),
        ("Height", "18"),
        pytest.param("Born", f"1{' ' * 100_000}1", id="a long cell"),
        ("Position", "CB, Libero"),
        ("Nationality", "Spain / Atlantis"),
    ],
)
def test_what_is_not_understood_makes_a_bad_row_and_is_never_half_read(header, cell):
    (bad,) = column(header, "", cell).bad
    assert (bad.line, bad.column) == (3, header)


@pytest.mark.parametrize(
    "text",
    [
        "Nombre;Apellidos;Fecha de nacimiento;Posición;Pie\nNoé;Brandt;24/03/2000;Portero;Zurdo",
        "Nome\tData de nascimento\tPosição\tPé\nNoé Brandt\t24/03/2000\tGuarda-redes\tEsquerdo",
        "NOM|PRÉNOM|NAISSANCE|POSTE|PIED\nBrandt|Noé|24 mars 2000|Gardien|Gauche",
        "sep=;\rName;Vorname;Geb.-Datum;Position;Fuß\rBrandt;Noé;24.03.2000;Torwart;links\r",
        "Cognome,Nome,Nato il,Ruolo,Piede,\nBrandt,Noé,24/03/2000,Portiere,Sinistro\n,,,,,\n",
        "الاسم,تاريخ الميلاد,المركز,القدم\nNoé Brandt,٢٤/٣/٢٠٠٠,حارس مرمى,اليسرى",
        "Players\n\nplayer,dob,pos,foot\nGoalkeepers,,,\n"
        "Noe\u0301 Brandt,3/24/2000,GK,L\nTotal,,1,",
    ],
)
def test_headers_and_words_are_known_in_each_language(text):
    assert values(read(text)) == [[date(2000, 3, 24), "GK", "LEFT", "Noé Brandt"]]


@pytest.mark.parametrize("section", ["columns", "positions", "types", "feet", "scales", "periods"])
def test_no_word_means_two_things(section):
    for spelling, meaning, _ in vocabulary.entries(section):
        assert vocabulary.glossary(section).get(spelling) == meaning, spelling


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("Iñaki Peña", each) for each in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(("سامي حداد", each) for each in ("utf-8", "cp1256")),
        ("3 ℃ 痕极 ✅ Ødé", "utf-8"),
    ],
)
def test_the_encoding_is_found_and_a_doubtful_one_is_mentioned(name, encoding):
    file = read(f"name,position\n{name},GK\n".encode(encoding))
    assert values(file) == [["GK", name]]
    assert bool(file.warnings) == encoding.startswith("cp")


@pytest.mark.parametrize(
    ("header", "cell", "option", "given", "value"),
    [
        (
            "Born",
            "01/02/2000",
            "dateOrder",
            {"date_order": DateOrder.MONTH_FIRST},
            date(2000, 1, 2),
        ),
        ("Value", "€1.250m", "decimalMark", {"decimal_mark": DecimalMark.POINT}, money(1_250_000)),
        (
            "Value",
            "KWD 1.250",
            "decimalMark",
            {"decimal_mark": DecimalMark.COMMA},
            money(1250, "KWD"),
        ),
        ("Value", "5000", "currency", {"currency": "gbp"}, money(5000, "GBP")),
        ("القيمة", "500 جنيه", "currency", {"currency": "EGP"}, money(500, "EGP")),
        *(
            (header, cell, "columns", {"columns": (("2", field),)}, money(500))
            for header, cell, field in (
                ("Value (€ lakh)", "500", SquadField.MARKET_VALUE),
                ("Stipendio annuo (netto)", "€500", SquadField.YEARLY_SALARY),
            )
        ),
        ("Contract", "2027", "contractEndMonth", {"contract_end_month": 6}, JUNE),
    ],
)
def test_what_is_ambiguous_names_the_column_and_the_option(header, cell, option, given, value):
    file = column(header, cell)
    assert option_asked(file) == option and repr(header) in file.problems[0].message
    assert values(column(header, cell, **given))[0][0] == value


def test_riyals_are_not_taken_for_the_currency_of_another_row():
    assert option_asked(column("Value", "€500", "500 riyals")) == "currency"
    assert option_asked(column("Value (riyals)", "€500", "500")) == "currency"


def test_a_first_surname_joins_the_name():
    assert values(read("Nombre;Primer apellido\nIker;Solana")) == [["Iker Solana"]]


def test_another_columns_dates_settle_the_order():
    file = read("name,born,contract end\nA,01/02/2000,06/30/2027")
    assert values(file) == [[date(2000, 1, 2), JUNE, "A"]]


def test_amounts_that_must_be_in_millions_are_not_taken_at_their_word():
    assert option_asked(column("Value", "1.5", "35", currency="EUR")) == "columns"


def test_two_columns_for_one_field_or_none_for_the_name_need_the_caller():
    assert option_asked(read("name,value,value\nA,€500,€600")) == "columns"
    chosen = read("name,value,value\nA,€500,€600", columns=(("3", SquadField.MARKET_VALUE),))
    assert values(chosen) == [[money(600), "A"]]
    assert option_asked(read("Nama;Usia\nA;3")) == "columns"
    assert values(read("Nama;Usia\nA;3", columns=(("nama", SquadField.NAME),))) == [["A"]]


def test_a_row_of_units_below_the_header_counts():
    file = read("name,height,value,wage\n-,cm,€m,£ per week\nA,185,1.5,1000")
    assert values(file) == [[185, money(1_500_000), money(52_000, "GBP"), "A"]]


def test_a_column_that_is_not_understood_is_mentioned():
    (warning,) = read("name,Laufzeit\nA,2027-06-30").warnings
    assert "'Laufzeit'" in warning.message


def test_a_row_of_another_width_or_a_footnote_is_no_person():
    file = read("name,pos,foot,born\nSolana, Iker,GK,left,2000-03-24\n\nAs of January,,,\n")
    assert [(each.line, each.cause[:14]) for each in file.bad] == [
        (2, "the header has"),
        (4, "'As of January"),
    ]


def test_a_workbook_is_read_from_the_sheet_that_holds_people():
    header, row = ["Name", "Born", "Value (€m)"], ["Iker", date(2000, 1, 2), 1.125]
    content = workbook(
        Notes=[["Read me"]], First={(3, 2): header, (5, 2): row}, Youth=[["Name"], ["Teo"]]
    )
    file = read(content)
    assert values(file) == [[date(2000, 1, 2), money(1_125_000), "Iker"]]
    assert (file.layout.sheet, file.lines, file.layout.columns[2].header) == ("First", [6], "Name")
    assert file.warnings[0].field == ("options", "sheet")
    assert values(read(content, sheet="Youth")) == [["Teo"]]


def _packed(size):
    content = BytesIO()
    with (
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(size):
            part.write(bytes(2**20))
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: b"", "no rows"),
        (lambda: "name\n", "no rows below"),
        (lambda: "name\n" + "a\n" * 100_001, "more than 100,000 rows"),
        (lambda: b"a" * (20 * 2**20 + 1), "larger than 20 MB"),
        (lambda: "name" + ",x" * 500 + "\na", "more than 500 columns"),
        (lambda: _packed(201), "unpacks to more than 200 MB"),
        (lambda: _packed(1), "cannot be read"),
        (lambda: workbook(Far={0: ["name"], (1_048_575, 16_383): ["a"]}), "far outside"),
        (lambda: 'name\n"a\nb', "Line 2: the row's quotation marks"),
    ],
)
def test_a_file_past_a_limit_or_beyond_reading_is_refused(make, words):
    with pytest.raises(Refusal, match=words):
        read(make())


@pytest.mark.parametrize("encoding", ["nonsense", "base64", "ascii", "utf-16", "a\0"])
def test_a_wrong_encoding_is_named(encoding):
    with pytest.raises(Refusal, match="`encoding`"):
        read("name\nNoé", encoding=encoding)
