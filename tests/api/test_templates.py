import json

from app.services import templates
from tests.support.market import bid, fee, wages

TERMS = "terms { json dealType startsOn endsOn conditions solidarity lines { summary } }"


async def saved(club):
    query = f"{{ templates {{ nodes {{ id name leg {TERMS} }} }} }}"
    return (await club.query(query)).templates.nodes


async def check_sends(club, person, template):
    offer = await bid(club, person, json.loads(template.terms.json))
    sent = await club.offer(offer, f"state leg {TERMS}")
    assert (sent.state, sent.leg, sent.terms) == ("SENT", template.leg, template.terms)
    await club.deal_withdraw(deal_id=offer.deal, reason="Only a try.")


async def test_each_standard_template_can_be_sent_as_it_is(buyer, leaver):
    query = f"{{ standardTemplates {{ name leg {TERMS} }} }}"
    standard = (await buyer.query(query)).standard_templates
    names = ["Sale with sell-on", "Loan with option", "Pre-contract"]
    assert [each.name for each in standard] == names
    for template in standard:
        await check_sends(buyer, leaver, template)


async def test_a_clubs_own_template_gives_back_the_terms_that_it_saved(buyer, player):
    terms = fee(
        "222000000.50",
        {"instalments": {"payments": [{"amount": "5", "dueOn": "2028-01-01"}, {"amount": "6"}]}},
        {"instalments": {"total": "9", "count": 2, "everyMonths": 6}},
        {"buyBack": {"prices": [{"amount": "7", "endsOn": "2029-06-30"}]}},
        {"sellOn": {"percent": "0.0001", "basis": "FEE", "cap": "1"}},
        {"addOn": {"amount": "1", "trigger": 'A "clean" sheet', "times": 3}},
        {"matchingRight": {}},
        conditions=["Subject to a medical"],
        solidarity="ON_TOP",
    )
    await buyer.template_create(name="Our usual bid", terms=terms)
    (template,) = await saved(buyer)
    await check_sends(buyer, player, template)


async def test_a_template_is_renamed_rewritten_and_deleted(buyer):
    template = (await buyer.template_create(name="Bid", terms=fee(1))).template
    await buyer.template_update(id=template, terms=fee(2))
    await buyer.template_update(id=template, name="Better bid")
    refusal = await buyer.refused.template_update(id=template, terms=wages())
    assert refusal.code == "LINE_NOT_ALLOWED"
    (now,) = await saved(buyer)
    assert (now.name, json.loads(now.terms.json)["lines"]) == ("Better bid", fee("2.00")["lines"])
    await buyer.template_delete(id=template)
    assert await saved(buyer) == []


async def test_each_leg_has_its_own_limit_and_its_own_readers(market, buyer, rival, monkeypatch):
    monkeypatch.setattr(templates, "MAX_TEMPLATES", 1)
    sporting = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    await buyer.template_create(name="Wages", terms=wages())
    await sporting.template_create(name="Bid", terms=fee())
    assert (await buyer.refused.template_create(name="More", terms=fee())).code == "INVALID"
    readers = buyer, sporting, await market.staff(buyer, "SCOUT"), rival
    names = [[each.name for each in await saved(reader)] for reader in readers]
    assert names == [["Bid", "Wages"], ["Bid"], [], []]
