"""What is said around the offers: messages, briefs, arbitration and templates."""

from tests.api.bargaining.steps import add_document, agree_procedure, brief
from tests.support.market import bid, fee, wages


async def add_to(stage):
    for add in (_messages, _briefs, _arbitration, _templates):
        await add(stage)


async def _messages(stage):
    for who, deal, leg in (
        ("seller", "talks", "CLUB"),
        ("player", "talks", "PERSONAL"),
        ("free_agent", "unattached", "PERSONAL"),
    ):
        added = await add_document(stage[who], stage[deal], leg, content=who.encode())
        stage.keep(f"paper of {who}", added)


async def _briefs(stage):
    """In a currency that nobody offers, so that they send nothing."""
    for who, deal, leg, wishes in (
        ("seller", "for minor", "CLUB", brief(9, 1)),
        ("buyer", "for minor", "CLUB", brief(1, 2)),
        ("buyer", "unattached", "PERSONAL", brief(1, 3, dealType="FREE")),
        ("free_agent", "unattached", "PERSONAL", brief(9, 4, dealType="FREE")),
    ):
        await stage[who].brief_set(deal_id=stage[deal], leg=leg, brief=wishes | {"currency": "CHF"})
    for who, listing, wishes in (
        ("seller", "player by seller", brief(9, 5)),
        ("leaver", "leaver by leaver", brief(9, 6, dealType="FREE")),
    ):
        await stage[who].listing_brief_set(id=stage[listing], brief=wishes | {"currency": "CHF"})


async def _arbitration(stage):
    """The judge has the club leg of one deal before him, and the personal leg of another."""
    judge = await stage.add_arbitrator("judge")
    offer = stage.keep("dispute: first", await bid(stage["club3"], stage["late_leaver"]))
    dispute = stage.keep("dispute", offer.deal)
    await agree_procedure(stage["club3"], stage["guarded"], dispute, judge, rounds=1)
    sides = stage["buyer"], stage["free_agent"]
    await agree_procedure(*sides, stage["unattached"], judge, "PERSONAL", rounds=1)


async def _templates(stage):
    for name, terms in (("a bid", fee()), ("a wage", wages())):
        stage.keep(name, (await stage["buyer"].template_create(name=name, terms=terms)).template)
