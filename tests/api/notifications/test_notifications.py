"""What is news to a seat, marking it as read, and the activity feed."""

import asyncio
from datetime import timedelta

import pytest

from app.domain.events import Stream
from app.domain.notifications import Reading
from app.jobs.alerts import send_alerts
from app.services.reads import cursors
from app.services.reads.events import cursor_at
from tests.api.bargaining.steps import brief
from tests.api.needs.steps import seek
from tests.support.market import bid, fee

PAGE = "totalCount pageInfo { startCursor endCursor hasNextPage }"
NEWS = f"""query($unreadOnly: Boolean, $first: Int, $after: String) {{
    notifications(unreadOnly: $unreadOnly, first: $first, after: $after) {{
        {PAGE} edges {{ cursor }} nodes {{ read event {{ cursor type headline }} }} }} }}"""
ACTIVITY = f"""query($since: DateTime, $until: DateTime, $newestFirst: Boolean, $first: Int,
    $after: String) {{ activity(since: $since, until: $until, newestFirst: $newestFirst,
        first: $first, after: $after) {{ {PAGE} nodes {{ cursor type at }} }} }}"""


async def news(seat, **arguments):
    return (await seat.query(NEWS, **arguments)).notifications


async def activity(seat, **arguments):
    return (await seat.query(ACTIVITY, **arguments)).activity


async def unread(seat):
    found = await news(seat, unreadOnly=True)
    count = (await seat.query("{ viewer { unreadCount } }")).viewer.unread_count
    assert count == found.total_count == len(found.nodes)
    return [each.event.type for each in found.nodes]


async def one_by_one(read, seat, **arguments):
    pages = [await read(seat, first=1, **arguments)]
    while pages[-1].page_info.has_next_page:
        pages.append(await read(seat, first=1, after=pages[-1].page_info.end_cursor, **arguments))
    return [node for page in pages for node in page.nodes]


@pytest.fixture
async def story(platform, clock, seller, buyer, rival, player, listing):
    """The seller hears of a bid, of a need and of another bid, an hour apart."""
    await send_alerts(platform)
    await bid(buyer, player)
    clock.advance(hours=1)
    await seek(rival)
    await send_alerts(platform)
    clock.advance(hours=1)
    return await bid(rival, player)


async def test_both_streams_come_newest_first_and_a_scout_hears_of_no_deal(market, seller, story):
    assert await unread(seller) == ["OFFER_SENT", "NEED_MATCHED", "OFFER_SENT"]
    whole = (await news(seller)).nodes
    assert "Valdora" in whole[0].event.headline
    assert await one_by_one(news, seller) == whole
    assert await unread(await market.staff(seller, "SCOUT")) == ["NEED_MATCHED"]
    assert (await news(market.anonymous)).nodes == []


async def test_your_own_move_is_news_to_your_colleague_and_not_to_you(market, buyer, player):
    colleague = await market.staff(buyer, "NEGOTIATOR")
    await bid(buyer, player)
    assert await unread(buyer) == []
    assert await unread(colleague) == ["OFFER_SENT"]
    assert [each.type for each in (await activity(buyer)).nodes] == ["OFFER_SENT"]


async def test_a_read_receipt_is_activity_and_no_news(seller, buyer, player):
    offer = await bid(buyer, player)
    sent = await buyer.message_send(deal_id=offer.deal, leg="CLUB", text="Well?")
    await seller.offer_mark_seen(offer_id=offer)
    await seller.messages_mark_read(entry_id=sent.entry)
    assert await unread(buyer) == (await news(buyer)).nodes == []
    told = [each.type for each in (await activity(buyer)).nodes]
    assert told[-2:] == ["OFFER_SEEN", "MESSAGES_READ"]


async def test_what_a_brief_or_the_clock_does_within_your_command_is_news(
    clock, seller, buyer, player
):
    offer = await bid(buyer, player, fee(5_000_000))
    await seller.brief_set(deal_id=offer.deal, leg="CLUB", brief=brief(30_000_000, 20_000_000))
    await buyer.notifications_mark_read()
    await buyer.offer_counter(
        offer_id=(await buyer.deal(offer.deal)).club_leg.latest_offer, terms=fee(6_000_000)
    )
    assert (await unread(buyer)).count("OFFER_COUNTERED") == 1
    clock.advance(days=10)
    await buyer.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee(7_000_000))
    assert "OFFER_EXPIRED" in await unread(buyer)


async def test_marking_one_leaves_the_others_and_every_other_seat(market, seller, story):
    colleague = await market.staff(seller, "NEGOTIATOR")
    newest, alert, _ = (await news(seller)).nodes
    await asyncio.gather(
        *(seller.notification_mark_read(event_cursor=e.event.cursor) for e in (newest, alert) * 2)
    )
    assert [each.read for each in (await news(seller)).nodes] == [True, True, False]
    assert await unread(seller) == ["OFFER_SENT"]
    assert len(await unread(colleague)) == 3


def test_marks_that_join_up_are_kept_as_one_number():
    reading = Reading(head=9).with_one(2).with_one(5).with_one(4)
    assert reading.with_one(1) == Reading(9, 2, frozenset({4, 5}))
    assert reading.with_all_through(3) == Reading(9, 5)


async def test_marking_up_to_a_point_spares_what_came_meanwhile_whatever_its_time(
    platform, clock, seller, buyer, rival, story
):
    page = await news(seller)
    assert (await seller.notifications_mark_read(up_to=page.edges[1].cursor)).unread_count == 1
    # From a server whose clock is behind.
    clock.advance(minutes=-90)
    await seek(buyer)
    await send_alerts(platform)
    await rival.offer_withdraw(offer_id=story)
    await seller.notifications_mark_read(up_to=page.page_info.start_cursor)
    await seller.notifications_mark_read(up_to=page.page_info.end_cursor)
    assert await unread(seller) == ["OFFER_WITHDRAWN", "NEED_MATCHED"]
    assert (await seller.notifications_mark_read()).unread_count == 0


async def test_an_alert_that_is_withheld_now_is_not_counted(seller, listing, story):
    await seller.listing_withdraw(id=listing)
    assert "NEED_MATCHED" not in await unread(seller)


async def test_the_oldest_stays_unread_behind_thousands_and_a_gap_in_the_numbers(
    sql, seller, story
):
    await sql.execute(
        """INSERT INTO event (party_id, number, type, at, professional_id, deal_id)
        SELECT party_id, 1000000 + n, type, at + n * interval '1 s', professional_id, deal_id
        FROM event, generate_series(1, 1999) n
        WHERE party_id = $1 AND stream = 'DEALS' AND number = 2""",
        seller.id,
    )
    await sql.execute("UPDATE event_counter SET head = 1001999 WHERE stream = 'DEALS'")
    assert (await news(seller, unreadOnly=True)).total_count == 2002
    assert (await seller.query("{ viewer { unreadCount } }")).viewer.unread_count == 1000
    whole = await activity(seller, first=5)
    assert whole.total_count == 2002
    for at, event in enumerate(whole.nodes):
        assert (await activity(seller, since=event.at, first=1)).nodes == [whole.nodes[at]]
    await sql.execute(
        "UPDATE event SET by_seat_id = $1 WHERE number > 1000000", await seller.seat_id()
    )
    assert await unread(seller) == ["OFFER_SENT", "NEED_MATCHED", "OFFER_SENT"]


async def test_a_cursor_from_elsewhere_or_from_the_future_marks_nothing(seller, story):
    ahead = cursors.encode("NOTIFICATIONS-", ["DEALS", 9, 9])
    for cursor in ("nonsense", ahead, cursor_at(Stream.DEALS, 3)):
        one = await seller.refused.notification_mark_read(event_cursor=cursor)
        many = await seller.refused.notifications_mark_read(up_to=cursor)
        assert (one.code, one.field, many.field) == ("INVALID", ["eventCursor"], ["upTo"])
    assert len(await unread(seller)) == 3


async def test_the_activity_feed_reads_from_any_time_in_either_direction(clock, seller, story):
    whole = (await activity(seller)).nodes
    assert [each.type for each in whole] == ["OFFER_SENT", "NEED_MATCHED", "OFFER_SENT"]
    assert await one_by_one(activity, seller) == whole
    instants = [*(each.at for each in whole), (clock.now + timedelta(days=1)).isoformat()]
    for at, instant in enumerate(instants):
        later = await activity(seller, since=instant)
        assert (later.nodes, later.total_count) == (whole[at:], 3 - at)
        assert (
            await one_by_one(activity, seller, until=instant, newestFirst=True)
            == (whole[:at][::-1])
        )
    assert (await activity(seller, since=instants[1], until=instants[2])).nodes == [whole[1]]


async def test_the_feed_goes_on_from_its_end_with_no_gap_though_a_clock_is_behind(
    platform, clock, seller, buyer, rival, story
):
    before = await activity(seller)
    clock.advance(minutes=-90)
    await seek(buyer)
    await send_alerts(platform)
    await rival.offer_withdraw(offer_id=story)
    later = (await activity(seller, after=before.page_info.end_cursor)).nodes
    assert [each.type for each in later] == ["NEED_MATCHED", "OFFER_WITHDRAWN"]
    assert (await activity(seller, since=before.nodes[-1].at)).total_count == 2
