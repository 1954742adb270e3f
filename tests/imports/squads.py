"""Making squads' files, reading them, and uploading them."""

from io import BytesIO

from xlsxwriter import Workbook

from app.imports.squad.options import Options
from app.imports.squad.reading import read_squad
from tests.support.client import File
from tests.support.market import TODAY

_ANSWER = """{ errors { code message field } warnings { message field } report {
    counts { added updated joined waiting unchanged leftAlone bad }
    layout { encoding separator sheet headerLine columns { header field readAs } }
    rows { line name action note professional { id } changes { field before after } }
    badRows { line column cause } } }"""
_PEOPLE = """{ name arabicName profileType bornOn position nationalities foot heightCm
    contractEndsOn marketValue { amount currency } yearlySalary { amount currency } }"""


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def read(content, **options):
    return read_squad(as_bytes(content), Options(**options), {}, TODAY)


def workbook(**sheets):
    content = BytesIO()
    with Workbook(content, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(*(place if isinstance(place, tuple) else (place, 0)), row)
    return content.getvalue()


async def _send(keyword, root, club, content, options):
    query = f"""{keyword}($file: Upload!, $options: SquadOptionsInput) {{
        {root}(file: $file, options: $options) {_ANSWER} }}"""
    return (await club.query(query, file=File(as_bytes(content)), options=options))[root]


async def preview(club, content, **options):
    return await _send("query", "squadPreview", club, content, options)


async def upload(club, content, **options):
    return await _send("mutation", "squadImport", club, content, options)


def counts(answer):
    return {name: count for name, count in answer.report.counts.items() if count}


async def squad(club):
    found = await club.read("club", club, f"squad(first: 200) {{ nodes {_PEOPLE} }}")
    return {person.name: person for person in found.squad.nodes}


async def download(club, name):
    headers = {"authorization": f"Bearer {club.token}"} if club.token else {}
    return await club.http.get(f"/exports/{name}", headers=headers)
