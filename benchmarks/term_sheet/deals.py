"""Agrees deals through the API."""

import secrets
from dataclasses import dataclass
from datetime import date

from app.cli.demo.client import Seat
from app.domain.terms import Terms
from benchmarks.term_sheet.offers import as_input


@dataclass(frozen=True)
class Clubs:
    admin: Seat
    seller_id: str
    seller: Seat
    buyer: Seat

    @classmethod
    async def found(cls, admin: Seat) -> "Clubs":
        seller = (await admin.run("CreateClub", name="نادي الواحة", country="SA"))["club"]["id"]
        buyer = (await admin.run("CreateClub", name="Northbridge", country="GB-ENG"))["club"]["id"]
        owners = [await _seat(admin, "OWNER", club=id) for id in (seller, buyer)]
        return cls(admin, seller, *owners)

    async def agree(self, club_terms: Terms, personal_terms: Terms) -> str:
        """A new player's move. Returns the deal's id."""
        profile = {"name": "Iker Solana", "bornOn": "2000-03-04", "position": "CF"}
        assert personal_terms.starts_on
        ends_on = date(personal_terms.starts_on.year + 3, 6, 30)
        contract = {"clubId": self.seller_id, "endsOn": ends_on}
        created = await self.admin.run("CreatePlayer", profile=profile, contract=contract)
        id = created["professional"]["id"]
        player = await _seat(self.admin, "PROFESSIONAL", player=id)
        bid = await self.buyer.run("Bid", player=id, terms=as_input(club_terms))
        deal = str((await self.seller.run("Accept", offer=bid["offer"]["id"]))["deal"]["id"])
        sent = await self.buyer.run("OfferPersonalTerms", deal=deal, terms=as_input(personal_terms))
        await player.run("Accept", offer=sent["offer"]["id"])
        await player.run("Consent", deal=deal, gate="PROFESSIONAL", offer=sent["offer"]["id"])
        return deal


async def _seat(admin: Seat, role: str, **party: str) -> Seat:
    email = f"{secrets.token_hex(6)}@example.test"
    invited = await admin.run("Invite", email=email, role=role, **party)
    password = secrets.token_urlsafe()
    session = await admin.run("AcceptInvitation", token=invited["token"], password=password)
    return Seat(admin.http, session["token"])
