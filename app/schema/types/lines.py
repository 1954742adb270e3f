"""Line items. A kind has an input, a type that returns its fields, and a place in LineInput."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import strawberry
from strawberry import ID, Maybe
from strawberry.utils.str_converters import to_camel_case

from app.domain import lines, money, payments
from app.domain.lines import PurchaseKind, SellOnBasis
from app.domain.payments import PayPeriod
from app.schema.fields import batched, input_type, interface, optional, output, plain
from app.schema.operations import key
from app.schema.types.common import Money
from app.schema.types.professionals import Professional
from app.services.reads import professionals


@dataclass(frozen=True, slots=True)
class LineRow:
    """A line, with the move that it is read against."""

    line: lines.Line
    move: payments.Move

    def __getattr__(self, name: str) -> Any:
        return getattr(self.line, name)

    @property
    def summary(self) -> str:
        return self.line.summary(self.move)

    @property
    def value(self) -> money.Money | None:
        worth = self.line.worth(self.move)
        return money.Money(worth.amount, self.move.currency) if worth else None


@interface
class Line:
    """One item of an offer's value. Its amounts are in the currency of the terms."""

    summary: str = plain("The line in words.")
    value: Money | None = plain("The most that it is worth; null if it is not valued.")

    @classmethod
    def resolve_type(cls, row: LineRow, *_: Any) -> str:
        return f"{type(row.line).__name__}Line"


@input_type
class PaymentInput:
    """A sum that is paid once."""

    amount: Decimal = plain("The sum.")
    due_on: date | None = optional("Without a date: on the start date.")


@output
class Payment:
    """A sum that is paid once."""

    amount: Decimal = plain("The sum.")
    due_on: date | None = plain("Without a date: on the start date.")


@output
class FixedFeeLine(Line, Payment):
    """A transfer fee. Guaranteed."""


@output
class CompensationLine(Line, Payment):
    """A payment for an early release. Guaranteed."""


@output
class LoanFeeLine(Line, Payment):
    """A fee for a loan. Guaranteed."""


@output
class SigningBonusLine(Line, Payment):
    """A payment to the person for signing. Guaranteed."""


@input_type
class InstalmentsInput:
    """Either dated payments, or a total split evenly from the start date."""

    payments: list[PaymentInput] | None = optional("Up to 120.")
    total: Decimal | None = optional("The sum to split. The first parts take the remainder.")
    count: int | None = optional("Into how many parts, up to 120.")
    every_months: int | None = optional("Months between the parts. By default 12.")


@output
class InstalmentsLine(Line):
    """A transfer fee in parts, as it was entered. The valuation's schedule has each part."""

    payments: list[Payment] | None = plain("The payments, if they were given one by one.")
    total: Decimal | None = plain("The sum, if it is split evenly.")
    count: int | None = plain("Into how many parts.")
    every_months: int | None = plain("Months between the parts. Null means 12.")


@input_type
class PlayerExchangeInput:
    """One of the acquiring club's players as part of the price. He is not told."""

    professional_id: ID = plain("The player. His move is a deal of its own.")
    value: Decimal = plain("His agreed value.")


@output
class PlayerExchangeLine(Line):
    """A player as part of the price. In kind; `value` is his agreed value."""

    professional_id: ID = plain("The player's id.")
    professional: Professional | None = batched(
        "The player, if you may see him.", professionals.by_ids, "professional_id"
    )


@input_type
class AddOnInput:
    """A sum that is owed if something happens."""

    amount: Decimal = plain("Owed each time.")
    trigger: str = plain("What must happen.")
    times: int = optional("How often it can be owed.", 1)


@output
class AddOnLine(Line):
    """A sum that is owed if something happens. Contingent."""

    amount: Decimal = plain("Owed each time.")
    trigger: str = plain("What must happen.")
    times: int = plain("How often it can be owed.")


@input_type
class SellOnInput:
    """A share of his next transfer. Mercato records it, and neither calculates nor executes it."""

    percent: Decimal = plain("From 0 to 100.")
    basis: SellOnBasis = plain("Of what.")
    trigger: str | None = optional("When it applies.")


@output
class SellOnLine(Line):
    """A share of his next transfer. Mercato records it, and neither calculates nor executes it."""

    percent: Decimal = plain("The share.")
    basis: SellOnBasis = plain("Of what.")
    trigger: str | None = plain("When it applies.")


@input_type
class WageShareInput:
    """The part of his wage that the borrower pays."""

    percent: Decimal = plain("From 0 to 100.")
    yearly_wage: Decimal | None = optional("The wage. Without it the line is not valued.")


@output
class WageShareLine(Line):
    """The part of his wage that the borrower pays. Guaranteed by days if the wage is stated."""

    percent: Decimal = plain("The part.")
    yearly_wage: Decimal | None = plain("The wage that it applies to.")


@input_type
class PurchaseClauseInput:
    """The borrower's right or duty to buy him."""

    amount: Decimal = plain("The price.")
    kind: PurchaseKind = plain("Whether it may or must.")
    condition: str | None = optional("Required for a conditional obligation.")
    exercise_by: date | None = optional("The last day. By default the loan's.")


@output
class PurchaseClauseLine(Line):
    """The borrower's right or duty to buy him. An obligation is guaranteed, the rest contingent."""

    amount: Decimal = plain("The price.")
    kind: PurchaseKind = plain("Whether it may or must.")
    condition: str | None = plain("What an obligation depends on.")
    exercise_by: date | None = plain("The last day.")


@input_type
class RecallClauseInput:
    """The parent club's right to end the loan alone."""

    starts_on: date | None = optional("From when. By default from the start.")
    ends_on: date | None = optional("Until when. By default to the end.")


@output
class RecallClauseLine(Line):
    """The parent club's right to end the loan alone. Not valued."""

    starts_on: date | None = plain("From when.")
    ends_on: date | None = plain("Until when.")


@input_type
class SalaryInput:
    """His gross pay."""

    amount: Decimal = plain("For one period.")
    per: PayPeriod = plain("The period.")


@output
class SalaryLine(Line):
    """His gross pay. Guaranteed over the contract."""

    amount: Decimal = plain("For one period.")
    per: PayPeriod = plain("The period.")


@input_type
class ReleaseClauseInput:
    """The price at which his new club must let him go."""

    amount: Decimal = plain("The price.")
    starts_on: date | None = optional("From when. By default from the start.")
    ends_on: date | None = optional("Until when. By default to the end.")


@output
class ReleaseClauseLine(Line):
    """The price at which his new club must let him go. Not valued."""

    amount: Decimal = plain("The price.")
    starts_on: date | None = plain("From when.")
    ends_on: date | None = plain("Until when.")


@input_type
class OtherLineInput:
    """Anything else."""

    description: str = plain("What it is.")
    amount: Decimal | None = optional("Without one the line is not valued.")


@output
class OtherLine(Line):
    """Anything else. Guaranteed if it has an amount."""

    description: str = plain("What it is.")
    amount: Decimal | None = plain("The sum.")


@strawberry.input(one_of=True, description="One line item. Set exactly one field.")
class LineInput:
    fixed_fee: Maybe[PaymentInput] = plain("Club leg, permanent.")
    instalments: Maybe[InstalmentsInput] = plain("Club leg, permanent.")
    compensation: Maybe[PaymentInput] = plain("Club leg, permanent.")
    player_exchange: Maybe[PlayerExchangeInput] = plain("Club leg.")
    add_on: Maybe[AddOnInput] = plain("Either leg.")
    sell_on: Maybe[SellOnInput] = plain("Club leg.")
    loan_fee: Maybe[PaymentInput] = plain("Club leg, loan.")
    wage_share: Maybe[WageShareInput] = plain("Club leg, loan.")
    purchase_clause: Maybe[PurchaseClauseInput] = plain("Club leg, loan.")
    recall_clause: Maybe[RecallClauseInput] = plain("Club leg, loan.")
    salary: Maybe[SalaryInput] = plain("Personal leg.")
    signing_bonus: Maybe[PaymentInput] = plain("Personal leg.")
    release_clause: Maybe[ReleaseClauseInput] = plain("Personal leg, except in a loan.")
    other: Maybe[OtherLineInput] = plain("Either leg.")

    def read(self) -> lines.Line:
        name, given = next((name, some.value) for name, some in vars(self).items() if some)
        fields = dict(vars(given))
        if "professional_id" in fields:
            fields["professional_id"] = key(fields["professional_id"])
        if fields.get("payments") is not None:
            fields["payments"] = tuple(payments.Payment(**vars(p)) for p in fields["payments"])
        return lines.LINE_KINDS[to_camel_case(name)](**fields)
