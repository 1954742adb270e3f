"""One person's dossier in a small market, and the usual steps of his transfer.

It is noon UTC on 15 January 2027. He plays for the seller, in Spain, until June 2030.
The buyer is English, and England's window is open. The outsider, in Japan, is not a member.
"""

from dataclasses import replace
from datetime import timedelta
from itertools import count
from uuid import UUID

from app.domain.countries import TIME_ZONES
from app.domain.dossier import Dossier, Knowledge, MarketSettings
from app.domain.negotiation.settling import conclude, settle
from app.domain.parties import ADMINS, Actor, Club, Role
from app.domain.people import Person, ProfileType
from app.domain.refusals import Refusal
from app.domain.tenures import Contract
from app.domain.windows import Window
from tests.domain.notation import contract, day, fee, loan, utc
from tests.domain.seat import Seat

START = utc("2027-01-15T12:00")


class Story:
    def __init__(self):
        self.new_id = (UUID(int=number) for number in count(2)).__next__
        self.hidden, self._names = set(), {}
        # The clubs in which the agent also holds a seat.
        self.agents_clubs = []
        self.person = Person(
            id=self.new_id(),
            name="Iker Solana",
            profile_type=ProfileType.PLAYER,
            vouched=True,
            has_seat=True,
        )
        self.dossier = Dossier(
            now=START,
            new_id=self.new_id,
            settings=MarketSettings(),
            knowledge=Knowledge(),
            clubs={},
            windows=[],
            person=self.person,
            tenures=[],
            mandates=[],
            listings=[],
            permissions=[],
            deals=[],
        )
        self.seller = self.club("seller", "Puerto Alto", "ES")
        self.buyer = self.club("buyer", "Northbridge", "GB-ENG")
        self.rival = self.club("rival", "Valdora", "IT")
        self.outsider = self.club("outsider", "Minato", "JP", is_member=False)
        self.player = self.party("player", Role.PROFESSIONAL, self.person.id)
        self.agent = self.party("agent", Role.AGENT)
        self.admin = self.party("admins", Role.ADMIN, ADMINS)
        self.window("GB-ENG", "2027-01-01T00:00", "2027-02-01T23:00")
        self.window("GB-ENG", "2027-06-14T23:00", "2027-09-01T18:00")
        self.plays_for(self.seller)

    # The stage

    @property
    def now(self):
        return self.dossier.now

    def party(self, name, role, id=None):
        id = id or self.new_id()
        self._names[id] = name
        actor = Actor(credential_id=self.new_id(), seat_id=self.new_id(), role=role, party_id=id)
        return Seat(self, actor)

    def name_of(self, party_id):
        return self._names[party_id]

    def club(self, part, name, country, is_member=True):
        owner = self.party(part, Role.OWNER)
        self.dossier.clubs[owner.id] = Club(
            id=owner.id,
            name=name,
            country=country,
            time_zone=TIME_ZONES[country],
            is_member=is_member,
            approval_required=False,
        )
        return owner

    def change_club(self, club, **changes):
        self.dossier.clubs[club.id] = replace(self.dossier.clubs[club.id], **changes)

    def change_settings(self, **changes):
        self.dossier.settings = replace(self.dossier.settings, **changes)

    def window(self, country, opens, closes):
        window = Window(
            id=self.new_id(),
            country=country,
            season="2026/27",
            opens_at=utc(opens),
            closes_at=utc(closes),
            time_zone=TIME_ZONES[country],
        )
        self.dossier.windows.append(window)
        return window

    def plays_for(self, club, until="2030-06-30", **more):
        filed = Contract(club_id=club.id, ends_on=day(until), **more)
        tenure = filed.as_tenure(
            self.new_id(), self.person.id, self.dossier.clubs[club.id], self.now
        )
        self.dossier.tenures[:] = [tenure]
        return tenure

    def enters_free_window(self):
        return self.plays_for(self.seller, until="2027-06-30")

    def has_no_club(self):
        self.dossier.tenures.clear()

    def hires_agent(self, **powers):
        mandate = self.agent.propose_mandate(self.agent, **powers)
        self.player.confirm_mandate(mandate)
        return mandate

    # Time and commands

    def wait(self, **span):
        self._go_to(self.now + timedelta(**span))

    def wait_until(self, instant):
        self._go_to(utc(instant))

    def _go_to(self, instant):
        self._forget()
        self.dossier.now = instant
        settle(self.dossier)

    def _forget(self):
        self.dossier.events, self.dossier.letters, self.dossier.warnings = [], [], []

    def run(self, command):
        """As the server runs it. A refusal must have changed nothing."""
        dossier = self.dossier
        facts = ("contract_end", "loan_end", "release_clause")
        known = {fact: True for fact in facts if fact not in self.hidden}
        dossier.knowledge = Knowledge(**known, own_clubs=[club.id for club in self.agents_clubs])
        settle(dossier)
        self._forget()
        before = repr(dossier)
        try:
            made = command()
        except Refusal:
            assert repr(dossier) == before
            raise
        conclude(dossier)
        return made

    # What the last command or wait set off

    def told(self, deal=None):
        """Each event as "TYPE on LEG #offer by SIDE: recipients"."""
        events = [each for each in self.dossier.events if not deal or each.deal_id == deal.id]
        return [self._describe(event) for event in events if event.recipients]

    def _describe(self, event):
        offers = (offer for deal in self.dossier.deals for offer in deal.offers)
        offer = next((each for each in offers if each.id == event.offer_id), None)
        words = [
            event.type,
            event.leg and f"on {event.leg}",
            offer and f"#{offer.number or 'draft'}",
            event.by and f"by {event.by}",
        ]
        names = sorted(map(self.name_of, event.recipients))
        return f"{' '.join(filter(None, words))}: {' '.join(names)}"

    def warnings(self):
        return [warning.code for warning in self.dossier.warnings]

    # A deal, brought as far as the name says

    def clubs_agreed(self, club_terms=None, buyer=None):
        deal = (buyer or self.buyer).open(club_terms or fee())
        self.seller.accept(deal)
        return deal

    def terms_accepted(self, club_terms=None, personal=None, buyer=None):
        deal = self.clubs_agreed(club_terms, buyer)
        (buyer or self.buyer).offer(deal, personal or contract())
        self.player.accept(deal)
        return deal

    def agreed(self, club_terms=None, personal=None, buyer=None):
        deal = self.terms_accepted(club_terms, personal, buyer)
        self.player.consent(deal)
        return deal

    def agreed_alone(self, personal, club=None):
        """A deal with no club leg."""
        deal = (club or self.buyer).open(personal)
        self.player.accept(deal)
        self.player.consent(deal)
        return deal

    def signed(self, deal=None):
        deal = deal or self.agreed()
        self._acquirer_in(deal).sign(deal)
        self.player.sign(deal)
        return deal

    def registered(self, deal=None):
        deal = self.signed(deal)
        self._acquirer_in(deal).register(deal)
        return deal

    def on_loan(self, *lines):
        """With the buyer, from today until 30 June."""
        deal = self.agreed(loan(*lines, starts="2027-01-15"), loan(starts="2027-01-15"))
        return self.registered(deal)

    def _acquirer_in(self, deal):
        return getattr(self, self.name_of(deal.acquiring_club_id))
