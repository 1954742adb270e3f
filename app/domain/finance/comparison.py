"""The bids for one person, side by side in one currency."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.money import Money
from app.domain.offers import Offer
from app.domain.valuation import Valuation


@dataclass(frozen=True, slots=True)
class Bid:
    """Its amounts are empty if no rate converts them."""

    offer: Offer
    rate: ExchangeRate | None = None
    present_value: Money | None = None
    guaranteed: Money | None = None
    contingent: Money | None = None
    in_kind: Money | None = None
    maximum: Money | None = None


def compare(offers: Iterable[Offer], converter: Converter, percent: Decimal, on: date) -> list[Bid]:
    """The highest present value first; then those that cannot be compared."""

    def bid(offer: Offer) -> Bid:
        if not converter.converts(offer.terms.currency):
            return Bid(offer)
        worth = Valuation(offer.terms, offer.leg)
        sums = (worth.guaranteed, worth.contingent, worth.in_kind, worth.maximum)
        converted = map(converter.convert, (worth.present_value(percent, on), *sums))
        return Bid(offer, converter.rate_for(offer.terms.currency), *converted)

    def merit(each: Bid) -> list[Decimal]:
        return [money.amount for money in (each.present_value, each.maximum) if money]

    return sorted(map(bid, offers), key=merit, reverse=True)
