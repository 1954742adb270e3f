"""Who sees a payment: those who read its leg."""

from functools import cache

from sqlalchemy import and_, false, select, union_all

from app.db import tables
from app.domain.ledger import Direction
from app.policies.deals import follows_deals, is_own_place, reads_leg, tier_reads
from app.policies.views import PARTY, View, Viewer, shown

_payment, _place = tables.payment, tables.place
_PARTIES = {Direction.PAYABLE: _payment.c.payer_id, Direction.RECEIVABLE: _payment.c.payee_id}


@cache
def payments(viewer: Viewer) -> View:
    source = _payment.join(_place, _place.c.deal_id == _payment.c.deal_id)
    allowed = and_(is_own_place(viewer), reads_leg(viewer, _payment.c.leg))
    return View(source, shown(_payment, *_payment.c.keys()), allowed)


@cache
def ledger(viewer: Viewer, direction: Direction | None) -> View:
    """Those that the viewer's party pays or is paid."""
    # With no filter inside them, PostgreSQL merges the halves in the order of their indexes.
    halves = [
        select(_payment, party.label("party_id"))
        for each, party in _PARTIES.items()
        if direction in (None, each)
    ]
    own = union_all(*halves).subquery("own")
    allowed = and_(own.c.party_id == PARTY, tier_reads(viewer, own.c.leg))
    return View(own, shown(own, *_payment.c.keys()), allowed if follows_deals(viewer) else false())
