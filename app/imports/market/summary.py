"""What an import did, in words."""

from collections.abc import Iterator

from app.imports.market.files import MarketFiles
from app.imports.market.plan import Plan, Unconfirmed

_REASONS = {
    Unconfirmed.RUN_OUT: "whose contract has run out",
    Unconfirmed.UNKNOWN_CLUB: "whose club is unknown",
    Unconfirmed.NOT_IN_NEWEST_SEASON: "with no contract end, and not in the newest season",
    Unconfirmed.MEMBER_CLUB: "whom the files put in a member club's squad",
}


def summary(files: MarketFiles, plan: Plan, *, dry_run: bool) -> str:
    lines = list(_table(plan))
    for heading, counts in _notes(files, plan).items():
        if found := [f"{count:>9,} {what}" for what, count in counts.items() if count]:
            lines += ["", f"{heading}:", *found]
    if not plan.changes_anything:
        verdict = "Nothing changed: the database already agrees with these files."
    else:
        verdict = "This was a dry run: nothing changed." if dry_run else "The market is imported."
    return "\n".join([*lines, "", verdict])


def _table(plan: Plan) -> Iterator[str]:
    yield " " * 12 + "".join(f"{word:>11}" for word in ("added", "updated", "removed", "unchanged"))
    for name, part in plan.parts.items():
        counts = len(part.added), len(part.updated), len(part.removed), part.unchanged
        yield f"{name.capitalize():12}" + "".join(f"{count:>11,}" for count in counts)


def _notes(files: MarketFiles, plan: Plan) -> dict[str, dict[str, int]]:
    return {
        "Unconfirmed players, in no squad": {
            words: plan.unconfirmed[reason] for reason, words in _REASONS.items()
        },
        "Left alone, because members keep them": {
            "of the clubs": plan.clubs.kept,
            "of the players": plan.players.kept,
        },
        "Skipped": {
            "of the clubs, for want of a competition with a country": plan.clubs.skipped,
            "of the transfers, for want of a known player or a date": plan.transfers.skipped,
        },
        "Impossible or unknown values, left empty": {
            f"in {file}, column {column}, such as {str(value)!a} on line {line}": cells
            for file, column, cells, line, value in files.emptied
        },
    }
