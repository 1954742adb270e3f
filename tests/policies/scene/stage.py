"""A market that remembers everything in it by name."""

from uuid import UUID

from app.domain.parties import ADMINS, Actor, Role, Tier
from tests.api.bargaining.steps import arbitrator
from tests.support.client import Client
from tests.support.market import PASSWORD, Market, eur

_SEAT_OF_ADDRESS = """SELECT seat.id FROM seat JOIN app_user ON app_user.id = user_id
    WHERE email = $1 ORDER BY created_at DESC LIMIT 1"""
_PRIVATE = {
    "marketValue": eur(20),
    "email": "person@example.test",
    "phone": "+34 600 000 000",
    "fitness": "FIT",
    "medicalNote": "Sound.",
}


class Stage(Market):
    """`stage["buyer"]` is a client if that name has a seat, and else whatever was kept."""

    def __init__(self, http, admin_token, platform, sql):
        super().__init__(http, admin_token, platform)
        self.sql, self.names = sql, {str(ADMINS): "admin"}
        self._kept, self._seat_ids = {}, {}

    def __getitem__(self, name):
        return self._kept[name]

    def keep(self, name, thing):
        self.names[thing.id], self._kept[name] = name, thing
        return thing

    def seat_id(self, name):
        return str(self._seat_ids[name])

    async def enrol(self, name, inviter, role, id, email=None, password=PASSWORD, **party):
        email = email or f"{name}@example.test"
        invited = await inviter.invite_create(email=email, role=role, **party)
        session = await self.anonymous.invite_accept(token=invited.token, password=password)
        await self._keep_seat(name, email)
        self._kept[name] = Client(self.http, session.token, id)
        return self[name]

    async def _keep_seat(self, name, email):
        self._seat_ids[name] = await self.sql.fetchval(_SEAT_OF_ADDRESS, email)
        self.names[self.seat_id(name)] = name

    async def add_club(self, name, country, **strategy):
        id = self.keep(name, await self.shadow_club(name, country)).id
        await self.enrol(name, self.admin, "OWNER", id, club_id=id)
        await self.set_strategy(name, **strategy)

    async def set_strategy(self, name, **strategy):
        for data_type, audience in strategy.items():
            await self[name].visibility_set(data_type=data_type, audience=audience)

    async def add_staff(self, name, club, role, tier=None, **account):
        await self.enrol(name, self[club], role, self[club].id, **account)
        if tier:
            await self[club].seat_tier_set(seat_id=self.seat_id(name), tier=tier)

    async def add_record(self, name, club=None, ends_on="2030-06-30", pay=9, **profile):
        """With a value of every type."""
        contract = {"yearlySalary": eur(pay), "releaseClause": eur(60)}
        employer = club and self[club]
        self.keep(name, await self.record(name, employer, ends_on, contract, **_PRIVATE | profile))

    async def add_person(self, name, *contract, **profile):
        await self.add_record(name, *contract, **profile)
        id = self[name].id
        await self.enrol(name, self.admin, "PROFESSIONAL", id, professional_id=id)

    async def add_agent(self, name):
        id = self.keep(name, (await self.admin.agent_create(name=name)).agent).id
        await self.enrol(name, self.admin, "AGENT", id, agent_id=id)

    async def add_arbitrator(self, name):
        judge = await arbitrator(self, name)
        await self._keep_seat(name, f"{name}@example.test")
        return judge

    async def add_listing(self, lister, person, **advert):
        published = await self[lister].listing_publish(professional_id=self[person], **advert)
        return self.keep(f"{person} by {lister}", published.listing)

    async def actors(self):
        await self._keep_seat("admin", "admin@example.test")
        found = {}
        for name, id in self._seat_ids.items():
            query = "SELECT role, party_id, tier FROM seat WHERE id = $1"
            role, party_id, tier = await self.sql.fetchrow(query, id)
            seat_id = UUID(str(id))
            found[name] = Actor(seat_id, seat_id, Role(role), UUID(str(party_id)), Tier(tier))
        return found
