"""A small market in mid-window, and values that mean something in it."""

import asyncio
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from mailbox import Maildir

from tests.support.client import Client
from tests.support.market import PASSWORD, accept_both_legs, agree, bid, eur, fee, loan, sign, wages

ROLES = ("admin", "seller", "buyer", "negotiator", "scout", "professional", "agent", "anonymous")

_addresses = (f"fuzz{number}@example.test" for number in count())


def day(days):
    return (datetime.now(UTC) + timedelta(days)).date().isoformat()


def instant(days):
    return (datetime.now(UTC) + timedelta(days)).isoformat()


def personal(**terms):
    return wages(**{"startsOn": day(0), "endsOn": day(1_400), **terms})


def on_loan():
    option = {"purchaseClause": {"amount": "9", "kind": "OPTION"}}
    return loan(option, startsOn=day(0), endsOn=day(200))


async def mailed_token(maildir, address):
    async with asyncio.timeout(60):
        while True:
            for mail in Maildir(maildir) if (maildir / "cur").exists() else ():
                if mail["To"] == address:
                    return mail.get_payload(decode=True).decode().split()[-1]
            await asyncio.sleep(0.2)


@dataclass
class Story:
    """One person, and the ids of his deal."""

    person: Client
    ids: dict = field(default_factory=dict)


class Cast:
    @classmethod
    async def gather(cls, market, maildir):
        cast, admin = cls(), market.admin
        for actor in ("CLUB", "AGENT", "PROFESSIONAL"):
            await admin.direct_approach_set(actor=actor, enabled=True)
        seller = await market.club("Puerto Alto", "ES")
        buyer = await market.club("Northbridge", "GB-ENG")
        cast.market, cast.seller, cast.buyer = market, seller, buyer
        cast.clients = {
            "admin": admin,
            "seller": seller,
            "buyer": buyer,
            "negotiator": await market.staff(buyer, "NEGOTIATOR"),
            "scout": await market.staff(buyer, "SCOUT"),
            "agent": await market.agent(),
            "anonymous": market.anonymous,
        }
        claims = await cast._sign_up(2)
        cast.stories = [await cast._story(stage) for stage in ("bid", "terms", "signed", "loan")]
        confirmed, *unconfirmed = [await mailed_token(maildir, address) for address in claims]
        await market.anonymous.sign_up_confirm(token=confirmed, password=PASSWORD)
        cast.values = await cast._shared_values(unconfirmed)
        return cast

    async def _sign_up(self, agents):
        addresses = [next(_addresses) for _ in range(agents)]
        for address in addresses:
            claim = {"agent": {"name": "Ada Agent", "licenceNumber": address}}
            await self.market.anonymous.sign_up(email=address, claim=claim)
        return addresses

    async def _story(self, stage):
        seller, buyer, agent = self.seller, self.buyer, self.clients["agent"]
        person = await self.market.person("Iker Solana", seller, day(1_200))
        mandate = await person.mandate_propose(
            professional_id=person, agent_id=agent, ends_on=day(300), may_answer=True
        )
        ids = {"professional": [person.id], "mandate": [mandate.mandate.id]}
        if stage == "bid":
            listing = await seller.listing_publish(professional_id=person, asking=eur(1_000))
            permission = await seller.permission_grant(professional_id=person)
            offer = await bid(buyer, person)
            draft = await buyer.offer_send(
                deal_id=offer.deal, leg="PERSONAL", terms=personal(), draft=True
            )
            ids |= {"listing": [listing.listing.id], "permission": [permission.permission.id]}
            ids |= {"deal": [offer.deal.id], "offer": [offer.id, draft.offer.id]}
        elif stage == "terms":
            await agent.mandate_confirm(id=mandate.mandate)
            offer = await accept_both_legs(seller, buyer, person, fee(), personal())
            ids |= {"deal": [offer.deal.id], "offer": [offer.id]}
        else:
            lent = on_loan(), personal(dealType="LOAN", endsOn=day(200))
            deal = await agree(
                seller, buyer, person, *(lent if stage == "loan" else (fee(), personal()))
            )
            await sign(buyer, person, deal)
            if stage == "loan":
                await buyer.attempt("deal_register", deal_id=deal)
            ids["deal"] = [deal.id]
        return Story(person, ids)

    async def _shared_values(self, tokens):
        market, admin = self.market, self.market.admin
        shadows = [(await market.shadow_club(name)).id for name in ("Valdora", "Valdora FC")]
        invited = await self.buyer.invite_create(email=next(_addresses), role="SCOUT")
        known = await self.buyer.query("""{
          viewer { apiKeys { id } } seats { nodes { id email } } invitations { nodes { id } }
          events(first: 1) { pageInfo { endCursor } } windows { id }
        }""")
        claims = await admin.query("{ claims(state: PENDING) { nodes { id } } }")
        clubs = [self.seller.id, self.buyer.id, *shadows]
        seats = known.seats.nodes
        return {
            "club": clubs,
            "acquiringClub": [self.buyer.id],
            "duplicate": shadows,
            "into": clubs,
            "party": clubs,
            "agent": [self.clients["agent"].id],
            "seat": [seat.id for seat in seats],
            "apiKey": [key.id for key in known.viewer.api_keys],
            "invite": [invitation.id for invitation in known.invitations.nodes],
            "window": [window.id for window in known.windows],
            "claim": [claim.id for claim in claims.claims.nodes],
            "email": [seat.email for seat in seats] + [next(_addresses) for _ in range(5)],
            "token": [invited.token, *tokens],
            "after": [None, None, None, known.events.page_info.end_cursor],
        }

    def client(self, role, story):
        return story.person if role == "professional" else self.clients[role]

    def plausible(self, story, root, name):
        """Values that the argument or input field might really have."""
        known = self.values | story.ids
        if name == "id":
            return next((known[kind] for kind in known if re.match(f"{kind}([A-Z]|$)", root)), [])
        if name == "clubIds":
            return [known["club"][1:]]
        if name.endswith("Id"):
            return known.get(name.removesuffix("Id"), [])
        return known.get(name) if name in ("email", "token", "after") else _PLAUSIBLE.get(name, [])


_PLAUSIBLE = {
    "terms": [fee(), fee(), personal(), on_loan()],
    "first": [None, 1, 5, 20],
    "name": ["Teo Marin", "محمد صلاح"],
    "text": ["iker", "north bridge"],
    "reason": ["A change of plan."],
    "password": [PASSWORD],
    "newPassword": [PASSWORD],
    "invitationEmail": [None],
    "contactEmail": ["office@example.test"],
    "country": ["ES", "IT", "GB-ENG"],
    "clubCountries": [["ES"]],
    "nationalities": [["ES", "MA"]],
    "currency": ["EUR", "EUR", "EUR", "JPY", "KWD"],
    "position": ["CF"],
    "positions": [["CF", "AM"]],
    "season": ["2026/27", "2031"],
    "timeZone": ["Europe/London"],
    "heightCm": [180],
    "minHeightCm": [170],
    "minAge": [18],
    "maxAge": [35],
    "days": [7],
    "count": [3],
    "times": [2],
    "everyMonths": [6],
    "amount": ["1000"],
    "percent": ["10"],
    "bornOn": ["2000-03-04"],
    "startsOn": [day(0)],
    "endsOn": [day(200), day(1_000)],
    "opensAt": [instant(-5)],
    "closesAt": [instant(20)],
    "expiresAt": [None, instant(3)],
    "filedAt": [None],
}
