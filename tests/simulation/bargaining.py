"""Everything round the offers of a leg: talk, instructions, arbitration and briefs."""

from decimal import Decimal

from app.domain.briefs import Brief
from app.domain.deals import LIVE
from app.domain.negotiation.actions import LegAction
from app.domain.talks import NextStep, Step
from app.domain.words import DealType, Leg, Side
from tests.simulation import moves
from tests.simulation.cast import Command

_TEXT = {"text": "Well?"}
# Each action's mutation, its fixed arguments, and how keen the simulation is on it.
_MOVES = {
    LegAction.SEND_MESSAGE: ("messageSend", _TEXT, 1),
    LegAction.ADD_DOCUMENT: ("documentAdd", {"name": "a.pdf", "file": b"%PDF"}, 0.5),
    LegAction.ASK_QUESTION: ("questionAsk", _TEXT, 1),
    LegAction.ANSWER_QUESTION: ("questionAnswer", _TEXT, 6),
    LegAction.FOLLOW_UP: ("followUpSend", _TEXT, 1),
    LegAction.PROPOSE_PROCEDURE: ("procedurePropose", {}, 3),
    LegAction.AGREE_PROCEDURE: ("procedureAgree", {}, 30),
    LegAction.ASK_FOR_ARBITRATION: (
        "impasseDeclare",
        moves.REASON | {"next_step": NextStep.ARBITRATION},
        10,
    ),
    LegAction.CLOSE_AT_IMPASSE: (
        "impasseDeclare",
        moves.REASON | {"next_step": NextStep.NOTHING},
        0.2,
    ),
    LegAction.GIVE_VERDICT: ("verdictGive", {"reasons": "It is fair."}, 30),
    LegAction.SEND_VERDICT: ("verdictSend", {}, 10),
    LegAction.SET_BRIEF: ("briefSet", {}, 2),
}


def _brief(rng, side, leg, deal):
    values = sorted(map(Decimal, rng.sample(range(1_000_000, 30_000_000), 2)))
    ideal, walk_away = values if side is Side.ACQUIRING_CLUB else values[::-1]
    deal_type = deal.deal_type if leg is Leg.PERSONAL and deal.deal_type else DealType.PERMANENT
    return Brief(deal_type, "EUR", ideal, walk_away, rng.randrange(2, 5))


def _command(episode, dossier, deal, leg, side, action):
    rng, talks = episode.rng, deal.talks(leg)
    name, fixed, _ = _MOVES[action]
    arguments = {"deal_id": deal.id, "leg": leg, **fixed}
    if action is LegAction.ANSWER_QUESTION:
        by_others_first = sorted(talks.questions, key=lambda question: question[1] is side)
        if not by_others_first:
            return None
        name, said = rng.choice(((name, fixed), ("questionDecline", moves.REASON)))
        arguments = {"question_id": by_others_first[0][0], **said}
    elif action is LegAction.FOLLOW_UP:
        arguments["escalation"] = rng.random() < 0.5
    elif action is LegAction.PROPOSE_PROCEDURE:
        latest = deal.latest(leg)
        rounds = rng.choice((None, (latest.number if latest else 0) + rng.randrange(3) or 1))
        arguments |= {"arbitrator_id": episode.cast.admin.seat_id, "rounds": rounds}
    elif action is LegAction.AGREE_PROCEDURE:
        arguments["procedure_id"] = talks.proposal.id if talks.proposal else deal.id
    elif action is LegAction.GIVE_VERDICT:
        arguments["terms"] = moves.fitting_terms(dossier, deal.deal_type or DealType.PERMANENT)
    elif action is LegAction.SET_BRIEF:
        arguments["brief"] = _brief(rng, side, leg, deal)
    return name, arguments


def _side_of(actor, deal):
    clubs = {deal.owning_club_id: Side.OWNING_CLUB, deal.acquiring_club_id: Side.ACQUIRING_CLUB}
    return clubs.get(actor.party_id, Side.PROFESSIONAL)


async def bargain(episode, dossier):
    rng, world, himself = episode.rng, episode.world, dossier.person.id
    deals = [deal for deal in dossier.deals if deal.stage in LIVE or rng.random() < 0.1]
    if not deals:
        return
    deal = max(deals, key=lambda deal: bool(deal.club_talks or deal.personal_talks) + rng.random())
    leg = deal.latest_leg if deal.latest_leg and rng.random() < 0.9 else rng.choice(list(Leg))
    facing = [deal.owning_club_id] if leg is Leg.CLUB else episode.his_side(dossier)
    actor = episode.someone_of(*rng.choice((facing, [deal.acquiring_club_id])))
    if deal.arbitrator_of(leg) and rng.random() < 0.4:
        actor = episode.cast.admin
    if rng.random() < 0.15:
        await _besides(episode, dossier, deal, leg, actor)
        return
    listed = await world.leg_actions(actor, himself, deal.id, leg)
    weights = [keen * (1 if action in listed else 0.02) for action, (*_, keen) in _MOVES.items()]
    (action,) = rng.choices(list(_MOVES), weights)
    if chosen := _command(episode, dossier, deal, leg, _side_of(actor, deal), action):
        worked = await episode.run(Command(chosen[0], actor, himself, chosen[1]))
        assert worked == (action in listed), f"{action} worked: {worked}, and {listed} were listed"
    await episode.observe(himself)
    await _try_to_offer(episode, dossier, episode.deals[deal.id], leg)


async def _try_to_offer(episode, dossier, deal, leg):
    """No offer gets through while the leg is before its arbitrator."""
    buyers, latest = episode.seats(deal.acquiring_club_id), deal.latest(leg)
    if deal.arbitrator_of(leg) and buyers:
        name, about = "offerSend", {"deal_id": deal.id, "leg": leg}
        if deal.open_offer(leg):
            own = latest.sent_by is Side.ACQUIRING_CLUB
            name, about = "offerRevise" if own else "offerCounter", {"offer_id": latest.id}
        again = Command(name, buyers[0], dossier.person.id, about | {"terms": latest.terms})
        assert not await episode.run(again)


async def _besides(episode, dossier, deal, leg, actor):
    """What `actions` does not list: a read mark, an instruction on an offer, a listing's brief."""
    rng, himself = episode.rng, dossier.person.id
    choices = [
        ("messagesMarkRead", actor, {"entry_id": id})
        for id in (await episode.world.entries_of(deal.id, leg))[-1:]
    ]
    for offer in deal.offers:
        if offer.is_current and offer.leg is Leg.PERSONAL:
            given = {"deal_id": deal.id, "step": rng.choice(list(Step)), "offer_id": offer.id}
            choices.append(("instructionGive", episode.someone_of(himself), given))
    for listing in dossier.listings:
        if not listing.withdrawn_at:
            given = {"id": listing.id, "brief": _brief(rng, listing.lister, listing.leg, deal)}
            choices.append(
                ("listingBriefSet", episode.someone_of(listing.club_id or himself), given)
            )
    if choices:
        name, actor, arguments = rng.choice(choices)
        await episode.run(Command(name, actor, himself, arguments))
