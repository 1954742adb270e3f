"""The model stories. The product's own use cases play them, and the market is copies of them."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from random import Random
from uuid import UUID

from app.domain.limits import MAX_OFFER_DAYS
from app.domain.lines import AddOn, FixedFee, Line, Salary, SellOn, SellOnBasis, SigningBonus
from app.domain.money import Money
from app.domain.negotiation import answering, ending, listing, proposing
from app.domain.negotiation.opening import Approach
from app.domain.negotiation.proposing import Proposal
from app.domain.parties import Actor
from app.domain.payments import PayPeriod
from app.domain.people import Profile
from app.domain.tenures import Contract
from app.domain.terms import Terms
from app.domain.words import DealType, Leg
from app.services import deals, professionals
from app.services.commands import About, run_on
from app.services.outcomes import Outcome
from app.services.platform import Platform
from app.services.sessions import Caller, Session

# Whether he is listed, and how many clubs bid. Five people make 2 listings and 10 deals.
PLOTS = ((True, 4), (True, 3), (False, 2), (False, 1), (False, 0))
CLUBS_IN_A_STORY = 1 + max(bidders for _, bidders in PLOTS)
# Every live deal holds an open offer this long, so a kept market gives the clock no work.
OFFER_LIFETIME = timedelta(days=MAX_OFFER_DAYS - 1)


class StoryClock:
    def __init__(self, now: datetime) -> None:
        self.now = now

    def __call__(self) -> datetime:
        return self.now


class Storyteller:
    def __init__(self, platform: Platform, clock: StoryClock, rng: Random) -> None:
        self._platform, self._clock, self._rng = platform, clock, rng
        self._start = clock.now

    async def play(self, number: int, profile: Profile, clubs: Sequence[Actor]) -> UUID:
        """One person's story. The first club holds him. Returns his id."""
        is_listed, bidders = PLOTS[number % len(PLOTS)]
        self._clock.now, seller = self._start, clubs[0]
        contract = Contract(seller.party_id, self._summer(), yearly_salary=self._euros(100))
        session = self._next(seller, "professionalCreate")
        person = (await professionals.create(session, profile, contract)).id
        assert person
        listing_id = None
        if is_listed:
            publish = partial(listing.publish, advert=listing.Advert(self._euros(2_000)))
            session = self._next(seller, "listingPublish")
            listing_id = (await run_on(session, About.PERSON, person, publish)).id
        for buyer in clubs[1 : 1 + bidders]:
            await self._negotiate(person, listing_id, seller, buyer)
        return person

    async def _negotiate(
        self, person: UUID, listing_id: UUID | None, seller: Actor, buyer: Actor
    ) -> None:
        """Three offers. The deal stays open on one leg or the other, or the buyer withdraws."""
        session = self._next(buyer, "dealOpen")
        bid = await deals.open_deal(session, person, Approach(listing_id), self._fee())
        answer = await self._counter(seller, bid)
        assert bid.deal_id and answer.offer_id
        fate = self._rng.choice(("haggling", "haggling", "personal terms", "withdrawn"))
        if fate == "personal terms":
            await deals.on_offer(
                self._next(buyer, "offerAccept"), answer.offer_id, answering.accept
            )
            session = self._next(buyer, "offerSend")
            await deals.send_offer(session, bid.deal_id, Leg.PERSONAL, self._wages())
            return
        await self._counter(buyer, answer)
        if fate == "withdrawn":
            withdraw = partial(ending.withdraw, reason="The price is too high.")
            await deals.on_deal(self._next(buyer, "dealWithdraw"), bid.deal_id, withdraw)

    async def _counter(self, club: Actor, last: Outcome) -> Outcome:
        assert last.offer_id
        session = self._next(club, "offerCounter")
        return await deals.propose_on_offer(session, last.offer_id, proposing.counter, self._fee())

    def _next(self, actor: Actor, action: str) -> Session:
        self._clock.now += timedelta(seconds=self._rng.randint(60, 7_200))
        return Session(self._platform, Caller(), self._clock.now, actor, action)

    def _fee(self) -> Proposal:
        return self._proposal(
            FixedFee(self._euros(2_000).amount),
            AddOn(self._euros(100).amount, "50 appearances"),
            SellOn(Decimal(self._rng.randint(5, 20)), SellOnBasis.PROFIT),
        )

    def _wages(self) -> Proposal:
        salary = Salary(self._euros(200).amount, PayPeriod.YEAR)
        bonus = SigningBonus(self._euros(50).amount)
        return self._proposal(
            salary, bonus, days=(date(self._start.year + 1, 7, 1), self._summer())
        )

    def _proposal(self, *lines: Line, days: tuple[date | None, ...] = (None, None)) -> Proposal:
        terms = Terms(DealType.PERMANENT, "EUR", days[0], days[1], lines)
        return Proposal(terms, self._clock.now + OFFER_LIFETIME)

    def _euros(self, steps: int) -> Money:
        return Money(Decimal(self._rng.randint(1, steps) * 25_000), "EUR")

    def _summer(self) -> date:
        return date(self._start.year + self._rng.randint(3, 6), 6, 30)
