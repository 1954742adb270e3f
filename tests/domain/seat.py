"""What one party does in a story. Where an offer is meant, a deal stands for its last one."""

from dataclasses import replace

from app.domain.deals import Deal, GateKind
from app.domain.listings import ListingPolicy
from app.domain.negotiation import (
    actions,
    advice,
    answering,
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
from app.domain.parties import CLUB_ROLES, Role, Tier
from app.domain.strategy import DataType
from app.domain.tenures import Contract
from app.domain.words import Leg
from tests.domain.notation import day, last

REASON = "Not this time"


def _on_person(command):
    def run(seat, *arguments):
        # A listing, permission, mandate or party stands for its id.
        named = [getattr(argument, "id", argument) for argument in arguments]
        return seat.story.run(lambda: command(seat.story.dossier, seat.actor, *named))

    return run


def _on_deal(command, *defaults):
    def run(seat, deal, *arguments):
        return seat.story.run(lambda: command(seat.inside(deal), *(arguments or defaults)))

    return run


def _on_offer(command, *defaults):
    def run(seat, offer, *arguments):
        return seat.story.run(lambda: command(*seat.holding(offer), *(arguments or defaults)))

    return run


def _writing(command):
    def run(seat, offer, terms=None, **more):
        def write():
            me, found = seat.holding(offer)
            return command(me, found, Proposal(terms or found.terms, **more))

        return seat.story.run(write)

    return run


class Seat:
    def __init__(self, story, actor):
        self.story, self.actor, self.id = story, actor, actor.party_id

    @property
    def negotiator(self):
        return Seat(self.story, replace(self.actor, role=Role.NEGOTIATOR))

    @property
    def scout(self):
        return Seat(self.story, replace(self.actor, role=Role.SCOUT))

    @property
    def sporting(self):
        """A negotiator who does not read pay."""
        return Seat(self.story, replace(self.negotiator.actor, tier=Tier.SPORTING))

    def inside(self, deal):
        return find_deal(self.story.dossier, self.actor, deal.id)

    def holding(self, offer):
        offer = last(offer) if isinstance(offer, Deal) else offer
        return find_offer(self.story.dossier, self.actor, offer.id)

    def open(self, terms, *, to=None, through=None, email=None, **more):
        approach = opening.Approach(through and through.id, to and to.id, email)
        offer = _on_person(opening.open_deal)(self, approach, Proposal(terms, **more))
        return next(deal for deal in self.story.dossier.deals if deal.id == offer.deal_id)

    def bid(self, deal, terms, **more):
        """On the club leg."""
        return _on_deal(proposing.send)(self, deal, Leg.CLUB, Proposal(terms, **more))

    def offer(self, deal, terms, **more):
        """On the personal leg."""
        return _on_deal(proposing.send)(self, deal, Leg.PERSONAL, Proposal(terms, **more))

    @property
    def gate(self):
        return GateKind.OWNING_CLUB if self.actor.role in CLUB_ROLES else GateKind.PROFESSIONAL

    def consent(self, deal):
        self.give(deal, self.gate, last(deal).id)

    def refuse(self, deal, reason=REASON, gate=None):
        _on_deal(gates.refuse)(self, deal, gate or self.gate, reason)

    def publish(self, asking=None, note=None, **policy):
        advert = listing.Advert(asking, ListingPolicy(**policy), note)
        return _on_person(listing.publish)(self, advert)

    def permit(self, clubs=None, until=None):
        ids = None if clubs is None else frozenset(club.id for club in clubs)
        return _on_person(permissions.grant)(self, ids, day(until))

    def propose_mandate(self, agent, until="2028-06-30", **powers):
        powers = representation.Powers(day(until), **powers)
        return _on_person(representation.propose)(self, agent, powers)

    def record_contract(self, until="2029-06-30", since=None, club=None, **pay):
        stated = Contract((club or self).id, day(until), day(since), **pay)
        return _on_person(recording.record)(self, stated)

    def can_on(self, deal, leg, verdict=None):
        return set(_on_deal(actions.leg_actions)(self, deal, leg, verdict))

    def can(self, deal):
        return set(_on_deal(actions.deal_actions)(self, deal))

    def can_answer(self, offer):
        return set(_writing(actions.offer_actions)(self, offer))

    counter = _writing(proposing.counter)
    revise = _writing(proposing.revise)
    resend = _writing(proposing.resend)
    send_draft = _writing(proposing.send_draft)
    return_draft = _on_offer(proposing.return_draft, REASON)
    mark_seen = _on_offer(answering.mark_seen)
    accept = _on_offer(answering.accept)
    reject = _on_offer(answering.reject, REASON)
    take_back = _on_offer(answering.withdraw)

    give = _on_deal(gates.give)
    withdraw = _on_deal(ending.withdraw, REASON)
    propose_cancellation = _on_deal(ending.propose_cancellation, REASON)
    confirm_cancellation = _on_deal(ending.confirm_cancellation)
    decline_cancellation = _on_deal(ending.decline_cancellation)
    sign = _on_deal(registration.sign)
    register = _on_deal(registration.register, None)
    refer = _on_deal(oversight.refer)
    close_unregistered = _on_deal(oversight.close_unregistered, REASON)
    void = _on_deal(oversight.void, REASON)
    exercise = _on_deal(clauses.exercise)
    show = _on_deal(disclosing.disclose, DataType.MEDICAL, True)
    end_loan = _on_deal(contracts.end_loan)

    write = _on_deal(talking.send_message)
    share = _on_deal(talking.add_document)
    mark_read = _on_deal(talking.mark_read)
    ask = _on_deal(talking.ask)
    answer = _on_deal(talking.answer)
    decline = _on_deal(talking.decline)
    follow_up = _on_deal(talking.follow_up)
    recommend = _on_offer(advice.recommend)
    instruct = _on_deal(advice.instruct)
    propose_procedure = _on_deal(arbitration.propose)
    agree_procedure = _on_deal(arbitration.agree)
    declare_impasse = _on_deal(arbitration.declare_impasse)
    give_verdict = _on_deal(arbitration.give_verdict)
    send_verdict = _on_deal(arbitration.send_verdict)
    brief = _on_deal(briefing.set_on_leg)
    brief_listing = _on_person(briefing.set_on_listing)

    update_listing = _on_person(listing.update)
    unlist = _on_person(listing.withdraw)
    listing_actions = _on_person(listing.listing_actions)
    revoke = _on_person(permissions.revoke)
    confirm_mandate = _on_person(representation.confirm)
    end_mandate = _on_person(representation.end)
    meet_release_clause = _on_person(clauses.meet_release_clause)
    disclose = _on_person(clauses.disclose_release_clause)
    propose_contract_end = _on_person(contracts.propose_contract_end)
    confirm_contract_end = _on_person(contracts.confirm_contract_end)
    decline_contract_end = _on_person(contracts.decline_contract_end)
    restate_pay = _on_person(contracts.restate_pay)
    confirm_standing = _on_person(contracts.confirm_standing)
    confirm_record = _on_person(recording.confirm)
    decline_record = _on_person(recording.decline)
