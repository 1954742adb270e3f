"""Two standing briefs face each other. BRIEF_PAIRS sets how many pairs."""

import os
from collections import Counter
from decimal import Decimal
from random import Random

from app.domain import lines
from app.domain.briefs import Brief
from app.domain.money import decimals_of
from app.domain.payments import Payment
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg, Side
from tests.simulation.cast import PARTS, Command
from tests.simulation.in_memory import InMemory

# Each pair takes a new buyer's place, in a world that is begun again this often.
_PAIRS_IN_A_WORLD = 10


def _pair(rng):
    currency = rng.choice(("EUR", "JPY", "KWD"))
    top = 10 ** rng.randrange(4, 12)
    sums = [Decimal(rng.randrange(100, top)).scaleb(-decimals_of(currency)) for _ in range(4)]
    (lowest, most), (least, highest) = sorted(sums[:2]), sorted(sums[2:])
    if rng.random() < 0.15:
        least, highest = most, max(most, highest)

    def brief(ideal, walk_away):
        return Brief(DealType.PERMANENT, currency, ideal, walk_away, rng.randrange(2, 21))

    third = (lowest / 3).quantize(lowest)
    opening = rng.choice(
        (
            (lines.FixedFee(lowest),),
            (lines.Instalments(total=lowest, count=7), lines.AddOn(third, "promotion")),
            (lines.Instalments((Payment(third, None),) * 2), lines.FixedFee(lowest - 2 * third)),
        )
    )
    terms = Terms(DealType.PERMANENT, currency, lines=opening)
    return terms, {
        Side.ACQUIRING_CLUB: brief(lowest, most),
        Side.OWNING_CLUB: brief(highest, least),
    }


def _check(deal, briefs):
    """Returns how the pair ended."""
    most, least = (briefs[side].walk_away for side in (Side.ACQUIRING_CLUB, Side.OWNING_CLUB))
    first, *counters = sorted(deal.offers, key=lambda offer: offer.number)
    values = {o.id: Valuation(o.terms, Leg.CLUB).guaranteed.amount for o in deal.offers}
    for side, brief in briefs.items():
        own = [values[offer.id] for offer in counters if offer.sent_by is side]
        buys = side is Side.ACQUIRING_CLUB
        assert len(own) <= brief.rounds and own[:1] in ([], [brief.ideal])
        assert all(value <= most if buys else value >= least for value in own)
        assert own == sorted(own, reverse=not buys)
    assert all(offer.automatic for offer in counters) and not first.automatic
    assert [offer.state for offer in (first, *counters)] == ["SUPERSEDED"] * len(counters) + [
        "SENT"
    ]
    assert (deal.owner_consent, deal.person_consent) == ("PENDING", "PENDING")
    assert (least <= values[deal.latest(Leg.CLUB).id] <= most) == (least <= most)
    return "touch" if least == most else "overlap" if least < most else "apart"


async def _face(world, usual_pairs):
    rng, endings = Random(5), Counter()
    for number in range(int(os.environ.get("BRIEF_PAIRS", usual_pairs))):
        if number % _PAIRS_IN_A_WORLD == 0:
            cast = await world.start(PARTS[:1])
            (person,), (seller, buyer) = cast.people, (cast.seats[id][0] for id in cast.clubs[:2])

        async def do(actor, name, person=person, **arguments):
            reply = await world.run(Command(name, actor, person, arguments))
            assert reply.error is None, (name, reply)

        terms, briefs = _pair(rng)
        await do(buyer, "dealOpen", terms=terms, listing_id=None, acquiring_club_id=None)
        deal_id = (await world.look(person)).deals[-1].id
        for actor, brief in zip((buyer, seller), briefs.values(), strict=True):
            await do(actor, "briefSet", deal_id=deal_id, leg=Leg.CLUB, brief=brief)
        try:
            endings[_check((await world.look(person)).deals[-1], briefs)] += 1
        except AssertionError as error:
            error.add_note(f"Pair {number}: {terms} {briefs}")
            raise
        await do(buyer, "dealWithdraw", deal_id=deal_id, reason="Next.")
    print(f"\n{dict(endings)}")
    assert len(endings) == 3


async def test_facing_briefs_keep_their_bounds_and_meet_where_they_can_in_the_domain():
    await _face(InMemory(), 600)


async def test_facing_briefs_keep_their_bounds_and_meet_where_they_can_through_the_api(over_http):
    await _face(over_http, 20)
