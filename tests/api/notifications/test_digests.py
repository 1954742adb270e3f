"""Digests, as a query and at a real SMTP server."""

import asyncio

import pytest

from app.jobs.alerts import send_alerts
from app.jobs.mail import deliver_mail
from app.services.platform import open_platform
from tests.api.accounts.steps import ADDRESS, join
from tests.api.needs.steps import save, seek
from tests.support.market import bid
from tests.support.post import PUBLIC_URL, text_of

DIGEST = """{ digest { interval nextAt isEmpty hasMore
    listings { headline } needs { headline } workOwed { id headline } } }"""


async def digest_of(seat):
    return (await seat.query(DIGEST)).digest


@pytest.fixture
async def reader(market, seller, delivered):
    seat = await join(market, seller, "NEGOTIATOR")
    await delivered(ADDRESS)
    return seat


@pytest.fixture
async def wanted(platform, reader, rival, listing):
    """One alert, of a need."""
    await send_alerts(platform)
    need = await seek(rival, "A <i>striker</i>")
    await send_alerts(platform)
    return need


@pytest.mark.parametrize(("language", "tag"), [("ENGLISH", "en"), ("ARABIC", "ar")])
async def test_a_digest_holds_listings_needs_and_work_owed_in_the_readers_language(
    platform, market, reader, buyer, player, wanted, delivered, language, tag
):
    await save(reader, "A forward")
    await buyer.listing_publish(professional_id=await market.record("Sam Reed", buyer))
    await send_alerts(platform)
    deal = (await bid(buyer, player)).deal
    await reader.language_set(language=language)
    shown = (await reader.post(DIGEST, accept_language=tag)).data.digest
    assert (len(shown.listings), len(shown.needs), len(shown.work_owed)) == (1, 1, 1)

    await reader.digest_send()
    (message,) = await delivered(ADDRESS)
    text = text_of(message)
    assert message["Content-Language"] == tag
    assert all(row.headline in text for row in shown.listings + shown.needs + shown.work_owed)
    assert f"{PUBLIC_URL}/#/deals/{deal.id}\n" in text
    assert "A <i>striker</i>" in text
    if tag == "ar":
        assert "A &lt;i&gt;striker" in text_of(message, "html")

    after = await digest_of(reader)
    assert (after.listings, after.needs, len(after.work_owed), after.next_at) == ([], [], 1, None)


async def test_it_comes_at_its_interval_unless_it_is_empty_or_stopped(
    clock, reader, buyer, player, wanted, delivered
):
    await reader.digest_set(interval="HOURS_6")
    sent = []
    for step in range(6):
        if step == 4:
            await bid(buyer, player)
        clock.advance(hours=3)
        sent.append(len(await delivered(ADDRESS)))
    assert sent == [0, 1, 0, 0, 0, 1]
    await reader.digest_set()
    clock.advance(hours=6)
    assert await delivered(ADDRESS) == []


async def test_many_servers_send_it_once(
    platform, database_url, clock, reader, buyer, player, office, tmp_path
):
    await bid(buyer, player)
    await reader.digest_set(interval="HOURS_1")
    clock.advance(hours=5)
    office.received.clear()
    async with open_platform(database_url, clock) as other:
        await asyncio.gather(
            *(deliver_mail(each, office.mailer(tmp_path)) for each in (platform, other) * 2)
        )
    assert len(office.messages(ADDRESS)) == 1


async def test_a_later_try_holds_only_what_the_seat_sees_by_then(
    clock, seller, reader, buyer, leaver, listing, wanted, office, delivered
):
    await bid(buyer, leaver)
    office.refused = {ADDRESS}
    await reader.digest_send()
    assert await delivered(ADDRESS) == []
    assert len((await digest_of(reader)).needs) == 1

    await seller.listing_withdraw(id=listing)
    office.refused = set()
    clock.advance(minutes=1)
    (message,) = await delivered(ADDRESS)
    assert "Teo Marin" in text_of(message)
    assert "striker" not in text_of(message)


async def test_it_stops_with_the_seat_even_between_tries(
    sql, clock, seller, reader, wanted, office, delivered
):
    await reader.digest_set(interval="HOURS_1")
    office.refused = {ADDRESS}
    clock.advance(hours=1)
    await delivered(ADDRESS)
    await seller.seat_remove(seat_id=await reader.seat_id())
    office.refused = set()
    clock.advance(minutes=1)
    assert await delivered(ADDRESS) == []
    assert await sql.fetchval("SELECT due_at FROM digest") is None


async def test_a_scout_gets_no_deal_and_a_list_stops_at_twenty(
    sql, market, seller, buyer, player, wanted, delivered
):
    scout = await join(market, seller, "SCOUT", email="scout@example.test")
    await bid(buyer, player)
    await sql.execute(
        """INSERT INTO event (party_id, stream, number, type, at, professional_id, need_id)
        SELECT party_id, stream, n, type, at, professional_id, need_id
        FROM event, generate_series(2, 30) n WHERE stream = 'MARKET';
        UPDATE event_counter SET head = 30 WHERE stream = 'MARKET'"""
    )
    shown = await digest_of(scout)
    assert (len(shown.needs), shown.has_more, shown.work_owed) == (20, True, [])
    await delivered(ADDRESS)
    await scout.digest_send()
    (message,) = await delivered("scout@example.test")
    text = text_of(message)
    assert (text.count("a new need fits him"), "more in the console" in text) == (20, True)
    assert "Northbridge" not in text
    assert (await digest_of(market.anonymous)).is_empty


async def test_an_alert_is_not_lost_behind_thousands_that_are_withheld(sql, reader, wanted):
    await sql.execute(
        """INSERT INTO event (party_id, stream, number, type, at, professional_id, need_id)
        SELECT party_id, stream, n, type, at, professional_id, gen_random_uuid()
        FROM event, generate_series(2, 2001) n WHERE stream = 'MARKET';
        UPDATE event_counter SET head = 2001 WHERE stream = 'MARKET'"""
    )
    assert len((await digest_of(reader)).needs) == 1


@pytest.mark.parametrize("is_under_way", [False, True])
async def test_setting_an_interval_keeps_a_digest_that_was_just_asked_for(
    clock, reader, buyer, player, office, delivered, is_under_way
):
    await bid(buyer, player)
    await reader.digest_send()
    if is_under_way:
        office.slow = ADDRESS
        sending = asyncio.create_task(delivered(ADDRESS))
        await asyncio.wait_for(office.waiting.wait(), 20)
    await reader.digest_set(interval="HOURS_6")
    office.released.set()
    assert len(await (sending if is_under_way else delivered(ADDRESS))) == 1
    assert (await digest_of(reader)).next_at.startswith("2027-01-10T18:00")
