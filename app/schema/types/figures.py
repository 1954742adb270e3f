"""The market's figures."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from app.schema.fields import batched, output, plain, searching
from app.schema.types.common import Money
from app.schema.types.finance import ExchangeRate
from app.services.reads import figures
from app.services.reads.figures import PastFees, Segment
from app.services.sessions import Session


@dataclass(slots=True)
class AskedFigures:
    segment: Segment
    # One read serves two fields.
    past_fees: PastFees | None = None


def _figure(description: str, read: Callable[[Session, Segment], Awaitable[Any]]) -> Any:
    async def of_each(session: Session, asked: list[AskedFigures]) -> list[Any]:
        return [await read(session, each.segment) for each in asked]

    return searching(batched(description, of_each))


def _of_past_fees(description: str, part: str) -> Any:
    async def of_each(session: Session, asked: list[AskedFigures]) -> list[Any]:
        for each in asked:
            each.past_fees = each.past_fees or await figures.past_fees(session, each.segment)
        return [getattr(each.past_fees, part) for each in asked]

    return searching(batched(description, of_each))


@output
class Spread:
    """Percentiles of some sums, interpolated between neighbours. Null where there are none."""

    count: int = plain("How many sums went in.")
    p10: Money | None = plain("The 10th percentile.")
    p50: Money | None = plain("The median.")
    p90: Money | None = plain("The 90th percentile.")
    rates: list[ExchangeRate] = plain("Today's rates, at which other currencies were converted.")
    unconverted: int = plain("How many sums were left out because their currency has no rate.")


@output
class ListingFigures:
    """Active listings."""

    count: int = plain("How many there are, with a price or without.")
    asking: Spread = plain("Their asking prices.")


@output
class DealFigures:
    """Your deals that came through a listing or a need. No direct deal or draft counts."""

    active: int = plain("How many were updated in the last 90 days.")
    registered: int = plain("How many were registered in the last 90 days.")


@output
class MarketFigures:
    """One part of the market, from the rows that you could read one by one."""

    listings: ListingFigures = _figure("Who is on offer, and at what price.", figures.listed)
    needs: int = _figure("Open needs that could take such a person.", figures.sought)
    fees: Spread = _of_past_fees("Published past fees above 0, by age at the move.", "paid")
    moves_without_fee: int = _of_past_fees(
        "Past transfers with a published fee of 0. An unpublished fee is in no figure.",
        "moves_without_fee",
    )
    deals: DealFigures = _figure("Recent deals.", figures.recent_deals)
