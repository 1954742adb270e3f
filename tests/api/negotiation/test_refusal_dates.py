"""A refusal names the date on which its answer changes, if there is one."""

from tests.support.market import wages


async def test_an_admin_is_told_from_when_he_can_close_an_unregistered_deal_that_he_reads(
    admin, buyer, agreed
):
    refusal = await admin.refused.deal_close_unregistered(deal_id=agreed, reason="No papers")
    assert refusal.changes_on is None
    await buyer.leg_refer(deal_id=agreed, leg="CLUB")
    refusal = await admin.refused.deal_close_unregistered(deal_id=agreed, reason="No papers")
    assert refusal.changes_on == "2027-01-11"


async def test_a_player_is_told_from_when_he_can_open_talks_himself(buyer, player):
    refusal = await player.refused.deal_open(
        professional_id=player, acquiring_club_id=buyer, terms=wages()
    )
    assert refusal.changes_on == "2030-01-01"
