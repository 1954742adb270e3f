"""A club's private shortlist."""

from tests.api.needs.steps import alerts
from tests.api.negotiation.stories import audit_of, publish


async def shortlist(club):
    found = await club.query("{ shortlist { nodes { note professional { name } } } }")
    return [(entry.professional.name, entry.note) for entry in found.shortlist.nodes]


async def test_a_shortlist_is_kept_with_notes_and_read_by_its_club_alone(
    market, seller, buyer, player, leaver
):
    scout = await market.staff(buyer, "SCOUT")
    await scout.shortlist_add(professional_id=player, note="Quick.")
    await buyer.shortlist_add(professional_id=leaver)
    await buyer.shortlist_add(professional_id=player, note="Quick, and two-footed.")
    await scout.shortlist_add(professional_id=player)
    assert await shortlist(scout) == [
        ("Teo Marin", None),
        ("Iker Solana", "Quick, and two-footed."),
    ]
    for other in (seller, player, market.admin):
        assert await shortlist(other) == []
        assert (await other.professional(player, "shortlistEntry { note }")).shortlist_entry is None
    trail = await audit_of(market.admin, selection="action subjectId")
    assert player.id not in [row.subject_id for row in trail if row.action == "shortlistAdd"]
    await buyer.shortlist_remove(professional_id=player)
    assert await shortlist(buyer) == [("Teo Marin", None)]


async def test_someone_who_becomes_hidden_leaves_it_until_he_is_shown_again(seller, buyer, player):
    await buyer.shortlist_add(professional_id=player, note="Quick.")
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    assert await shortlist(buyer) == []
    await seller.visibility_set(data_type="PROFILE", audience="CLUBS")
    assert await shortlist(buyer) == [("Iker Solana", "Quick.")]


async def test_the_club_is_told_when_he_is_listed(market, seller, buyer, rival, player):
    for club in (buyer, seller):
        await club.shortlist_add(professional_id=player)
    await publish(seller, player)
    assert await alerts(market, buyer) == [("SHORTLISTED_PERSON_LISTED", "Iker Solana", None)]
    assert await alerts(market, seller) == await alerts(market, rival) == []


async def test_the_club_is_told_once_when_his_free_window_opens(
    market, seller, buyer, player, leaver, clock
):
    await seller.visibility_set(data_type="CONTRACT", audience="NOBODY")
    for person in (player, leaver):
        await buyer.shortlist_add(professional_id=person)
    clock.set("2029-12-31T22:59:00Z")
    assert await alerts(market, buyer) == []
    clock.set("2029-12-31T23:00:00Z")
    told = [("SHORTLISTED_PERSON_IN_FREE_WINDOW", "Iker Solana", None)]
    assert await alerts(market, buyer) == await alerts(market, buyer) == told
