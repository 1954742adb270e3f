"""An admin revokes a verification, or replaces a club's owners."""

import pytest

from tests.api.accounts.steps import (
    ADDRESS,
    accept,
    emails,
    in_a_queue,
    is_refused,
    is_void,
    join,
    last_mail,
    listed,
    mailed_token,
    opens,
    outcome,
    viewer_of,
)
from tests.support.market import PASSWORD, bid

HEIR = "heir@example.test"


async def replace_owner(market, sql, club, email=HEIR):
    await market.admin.club_owner_replace(club_id=club, email=email, reason="The club was sold.")
    return await mailed_token(sql, email)


async def test_a_revoked_club_loses_every_seat_and_invitation(market, sql, admin, seller, scout):
    tokens = [
        (await seller.invite_create(email="alias@example.test", role="OWNER")).token,
        await replace_owner(market, sql, seller),
    ]
    assert (await admin.refused.verification_revoke(party_id=seller, reason="")).field == ["reason"]
    await admin.verification_revoke(party_id=seller, reason="Forged papers.")
    assert await is_refused(seller) and await is_refused(scout)
    assert [await is_void(market, token) for token in tokens] == [True, True]
    assert not await opens(market, PASSWORD)
    assert "Forged papers." in await last_mail(sql)
    assert (await admin.read("club", seller, "isMember")).is_member is False
    assert (
        await outcome(admin, "verification_revoke", party_id=seller, reason="Again.") == "INVALID"
    )


async def test_the_true_owner_takes_a_revoked_club_over_with_its_deals(
    market, admin, seller, buyer, player
):
    offer = await bid(buyer, player)
    await admin.verification_revoke(party_id=seller, reason="Forged papers.")
    true_owner = await market.join(seller)
    await true_owner.offer_reject(offer_id=offer, reason="Not for sale.")
    assert await is_refused(seller)


async def test_a_revoked_persons_agent_goes_with_him(market, admin, buyer, player, agent, listing):
    await bid(buyer, player, listing_id=listing)
    accomplice = await market.agent(name="Second Agent")
    waiting = await player.mandate_propose(
        professional_id=player, agent_id=accomplice, ends_on="2028-01-01"
    )
    assert len(await agent.inbox()) == 1
    await admin.verification_revoke(party_id=player, reason="Not him.")
    assert await is_refused(player)
    assert await agent.inbox() == []
    assert (await accomplice.refused.mandate_confirm(id=waiting.mandate)).code == "INVALID"
    himself = await join(market, admin, "PROFESSIONAL", professional_id=player)
    assert len(await himself.inbox()) == 1


async def test_a_revoked_agents_mandates_do_not_pass_to_his_successor(
    market, admin, buyer, player, agent, listing
):
    await bid(buyer, player, listing_id=listing)
    await admin.verification_revoke(party_id=agent, reason="Licence withdrawn.")
    assert await is_refused(agent)
    assert (await player.query("{ viewer { mandates { id } } }")).viewer.mandates == []
    assert await (await join(market, admin, "AGENT", agent_id=agent)).inbox() == []


async def test_the_admins_cannot_be_revoked(admin):
    (entry,) = await listed(admin, "auditTrail", "partyId")
    assert (
        await outcome(admin, "verification_revoke", party_id=entry.party_id, reason="x")
        == "INVALID"
    )


@pytest.mark.parametrize("accepted_first", [True, False])
async def test_nobody_slips_in_while_a_club_is_revoked(market, sql, admin, seller, accepted_first):
    token = (await seller.invite_create(email=ADDRESS, role="OWNER")).token
    calls = [
        outcome(market.anonymous, "invite_accept", token=token, password=PASSWORD),
        outcome(admin, "verification_revoke", party_id=seller, reason="Forged papers."),
    ][:: 1 if accepted_first else -1]
    answers = await in_a_queue(sql, "club", seller.id, *calls)
    assert answers == ["OK", "OK" if accepted_first else "NOT_FOUND"]
    assert await listed(admin, f'seats(partyId: "{seller.id}")') == []


async def test_the_old_owners_stay_until_the_new_one_accepts_and_the_staff_after(
    market, sql, seller, scout
):
    token = await replace_owner(market, sql, seller)
    assert "The club was sold." in await last_mail(sql, (await viewer_of(seller)).email)
    latecomer = await market.staff(seller, "OWNER")
    back_door = await seller.invite_create(email="alias@example.test", role="OWNER")
    heir = await accept(market, token)
    assert await is_refused(seller) and await is_refused(latecomer)
    assert await is_void(market, back_door.token)
    assert await emails(heir, "seats") == [ADDRESS, HEIR]


@pytest.mark.parametrize("then_removed", [True, False])
async def test_an_owner_cannot_stop_his_replacement(market, sql, admin, seller, then_removed):
    token = await replace_owner(market, sql, seller)
    (invitation,) = await listed(admin, "invitations", "id")
    assert (await seller.refused.invite_revoke(id=invitation)).code == "NOT_FOUND"
    squatter = await join(market, seller, "SCOUT", "the old owner's own", HEIR)
    if then_removed:
        await seller.seat_remove(seat_id=squatter)
    heir = await accept(market, token)
    assert await is_refused(squatter)
    assert await listed(heir, "seats", "email role") == [{"email": HEIR, "role": "OWNER"}]


async def test_of_two_replacements_the_first_accepted_stands(market, sql, seller):
    mistyped = await replace_owner(market, sql, seller, "typo@example.test")
    heir = await accept(market, await replace_owner(market, sql, seller))
    assert await is_void(market, mistyped)
    assert await emails(heir, "seats") == [HEIR]


async def test_a_replaced_owner_takes_no_staff_with_him(market, sql, seller, scout):
    token = await replace_owner(market, sql, seller)
    accepting = outcome(market.anonymous, "invite_accept", token=token, password=PASSWORD)
    removing = outcome(seller, "seat_remove", seat_id=scout)
    assert await in_a_queue(sql, "club", seller.id, accepting, removing) == [
        "OK",
        "UNAUTHENTICATED",
    ]


async def test_a_club_without_an_owner_has_none_to_replace(market, admin):
    club = await market.shadow_club("Newcomers")
    refusal = await admin.refused.club_owner_replace(club_id=club, email=HEIR, reason="Sold.")
    assert (refusal.code, refusal.field) == ("INVALID", ["clubId"])
