"""What follows agreement: milestones, payments, add-ons and reviews."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from uuid import UUID

from app.domain.lines import AddOn, FixedFee, Instalments, LoanFee, SigningBonus
from app.domain.milestones import MilestoneState
from app.domain.negotiation import fulfilling, paying, reviewing
from app.domain.negotiation.participants import find_deal
from app.domain.negotiation.paying import PaymentAction
from app.domain.refusals import Refusal
from app.domain.reviews import Capacity
from app.domain.words import Leg, Side
from tests.simulation.cast import Command

_WHY = {"reason": "Because."}
PLAN = {"due_on": date(2027, 3, 1), "responsible": Side.ACQUIRING_CLUB}
# Each action's mutation, its fixed arguments, and how keen the simulation is on it.
_MILESTONE_MOVES = {
    "ACCEPT": ("milestoneAccept", {}, 20),
    "PLAN": ("milestonePlan", PLAN, 1),
    "REMOVE": ("milestoneRemove", {}, 3),
    "MEET": ("milestoneMeet", {"note": None}, 20),
    "FAIL": ("milestoneFail", _WHY, 5),
}
_PAYMENT_MOVES = {
    PaymentAction.CONFIRM_CLAIM: ("addOnConfirm", {}, 10),
    PaymentAction.DECLINE_CLAIM: ("addOnDecline", _WHY, 5),
    PaymentAction.MARK: ("paymentMark", {}, 4),
    PaymentAction.CONFIRM: ("paymentConfirm", {}, 8),
    PaymentAction.DISPUTE: ("paymentDispute", _WHY, 3),
}
_PAYMENT_ACTIONS = {name: action for action, (name, *_) in _PAYMENT_MOVES.items()}
BOOKKEEPING = {*_PAYMENT_ACTIONS, "addOnClaim", "reviewCreate"}


def _on_milestone(command):
    return lambda me, milestone_id, **more: command(me, fulfilling.find(me, milestone_id), **more)


ON_DEAL = {"milestoneAdd": fulfilling.add} | {
    name: _on_milestone(getattr(fulfilling, action.lower()))
    for action, (name, *_) in _MILESTONE_MOVES.items()
}


def garnished(rng, terms):
    """Now and then with a condition, an add-on, or payments in parts."""
    amount, more = Decimal(1_000), []
    if rng.random() < 0.5:
        more.append(AddOn(amount, "A cap", times=2))
    if any(isinstance(line, FixedFee) for line in terms.lines) and rng.random() < 0.4:
        more.append(Instalments(total=amount, count=3))
    conditions = ("Subject to a medical",) * (rng.random() < 0.15)
    return replace(terms, lines=(*terms.lines, *more), conditions=conditions)


def _options(deal, payments):
    """Everything that might be tried, under the key by which it would be listed."""
    on_deal = {"deal_id": deal.id}
    for milestone in (*deal.club_milestones, *deal.personal_milestones):
        for action, (name, fixed, keenness) in _MILESTONE_MOVES.items():
            named = on_deal | {"milestone_id": milestone.id}
            seconds_a_failure = action == "FAIL" and milestone.said_by(MilestoneState.FAILED)
            yield (action, milestone.id), name, named | fixed, 60 if seconds_a_failure else keenness
    for payment in payments:
        for action, (name, fixed, keenness) in _PAYMENT_MOVES.items():
            yield (action, payment.id), name, {"payment_id": payment.id} | fixed, keenness
    for offer in filter(None, map(deal.accepted, Leg)):
        for index in range(len(offer.terms.lines)):
            line = {"leg": offer.leg, "line_index": index}
            yield (offer.leg, index), "addOnClaim", on_deal | line, 8
    for subject in Capacity:
        yield subject, "reviewCreate", on_deal | {"subject": subject, "rating": 4}, 1


async def _try_to_force(episode, deal):
    """Both sign, and the club registers, while a condition is pending."""
    himself, on_deal = deal.professional_id, {"deal_id": deal.id}
    he, owner = (episode.seats(party)[0] for party in (himself, deal.acquiring_club_id))
    for actor in (he, owner):
        await episode.run(Command("dealSign", actor, himself, on_deal))
    registering = Command("dealRegister", owner, himself, on_deal | {"filed_at": None})
    assert not await episode.run(registering), "registered with an unmet condition"


async def follow_through(episode, dossier):
    rng, books, himself = episode.rng, episode.world.books, dossier.person.id
    deals = [deal for deal in dossier.deals if deal.stage in ("AGREED", "REGISTERED")]
    deals += [deal for deal in dossier.deals if deal.close_reason == "VOIDED"][:1]
    if not deals:
        return await episode.act(dossier)
    deal = rng.choice(deals)
    deal_id, milestones = deal.id, (*deal.club_milestones, *deal.personal_milestones)
    if any(m.is_condition and m.state == "PENDING" for m in milestones) and rng.random() < 0.4:
        await _try_to_force(episode, deal)
        dossier = await episode.observe(himself)
    for _ in range(4):
        deal = next(deal for deal in dossier.deals if deal.id == deal_id)
        parties = deal.owning_club_id, deal.acquiring_club_id, *episode.his_side(dossier)
        overseen = deal.referred_legs and rng.random() < 0.3
        actor = episode.cast.admin if overseen else episode.someone_of(*parties)
        before = await books.payments(dossier, deal)
        listed, options = await books.listed(actor, dossier, deal), list(_options(deal, before))
        weights = [keenness * (1 if key in listed else 0.02) for key, *_, keenness in options]
        ((key, name, arguments, _),) = rng.choices(options, weights)
        worked = await episode.run(Command(name, actor, himself, arguments))
        assert worked == (key in listed), f"{name} listed: {key in listed}"
        dossier = await episode.observe(himself)
        after = await books.payments(dossier, deal)
        assert worked or after == before, "a refusal changed a payment"
        _check_payments(deal, after)
    return await books.check_ledgers(deal)


def _check_payments(deal, payments):
    for offer in filter(None, map(deal.accepted, Leg)):
        for index, line in enumerate(offer.terms.lines):
            its = [p for p in payments if (p.offer_id, p.line_index) == (offer.id, index)]
            if isinstance(line, AddOn):
                assert sum(p.state != "CANCELLED" for p in its) <= line.times, "claimed too often"
            elif deal.filed_at and isinstance(
                line, FixedFee | LoanFee | SigningBonus | Instalments
            ):
                agreed = line.total if isinstance(line, Instalments) else line.amount
                assert sum(p.amount for p in its) == agreed, "the schedule does not add up"
            else:
                assert not its, "a payment that nothing calls for"
    assert all(p.marked_at and p.confirmed_at for p in payments if p.state == "PAID"), "one word"


def check_conditions(deal):
    conditions = [m for m in (*deal.club_milestones, *deal.personal_milestones) if m.is_condition]
    for each in conditions:
        agreeing = {report.by for report in each.reports if report.outcome == each.state}
        assert each.state not in ("MET", "FAILED") or len(agreeing) > 1, "settled on one word"
        assert None not in agreeing or each.leg in deal.referred_legs, "an admin stepped in"
    failed = any(each.state == "FAILED" for each in conditions)
    assert failed == (deal.close_reason == "CONDITION_FAILED"), "a failure and a closing differ"
    if deal.filed_at:
        met = {(each.leg, each.title) for each in conditions if each.state == "MET"}
        accepted = filter(None, map(deal.accepted, Leg))
        named = {(offer.leg, text) for offer in accepted for text in offer.terms.conditions}
        assert named <= met, "registered with an unmet condition"
        assert all(each.state != "PENDING" for each in conditions), "registered before a later one"


class BooksInMemory:
    def __init__(self):
        self._payments, self._reviews = {}, defaultdict(list)

    async def payments(self, dossier, deal):
        if deal.filed_at and deal.id not in self._payments:
            self._payments[deal.id] = paying.schedule(dossier, deal)
        return [replace(each) for each in self._payments.get(deal.id, ())]

    def _claims(self, deal_id):
        standing = (p for p in self._payments.get(deal_id, ()) if p.state != "CANCELLED")
        return Counter((each.offer_id, each.line_index) for each in standing)

    async def listed(self, actor, dossier, deal):
        try:
            me = find_deal(dossier, actor, deal.id)
        except Refusal:
            return set()
        found = set(reviewing.reviewable(me, self._reviews[deal.id]))
        for each in (m for leg in filter(me.reads_leg, Leg) for m in deal.milestones_on(leg)):
            found |= {(action, each.id) for action in fulfilling.milestone_actions(me, each)}
        for each in self._payments.get(deal.id, ()):
            found |= {(action, each.id) for action in paying.payment_actions(me, each)}
        add_ons = paying.add_ons(me, self._claims(deal.id))
        return found | {(a.offer.leg, a.line_index) for a in add_ons if paying.may_claim(me, a)}

    def run(self, name, dossier, actor, deal_id=None, payment_id=None, reason=None, **more):
        if payment_id:
            payment = next(p for its in self._payments.values() for p in its if p.id == payment_id)
            me = find_deal(dossier, actor, payment.deal_id)
            paying.advance(me, payment, _PAYMENT_ACTIONS[name], reason)
            return
        me = find_deal(dossier, actor, deal_id)
        if name == "addOnClaim":
            made = paying.claim(me, self._claims(deal_id), evidence=None, due_on=None, **more)
            self._payments[deal_id].append(made)
        else:
            known = self._reviews[deal_id]
            known.append(reviewing.review(me, known, comment=None, **more))

    async def check_ledgers(self, deal):
        """A ledger is a read, which only the API has."""


class BooksOverHttp:
    _LISTED = """reviewable milestones { id actions } addOns { leg lineIndex claimable }
        payments { nodes { id actions } }"""
    _LEDGER = """query($direction: Direction) { ledger(direction: $direction, first: 200) {
        nodes { id leg state dueOn amount { amount } deal { id stage } } } }"""

    def __init__(self, world):
        self._world = world

    async def payments(self, dossier, deal):
        query = "SELECT * FROM payment WHERE deal_id = $1 ORDER BY leg, line_index, due_on, state"
        return [SimpleNamespace(**row) for row in await self._world.sql.fetch(query, deal.id)]

    async def listed(self, actor, dossier, deal):
        seen = await self._world.clients[actor].deal(str(deal.id), self._LISTED)
        if seen is None:
            return set()
        things = *seen.milestones, *seen.payments.nodes
        return {
            *seen.reviewable,
            *((action, UUID(each.id)) for each in things for action in each.actions),
            *((each.leg, each.line_index) for each in seen.add_ons if each.claimable),
        }

    async def _ledger(self, deal, club_id, direction):
        owner = self._world.clients[self._world.cast.seats[club_id][0]]
        rows = (await owner.query(self._LEDGER, direction=direction)).ledger.nodes
        assert all(r.deal.stage == "REGISTERED" or r.state in ("PAID", "CANCELLED") for r in rows)
        return [row for row in rows if (row.deal.id, row.leg) == (str(deal.id), "CLUB")]

    async def check_ledgers(self, deal):
        if deal.owning_club_id in self._world.cast.seats:
            owed = await self._ledger(deal, deal.acquiring_club_id, "PAYABLE")
            assert owed == await self._ledger(deal, deal.owning_club_id, "RECEIVABLE")
