"""The audit trail and its filters."""

from urllib.parse import parse_qs, urlsplit

from tests.api.accounts.steps import ADDRESS, NEW_PASSWORD, claim, listed
from tests.support.market import NEVER_EXISTED, PASSWORD, bid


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


async def trail(admin, selection="action", **filters):
    given = ", ".join(f'{name}: "{value}"' for name, value in filters.items())
    return await listed(admin, f"auditTrail({given} first: 200)", selection)


async def actions(admin, **filters):
    return [entry.action for entry in await trail(admin, **filters)]


async def test_each_filter_narrows_the_trail_and_they_combine(admin, seller, buyer, scout):
    await seller.seat_tier_set(seat_id=scout, tier="BASIC")
    await scout.sign_out()
    assert await actions(admin, seatId=scout.id) == ["signOut", "inviteAccept"]
    assert await actions(admin, subjectId=scout.id) == ["seatTierSet"]
    assert await actions(admin, partyId=buyer.id) == ["apiKeyCreate", "inviteAccept"]
    assert len(await actions(admin, action="inviteAccept")) == 3
    assert len(await actions(admin, action="inviteAccept", partyId=seller.id)) == 2
    for name in ("dealId", "seatId", "partyId", "subjectId", "action"):
        assert await actions(admin, **{name: NEVER_EXISTED}) == []
        assert await actions(admin, **{name: "nonsense"}) == []


async def test_since_takes_its_instant_in_and_until_leaves_it_out(admin, seller):
    everything = await trail(admin, "at action")
    middle = everything[2].at
    assert await trail(admin, "at action", since=middle) == everything[:3]
    assert await trail(admin, "at action", until=middle) == everything[3:]


async def test_a_filtered_trail_pages_through_each_entry_once(admin):
    for days in range(1, 6):
        await admin.offer_lifetime_set(days=days)
    query = """query($after: String) {
        auditTrail(action: "offerLifetimeSet", first: 2, after: $after) {
            totalCount nodes { detail } pageInfo { endCursor } } }"""
    details, after = [], None
    for _ in range(3):
        page = (await admin.query(query, after=after)).audit_trail
        details += [entry.detail for entry in page.nodes]
        after = page.page_info.end_cursor
    assert (details, page.total_count) == ([f"{days} days" for days in range(5, 0, -1)], 5)


async def test_a_partys_trail_pages_through_all_its_seats_in_one_order(admin, seller, scout):
    for _ in range(2):
        await scout.api_key_create(name="robot")
        await seller.approval_set(enabled=True)
    await seller.seat_remove(seat_id=scout)
    query = """query($party: ID, $after: String) {
        auditTrail(partyId: $party, first: 3, after: $after) {
            totalCount nodes { at partyId } pageInfo { endCursor hasNextPage } } }"""
    pages = [(await admin.query(query, party=seller.id)).audit_trail]
    while (last := pages[-1].page_info).has_next_page:
        pages.append((await admin.query(query, party=seller.id, after=last.end_cursor)).audit_trail)
    its = [entry for entry in await trail(admin, "at partyId") if entry.party_id == seller.id]
    assert [entry for page in pages for entry in page.nodes] == its
    assert {page.total_count for page in pages} == {len(its)} and len(pages) == 3


async def test_an_admins_decisions_are_recorded_with_their_reasons(market, sql, admin, seller):
    duplicate = await market.shadow_club("Puerto Alto CF")
    pending = await claim(market, sql, clubId=seller.id)
    await admin.claim_reject(id=pending, reason="Unknown to the club.")
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    await admin.club_owner_replace(club_id=seller, email=ADDRESS, reason="Sold.")
    await admin.verification_revoke(party_id=seller, reason="Forged papers.")
    entries = (await trail(admin, "action subjectId detail role"))[:4]
    assert [tuple(entry.values()) for entry in entries] == [
        ("verificationRevoke", seller.id, "Forged papers.", "ADMIN"),
        ("clubOwnerReplace", seller.id, f"{ADDRESS}: Sold.", "ADMIN"),
        ("clubMerge", seller.id, f"Puerto Alto CF ({duplicate.id})", "ADMIN"),
        ("claimReject", pending.id, f"OWNER {ADDRESS}: Unknown to the club.", "ADMIN"),
    ]


async def test_the_trail_still_names_a_removed_seat_and_holds_no_secret(
    market, sql, admin, seller, scout
):
    key = await scout.api_key_create(name="robot")
    uri = (await scout.totp_begin(password=PASSWORD)).uri
    await scout.password_change(password=PASSWORD, new_password=NEW_PASSWORD)
    await seller.seat_remove(seat_id=scout)
    assert {entry.email for entry in await trail(admin, "email", seatId=scout.id)} == {ADDRESS}
    stored = str([dict(row) for row in await sql.fetch("SELECT * FROM audit")])
    (secret,) = parse_qs(urlsplit(uri).query)["secret"]
    assert [
        each for each in (key.token, scout.token, secret, PASSWORD, NEW_PASSWORD) if each in stored
    ] == []
