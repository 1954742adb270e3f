"""What an import did, or would do."""

from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from app.domain.money import Money
from app.domain.squads import SquadAction, SquadCounts, SquadField
from app.imports.squad.options import quoted
from app.imports.squad.table import Layout

# Counts cover the whole file, and lists its first rows.
ROWS_LISTED = 1_000


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    column: str | None
    cause: str

    def __str__(self) -> str:
        column = f", column {quoted(self.column)}" if self.column else ""
        return f"Line {self.line}{column}: {self.cause}."


@dataclass(frozen=True, slots=True)
class Change:
    field: SquadField
    old: object
    new: object

    @property
    def before(self) -> str | None:
        return _as_text(self.old) if self.old else None

    @property
    def after(self) -> str:
        return _as_text(self.new)


def _as_text(value: object) -> str:
    match value:
        case Money():
            return f"{value.currency} {value.amount}"
        case date():
            return value.isoformat()
        case tuple():
            return ", ".join(value)
    return str(value)


@dataclass(slots=True)
class RowResult:
    line: int
    name: str
    action: SquadAction
    professional_id: UUID | None = None
    changes: list[Change] = field(default_factory=list)
    note: str | None = None


@dataclass(slots=True)
class Report:
    counts: SquadCounts
    layout: Layout | None = None
    rows: list[RowResult] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
