"""What a caller can say about a file.

A message puts an option, or one of its values, in backticks by its name in the API. The command
line and the console put their own names there, so the sentence must also suit a flag and a field.
"""

from dataclasses import dataclass

from app.domain.money import clean_currency
from app.domain.refusals import Refusal, invalid, within
from app.domain.squads import DateOrder, DecimalMark, Lookalike, SquadField
from app.imports.sheets import LINES_TO_FIND_HEADER

_SHOWN_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class Options:
    # Each column by its header, or by its number from 1.
    columns: tuple[tuple[str, SquadField], ...] = ()
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    currency: str | None = None
    contract_end_month: int | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    lookalikes: Lookalike | None = None
    skip_bad_rows: bool = False

    def check(self) -> None:
        for option, value, most in (
            ("contractEndMonth", self.contract_end_month, 12),
            ("headerLine", self.header_line, LINES_TO_FIND_HEADER),
        ):
            if value is not None and not 1 <= value <= most:
                raise settled_by(option, f"`{option}` must be from 1 to {most}, not {value}.")
        if self.currency is not None:
            with within("options"):
                clean_currency(self.currency)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n '):
            raise settled_by("separator", "`separator` must be one character, such as ';'.")


def settled_by(option: str, message: str) -> Refusal:
    return invalid(message, "options", option)


def quoted(text: str) -> str:
    return repr(text[:_SHOWN_CHARACTERS] + "..." * (len(text) > _SHOWN_CHARACTERS))
