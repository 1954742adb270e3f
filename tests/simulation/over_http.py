"""The same world behind the real API, with its state read back from PostgreSQL."""

from dataclasses import fields, is_dataclass, replace
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from uuid import UUID

from strawberry.utils.str_converters import to_camel_case

from app.db.columns import FlowsText
from app.db.dossiers import Snapshot
from app.domain.briefs import Brief
from app.domain.countries import TIME_ZONES
from app.domain.events import Event, EventType
from app.domain.lines import Line
from app.domain.negotiation.seating import places
from app.domain.negotiation.settling import settle
from app.domain.words import Leg
from app.services.reads.dossiers import dossiers_for
from app.services.sessions import Caller, open_session
from tests.api.after_agreement.steps import check_kept_conduct
from tests.api.bargaining.steps import brief
from tests.api.finance.figures import answer, sums, valued_as_read
from tests.simulation.aftermath import BooksOverHttp
from tests.simulation.cast import COUNTRIES, MEMBERS, NEED_LASTS, WINDOWS, Cast, Reply
from tests.support.client import SERVED, File
from tests.support.market import START, eur

_COUNTS = """SELECT (SELECT count(*) FROM audit), (SELECT count(*) FROM event),
    (SELECT count(*) FROM outbox), (SELECT count(*) FROM entry),
    (SELECT max(updated_at) FROM deal_party)"""
_HIS_IDS = """SELECT id FROM deal WHERE professional_id = $1 UNION ALL
    SELECT offer.id FROM offer JOIN deal ON deal.id = deal_id WHERE professional_id = $1"""
_PLACES = """SELECT deal_id, party_id, side, club_sight, personal_sight, box, owes_until, has_draft,
    professional_id, seller_id, on_market, filed_at, flows, flows_until
    FROM deal_party WHERE deal_id = ANY($1)"""
_TALLIED = "SELECT box, sum(change) FROM deal_tally GROUP BY 1 HAVING sum(change) <> 0 ORDER BY 1"
_MISTALLIED = """SELECT position, day FROM (
        SELECT position, day, birth_year, change FROM market_tally UNION ALL
        SELECT coalesce(person.position, ''), date_trunc('day', place.updated_at, 'UTC'),
            coalesce(date_part('year', person.born_on), 0), -1
        FROM deal_party AS place JOIN professional AS person ON person.id = professional_id
        WHERE side IS NULL AND on_market
    ) AS both_ways GROUP BY 1, 2, birth_year HAVING sum(change) <> 0"""
_TALLIED_BUT_WITHHELD = """SELECT deal_id FROM event WHERE type = 'PERSON_NEEDS_INVITATION'
    EXCEPT SELECT deal_id FROM deal_party WHERE side IS NULL"""
_IN_BOXES = """SELECT box, count(*) AS sum FROM deal_party
    WHERE side IS NULL AND box <> 'DRAFTS' GROUP BY 1 ORDER BY 1"""
_BUDGET = f"lines {{ season stage {sums('feesIn feesOut wagesIn wagesOut')} }}"


def as_input(value):
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, UUID | Decimal):
        return str(value)
    if isinstance(value, tuple | frozenset):
        return [as_input(item) for item in value]
    if isinstance(value, bytes):
        return File(value)
    if isinstance(value, Brief):
        return brief(
            value.ideal,
            value.walk_away,
            value.rounds,
            dealType=value.deal_type,
            currency=value.currency,
        )
    if is_dataclass(value):
        given = {to_camel_case(f.name): as_input(getattr(value, f.name)) for f in fields(value)}
        return {value.key: given} if isinstance(value, Line) else given
    return value


class OverHttp:
    can_try_out = False

    def __init__(self, new_market, clock, sql):
        self.new_market, self.clock, self.sql = new_market, clock, sql
        self.books = BooksOverHttp(self)

    @property
    def now(self):
        return self.clock.now

    async def start(self, parts):
        self.clock.now = START
        self.market = market = await self.new_market()
        self.clients, self.ages, self.events_since = {}, {}, START
        clubs = [await market.shadow_club(country, country) for country in COUNTRIES]
        self.cast = cast = Cast([UUID(club.id) for club in clubs], [], [])
        cast.admin = await self._actor(market.admin)
        await market.admin.arbitrator_set(name="The Panel")
        for id in cast.clubs[:MEMBERS]:
            await self.join(id)
        for country, opens_at, closes_at in WINDOWS:
            await market.admin.window_create(
                country=country,
                season="season",
                opens_at=opens_at,
                closes_at=closes_at,
                time_zone=TIME_ZONES[country],
            )
        for part in parts:
            club = None if part.club is None else clubs[part.club]
            clause = {"releaseClause": eur(part.release_clause)} if part.release_clause else None
            person = await market.person(
                "Someone", club, part.ends_on, clause, profileType=part.profile_type
            )
            cast.people.append(await self._seat(person))
        cast.agents = [await self._seat(await market.agent()) for _ in range(2)]
        return cast

    async def _actor(self, client):
        actor = (await open_session(self.market.platform, Caller(client.token))).actor
        self.clients[actor] = client
        return actor

    async def _seat(self, *clients):
        actors = [await self._actor(client) for client in clients]
        self.cast.seats[actors[0].party_id] = actors
        return actors[0].party_id

    def _owner(self, club_id):
        return self.clients[self.cast.seats[club_id][0]]

    async def join(self, club_id):
        market, id = self.market, str(club_id)
        owner = await market.seat(market.admin, "OWNER", id, club_id=id)
        await self._seat(owner, *[await market.staff(owner, r) for r in ("NEGOTIATOR", "SCOUT")])

    async def set_approval(self, club_id, enabled):
        await self._owner(club_id).approval_set(enabled=enabled)

    async def hide_contracts(self, club_id, hidden):
        audience = "NOBODY" if hidden else "CLUBS"
        await self._owner(club_id).visibility_set(data_type="CONTRACT", audience=audience)

    async def set_direct_approach(self, actor_type, enabled):
        await self.market.admin.direct_approach_set(actor=actor_type, enabled=enabled)

    async def seek(self, club_id, criteria):
        owner = self._owner(club_id)
        need = (await owner.need_create(name="Need", criteria=as_input(criteria))).need
        await owner.need_publish(id=need, deadline=self.now + NEED_LASTS)
        return UUID(need.id)

    async def applications_of(self, person):
        query = "SELECT * FROM application WHERE professional_id = $1 ORDER BY applied_at"
        return [SimpleNamespace(**row) for row in await self.sql.fetch(query, person)]

    async def application_actions(self, actor, person, id):
        found = await self.clients[actor].read("application", str(id), "actions")
        return found.actions if found else []

    async def jump(self, span, run_job):
        self.clock.now += span
        await self._check_budgets()
        if run_job:
            await self.market.settle()

    async def _load(self, person):
        wanted = [*self.cast.clubs, *(row["id"] for row in await self.sql.fetch(_HIS_IDS, person))]
        values = {"ids": [person], "wanted": wanted, "now": self.now, "party": None}
        (dossier,) = await self.market.platform.db.fetch(dossiers_for(None), values)
        return dossier

    async def look(self, person):
        dossier = await self._load(person)
        await self._check_stored_places(dossier)
        settle(dossier)
        # Ids are random, so order by first sight to make the same seed make the same choices.
        for things in (dossier.deals, dossier.listings, dossier.permissions, dossier.mandates):
            self._oldest_first(things)
        for deal in dossier.deals:
            # An offer and a brief's answer to it are first seen together.
            deal.offers.sort(key=lambda offer: (offer.leg, offer.number or 0))
            self._oldest_first(deal.offers)
        return dossier

    def _oldest_first(self, things):
        for thing in things:
            self.ages.setdefault(thing.id, len(self.ages))
        things.sort(key=lambda thing: self.ages[thing.id])

    async def _check_stored_places(self, dossier):
        rows = await self.sql.fetch(_PLACES, [deal.id for deal in dossier.deals])
        stored = {(row["deal_id"], row["party_id"]): dict(row) for row in rows}
        for deal in dossier.deals:
            for place in places(dossier, deal):
                row = stored.get((deal.id, place.party_id))
                if place.mandate_id and deal.stage in ("REGISTERED", "CLOSED"):
                    continue
                place = replace(place, flows=place.flows and FlowsText().to_stored(place.flows))
                assert row and row == {name: getattr(place, name) for name in row}, (row, place)
        assert await self.sql.fetch(_TALLIED) == await self.sql.fetch(_IN_BOXES)
        assert await self.sql.fetch(_MISTALLIED) == []
        assert await self.sql.fetch(_TALLIED_BUT_WITHHELD) == []
        await check_kept_conduct(self.market.platform)

    async def _check_budgets(self):
        async def budgets():
            clubs = filter(self.cast.seats.get, self.cast.clubs)
            return [await answer(self._owner(club), "budget", _BUDGET) for club in clubs]

        from_stored_flows = await budgets()
        async with valued_as_read(self.sql):
            assert await budgets() == from_stored_flows

    async def fingerprint(self, person):
        dossier = await self._load(person)
        rows = Snapshot(dossier).rows
        # Mandates leave the dossier by the clock alone.
        return [rows[0], *rows[2:]], tuple(await self.sql.fetchrow(_COUNTS))

    async def new_events(self):
        rows = await self.sql.fetch("SELECT * FROM event WHERE at > $1", self.events_since)
        self.events_since = self.now
        return [
            Event(
                EventType(row["type"]),
                (row["party_id"],),
                row["deal_id"],
                row["offer_id"],
                row["leg"] and Leg(row["leg"]),
                entry_id=row["entry_id"],
            )
            for row in rows
        ]

    async def actions(self, actor, person, deal_id, offer_id):
        root, id = ("offer", offer_id) if offer_id else ("deal", deal_id)
        found = await self.clients[actor].read(root, str(id), "actions")
        return found.actions if found else []

    async def entries_of(self, deal_id, leg):
        query = "SELECT id FROM entry WHERE deal_id = $1 AND leg = $2 ORDER BY at, position"
        return [row["id"] for row in await self.sql.fetch(query, deal_id, leg)]

    async def leg_actions(self, actor, person, deal_id, leg):
        found = await self.clients[actor].deal(str(deal_id), f"leg: {leg.lower()}Leg {{ actions }}")
        return found.leg.actions if found and found.leg else []

    async def run(self, command):
        arguments = {to_camel_case(name): as_input(v) for name, v in command.arguments.items()}
        if "professionalId" in SERVED.mutation_type.fields[command.name].args:
            arguments["professionalId"] = str(command.person)
        payload = await self.clients[command.actor].attempt(command.name, **arguments)
        error = payload.errors[0].code if payload.errors else None
        return Reply(error, tuple(warning.code for warning in payload.warnings))
