"""What the speed benchmark's market lacks, as stories that are played once and then copied."""

from collections.abc import Awaitable, Callable
from copy import copy
from dataclasses import dataclass
from typing import Any

from app.domain.limits import MAX_NEEDS, MAX_SHORTLIST, MAX_TEMPLATES
from tests.api.bargaining.steps import add_document
from tests.permissions import scenes
from tests.support.market import eur


@dataclass(frozen=True)
class Story:
    scene: Callable[[Any], Awaitable[None]]
    # At scale 1: the copies among all clubs, and those in which the busy club is the buyer.
    usual: int
    busy: int
    # Where the product limits what one club holds.
    most_busy: int | None = None


async def with_new_person(world: Any) -> Any:
    """The same clubs and agent, round somebody else."""
    world = copy(world)
    pay = {"yearlySalary": eur(900_000), "releaseClause": eur(50_000_000)}
    world.player = await world.market.person("Model Player", world.seller, contract=pay)
    proposed = await world.player.mandate_propose(
        professional_id=world.player, agent_id=world.agent, ends_on="2028-12-31", may_answer=True
    )
    await world.agent.mandate_confirm(id=proposed.mandate)
    return world


async def _withdrawn(w: Any) -> None:
    await scenes.bid_rejected(w)
    await w.buyer.deal_withdraw(deal_id=w.deal, reason="The price is too high.")


async def _talked_over(w: Any) -> None:
    await scenes.asked_on_personal_leg(w)
    for leg, other in (("CLUB", w.seller), ("PERSONAL", w.agent)):
        for sender in (w.buyer, other, w.buyer):
            await sender.message_send(deal_id=w.deal, leg=leg, text="Let us speak tomorrow.")
    await add_document(w.seller, w.deal)
    await w.agent.recommendation_give(offer_id=w.offer, step="ACCEPT", reasons="It is fair.")
    tax = [{"label": "Tax", "percent": "40"}]
    await w.buyer.deductions_set(deal_id=w.deal, leg="PERSONAL", deductions=tax)


async def _reviewed(w: Any) -> None:
    await scenes.fee_marked(w)
    await w.seller.payment_confirm(payment_id=w.payment)
    for author in (w.seller, w.player, w.agent):
        await author.review_create(deal_id=w.deal, subject="ACQUIRING_CLUB", rating=4)


STORIES = (
    Story(_withdrawn, 0, 700),
    Story(_reviewed, 400, 100),
    Story(scenes.bonus_claimed, 200, 40),
    Story(scenes.loan_with_option, 300, 20),
    Story(scenes.medical_due, 100, 10),
    Story(_talked_over, 300, 40),
    Story(scenes.terms_countered, 100, 40),
    Story(scenes.verdict_given, 20, 2),
    Story(scenes.bid_drafted, 50, 5),
    Story(scenes.he_approaches, 100, 20),
    Story(scenes.he_lists, 100, 5),
    Story(scenes.contract_stated, 100, 5),
    Story(scenes.permitted, 200, 10),
    Story(scenes.clause_shown, 50, 5),
    Story(scenes.shortlisted, 1_000, 90, MAX_SHORTLIST - 100),
    Story(scenes.club_applied, 400, 10, MAX_NEEDS // 2),
    Story(scenes.he_applied, 200, 8, MAX_NEEDS // 3),
    Story(scenes.bid_saved, 200, 9, MAX_TEMPLATES - 10),
    Story(scenes.staff_invited, 100, 5),
)
