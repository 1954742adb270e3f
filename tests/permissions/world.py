"""One market inside one transaction, so that a savepoint takes any change back."""

import asyncio
import json
from functools import partial
from types import SimpleNamespace

from app.db import tables
from app.services.accounts.credentials import create_admin_key
from tests.api.accounts.steps import claim, listed
from tests.api.after_agreement.steps import milestones, payments, transfer
from tests.api.needs.steps import put_forward, save, seek
from tests.api.webhooks.receiving import URL, hook, log, queue
from tests.permissions.viewers import CLUBS, OTHERS, SEATS
from tests.support.client import Client
from tests.support.market import Market, bid, eur, fee

_CONTENTS = " UNION ALL ".join(
    f"SELECT '{name}', sum(hashtextextended(t::text, 0)) FROM {name} t"
    for name in tables.metadata.tables
)


class InProcess:
    """Posts straight to the application. An HTTP client would cost a quarter of the time."""

    def __init__(self, app):
        self.app = app

    async def post(self, path, content, headers):
        scope = {"type": "http", "method": "POST", "path": path, "query_string": b""}
        scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]
        request, sent = asyncio.Queue(), asyncio.Queue()
        body = content.encode() if isinstance(content, str) else content
        request.put_nowait({"type": "http.request", "body": body})
        await self.app(scope, request.get, sent.put)
        _, response = sent.get_nowait(), sent.get_nowait()
        return SimpleNamespace(json=partial(json.loads, response["body"]))


async def contents(sql):
    """A checksum of every table."""
    return dict(await sql.fetch(_CONTENTS))


async def build(http, platform, sql):
    market = Market(http, await create_admin_key(platform, "admin@example.test"))
    world = SimpleNamespace(market=market, sql=sql, clock=platform.clock, admin=market.admin)
    world.viewers = viewers = {}
    homes = ("Puerto Alto", "ES"), ("Northbridge", "GB-ENG"), ("Valdora", "IT")
    for club, home in zip(CLUBS, homes, strict=True):
        owner = await market.club(*home)
        staff = [owner]
        for role, tier in (("NEGOTIATOR", None), ("NEGOTIATOR", "SPORTING"), ("SCOUT", None)):
            staff.append(await market.staff(owner, role, tier))
        viewers |= {f"{club}'s {seat}": each for seat, each in zip(SEATS, staff, strict=True)}
    world.seller, world.buyer, rival = (viewers[f"{club}'s owner"] for club in CLUBS)
    clause = {"releaseClause": eur(50_000_000)}
    world.player = await market.person("Iker Solana", world.seller, contract=clause)
    world.agent = await market.agent(world.player, may_answer=True, may_consent=True)
    other_person = await market.person("Teo Marin", rival)
    world.other_agent = await market.agent(other_person, may_answer=True, may_consent=True)
    # One mandate runs at a time, so the agent without powers is the same one, for a while.
    others = world.player, other_person, world.agent, world.agent, world.other_agent
    viewers |= zip(OTHERS, (*others, market.admin, market.anonymous), strict=True)
    world.read_only = {}
    for name, viewer in viewers.items():
        if viewer.token:
            key = await viewer.api_key_create(name="reader", read_only=True)
            world.read_only[name] = Client(http, key.token)
            viewer.spare_key = key.api_key.id
    market.anonymous.spare_key = world.seller.spare_key
    world.scout_seat = await viewers[f"{CLUBS[0]}'s scout"].seat_id()
    world.makeweight = (await market.record("Sam Hale", world.buyer)).id
    world.shadow = (await market.shadow_club("Puerto Alto CF")).id
    await market.window()
    world.hidden = await _hidden_things(market, sql)
    return world


async def _hidden_things(market, sql):
    """One of each kind, by table, of a club that shows nothing and deals with no viewer."""
    owner, suitor = await market.club("Recluse"), await market.club("Suitor")
    await owner.visibility_set(data_type="PROFILE", audience="NOBODY")
    person, webhook = await market.person("Hidden Man", owner), await hook(owner, URL)
    offer = await bid(owner, person, acquiring_club_id=suitor)
    await owner.invite_create(email="hidden@example.test", role="SCOUT")
    longer = {"clubId": owner.id, "endsOn": "2032-06-30"}
    stated = await owner.contract_record(professional_id=person, contract=longer)
    signing = await market.person("Hidden Signing", suitor, profileType="COACH", position=None)
    sold = await transfer(suitor, owner, signing)
    plan = {"title": "Visa", "due_on": "2027-01-20", "responsible": "OWNING_CLUB"}
    await owner.milestone_add(deal_id=sold, leg="CLUB", **plan)
    await queue(sql, owner)
    things = {
        "webhook": webhook,
        "delivery": (await log(owner, webhook))[0],
        "contract_request": stated.request,
        "milestone": (await milestones(owner, sold))[0],
        "payment": (await payments(owner, sold))[0],
        "template": (await owner.template_create(name="Hidden", terms=fee())).template,
        "professional": person,
        "deal": offer.deal,
        "offer": offer,
        "entry": (await suitor.question_ask(deal_id=offer.deal, leg="CLUB", text="Why?")).entry,
        "listing": (await owner.listing_publish(professional_id=person)).listing,
        "permission": (await owner.permission_grant(professional_id=person)).permission,
        "need": await save(owner),
        "application": await put_forward(owner, await seek(suitor), person),
        "mandate": (await market.agent(person)).mandate,
        "credential": (await owner.api_key_create(name="hidden")).api_key,
        "invitation": (await listed(owner, "invitations", "id"))[0],
        "claim": await claim(market, sql, "hidden@example.test", clubId=owner.id),
    }
    ids = {table: thing.id for table, thing in things.items()}
    # These are never hidden, so an id of another kind that is takes their place.
    public = (
        "club",
        "agent",
        "registration_window",
        "competition",
        "regulation",
        "arbitrator",
        "procedure",
    )
    ids |= dict.fromkeys(public, person.id)
    return ids | {"seat": await (await market.staff(owner, "SCOUT")).seat_id()}
