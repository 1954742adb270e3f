"""The kinds of line item. Each input also gives a type that reads its fields back."""

from datetime import date
from decimal import Decimal

from strawberry import ID

from app.domain import lines, payments
from app.domain.lines import PurchaseKind, SellOnBasis
from app.domain.payments import PayPeriod
from app.domain.words import Side
from app.schema.fields import batched, input_type, optional, output, plain
from app.schema.types.line_kinds import Line, choice_of_kinds, kind, part
from app.schema.types.professionals import Professional
from app.services.reads import professionals


@kind(lines.SigningBonus, "A payment to the person for signing. Guaranteed.")
@kind(lines.LoanFee, "A fee for a loan. Guaranteed.")
@kind(lines.Compensation, "A payment for an early release. Guaranteed.")
@kind(lines.FixedFee, "A transfer fee. Guaranteed.")
@part(payments.Payment)
@input_type
class PaymentInput:
    """A sum that is paid once."""

    amount: Decimal = plain("The sum.")
    due_on: date | None = optional("Without a date: on the start date.")


@kind(lines.Instalments)
@input_type
class InstalmentsInput:
    """A transfer fee in parts: dated payments, or a total split evenly from the start date."""

    payments: list[PaymentInput] | None = optional("Up to 120.")
    total: Decimal | None = optional("The sum to split. The first parts take the remainder.")
    count: int | None = optional("Into how many parts, up to 120.")
    every_months: int | None = optional("Months between the parts. By default 12.")


@output
class _OfPlayer(Line):
    """A line that names a player."""

    professional: Professional | None = batched(
        "The player, if you may see him.", professionals.by_ids, "professional_id"
    )


@kind(lines.PlayerExchange, base=_OfPlayer)
@input_type
class PlayerExchangeInput:
    """One of the acquiring club's players as part of the price. In kind. He is not told."""

    professional_id: ID = plain("The player. His move is a deal of its own.")
    value: Decimal = plain("His agreed value.")


@kind(lines.AddOn)
@input_type
class AddOnInput:
    """A sum that is owed if something happens. Contingent."""

    amount: Decimal = plain("Owed each time.")
    trigger: str = plain("What must happen.")
    times: int = optional("How often it can be owed.", 1)


@kind(lines.SellOn)
@input_type
class SellOnInput:
    """A share of his next transfer. Mercato records it, and neither calculates nor executes it."""

    percent: Decimal = plain("From 0 to 100.")
    basis: SellOnBasis = plain("Of what.")
    trigger: str | None = optional("When it applies.")
    holder: Side = optional("Which of the two clubs gets it.", Side.OWNING_CLUB)
    threshold: Decimal | None = optional("The sum above which it applies.")
    cap: Decimal | None = optional("The most that it comes to.")


@kind(lines.WageShare)
@input_type
class WageShareInput:
    """The part of his wage that the borrower pays. Guaranteed by days if the wage is stated."""

    percent: Decimal = plain("From 0 to 100.")
    yearly_wage: Decimal | None = optional("The wage. Without it the line is not valued.")


@kind(lines.PurchaseClause)
@input_type
class PurchaseClauseInput:
    """The borrower's right or duty to buy him. An obligation is guaranteed, the rest contingent."""

    amount: Decimal = plain("The price.")
    kind: PurchaseKind = plain("Whether it may or must.")
    condition: str | None = optional("Required for a conditional obligation.")
    exercise_by: date | None = optional("The last day. By default the loan's.")


@part(lines.Price)
@input_type
class PriceInput:
    """A price that holds for a period."""

    amount: Decimal = plain("The price.")
    starts_on: date | None = optional("Its first day. By default from the start.")
    ends_on: date | None = optional("Its last day. By default it has none.")


@kind(lines.BuyBack)
@input_type
class BuyBackInput:
    """The selling club's right to buy him back. Recorded, and not valued."""

    prices: list[PriceInput] = plain("Up to 120, for periods that do not overlap.")


@kind(lines.RecallClause, "The parent club's right to end the loan alone. Not valued.")
@kind(lines.MatchingRight, "A right to match a later offer for him. Recorded, and not valued.")
@input_type
class PeriodInput:
    """The days on which a right holds."""

    starts_on: date | None = optional("From when. By default from the start.")
    ends_on: date | None = optional("Until when. By default to the end.")


@kind(lines.Salary)
@input_type
class SalaryInput:
    """His pay. Guaranteed over the contract, or over the part of it that the dates give."""

    amount: Decimal = plain("For one period.")
    per: PayPeriod = plain("The period.")
    net: bool = optional("Whether the sum is after tax. It is valued as stated.", False)
    starts_on: date | None = optional("From when. By default from the start.")
    ends_on: date | None = optional("Until when. By default to the end.")


@kind(lines.ReleaseClause)
@input_type
class ReleaseClauseInput:
    """The price at which his new club must let him go. Not valued."""

    amount: Decimal = plain("The price.")
    starts_on: date | None = optional("From when. By default from the start.")
    ends_on: date | None = optional("Until when. By default to the end.")


@kind(lines.AgentFee)
@input_type
class AgentFeeInput:
    """What his agent is paid. A valuation shows it apart, in none of its sums."""

    amount: Decimal = plain("The whole fee.")
    paid_by: Side = plain("ACQUIRING_CLUB or PROFESSIONAL.")
    due_on: date | None = optional("Without a date: on the start date.")


@kind(lines.Other)
@input_type
class OtherLineInput:
    """Anything else. Guaranteed if it has an amount."""

    description: str = plain("What it is.")
    amount: Decimal | None = optional("Without one the line is not valued.")


LineInput = choice_of_kinds("LineInput", "One line item. Set exactly one field.")
