"""Puts the invented league on the market, and seats the people who act in it."""

import secrets
from dataclasses import dataclass
from datetime import date

from app.cli.demo import fiction
from app.cli.demo.client import Json, Seat
from app.cli.demo.terms import euros, percent_of, summer
from app.domain.calendar import DAY, season_of, start_of
from app.domain.countries import TIME_ZONES

_NOTES = ("Wants more minutes than we can give him.", "We would listen to a good offer.")


@dataclass(frozen=True)
class Member:
    """A club that has joined."""

    id: str
    owner: Seat
    listings: list[Json]


@dataclass(frozen=True)
class League:
    admin: Seat
    seller: Seat
    buyer: Seat
    negotiator: Seat
    scout: Seat
    player: Seat
    wanted: Seat
    agent: Seat
    rival: Seat
    members: dict[str, Member]

    @property
    def roles(self) -> dict[str, Seat]:
        return {
            "buying owner": self.buyer,
            "selling owner": self.seller,
            "agent": self.agent,
            "wanted player": self.wanted,
            "player": self.player,
            "negotiator": self.negotiator,
            "scout": self.scout,
            "third club": self.rival,
            "admin": self.admin,
        }


async def found_league(admin: Seat, today: date) -> League:
    members = {}
    for number, club in enumerate(fiction.invent_clubs(today), 1):
        members[club.name] = await _found_club(admin, club, f"owner{number}")
        await _open_window(admin, club.country, today)
    seller, buyer = members[fiction.SELLER], members[fiction.BUYER]

    star = (await _add_player(seller.owner, seller.id, fiction.invent_star(today)))["id"]
    agent_id = (await admin.run("CreateAgent", name=fiction.AGENT))["agent"]["id"]
    agent = await _seat(admin, "agent", "AGENT", agent=agent_id)

    async def client(mailbox: str, id: str, *, may_answer: bool) -> Seat:
        seat = await _seat(admin, mailbox, "PROFESSIONAL", player=id)
        asked = await seat.run(
            "ProposeMandate", player=id, agent=agent_id, endsOn=summer(today, 1), may=may_answer
        )
        await agent.run("ConfirmMandate", id=asked["mandate"]["id"])
        return seat

    wanted = seller.listings[0]["professional"]["id"]
    return League(
        admin=admin,
        seller=seller.owner,
        buyer=buyer.owner,
        negotiator=await _seat(buyer.owner, "negotiator", "NEGOTIATOR"),
        scout=await _seat(buyer.owner, "scout", "SCOUT"),
        player=await client("player", star, may_answer=True),
        wanted=await client("wanted", wanted, may_answer=False),
        agent=agent,
        rival=members[fiction.RIVAL].owner,
        members=members,
    )


async def _found_club(admin: Seat, club: fiction.Club, mailbox: str) -> Member:
    id = (await admin.run("CreateClub", name=club.name, country=club.country))["club"]["id"]
    owner = await _seat(admin, mailbox, "OWNER", club=id)
    squad = [await _add_player(owner, id, player) for player in club.squad]
    # Those with the longest contracts, whom a buyer cannot simply wait for.
    squad.sort(key=lambda player: player["contractEndsOn"], reverse=True)
    listings = []
    for player, note in zip(squad, _NOTES, strict=False):
        asking = euros(percent_of(player["marketValue"], 120))
        listed = await owner.run("List", player=player["id"], asking=asking, note=note)
        listings.append(listed["listing"])
    return Member(id, owner, listings)


async def _add_player(owner: Seat, club_id: str, player: fiction.Player) -> Json:
    contract = player.contract | {"clubId": club_id}
    created = await owner.run("CreatePlayer", profile=player.profile, contract=contract)
    return dict(created["professional"])


async def _open_window(admin: Seat, country: str, today: date) -> None:
    zone = TIME_ZONES[country]
    await admin.run(
        "CreateWindow",
        country=country,
        season=season_of(today),
        opensAt=start_of(today - 10 * DAY, zone),
        closesAt=start_of(today + 50 * DAY, zone),
        zone=zone,
    )


async def _seat(inviter: Seat, mailbox: str, role: str, **party: str) -> Seat:
    invited = await inviter.run("Invite", email=f"{mailbox}@example.test", role=role, **party)
    password = secrets.token_urlsafe()
    session = await inviter.run("AcceptInvitation", token=invited["token"], password=password)
    key = await Seat(inviter.http, session["token"]).run("CreateKey")
    return Seat(inviter.http, key["token"])
