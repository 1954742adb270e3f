"""Listings, and the policy that sorts the bids that come through them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from functools import reduce
from typing import NamedTuple
from uuid import UUID

from app.domain.briefs import Brief
from app.domain.criteria import Criteria, Criterion, Operator, Result, Test, Verdict, evaluate
from app.domain.finance.exchange import ExchangeRate
from app.domain.language import Language, Phrase, isolated, listed, say
from app.domain.money import Money, money_or_none
from app.domain.refusals import ErrorCode, Refusal, invalid, within
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import DEAL_TYPE_NAMES, DealType, Leg, Side

_BID_FACTS = {
    Criterion.DEAL_TYPE: Phrase("a deal type of", "نوع الصفقة"),
    Criterion.VALUE: Phrase("a guaranteed value of", "قيمة مضمونة"),
    Criterion.CLUB_COUNTRY: Phrase("a club from", "نادٍ من"),
    Criterion.COMPETITION: Phrase(
        "a club from the competitions that it names", "نادٍ من المسابقات المحددة"
    ),
}
_BOUNDS = {
    Operator.AT_LEAST: Phrase("at least", "لا تقل عن"),
    Operator.AT_MOST: Phrase("at most", "لا تزيد على"),
}
_TRAYED = Phrase("goes to the out-of-scope tray", "يُحوَّل إلى «خارج النطاق»")
_FLAGGED = Phrase("reaches the inbox with a flag", "يصل إلى الوارد مع تنبيه")
_NO_RULES = Phrase("Every offer reaches the inbox.", "تصل كل العروض إلى الوارد.")


class Bidder(NamedTuple):
    country: str
    competition_id: UUID | None = None


@dataclass(frozen=True, slots=True)
class ListingPolicy:
    deal_type: DealType | None = None
    restricted: bool = False
    criteria: Criteria = field(default_factory=Criteria)

    def tests(self, rates: Sequence[ExchangeRate] = ()) -> list[Test]:
        tests = list(self.criteria.tests(rates))
        if self.deal_type:
            return [Test(Criterion.DEAL_TYPE, Operator.SHARES, (self.deal_type,), True), *tests]
        return tests

    def checked(self) -> "ListingPolicy":
        with within("policy"):
            policy = replace(self, criteria=self.criteria.checked())
            tests = policy.tests()
            if any(test.criterion not in _BID_FACTS for test in tests):
                raise invalid(
                    "A policy tests the bid and the bidder: "
                    "use dealTypes, minValue, maxValue, clubCountries or competitionIds.",
                    "criteria",
                )
            if policy.restricted and not any(test.required for test in tests):
                raise invalid(
                    "A restricted policy needs a deal type or a required criterion.", "restricted"
                )
        return policy

    def judge(
        self, terms: Terms, leg: Leg, bidder: Bidder, rates: Sequence[ExchangeRate] = ()
    ) -> tuple[Result, ...]:
        facts = {
            Criterion.DEAL_TYPE: (terms.deal_type,),
            Criterion.VALUE: Valuation(terms, leg).guaranteed,
            Criterion.CLUB_COUNTRY: bidder.country,
            Criterion.COMPETITION: bidder.competition_id,
        }
        return evaluate(self.tests(rates), facts)

    def tray_warnings(self, results: tuple[Result, ...]) -> list[Refusal]:
        """One for each rule that sends the bid to the tray."""
        return [
            Refusal(
                ErrorCode.OUT_OF_SCOPE,
                f"The bid misses the listing's {result.criterion.spoken} rule, "
                "so it goes to the out-of-scope tray.",
                rule=result.criterion,
            )
            for result in results
            if self.restricted and result.required and result.verdict is Verdict.MISSED
        ]

    def summary(self, language: Language = Language.ENGLISH) -> str:
        tests = self.tests()
        trayed = [_wish(test) for test in tests if self.restricted and test.required]
        flagged = [_wish(test) for test in tests if not (self.restricted and test.required)]
        outcomes = [
            say(
                "an offer without {wishes} {outcome}",
                "العرض الذي لا يستوفي شرط {wishes} {outcome}",
                wishes=_joined(wishes, Phrase(" or without ", " أو شرط ")),
                outcome=outcome,
            )
            for wishes, outcome in ((trayed, _TRAYED), (flagged, _FLAGGED))
            if wishes
        ]
        if not outcomes:
            return _NO_RULES.text(language)
        sentence = listed(outcomes).text(language)
        return f"{sentence[0].upper()}{sentence[1:]}."


def _joined(phrases: list[Phrase], between: Phrase) -> Phrase:
    return reduce(lambda before, after: before + between + after, phrases)


def _wish(test: Test) -> Phrase:
    fact, space = _BID_FACTS[test.criterion], Phrase(" ", " ")
    if test.criterion is Criterion.COMPETITION:
        return fact
    if test.operator in _BOUNDS:
        return fact + space + _BOUNDS[test.operator] + say(" {sum}", " {sum}", sum=test.operand)
    is_type = test.criterion is Criterion.DEAL_TYPE
    choices = [
        Phrase(each, f"«{DEAL_TYPE_NAMES[each].arabic}»" if is_type else isolated(each))
        for each in test.operand
    ]
    return fact + space + _joined(choices, Phrase(" or ", " أو "))


@dataclass(slots=True, kw_only=True)
class Listing:
    """A person on the market. With no club, he listed himself."""

    id: UUID
    professional_id: UUID
    club_id: UUID | None
    season: str
    asking_amount: Decimal | None = None
    asking_currency: str | None = None
    policy: ListingPolicy = field(default_factory=ListingPolicy)
    note: str | None = None
    published_at: datetime
    withdrawn_at: datetime | None = None
    brief: Brief | None = None

    @property
    def asking(self) -> Money | None:
        return money_or_none(self.asking_amount, self.asking_currency)

    @property
    def lister(self) -> Side:
        return Side.OWNING_CLUB if self.club_id else Side.PROFESSIONAL

    @property
    def leg(self) -> Leg:
        """The leg on which bids reach the lister."""
        return Leg.CLUB if self.club_id else Leg.PERSONAL
