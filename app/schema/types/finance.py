"""Exchange rates, net statements, solidarity and costs."""

from datetime import date
from decimal import Decimal

from app.domain.finance import exchange, net
from app.domain.finance.flows import BudgetStage
from app.domain.finance.net import DeductionBase
from app.domain.terms import Solidarity
from app.schema.fields import computed, input_type, optional, output, plain
from app.schema.types.common import Money, MoneyInput, Payload, as_money
from app.schema.types.professionals import Spell


@input_type
class ExchangeRateInput:
    """One unit of `base` buys `rate` units of `quote`. It serves both ways."""

    base: str = plain("An ISO 4217 code.")
    quote: str = plain("Another.")
    rate: Decimal = plain("From 10^-9 to 10^9.")
    dated: date = plain("The day that it is for.")
    source: str = optional("Where it comes from.", "not stated")


def as_rates(given: list[ExchangeRateInput] | None) -> list[exchange.ExchangeRate]:
    return [exchange.ExchangeRate(**vars(each)) for each in given or ()]


@output
class ExchangeRate:
    """One unit of `base` buys `rate` units of `quote`."""

    base: str = plain("An ISO 4217 code.")
    quote: str = plain("Another.")
    rate: Decimal = plain("As it was entered.")
    dated: date = plain("The day that it is for.")
    source: str = plain("Where it comes from.")


@output
class ExchangeRatesPayload(Payload):
    """The answer to loading exchange rates."""

    result: int | None = plain("How many were stored.", name="count")


@input_type
class DeductionInput:
    """Something that comes off a sum: an amount, or a percentage."""

    label: str = plain('What it is, such as "solidarity" or "tax".')
    amount: MoneyInput | None = optional("A fixed sum.")
    percent: Decimal | None = optional("From 0 to 100.")
    of: DeductionBase = optional("What the percentage is taken of.", DeductionBase.GROSS)


def as_deductions(given: list[DeductionInput] | None) -> list[net.Deduction]:
    return [net.Deduction(d.label, as_money(d.amount), d.percent, d.of) for d in given or ()]


@output
class Deduction:
    """Something that comes off a sum, as it was entered."""

    label: str = plain("What it is.")
    amount: Money | None = plain("A fixed sum.")
    percent: Decimal | None = plain("Or a percentage.")
    of: DeductionBase = plain("What the percentage is taken of.")


@output
class NetStep:
    """One deduction, applied."""

    deduction: Deduction = plain("As it was entered.")
    amount: Money | None = plain("What it takes. Null for a sum in another currency.")
    remainder: Money | None = plain("What is left after it.")


@output
class NetStatement:
    """An offer less the deductions that your side has entered, in order."""

    gross: Money = plain("What it starts from.")
    steps: list[NetStep] = plain("Each deduction.")
    net: Money | None = plain("What is left, which can be negative. Null if a step is.")


@output
class SolidarityShare:
    """What one spell of training earns."""

    spell: Spell = plain("The club and the dates.")
    amount: Money = plain("Its share of the fee.")


@output
class SolidarityEstimate:
    """The part of a fee between countries that goes to the clubs that trained him."""

    fee: Money = plain("The guaranteed fees and any players in exchange.")
    basis: Solidarity = plain("Whether the offer includes it or pays it on top.")
    most: Money = plain("What it would come to if every year of his training were on file.")
    shares: list[SolidarityShare] = plain("From the spells in his `training` that you see.")
    total: Money | None = plain("Their sum. Null if you see no training or birth date of his.")
    buyer_pays: Money | None = plain("The fee, plus that sum if it is on top.")
    seller_keeps: Money | None = plain("The fee, less that sum if it is included.")


@output
class Cost:
    """What a move costs in a year."""

    season: str | None = plain("Null for `perYear`.")
    fee: Money = plain("That year's part of the fee.")
    pay: Money | None = plain("Null while you read no open or accepted personal terms.")
    total: Money | None = plain("The two together.")


@output
class YearlyCost:
    """The fee spread over the contract, five years at most, plus guaranteed pay."""

    per_year: Cost = plain("In a full year while the fee is spread, with the mean year's pay.")
    seasons: list[Cost] = plain("Season by season. The fees and the pay add up to the whole.")
    pay_is_net: bool = plain("Whether a salary is stated net, so that it will cost more.")
    rates: list[ExchangeRate] = plain("The exchange rates that were used.")


@output
class BudgetLine:
    """One season's guaranteed sums of one certainty, in one currency."""

    season: str = plain("From 1 July to 30 June.")
    stage: BudgetStage = plain("How certain they are.")
    fees_in: Money = plain("Fees to be received.")
    fees_out: Money = plain("Fees to be paid.")
    wages_in: Money = plain("Borrowers' shares of wages.")
    wages_out: Money = plain("Salaries, bonuses, and shares of borrowed players' wages.")


@output
class BudgetPayload(Payload):
    """A club's budget."""

    lines: list[BudgetLine] = computed(
        "By season and stage.", lambda outcome: outcome.result.lines if outcome.result else ()
    )
    rates: list[ExchangeRate] = computed(
        "The exchange rates that were used.",
        lambda outcome: outcome.result.rates if outcome.result else (),
    )
