"""The bids for one person, side by side in one currency."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.money import Money, total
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
        present = converter.convert(worth.present_value(percent, on))
        sums = [converter.convert(x) for x in (worth.guaranteed, worth.contingent, worth.in_kind)]
        # Converted apart, the maximum could miss their sum by a minor unit.
        most = Money(total([each.amount for each in sums], present.currency), present.currency)
        guaranteed, contingent, in_kind = sums
        rate = converter.rate_for(offer.terms.currency)
        return Bid(offer, rate, present, guaranteed, contingent, in_kind, most)

    def merit(each: Bid) -> list[Decimal]:
        return [money.amount for money in (each.present_value, each.maximum) if money]

    return sorted(map(bid, offers), key=merit, reverse=True)
