import pytest

from tests.api.after_agreement.steps import milestones
from tests.api.negotiation.stories import ending, listening, missing
from tests.support.market import accept_both_legs, agree, consent_to, fee, sign, wages


@pytest.fixture
async def deal(market, seller, buyer, player):
    await market.window()
    terms = fee(conditions=["Subject to a medical"]), wages(conditions=["Subject to a visa"])
    return await agree(seller, buyer, player, *terms)


async def test_a_failed_medical_closes_the_deal_and_frees_the_player(
    deal, seller, buyer, rival, player
):
    other_move = consent_to(await accept_both_legs(seller, rival, player))
    assert (await player.refused.consent_give(**other_move)).code == "PERSON_COMMITTED"
    (medical,) = await milestones(seller, deal)

    await buyer.milestone_fail(deal_id=deal, milestone_id=medical, reason="His left knee.")
    assert await ending(player, deal) == ("AGREED", None)
    await seller.milestone_fail(deal_id=deal, milestone_id=medical, reason="We saw the scan.")

    assert await ending(player, deal) == ("CLOSED", "CONDITION_FAILED")
    notes = [(await party.deal(deal)).close_note for party in (buyer, seller, player)]
    assert notes == ["His left knee.", "His left knee.", None]
    assert (await player.consent_give(**other_move)).deal.stage == "AGREED"


async def test_registration_waits_for_every_condition(deal, seller, buyer, player):
    await sign(buyer, player, deal)
    for other, lacking in ((seller, "CLUB_CONDITIONS"), (player, "PERSONAL_CONDITIONS")):
        (condition,) = await milestones(other, deal)
        await buyer.milestone_meet(deal_id=deal, milestone_id=condition, note="Passed.")
        assert list(await missing(other, deal)) == [lacking, "REGISTRATION"]
        refusal = await buyer.attempt("dealRegister", deal_id=deal)
        assert (refusal.errors[0].code, refusal.deal.id) == ("CONDITION_NOT_MET", deal.id)
        await other.milestone_meet(deal_id=deal, milestone_id=condition)
    assert (await buyer.deal_register(deal_id=deal)).deal.stage == "REGISTERED"
    assert [each.state for each in await milestones(buyer, deal)] == ["MET", "MET"]


async def test_an_admin_settles_a_dispute_that_is_referred_to_him(deal, seller, buyer, admin):
    (medical,) = await milestones(seller, deal)
    await buyer.milestone_fail(deal_id=deal, milestone_id=medical, reason="We have doubts.")
    await seller.milestone_meet(deal_id=deal, milestone_id=medical, note="He passed.")
    assert await milestones(admin, deal) == []
    await seller.leg_refer(deal_id=deal, leg="CLUB")
    await admin.milestone_meet(deal_id=deal, milestone_id=medical, note="The report is clean.")
    (settled,) = await milestones(admin, deal, "state reports { by outcome }")
    assert settled.state == "MET"
    assert [(each.by, each.outcome) for each in settled.reports] == [
        ("ACQUIRING_CLUB", "FAILED"),
        ("OWNING_CLUB", "MET"),
        (None, "MET"),
    ]


async def test_the_personal_legs_milestones_are_told_to_its_readers_alone(
    market, deal, seller, buyer, player
):
    sporting = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    plan = {"due_on": "2027-01-09", "responsible": "PROFESSIONAL"}
    async with listening(seller, sporting, buyer) as heard:
        await player.milestone_add(deal_id=deal, leg="PERSONAL", title="Work permit", **plan)
    assert heard == {seller: [], sporting: [], buyer: ["MILESTONE_ADDED"]}
    assert [each.title for each in await milestones(player, deal)] == [
        "Work permit",
        "Subject to a visa",
    ]
    assert [each.title for each in await milestones(sporting, deal)] == ["Subject to a medical"]
    assert "PERSONAL_CONDITIONS" not in await missing(sporting, deal)
