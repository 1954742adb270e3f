"""A refusal names the date on which its answer changes, if there is one."""

import pytest

from tests.support.market import wages

names_no_date = pytest.mark.xfail(strict=True, reason="This refusal has no changesOn yet.")


@names_no_date
async def test_an_admin_is_told_from_when_he_can_close_an_unregistered_deal(admin, agreed):
    refusal = await admin.refused.deal_close_unregistered(deal_id=agreed, reason="No papers")
    assert refusal.changes_on == "2027-01-11"


@names_no_date
async def test_a_player_is_told_from_when_he_can_open_talks_himself(buyer, player):
    refusal = await player.refused.deal_open(
        professional_id=player, acquiring_club_id=buyer, terms=wages()
    )
    assert refusal.changes_on == "2030-01-01"
