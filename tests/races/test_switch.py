"""A direct approach on one server, against an admin switching them off on the other."""

import pytest

from tests.races.ledger import Ledger
from tests.races.track import move
from tests.support.market import fee


@pytest.fixture
async def admin(market):
    yield market.admin
    await market.admin.direct_approach_set(actor="CLUB", enabled=True)


async def test_no_direct_approach_is_sent_after_the_switch(track, market, contract, admin, buyer):
    async def line_up():
        await admin.direct_approach_set(actor="CLUB", enabled=True)
        player = await market.record(**contract)
        return player, {
            "approach": move(buyer, "deal_open", professional_id=player, terms=fee()),
            "switch": move(admin, "direct_approach_set", actor="CLUB", enabled=False),
        }

    when_first = await track.race(line_up)
    sent, stopped = when_first["approach"], when_first["switch"]
    assert (sent.refusals, stopped.refusals) == ([None, None], ["DIRECT_APPROACH_DISABLED", None])
    assert (sent.ledger.offer_states, sent.ledger.told("seller")) == (["SENT"], ["OFFER_SENT"])
    # An approach that was judged before the switch and written after it reverses this order.
    assert sent.ledger.actions == ["dealOpen", "directApproachSet"]
    assert stopped.ledger == Ledger([], [], [], [], audit=[("directApproachSet", "ADMIN", None)])
