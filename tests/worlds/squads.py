"""Uploads and downloads, which the schema alone cannot generate."""

import json
from io import BytesIO

from app.domain.refusals import Refusal
from app.domain.squads import Upload
from app.exports.files import NAMES, export
from tests.worlds import pivots
from tests.worlds.operations import Operation

# An xlsx file has the rows of its CSV, and the time at which it was made.
EXPORTS = [Operation(name, "{}", "") for name in NAMES if not name.endswith(".xlsx")]

_AMOUNT = f"EUR {pivots.AMOUNTS[0]}"
_COLUMNS = {
    "BASIC": {"height": pivots.HEIGHTS[0], "position": "CF"},
    "SPORTING": {"contract end": pivots.LAST_DAYS[0], "value": _AMOUNT},
    "FULL": {"salary": _AMOUNT, "email": pivots.ADDRESS, "fitness": "FIT"},
}
_ANSWER = """{ errors { code message } warnings { message } report {
    counts { added updated joined waiting unchanged leftAlone bad } badRows { line cause }
    rows { line name action note professional { id } changes { field before after } } } }"""


def _file(tier, rows):
    tiers = list(_COLUMNS)
    stated = {k: v for each in tiers[: tiers.index(tier) + 1] for k, v in _COLUMNS[each].items()}
    lines = [("id", "name", "born", *stated), *((*row, *stated.values()) for row in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def uploads(viewer, ids):
    """Each names everyone who exists in either world: by id, or those hidden by name and birth."""
    by_id = [(id, "", "") for id in ids["professional"]]
    days = (*pivots.BIRTHDAYS, "2011-02-03")
    by_name = [("", name, day) for name in ("Hidden", *pivots.WORDS) for day in days]
    calls = [("query", "squadPreview"), ("mutation", "squadImport")]
    return [
        Operation(
            root,
            json.dumps({"file": _file(viewer.tier, rows)}),
            f"{keyword}($file: Upload!) {{ {root}(file: $file, options: {{skipBadRows: true}}) "
            f"{_ANSWER} }}",
        )
        for keyword, root in calls
        for rows in (by_id, by_name)
    ]


def with_files(query, variables):
    if "$file: Upload" not in query:
        return variables
    return variables | {"file": Upload("", BytesIO(variables["file"].encode()))}


async def download(session, name):
    try:
        with await export(session, name) as file:
            file.seek(0)
            return file.read().decode().splitlines()
    except Refusal as refusal:
        return refusal.message
