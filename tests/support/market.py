"""Setting a market up through the API, and the terms that most stories use."""

from datetime import UTC, date, datetime, timedelta
from itertools import count

from app.jobs.deals import settle_due_deals
from tests.support.client import Client

START = datetime(2027, 1, 10, 12, tzinfo=UTC)
TODAY = START.date()
PASSWORD = "a long password"
NEVER_EXISTED = "6f1c0e0a-0000-4000-8000-000000000000"


class Clock:
    """Ticks a millisecond at each reading, so that no two changes share an instant."""

    def __init__(self):
        self.now = START

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)

    def set(self, instant):
        """The next reading is exactly this."""
        self.now = datetime.fromisoformat(instant) - timedelta(milliseconds=1)


def eur(amount):
    return {"amount": str(amount), "currency": "EUR"}


def fee(amount=10_000_000, *more, **terms):
    lines = [{"fixedFee": {"amount": str(amount)}}, *more]
    return {"dealType": "PERMANENT", "currency": "EUR", "lines": lines, **terms}


def wages(amount=1_000_000, *more, **terms):
    lines = [{"salary": {"amount": str(amount), "per": "YEAR"}}, *more]
    dates = {"startsOn": TODAY, "endsOn": date(2031, 6, 30)}
    return {"dealType": "PERMANENT", "currency": "EUR", "lines": lines, **dates, **terms}


def loan(*lines, **terms):
    dates = {"startsOn": TODAY, "endsOn": date(2027, 6, 30)}
    return {"dealType": "LOAN", "currency": "EUR", "lines": list(lines), **dates, **terms}


def free(**terms):
    return wages(**{"dealType": "FREE", "startsOn": date(2027, 7, 1), **terms})


class Market:
    def __init__(self, http, admin_token, platform=None):
        self.http, self.platform = http, platform
        self.admin, self.anonymous = Client(http, admin_token), Client(http)
        self._addresses = (f"user{number}@example.test" for number in count())

    async def seat(self, inviter, role, id, **party):
        """Acts by API key, which outlasts any jump of the clock."""
        invited = await inviter.invite_create(email=next(self._addresses), role=role, **party)
        session = await self.anonymous.invite_accept(token=invited.token, password=PASSWORD)
        key = await Client(self.http, session.token).api_key_create(name="tests")
        return Client(self.http, key.token, id)

    async def shadow_club(self, name, country="ES", **more):
        return (await self.admin.club_create(name=name, country=country, **more)).club

    async def join(self, club):
        return await self.seat(self.admin, "OWNER", club.id, club_id=club.id)

    async def club(self, name, country="ES"):
        return await self.join(await self.shadow_club(name, country))

    async def staff(self, owner, role, tier=None):
        member = await self.seat(owner, role, owner.id)
        if tier:
            await owner.seat_tier_set(seat_id=await member.seat_id(), tier=tier)
        return member

    async def record(self, name, club=None, ends_on="2030-06-30", contract=None, **profile):
        contract = club and {"clubId": club.id, "endsOn": ends_on, **(contract or {})}
        profile = {"name": name, "bornOn": "2000-03-04", "position": "CF", **profile}
        return (
            await self.admin.professional_create(profile=profile, contract=contract)
        ).professional

    async def person(self, *arguments, **options):
        record = await self.record(*arguments, **options)
        return await self.seat(self.admin, "PROFESSIONAL", record.id, professional_id=record.id)

    async def agent(self, client=None, name="Ada Agent", **powers):
        id = (await self.admin.agent_create(name=name)).agent.id
        agent = await self.seat(self.admin, "AGENT", id, agent_id=id)
        if client:
            proposed = await client.mandate_propose(
                professional_id=client, agent_id=id, ends_on="2028-12-31", **powers
            )
            agent.mandate = (await agent.mandate_confirm(id=proposed.mandate)).mandate
        return agent

    async def window(self, opens="2027-01-01T00:00Z", closes="2027-02-02T23:00Z", country="GB-ENG"):
        await self.admin.window_create(
            country=country,
            season="2026/27",
            opens_at=opens,
            closes_at=closes,
            time_zone="Europe/London",
        )

    async def settle(self):
        await settle_due_deals(self.platform)


async def bid(buyer, player, terms=None, **options):
    return (await buyer.deal_open(professional_id=player, terms=terms or fee(), **options)).offer


async def personal_offer(club, deal, terms=None):
    return (await club.offer_send(deal_id=deal, leg="PERSONAL", terms=terms or wages())).offer


async def accept_both_legs(seller, buyer, player, club_terms=None, personal_terms=None, **options):
    """Returns the accepted personal offer. Only the person's consent is then missing."""
    offer = await bid(buyer, player, club_terms, **options)
    await seller.offer_accept(offer_id=offer)
    personal = await personal_offer(buyer, offer.deal, personal_terms)
    await player.offer_accept(offer_id=personal)
    return personal


def consent_to(personal):
    return {"deal_id": personal.deal.id, "gate": "PROFESSIONAL", "offer_id": personal.id}


async def agree(seller, buyer, player, *terms, **options):
    personal = await accept_both_legs(seller, buyer, player, *terms, **options)
    return (await player.consent_give(**consent_to(personal))).deal


async def agree_alone(club, player, terms):
    """A move that needs the personal leg only."""
    personal = await bid(club, player, terms)
    await player.offer_accept(offer_id=personal)
    return (await player.consent_give(**consent_to(personal))).deal


async def sign(buyer, player, deal):
    await buyer.deal_sign(deal_id=deal)
    await player.deal_sign(deal_id=deal)


async def register(buyer, player, deal):
    await sign(buyer, player, deal)
    return (await buyer.deal_register(deal_id=deal)).deal
