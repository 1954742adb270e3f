"""Terms and readings that the stories after agreement share."""

from sqlalchemy import select

from app.db import tables
from app.db.conduct import worked_out
from app.db.statements import Statement, as_tuple
from tests.support.market import agree, register

# Milestones lie inside their deal's row.
MILESTONE_IDS = """(SELECT (stored ->> 'id')::uuid AS id, deal.id AS deal_id FROM deal,
    jsonb_array_elements(club_milestones || personal_milestones) AS stored) AS milestone"""
PAYMENT = "id leg state dueOn amount { amount currency } direction actions"
_CONDUCT = [
    Statement(select(each).order_by(each.c.deal_id, each.c.party_id), as_tuple)
    for each in (tables.conduct, worked_out())
]


def add_on(amount=1_000_000, trigger="Each ten caps", times=2):
    return {"addOn": {"amount": str(amount), "trigger": trigger, "times": times}}


async def transfer(seller, buyer, player, *terms, **options):
    return await register(buyer, player, await agree(seller, buyer, player, *terms, **options))


async def check_kept_conduct(platform):
    kept, afresh = [await platform.db.fetch(each, {}) for each in _CONDUCT]
    assert kept == afresh


async def milestones(party, deal, selection="id title state actions"):
    return (await party.deal(deal, f"milestones {{ {selection} }}")).milestones


async def payments(party, deal, selection=PAYMENT):
    return (await party.deal(deal, f"payments {{ nodes {{ {selection} }} }}")).payments.nodes


async def ledger(party, arguments="first: 50", selection=PAYMENT):
    query = f"{{ ledger({arguments}) {{ totalCount nodes {{ {selection} }} }} }}"
    found = (await party.query(query)).ledger
    assert found.total_count == len(found.nodes)
    return found.nodes
