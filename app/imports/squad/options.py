"""What a caller can say about a file. Messages quote these options by their names in the API."""

from dataclasses import dataclass

from app.domain.inputs import check_between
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
        with within("options"):
            check_between(self.contract_end_month, 1, 12, "contractEndMonth")
            check_between(self.header_line, 1, LINES_TO_FIND_HEADER, "headerLine")
            if self.currency is not None:
                clean_currency(self.currency)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n '):
            raise settled_by("separator", "The `separator` is one character, such as a semicolon.")


def settled_by(option: str, message: str) -> Refusal:
    return invalid(message, "options", option)


def quoted(text: str) -> str:
    return repr(text[:_SHOWN_CHARACTERS] + "..." * (len(text) > _SHOWN_CHARACTERS))
