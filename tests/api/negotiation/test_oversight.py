"""What admins see and undo, the audit trail, and the guards in the database itself."""

import asyncpg
import pytest

from tests.api.negotiation.stories import audit_of, ending, lend, mail_to
from tests.support.market import accept_both_legs, bid, fee, register

LOGS = """SELECT (SELECT count(*) FROM event), (SELECT count(*) FROM audit),
    (SELECT count(*) FROM outbox), (SELECT count(*) FROM deal), (SELECT count(*) FROM offer)"""


@pytest.fixture
async def fail_at_commit(sql):
    """Makes every transaction that writes an audit row fail after all its writes."""

    async def arm():
        await sql.execute(
            """CREATE CONSTRAINT TRIGGER fail_at_commit AFTER INSERT ON audit INITIALLY DEFERRED
            FOR EACH ROW EXECUTE FUNCTION refuse('The commit fails.')"""
        )

    yield arm
    await sql.execute("DROP TRIGGER IF EXISTS fail_at_commit ON audit")


async def test_an_admin_reads_the_terms_of_a_referred_leg_only(admin, seller, buyer, player):
    personal = await accept_both_legs(seller, buyer, player)
    deal = await admin.deal(personal.deal)
    assert (deal.club_leg.latest_offer, deal.personal_leg.latest_offer) == (None, None)
    await seller.refused.leg_refer(deal_id=deal, leg="PERSONAL")
    await player.leg_refer(deal_id=deal, leg="PERSONAL")
    deal = await admin.deal(deal)
    assert (deal.club_leg.latest_offer, deal.personal_leg.latest_offer.id) == (None, personal.id)
    assert await admin.told() == ["LEG_REFERRED"]
    assert (await audit_of(admin, deal, "partyId"))[-1].party_id == player.id


async def test_voiding_a_registration_restores_the_earlier_contract(
    market, clock, admin, seller, buyer, player, agreed
):
    await market.window()
    await register(buyer, player, agreed)
    clock.advance(days=3)
    await seller.refused.registration_void(deal_id=agreed, reason="Unpaid")
    await admin.registration_void(deal_id=agreed, reason="Forged papers")
    assert await player.professional(
        player, "club { id } contractEndsOn yearlySalary { amount }"
    ) == {
        "club": {"id": seller.id},
        "contractEndsOn": "2030-06-30",
        "yearlySalary": {"amount": "900000.00"},
    }
    assert await ending(buyer, agreed) == ("CLOSED", "VOIDED")
    assert (await seller.told())[-1] == "DEAL_CLOSED"
    assert (await audit_of(admin, agreed, "role"))[-1].role == "ADMIN"


async def test_voiding_a_loan_sends_him_back(market, admin, seller, buyer, player):
    await admin.registration_void(deal_id=await lend(market, seller, buyer, player), reason="Quota")
    assert await player.professional(player, "club { id } loanClub { id }") == {
        "club": {"id": seller.id},
        "loanClub": None,
    }


async def test_the_audit_trail_says_who_did_what_in_which_seat_and_when(
    market, clock, admin, seller, buyer, offer
):
    negotiator = await market.staff(seller, "NEGOTIATOR")
    seat = (await negotiator.query("{ viewer { id } }")).viewer.id
    clock.set("2027-01-11T08:30Z")
    await negotiator.offer_reject(offer_id=offer, reason="Too low")
    opened, rejected = await audit_of(admin, offer.deal, "action at email seatId role partyId")
    assert (opened.role, opened.party_id) == ("OWNER", buyer.id)
    assert (rejected.role, rejected.party_id, rejected.seat_id) == ("NEGOTIATOR", seller.id, seat)
    assert "reject" in rejected.action.lower() and rejected.at.startswith("2027-01-11T08:30")
    assert rejected.email not in (None, opened.email)
    assert await audit_of(seller, offer.deal) == []


async def test_listings_deals_and_contracts_carry_their_season(
    market, sql, clock, seller, buyer, rival, player, listing, agreed
):
    await market.window()
    await register(buyer, player, agreed)
    clock.set("2027-07-15T12:00Z")
    next_summer = await bid(rival, player)
    assert await seller.read("listing", listing, "season") == {"season": "2026/27"}
    assert await buyer.deal(agreed, "season") == {"season": "2026/27"}
    assert await buyer.deal(next_summer.deal, "season") == {"season": "2027/28"}
    assert (
        await sql.fetchval("SELECT season FROM tenure WHERE deal_id = $1", agreed.id) == "2026/27"
    )


async def test_a_refused_mutation_leaves_no_event_audit_row_or_mail(market, sql, buyer, offer):
    club = await market.shadow_club("Monteverde", contact_email="office@monteverde.test")
    outsider = await market.record("Luka Brant", club)
    before = await sql.fetchrow(LOGS)
    await buyer.refused.deal_open(professional_id=outsider, terms=fee("0.001"))
    await buyer.refused.offer_accept(offer_id=offer)
    await buyer.refused.offer_revise(offer_id=offer, terms=fee(), expires_at="2027-01-01T00:00Z")
    assert await sql.fetchrow(LOGS) == before
    assert (await buyer.offer(offer)).state == "SENT"


async def test_a_mutation_that_rolls_back_leaves_no_event_audit_row_or_mail(
    market, sql, buyer, player, fail_at_commit
):
    club = await market.shadow_club("Monteverde", contact_email="office@monteverde.test")
    outsider = await market.record("Luka Brant", club)
    before = await sql.fetchrow(LOGS)
    await fail_at_commit()
    mutation = """mutation($id: ID!, $terms: TermsInput!) {
        dealOpen(professionalId: $id, terms: $terms) { deal { id } } }"""
    for person in (player, outsider):
        assert "errors" in await buyer.post(mutation, {"id": person.id, "terms": fee()})
    assert await sql.fetchrow(LOGS) == before
    assert await mail_to(sql, "office@monteverde.test") == []


async def test_the_database_refuses_a_second_open_offer(sql, seller, offer):
    await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))
    with pytest.raises(asyncpg.UniqueViolationError, match="one_open_offer"):
        await sql.execute("UPDATE offer SET state = 'SENT' WHERE id = $1", offer.id)


async def test_the_database_refuses_a_change_of_sent_terms_or_route(sql, seller, offer):
    await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))
    for statement, complaint in (
        ("UPDATE offer SET terms = (SELECT terms FROM offer WHERE number = 1)", "never change"),
        ("UPDATE offer SET terms = (SELECT terms FROM offer WHERE number = 2)", "never change"),
        ("UPDATE offer SET expires_at = expires_at + '1 day'", "never change"),
        ("DELETE FROM offer", "never deleted"),
        ("UPDATE deal SET route = 'MARKET'", "never changes"),
    ):
        with pytest.raises(asyncpg.IntegrityConstraintViolationError, match=complaint):
            await sql.execute(statement)


async def test_the_database_refuses_overlapping_commitments(sql, seller, rival, player, agreed):
    second = await accept_both_legs(seller, rival, player)
    with pytest.raises(asyncpg.ExclusionViolationError):
        await sql.execute("UPDATE deal SET committed = true WHERE id = $1", second.deal.id)


async def test_the_database_refuses_changes_to_the_audit_trail(sql, offer):
    for statement in ("UPDATE audit SET seat_id = NULL", "DELETE FROM audit", "TRUNCATE audit"):
        with pytest.raises(asyncpg.IntegrityConstraintViolationError, match="append-only"):
            await sql.execute(statement)
