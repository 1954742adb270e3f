"""The domain on its own, run as the command runner runs it."""

import pickle
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial
from uuid import UUID

from app.db.dossiers import Snapshot
from app.domain.countries import TIME_ZONES
from app.domain.dossier import Dossier, Knowledge, MarketSettings
from app.domain.money import Money
from app.domain.needs import Need, NeedState
from app.domain.negotiation import (
    actions,
    advice,
    answering,
    applying,
    arbitration,
    briefing,
    clauses,
    contracts,
    disclosing,
    ending,
    gates,
    listing,
    opening,
    oversight,
    permissions,
    proposing,
    recording,
    registration,
    representation,
    talking,
)
from app.domain.negotiation.participants import find_deal, find_offer
from app.domain.negotiation.proposing import Proposal
from app.domain.negotiation.settling import conclude, settle
from app.domain.parties import ADMINS, CLUB_ROLES, Actor, Club, Role
from app.domain.people import Person
from app.domain.refusals import Refusal
from app.domain.tenures import Contract
from app.domain.windows import Window
from tests.simulation import aftermath
from tests.simulation.cast import COUNTRIES, MEMBERS, NEED_LASTS, WINDOWS, Cast, Reply
from tests.support.market import START


def _proposing(command):
    return lambda me, target, **proposal: command(me, target, Proposal(**proposal))


def _own_terms(command):
    return lambda me, offer: command(me, offer, Proposal(offer.terms))


def _open(dossier, actor, listing_id, acquiring_club_id, **proposal):
    approach = opening.Approach(listing_id, acquiring_club_id)
    opening.open_deal(dossier, actor, approach, Proposal(**proposal))


_ON_OFFER = {
    "offerCounter": _proposing(proposing.counter),
    "offerRevise": _proposing(proposing.revise),
    "offerResend": _own_terms(proposing.resend),
    "draftSend": _own_terms(proposing.send_draft),
    "draftReturn": proposing.return_draft,
    "offerMarkSeen": answering.mark_seen,
    "offerAccept": answering.accept,
    "offerReject": answering.reject,
    "offerWithdraw": answering.withdraw,
    "recommendationGive": partial(advice.recommend, deductions=()),
}
_ON_DEAL = {
    "offerSend": lambda me, leg, **proposal: proposing.send(me, leg, Proposal(**proposal)),
    "messageSend": talking.send_message,
    "documentAdd": lambda me, leg, name, file: talking.add_document(me, leg, name, len(file)),
    "messagesMarkRead": lambda me, entry: talking.mark_read(me, entry),
    "questionAsk": talking.ask,
    "questionAnswer": lambda me, entry, text: talking.answer(me, entry, text),
    "questionDecline": lambda me, entry, reason: talking.decline(me, entry, reason),
    "followUpSend": talking.follow_up,
    "instructionGive": partial(advice.instruct, note=None),
    "procedurePropose": arbitration.propose,
    "procedureAgree": arbitration.agree,
    "impasseDeclare": arbitration.declare_impasse,
    "verdictGive": lambda me, leg, terms, reasons: arbitration.give_verdict(
        me, leg, Proposal(terms), reasons
    ),
    "verdictSend": arbitration.send_verdict,
    "briefSet": briefing.set_on_leg,
    "consentGive": gates.give,
    "consentRefuse": gates.refuse,
    "dealWithdraw": ending.withdraw,
    "dealSign": registration.sign,
    "dealRegister": registration.register,
    "cancellationPropose": ending.propose_cancellation,
    "cancellationConfirm": ending.confirm_cancellation,
    "cancellationDecline": ending.decline_cancellation,
    "disclosureSet": disclosing.disclose,
    "legRefer": oversight.refer,
    "purchaseClauseExercise": clauses.exercise,
    "loanEnd": contracts.end_loan,
    "dealCloseUnregistered": oversight.close_unregistered,
    "registrationVoid": oversight.void,
    **aftermath.ON_DEAL,
}
_ON_PERSON = {
    "dealOpen": _open,
    "listingPublish": lambda d, actor, policy: listing.publish(
        d, actor, listing.Advert(None, policy)
    ),
    "listingWithdraw": lambda d, actor, id: listing.withdraw(d, actor, id),
    "listingBriefSet": lambda d, actor, id, brief: briefing.set_on_listing(d, actor, id, brief),
    "permissionGrant": permissions.grant,
    "permissionRevoke": lambda d, actor, id: permissions.revoke(d, actor, id),
    "mandatePropose": lambda d, actor, agent_id, **powers: representation.propose(
        d, actor, agent_id, representation.Powers(**powers)
    ),
    "mandateConfirm": lambda d, actor, id: representation.confirm(d, actor, id),
    "mandateEnd": lambda d, actor, id: representation.end(d, actor, id),
    "releaseClauseMeet": clauses.meet_release_clause,
    "releaseClauseDisclose": lambda d, actor, club_id: clauses.disclose_release_clause(
        d, actor, club_id, True
    ),
    "contractEndPropose": contracts.propose_contract_end,
    "contractEndConfirm": contracts.confirm_contract_end,
    "contractEndDecline": contracts.decline_contract_end,
    "contractRecord": recording.record,
    "contractRequestConfirm": lambda d, actor, id: recording.confirm(d, actor, id),
    "contractRequestDecline": lambda d, actor, id: recording.decline(d, actor, id),
}


class Ids:
    def __init__(self):
        self.issued = 1

    def __call__(self):
        self.issued += 1
        return UUID(int=self.issued)


class InMemory:
    can_try_out = True

    async def start(self, parts):
        self.now, self.new_id, self.settings = START, Ids(), MarketSettings()
        self.hiding_contracts, self.told = set(), []
        self.needs, self.applications, self.entries = {}, {}, {}
        self.books = aftermath.BooksInMemory()
        clubs = [
            Club(self.new_id(), country, country, TIME_ZONES[country], at < MEMBERS, False)
            for at, country in enumerate(COUNTRIES)
        ]
        self.clubs = {club.id: club for club in clubs}
        windows = [Window(self.new_id(), c, "season", *span, TIME_ZONES[c]) for c, *span in WINDOWS]
        dossiers = [self._dossier(part, clubs, windows) for part in parts]
        self.dossiers = {dossier.person.id: dossier for dossier in dossiers}
        self.cast = cast = Cast(
            list(self.clubs), list(self.dossiers), [self.new_id(), self.new_id()]
        )
        cast.admin = self._actor(Role.ADMIN, ADMINS)
        cast.seats = {id: [self._actor(Role.PROFESSIONAL, id)] for id in cast.people}
        cast.seats |= {id: [self._actor(Role.AGENT, id)] for id in cast.agents}
        for id in cast.clubs[:MEMBERS]:
            await self.join(id)
        return cast

    def _actor(self, role, party_id):
        return Actor(self.new_id(), self.new_id(), role, party_id)

    def _dossier(self, part, clubs, windows):
        id, tenures = self.new_id(), []
        if part.club is not None:
            price = part.release_clause and Money(Decimal(part.release_clause), "EUR")
            contract = Contract(clubs[part.club].id, part.ends_on, release_clause=price)
            tenures.append(contract.as_tenure(self.new_id(), id, clubs[part.club], START))
        return Dossier(
            now=START,
            new_id=self.new_id,
            settings=self.settings,
            knowledge=Knowledge(),
            clubs=self.clubs,
            windows=windows,
            person=Person(id, "Someone", part.profile_type, True, True),
            tenures=tenures,
            mandates=[],
            listings=[],
            permissions=[],
            deals=[],
        )

    async def join(self, club_id):
        self.clubs[club_id] = replace(self.clubs[club_id], is_member=True)
        self.cast.seats[club_id] = [
            self._actor(role, club_id) for role in Role if role in CLUB_ROLES
        ]

    async def set_approval(self, club_id, enabled):
        self.clubs[club_id] = replace(self.clubs[club_id], approval_required=enabled)

    async def hide_contracts(self, club_id, hidden):
        self.hiding_contracts -= {club_id}
        self.hiding_contracts |= {club_id} if hidden else set()

    async def set_direct_approach(self, actor_type, enabled):
        barred = self.settings.barred_from_approaching
        barred = barred - {actor_type} if enabled else barred | {actor_type}
        self.settings = replace(self.settings, barred_from_approaching=barred)

    async def seek(self, club_id, criteria):
        id, deadline = self.new_id(), self.now + NEED_LASTS
        self.needs[id] = Need(
            id=id, club_id=club_id, name="Need", criteria=criteria, season="", deadline=deadline
        )
        return id

    def _need(self, id):
        expired = self.needs[id].deadline <= self.now
        return replace(self.needs[id], state=NeedState.EXPIRED if expired else NeedState.OPEN)

    async def applications_of(self, person):
        return [each for each in self.applications.values() if each.professional_id == person]

    async def application_actions(self, actor, person, id):
        application = self.applications[id]
        need = self._need(application.need_id)
        return applying.application_actions(self.dossiers[person], actor, application, need)

    def _recruit(self, name, dossier, actor, need_id=None, id=None, terms=None):
        if name == "needApply":
            his = [a for a in self.applications.values() if a.professional_id == dossier.person.id]
            candidate = applying.Candidate(
                dossier, {"PROFILE_TYPE": dossier.person.profile_type}, his
            )
            made = applying.apply(
                candidate, actor, self._need(need_id), self.needs[need_id].club_id, (), None, None
            )
            self.applications[made.id] = made
            return
        application = self.applications[id]
        need = self._need(application.need_id)
        if name == "applicationTakeUp":
            applying.take_up(dossier, actor, application, need, Proposal(terms))
        else:
            end = applying.decline if name == "applicationDecline" else applying.withdraw
            end(dossier, actor, application, need, need.club_id)

    async def jump(self, span, run_job):
        self.now += span

    async def look(self, person):
        """The dossier as a command would find it."""
        dossier = self.dossiers[person]
        dossier.now, dossier.settings = self.now, self.settings
        settle(dossier)
        self._collect(dossier)
        return dossier

    async def fingerprint(self, person):
        dossier = self.dossiers[person]
        unsent = dossier.events, dossier.letters, dossier.entries, self.told
        return Snapshot(dossier).rows, [len(each) for each in unsent]

    def _collect(self, dossier):
        self.told += dossier.events
        self.entries |= {entry.id: entry for entry in dossier.entries}
        dossier.entries, dossier.automatic_offers = [], []
        dossier.events, dossier.letters, dossier.warnings = [], [], []

    async def new_events(self):
        told, self.told = self.told, []
        return told

    def _as_seen_by(self, actor, person):
        dossier = self.dossiers[person]
        inside = actor.party_id == dossier.owner_id or dossier.is_person_or_agent(actor)
        dates = inside or dossier.owner_id not in self.hiding_contracts
        disclosed = dossier.contract and actor.party_id in dossier.contract.release_disclosed_to
        dossier.knowledge = Knowledge(
            dates or dossier.in_free_window, dates, bool(inside or disclosed)
        )
        return dossier

    async def actions(self, actor, person, deal_id, offer_id):
        dossier = self._as_seen_by(actor, person)
        try:
            if offer_id is None:
                return actions.deal_actions(find_deal(dossier, actor, deal_id))
            me, offer = find_offer(dossier, actor, offer_id)
        except Refusal:
            return []
        return actions.offer_actions(me, offer, Proposal(offer.terms))

    async def entries_of(self, deal_id, leg):
        return [e.id for e in self.entries.values() if (e.deal_id, e.leg) == (deal_id, leg)]

    def _verdict(self, deal_id, leg):
        given = (e for e in self.entries.values() if (e.deal_id, e.leg) == (deal_id, leg))
        return next((Proposal(entry.terms) for entry in given if entry.terms), None)

    async def leg_actions(self, actor, person, deal_id, leg):
        try:
            me = find_deal(self._as_seen_by(actor, person), actor, deal_id)
        except Refusal:
            return []
        return actions.leg_actions(me, leg, self._verdict(deal_id, leg))

    def _with_what_it_names(self, command):
        given = dict(command.arguments)
        if id := given.pop("question_id", None) or given.pop("entry_id", None):
            given |= {"entry": self.entries[id], "deal_id": self.entries[id].deal_id}
        if command.name == "verdictSend":
            given["verdict"] = self._verdict(given["deal_id"], given["leg"])
        return replace(command, arguments=given)

    async def run(self, command):
        command = self._with_what_it_names(command)
        dossier = self._as_seen_by(command.actor, command.person)
        # Time passes between commands, by too little to reach any deadline.
        dossier.now = self.now = self.now + timedelta(microseconds=1)
        on_books = command.name in aftermath.BOOKKEEPING
        reply = _apply(dossier, command, self.books.run if on_books else self._recruit)
        if reply.error is None:
            self._collect(dossier)
        return reply

    def rehearsal(self, actor, person):
        """Runs each command on a copy of his dossier. A refusal leaves that fit for the next."""
        dossier, spare = self._as_seen_by(actor, person), []
        pickled = pickle.dumps(replace(dossier, windows=[]))

        def try_out(command):
            copy = spare.pop() if spare else pickle.loads(pickled)
            copy.windows = dossier.windows
            if (reply := _apply(copy, command)).error:
                spare.append(copy)
            return reply

        return try_out


def _apply(dossier, command, recruit=None):
    name, actor, arguments = command.name, command.actor, dict(command.arguments)
    try:
        if name in _ON_OFFER:
            _ON_OFFER[name](*find_offer(dossier, actor, arguments.pop("offer_id")), **arguments)
        elif name in _ON_DEAL:
            _ON_DEAL[name](find_deal(dossier, actor, arguments.pop("deal_id")), **arguments)
        elif name in _ON_PERSON:
            _ON_PERSON[name](dossier, actor, **arguments)
        else:
            recruit(name, dossier, actor, **arguments)
    except Refusal as refusal:
        return Reply(refusal.code)
    conclude(dossier)
    return Reply(None, tuple(warning.code for warning in dossier.warnings))
