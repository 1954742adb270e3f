"""What must hold after every step, stated without the rules' own helpers."""

from collections import Counter
from itertools import combinations

from app.domain.deals import DEAL_TRANSITIONS, CloseReason
from app.domain.events import TOLD_BY_TIER, EventType
from app.domain.negotiation.actions import DealAction, OfferAction
from app.domain.offers import OFFER_TRANSITIONS
from app.domain.parties import ADMINS
from app.domain.refusals import ErrorCode
from app.domain.words import Leg
from tests.simulation.aftermath import check_conditions

_LEG_SIDES = {
    "CLUB": {"OWNING_CLUB", "ACQUIRING_CLUB"},
    "PERSONAL": {"PROFESSIONAL", "ACQUIRING_CLUB"},
}
_ALERTS = {
    EventType.LISTING_MATCHED,
    EventType.NEED_MATCHED,
    EventType.SHORTLISTED_PERSON_LISTED,
    EventType.SHORTLISTED_PERSON_IN_FREE_WINDOW,
}
# Alerts come from jobs, these two warnings come from reads, and everyone here has a seat.
_EVERYTHING = {
    "offer transitions": set(OFFER_TRANSITIONS),
    "deal transitions": set(DEAL_TRANSITIONS),
    "error codes": set(ErrorCode) - {ErrorCode.RULE_WARNING, ErrorCode.EXCHANGE_RATE_MISSING},
    "close reasons": set(CloseReason),
    "events": set(EventType) - {EventType.PERSON_NEEDS_INVITATION} - _ALERTS,
    "deal actions": set(DealAction),
    "offer actions": set(OfferAction),
}


class Reached:
    def __init__(self):
        self.counts = {kind: Counter() for kind in _EVERYTHING}

    def add(self, kind, what):
        self.counts[kind][what] += 1

    def missing(self):
        lacking = {kind: every - set(self.counts[kind]) for kind, every in _EVERYTHING.items()}
        return {kind: sorted(lack) for kind, lack in lacking.items() if lack}

    def report(self):
        def name(what):
            return " > ".join(what) if isinstance(what, tuple) else what

        return "\n".join(
            f"{kind}, {len(every & set(self.counts[kind]))} of {len(every)}: "
            + ", ".join(f"{name(what)} {self.counts[kind][what]}" for what in sorted(every))
            for kind, every in _EVERYTHING.items()
        )


class Witness:
    """Remembers what it has seen of one episode."""

    def __init__(self, reached):
        self.reached = reached
        self.states, self.sent, self.routes, self.talks = {}, {}, {}, {}

    def check(self, dossier):
        for deal in dossier.deals:
            self._check_deal(dossier, deal)
            check_conditions(deal)
            countered_at_once = {offer.replaces_id for offer in deal.offers if offer.automatic}
            for offer in deal.offers:
                if offer.id in countered_at_once and self.states.get(offer.id) == "DRAFT":
                    self.states[offer.id] = "SENT"
                self._check_offer(offer)
        _check_committed_once(dossier)

    def _follow(self, kind, table, thing, state):
        """Something new may be first seen more than one transition on."""
        known, before = thing.id in self.states, self.states.get(thing.id, "DRAFT")
        self.states[thing.id] = state
        if (before, state) in table:
            self.reached.add(kind, (before, state))
        else:
            assert before == state or not known, f"{before} became {state}"
        return before != state

    def _check_offer(self, offer):
        self._follow("offer transitions", OFFER_TRANSITIONS, offer, offer.state)
        if offer.number:
            as_sent = (offer.terms, offer.leg, offer.number, offer.sent_by, offer.expires_at)
            assert self.sent.setdefault(offer.id, as_sent) == as_sent, "sent terms changed"

    def _check_deal(self, dossier, deal):
        moved = self._follow("deal transitions", DEAL_TRANSITIONS, deal, deal.stage)
        assert self.routes.setdefault(deal.id, deal.route) == deal.route, "the route changed"
        for leg in Leg:
            last = deal.latest(leg)
            now = deal.arbitrator_of(leg), last and last.id, deal.talks(leg).decided
            before = self.talks.get((deal.id, leg), now)
            assert not (before[0] and now[0]) or before[1] == now[1], "an offer in arbitration"
            assert not (before[2] and now[0]), "arbitration after its verdict"
            self.talks[deal.id, leg] = now
        open_legs = [offer.leg for offer in deal.offers if offer.state == "SENT"]
        assert len(open_legs) == len(set(open_legs)), "two open offers on one leg"
        assert deal.stage == "OPEN" or not open_legs, "an open offer in a deal that is not open"
        if deal.stage in ("AGREED", "REGISTERED"):
            _check_legs_and_gates(deal)
        elif deal.stage == "OPEN":
            assert not _has_legs_and_gates(deal), "complete, and not agreed"
        if deal.stage == "CLOSED" and moved:
            self.reached.add("close reasons", deal.close_reason)

    def check_events(self, events, deals, agents):
        for event in events:
            self.reached.add("events", event.type)
            deal = deals.get(event.deal_id)
            for party in event.recipients if deal else ():
                side = _side_of(deal, party, agents)
                assert party == ADMINS or side in deal.reached, f"{event} went to an outsider"
                if party == ADMINS and event.type == "ARBITRATION_OPENED":
                    continue
                if event.offer_id or event.entry_id or (event.leg and event.type in TOLD_BY_TIER):
                    assert side in _LEG_SIDES[event.leg], f"{event} left its leg"


def _side_of(deal, party, agents):
    if party == deal.professional_id or party in agents:
        return "PROFESSIONAL"
    sides = {deal.owning_club_id: "OWNING_CLUB", deal.acquiring_club_id: "ACQUIRING_CLUB"}
    return sides.get(party)


def _standing_terms(deal, leg):
    sent = [offer for offer in deal.offers if offer.leg == leg and offer.number]
    last = max(sent, key=lambda offer: offer.number, default=None)
    return last.terms if last and last.state == "ACCEPTED" and not last.lapsed_at else None


def _has_legs_and_gates(deal):
    club, personal = _standing_terms(deal, "CLUB"), _standing_terms(deal, "PERSONAL")
    if not personal or deal.person_consent != "GRANTED":
        return False
    alone = personal.deal_type in ("FREE", "RENEWAL")
    return alone or bool(club and deal.owner_consent == "GRANTED")


def _check_legs_and_gates(deal):
    assert _has_legs_and_gates(deal), "agreed without its legs and gates"
    club, personal = _standing_terms(deal, "CLUB"), _standing_terms(deal, "PERSONAL")
    if club:
        assert club.deal_type == personal.deal_type, "the legs differ in type"
        assert club.starts_on in (None, personal.starts_on), "the legs differ in start"
        assert club.deal_type != "LOAN" or club.ends_on == personal.ends_on, "two loans"
    assert deal.stage == "AGREED" or (deal.club_signed_at and deal.person_signed_at), "unsigned"


def _check_committed_once(dossier):
    pending = [
        _standing_terms(deal, "PERSONAL")
        for deal in dossier.deals
        if deal.stage == "AGREED"
        or (deal.stage == "REGISTERED" and deal.takes_effect_at > dossier.now)
    ]
    for one, other in combinations(pending, 2):
        assert one.ends_on < other.starts_on or other.ends_on < one.starts_on, "committed twice"
    for one, other in combinations(dossier.tenures, 2):
        apart = max(one.from_at, other.from_at) >= min(one.until_at, other.until_at)
        assert apart or one.is_loan != other.is_loan, "held by two clubs at once"
    loan, contract = dossier.loan, dossier.contract
    assert not loan or (contract and contract.club_id != loan.club_id), "a loan with no parent"
