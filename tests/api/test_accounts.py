"""Invitations, seats, passwords, keys and the audit trail."""

import pytest

from app.services.accounts.credentials import create_admin_key
from tests.support.client import Client
from tests.support.market import NEVER_EXISTED, PASSWORD, bid

ADDRESS = "someone@example.test"
VIEWER = "{ viewer { id role club { name } seats { id } apiKeys { name revokedAt } } }"


async def viewer_of(market, token):
    return (await Client(market.http, token).query(VIEWER)).viewer


async def join(market, inviter, role, password=PASSWORD, email=ADDRESS, **party):
    invited = await inviter.invite_create(email=email, role=role, **party)
    session = await market.anonymous.invite_accept(token=invited.token, password=password)
    return await viewer_of(market, session.token)


async def is_refused(client):
    answer = await client.post(VIEWER)
    return "errors" in answer and answer.errors[0].extensions.code == "UNAUTHENTICATED"


async def test_accepting_an_invitation_makes_the_club_a_member_and_signs_in(market, admin, sql):
    club = await market.shadow_club("Newcomers")
    assert (await admin.read("club", club, "isMember")).is_member is False
    seat = await join(market, admin, "OWNER", email=" Someone@Example.TEST ", club_id=club)
    assert (seat.role, seat.club.name) == ("OWNER", "Newcomers")
    assert (await admin.read("club", club, "isMember")).is_member is True
    assert await sql.fetchval("SELECT address FROM outbox") == ADDRESS
    session = await market.anonymous.sign_in(email=ADDRESS.upper(), password=PASSWORD)
    assert (await viewer_of(market, session.token)).id == seat.id


async def test_an_invitation_works_once_and_for_fourteen_days(market, clock, anonymous, seller):
    used, late = [
        (await seller.invite_create(email=f"{n}@example.test", role="SCOUT")).token for n in "ab"
    ]
    short = await anonymous.refused.invite_accept(token=used, password="short")
    assert (short.code, short.field) == ("INVALID", ["password"])
    await anonymous.invite_accept(token=used, password=PASSWORD)
    assert (
        await anonymous.refused.invite_accept(token=used, password=PASSWORD)
    ).code == "NOT_FOUND"
    clock.advance(days=14)
    assert (
        await anonymous.refused.invite_accept(token=late, password=PASSWORD)
    ).code == "NOT_FOUND"


async def test_an_admin_invites_only_to_a_party_that_has_no_seat(
    market, admin, anonymous, seller, player
):
    for role, party in (
        ("OWNER", {"club_id": seller}),
        ("PROFESSIONAL", {"professional_id": player}),
    ):
        assert (
            await admin.refused.invite_create(email=ADDRESS, role=role, **party)
        ).code == "FORBIDDEN"
    club = await market.shadow_club("Contested")
    assert (
        await admin.refused.invite_create(email=ADDRESS, role="SCOUT", club_id=club)
    ).code == "FORBIDDEN"
    second = await admin.invite_create(email=ADDRESS, role="OWNER", club_id=club)
    await market.join(club)
    assert (
        await anonymous.refused.invite_accept(token=second.token, password=PASSWORD)
    ).code == "NOT_FOUND"


async def test_an_invitation_names_the_one_party_that_its_role_needs(market, admin):
    club, person = await market.shadow_club("Club"), await market.record("Person")
    for party, code in (
        ({}, "INVALID"),
        ({"professional_id": person}, "INVALID"),
        ({"club_id": club, "professional_id": person}, "INVALID"),
        ({"club_id": person}, "NOT_FOUND"),
    ):
        refusal = await admin.refused.invite_create(email=ADDRESS, role="OWNER", **party)
        assert (refusal.code, refusal.field) == (code, ["clubId"])


async def test_an_owner_invites_his_own_staff_and_nobody_else(market, seller, buyer):
    own_player = await market.record("Own", seller)
    negotiator = await market.staff(seller, "NEGOTIATOR")
    for inviter, role, party in (
        (seller, "PROFESSIONAL", {"professional_id": own_player}),
        (seller, "ADMIN", {}),
        (seller, "OWNER", {"club_id": buyer}),
        (negotiator, "SCOUT", {}),
        (market.anonymous, "SCOUT", {"club_id": seller}),
    ):
        assert (
            await inviter.refused.invite_create(email=ADDRESS, role=role, **party)
        ).code == "FORBIDDEN"
    assert (await join(market, seller, "OWNER", club_id=seller)).club.name == "Puerto Alto"


async def test_one_password_opens_several_seats(market, anonymous, seller, buyer):
    first, second = [await join(market, club, "SCOUT") for club in (seller, buyer)]
    assert second.seats == [{"id": first.id}, {"id": second.id}]
    for chosen, seat in ((None, first), (second.id, second)):
        session = await anonymous.sign_in(email=ADDRESS, password=PASSWORD, seat_id=chosen)
        assert (await viewer_of(market, session.token)).id == seat.id


@pytest.mark.parametrize("victim_first", [True, False])
async def test_accepting_ones_own_invitation_to_anothers_address_gains_nothing(
    market, anonymous, seller, buyer, victim_first
):
    turns = [(seller, PASSWORD), (buyer, "the inviter's own")][:: 1 if victim_first else -1]
    seats = {club.id: await join(market, club, "NEGOTIATOR", password) for club, password in turns}
    assert seats[buyer.id].seats == [{"id": seats[buyer.id].id}]
    stolen = {"email": ADDRESS, "seat_id": seats[seller.id].id}
    assert (
        await anonymous.refused.sign_in(password="the inviter's own", **stolen)
    ).code == "NOT_FOUND"
    await anonymous.sign_in(password=PASSWORD, **stolen)


async def test_no_password_opens_an_admins_seat(market, anonymous, seller):
    seat = await join(market, seller, "SCOUT", email="admin@example.test")
    admin_seat = (await market.admin.query(VIEWER)).viewer
    assert (seat.seats, admin_seat.seats) == ([{"id": seat.id}], [{"id": admin_seat.id}])
    refusal = await anonymous.refused.sign_in(
        email="admin@example.test", password=PASSWORD, seat_id=admin_seat
    )
    assert refusal.code == "NOT_FOUND"


async def test_an_invitation_cannot_replace_the_password_of_a_seat(market, anonymous, seller):
    await join(market, seller, "SCOUT")
    again = await seller.invite_create(email=ADDRESS, role="OWNER")
    assert (
        await anonymous.refused.invite_accept(token=again.token, password="another one")
    ).code == "FORBIDDEN"


async def test_sign_in_answers_alike_for_a_wrong_password_and_an_unknown_address(
    market, anonymous, seller
):
    await join(market, seller, "SCOUT")
    wrong = await anonymous.attempt("sign_in", email=ADDRESS, password="not the password")
    assert wrong == await anonymous.attempt(
        "sign_in", email="nobody@example.test", password=PASSWORD
    )
    assert (wrong.errors[0].code, wrong.token) == ("INVALID", None)


async def test_a_session_ends_after_fourteen_days_or_at_sign_out(market, clock, anonymous, seller):
    await join(market, seller, "SCOUT")
    one, other = [
        Client(market.http, (await anonymous.sign_in(email=ADDRESS, password=PASSWORD)).token)
        for _ in "ab"
    ]
    await one.sign_out()
    assert (await is_refused(one), await is_refused(other)) == (True, False)
    clock.advance(days=14)
    assert (await is_refused(other), await is_refused(seller)) == (True, False)


async def test_a_key_is_stored_hashed_and_revoked_by_its_own_seat_alone(market, sql, seller):
    colleague = await market.staff(seller, "OWNER")
    made = await seller.api_key_create(name="robot")
    robot = Client(market.http, made.token)
    assert made.token not in str(await sql.fetch("SELECT * FROM credential"))
    for id in (made.api_key.id, NEVER_EXISTED):
        assert (await colleague.refused.api_key_revoke(id=id)).code == "NOT_FOUND"
    assert not await is_refused(robot)
    await seller.api_key_revoke(id=made.api_key)
    assert await is_refused(robot)
    keys = (await seller.query(VIEWER)).viewer.api_keys
    assert [(key.name, bool(key.revoked_at)) for key in keys] == [("tests", False)]


async def test_a_second_admin_key_belongs_to_the_same_seat(market, platform):
    second = await viewer_of(market, await create_admin_key(platform, "Admin@example.test"))
    assert (second.id, len(second.api_keys)) == ((await market.admin.query(VIEWER)).viewer.id, 2)


async def test_only_an_admin_sets_the_market_up(market, seller, buyer):
    instants = {"opens_at": "2027-01-01T00:00Z", "closes_at": "2027-02-01T00:00Z"}
    for viewer in (seller, market.anonymous):
        for name, arguments in {
            "club_create": {"name": "X", "country": "ES"},
            "agent_create": {"name": "X"},
            "window_create": {"country": "ES", "season": "s", "time_zone": "UTC", **instants},
            "window_delete": {"id": NEVER_EXISTED},
            "direct_approach_set": {"actor": "CLUB", "enabled": False},
            "offer_lifetime_set": {"days": 1},
            "professional_create": {"profile": {"name": "X"}},
        }.items():
            assert (await viewer.attempt(name, **arguments)).errors[0].code == "FORBIDDEN", name
    profile, contract = {"name": "X"}, {"clubId": seller.id, "endsOn": "2030-06-30"}
    for viewer in (buyer, await market.staff(seller, "SCOUT")):
        assert (
            await viewer.refused.professional_create(profile=profile, contract=contract)
        ).code == "FORBIDDEN"
    await seller.professional_create(profile=profile, contract=contract)


async def test_the_audit_trail_says_who_did_what_and_is_for_admins(
    market, admin, seller, buyer, player
):
    offer = await bid(buyer, player)
    await seller.offer_reject(offer_id=offer, reason="Too low.")
    await seller.refused.offer_accept(offer_id=offer)
    await admin.direct_approach_set(actor="AGENT", enabled=False)
    query = """query($deal: ID, $first: Int) { auditTrail(dealId: $deal, first: $first) {
        nodes { action role partyId subjectId detail email } } }"""
    rows = (await admin.query(query, deal=offer.deal.id)).audit_trail.nodes
    assert [(row.action, row.role, row.party_id, row.subject_id) for row in rows] == [
        ("offerReject", "OWNER", seller.id, offer.id),
        ("dealOpen", "OWNER", buyer.id, offer.id),
    ]
    (last,) = (await admin.query(query, first=1)).audit_trail.nodes
    assert (last.action, last.detail, last.email) == (
        "directApproachSet",
        "AGENT off",
        "admin@example.test",
    )
    assert (await seller.query(query)).audit_trail.nodes == []
