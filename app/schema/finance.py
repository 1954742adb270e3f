"""Queries and mutations on what deals are worth."""

from datetime import date
from decimal import Decimal
from typing import Any

from strawberry import ID

from app.domain.words import Leg
from app.schema.fields import Info, asked_page, batch_field, computed, output, plain
from app.schema.operations import key, mutation, preview, query
from app.schema.types.common import Connection, Money, Payload
from app.schema.types.deals import DealPayload, Offer
from app.schema.types.finance import (
    BudgetPayload,
    DeductionInput,
    ExchangeRate,
    ExchangeRateInput,
    ExchangeRatesPayload,
    as_deductions,
    as_rates,
)
from app.services import finance
from app.services.outcomes import Outcome
from app.services.reads import budgets, exchange
from app.services.reads import finance as reads
from app.services.reads.paging import PageRequest


@output
class Bid:
    """One club's bid in the comparison's currency. With no rate to that, its sums are null."""

    offer: Offer = plain("The latest offer that the club sent or accepted, in its own currency.")
    rate: ExchangeRate | None = plain("The exchange rate that was used, if one was needed.")
    present_value: Money | None = plain("Of the guaranteed payments.")
    guaranteed: Money | None = plain("Owed whatever happens.")
    contingent: Money | None = plain("Owed if every trigger is met.")
    in_kind: Money | None = plain("Players in exchange.")
    maximum: Money | None = plain("The sum of the three.")


def _best_bids(root: Any, first: int | None = None) -> Any:
    return [each.result.bids[: PageRequest(first).size] if each.result else [] for each in root]


@output
class ComparisonPayload(Payload):
    """The bids for one person, side by side."""

    bids: list[Bid] = batch_field("The highest present value first: 50, or up to 200.", _best_bids)
    total_count: int = computed(
        "How many there are.", lambda outcome: len(outcome.result.bids) if outcome.result else 0
    )


@preview(ComparisonPayload)
async def bid_comparison(
    info: Info,
    professional_id: ID,
    currency: str | None = None,
    rate_percent: Decimal | None = None,
    on: date | None = None,
    rates: list[ExchangeRateInput] | None = None,
) -> Outcome:
    """His club compares the club-leg bids in his live deals; he and his agent compare personal
    terms. By default: in the commonest currency, undiscounted, as of today. Your `rates` go
    before those on file."""
    id, percent = key(professional_id), rate_percent or Decimal()
    found = await reads.comparison(info.context, id, currency, percent, on, as_rates(rates))
    return Outcome(result=found, warnings=found.warnings)


@preview(BudgetPayload)
async def budget(
    info: Info, currency: str | None = None, rates: list[ExchangeRateInput] | None = None
) -> Outcome:
    """Your club's fees and wages from this season on. With `currency`, every sum that a rate
    converts is in that; the others keep lines of their own."""
    found = await budgets.budget(info.context, currency, as_rates(rates))
    return Outcome(result=found, warnings=found.warnings)


@query(Connection[ExchangeRate])
async def exchange_rates(
    info: Info, currency: str | None = None, first: int | None = None, after: str | None = None
) -> object:
    """The rates on file, newest first."""
    return await exchange.page(info.context, currency, asked_page(info, first, after))


@mutation(ExchangeRatesPayload)
async def exchange_rates_load(info: Info, rates: list[ExchangeRateInput]) -> Outcome:
    """An admin stores up to 1,000 rates. Each replaces any for the same two currencies and day."""
    return await finance.load_rates(info.context, as_rates(rates))


@mutation(DealPayload)
async def deductions_set(
    info: Info, deal_id: ID, leg: Leg, deductions: list[DeductionInput]
) -> Outcome:
    """Replaces your side's deductions on one of its legs, up to 20. No other side learns of it."""
    return await finance.set_deductions(info.context, key(deal_id), leg, as_deductions(deductions))
