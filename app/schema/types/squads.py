"""What a caller says of a squad's file, and what he is told of it."""

from dataclasses import fields

from app.domain.squads import DateOrder, DecimalMark, Lookalike, SquadAction, SquadField
from app.imports.squad.options import Options
from app.schema.fields import batched, input_type, optional, output, plain
from app.schema.types.common import Payload
from app.schema.types.professionals import Professional
from app.services.reads import professionals


@input_type
class SquadColumnInput:
    """What one column holds."""

    column: str = plain("Its header, or its number from 1.")
    field: SquadField = plain("IGNORED leaves it out.")


@input_type
class SquadOptionsInput:
    """Corrections to how a file is read. Whatever is left out is worked out from the file."""

    columns: list[SquadColumnInput] | None = optional(
        "Columns that are not understood, or wrongly."
    )
    date_order: DateOrder | None = optional("For dates such as 01/02/2027.")
    decimal_mark: DecimalMark | None = optional("For amounts such as 1.250m.")
    currency: str | None = optional("An ISO 4217 code, for amounts that have none or only `$`.")
    contract_end_month: int | None = optional("From 1 to 12, for ends given as a year alone.")
    encoding: str | None = optional("Of a CSV file, such as cp1250.")
    separator: str | None = optional("Of a CSV file: one character.")
    sheet: str | None = optional("Of a workbook: its name.")
    header_line: int | None = optional("From 1 to 20.")
    lookalikes: Lookalike | None = optional("For rows that may be someone on file.")
    skip_bad_rows: bool | None = optional("Imports the good rows, instead of none.")

    def read(self) -> Options:
        given = {each.name: getattr(self, each.name) for each in fields(Options)}
        given["columns"] = tuple((each.column, each.field) for each in self.columns or ())
        given["skip_bad_rows"] = bool(self.skip_bad_rows)
        return Options(**given)


@output
class SquadColumn:
    """How one column was read."""

    number: int = plain("From 1.")
    header: str = plain("As the file has it.")
    field: SquadField = plain("What it holds.")
    read_as: str | None = plain("Its date order, its currencies and scale, or why it is ignored.")


@output
class SquadLayout:
    """How a file was read."""

    encoding: str | None = plain("Of a CSV file.")
    separator: str | None = plain("Of a CSV file.")
    sheet: str | None = plain("The sheet that was read.")
    sheets: list[str] = plain("All of a workbook's visible sheets.")
    header_line: int = plain("From 1.")
    columns: list[SquadColumn] = plain("In the file's order.")


@output
class SquadChange:
    """One value that a row changes."""

    field: SquadField = plain("Which.")
    before: str | None = plain("What is on file. Null for anyone who is not in the squad yet.")
    after: str = plain("What the row says.")


@output
class SquadRow:
    """What one row does."""

    line: int = plain("Its line in the file.")
    name: str = plain("The person's name.")
    action: SquadAction = plain("What happens.")
    professional: Professional | None = batched(
        "The person, once he is on file.", professionals.by_ids, "professional_id"
    )
    changes: list[SquadChange] = plain("Value by value.")
    note: str | None = plain("What else to know.")


@output
class SquadBadRow:
    """A row that cannot be imported."""

    line: int = plain("Its line in the file.")
    column: str | None = plain("The header of the column at fault.")
    cause: str = plain("Why.")


@output
class SquadCounts:
    """How many rows of the whole file do each thing."""

    added: int = plain("New people.")
    updated: int = plain("People in the squad whose record changes.")
    joined: int = plain("People on file with no club, who join the squad.")
    waiting: int = plain("Rows whose contract waits for confirmation.")
    unchanged: int = plain("Rows that say what is on file, or repeat another.")
    left_alone: int = plain("Borrowed people, and outsiders whose row's contract has run out.")
    bad: int = plain("Rows that cannot be imported.")


@output
class SquadReport:
    """What an import does, or would do. A retry under an idempotency key has the counts only."""

    counts: SquadCounts = plain("All zero while a column is in doubt.")
    layout: SquadLayout | None = plain("How the file was read.")
    rows: list[SquadRow] = plain("The first 1,000 rows that change something or have a note.")
    bad_rows: list[SquadBadRow] = plain("The first 1,000.")


@output
class SquadPayload(Payload):
    """The answer to a squad's file. With errors it still has a report, if it has a header."""

    result: SquadReport | None = plain("What was read, and what it changes.", name="report")
