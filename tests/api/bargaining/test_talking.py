"""Messages, documents, questions and reminders."""

from collections import Counter

from tests.api.bargaining.steps import add_document, download, leg_of, said
from tests.api.negotiation.stories import TWENTY_MILLION_OR_MORE, listening, publish
from tests.support.client import File
from tests.support.market import agree, bid, fee


async def test_messages_follow_their_leg_and_carry_read_marks(seller, buyer, player, listing):
    deal = (await bid(buyer, player, listing_id=listing)).deal
    async with listening(seller, player) as heard:
        first = (await buyer.message_send(deal_id=deal, leg="CLUB", text="<b>Hello</b>")).entry
        await buyer.message_send(deal_id=deal, leg="CLUB", text="Any news?")
    assert heard == {seller: ["MESSAGE_SENT"] * 2, player: []}
    assert await said(player, deal) == []
    assert [(await leg_of(c, deal, "unreadCount")).unread_count for c in (seller, buyer)] == [2, 0]
    await seller.messages_mark_read(entry_id=first)
    assert await said(buyer, deal, "text isRead") == [("<b>Hello</b>", True), ("Any news?", False)]
    assert (await leg_of(seller, deal, "unreadCount")).unread_count == 1
    newest = await seller.query(
        """query($id: ID!) {
            entries(dealId: $id, leg: CLUB, kind: MESSAGE, descending: true, first: 1) {
                nodes { text } } }""",
        id=deal.id,
    )
    assert newest.entries.nodes == [{"text": "Any news?"}]
    refusal = await buyer.refused.message_send(deal_id=deal, leg="PERSONAL", text="Psst.")
    assert refusal.message == "Nothing has been sent on that leg."


async def test_a_document_is_served_only_as_a_download_to_those_who_read_its_leg(
    market, seller, buyer, player, listing
):
    deal = (await bid(buyer, player, listing_id=listing)).deal
    content = b"<script>alert(1)</script>\0\xff"
    document = await add_document(buyer, deal, name='تقرير "1"\r\n.html', content=content)
    assert await said(seller, deal, "size downloadPath") == [(27, f"/documents/{document.id}")]
    got = await download(seller, document)
    assert (got.content, got.headers["content-type"]) == (content, "application/octet-stream")
    assert got.headers["content-disposition"] == (
        "attachment; filename*=UTF-8''%D8%AA%D9%82%D8%B1%D9%8A%D8%B1%20%221%22%20.html"
    )
    outsiders = player, market.admin, await market.staff(seller, "SCOUT"), market.anonymous
    assert [(await download(each, document)).status_code for each in outsiders] == [404] * 3 + [401]
    empty = await buyer.refused.document_add(deal_id=deal, leg="CLUB", name="a", file=File(b""))
    assert empty.message == "That file is empty."


async def test_a_question_is_work_owed_until_it_is_answered_or_declined(seller, buyer, player):
    deal = (await bid(buyer, player)).deal
    first, second = [
        (await seller.question_ask(deal_id=deal, leg="CLUB", text=text)).entry for text in "AB"
    ]
    assert await buyer.inbox("WORK_OWED") == [deal.id]
    own = await seller.refused.question_answer(question_id=first, text="Yes.")
    assert own.code == "NOT_YOUR_TURN"
    await buyer.question_answer(question_id=first, text="Yes.")
    assert (await leg_of(seller, deal, "openQuestions { text }")).open_questions == [{"text": "B"}]
    assert "not an open" in (await buyer.refused.question_decline(question_id=first)).message
    await buyer.question_decline(question_id=second)
    assert await buyer.inbox("WORK_OWED") == []
    assert (await said(seller, deal, "kind repliesTo { text }"))[2:] == [
        ("ANSWER", {"text": "A"}),
        ("QUESTION_DECLINED", {"text": "B"}),
    ]


async def _told_over(market, clock, hours, *parties):
    async with listening(*parties) as heard:
        for _ in range(hours // 12):
            clock.advance(hours=12)
            await market.settle()
    return [Counter(heard[party]) for party in parties]


async def test_both_sides_are_reminded_once_before_an_offer_expires(
    market, seller, buyer, player, clock
):
    await bid(buyer, player)
    assert await _told_over(market, clock, 132, seller, buyer) == [{}, {}]
    assert await _told_over(market, clock, 24, seller, buyer) == [{"OFFER_EXPIRING": 1}] * 2


async def test_an_approach_that_gets_any_reply_prompts_no_follow_up(
    market, seller, buyer, player, clock
):
    offer = await bid(buyer, player)
    await seller.message_send(deal_id=offer.deal, leg="CLUB", text="We will think about it.")
    clock.advance(days=8)
    await market.settle()
    assert "FOLLOW_UP_DUE" not in await buyer.told()
    refusal = await seller.refused.follow_up_send(deal_id=offer.deal, leg="CLUB", text="Well?")
    assert "no unanswered offer" in refusal.message


async def test_a_trayed_bid_sends_no_reminders(market, seller, buyer, player, clock):
    listing = await publish(seller, player, policy=TWENTY_MILLION_OR_MORE)
    await bid(buyer, player, fee(1), listing_id=listing)
    assert await _told_over(market, clock, 192, seller, buyer) == [{"OFFER_EXPIRED": 1}] * 2


async def test_an_agreed_deal_is_reminded_once_before_each_window_closes(
    market, seller, buyer, player, clock
):
    await agree(seller, buyer, player)
    await market.window(closes="2027-01-14T00:00Z")
    await market.window("2027-01-20T00:00Z", "2027-01-25T00:00Z")
    assert await _told_over(market, clock, 24, buyer) == [{}]
    once = [{"WINDOW_CLOSING": 1}] * 3
    assert await _told_over(market, clock, 96, seller, buyer, player) == once
    assert await _told_over(market, clock, 360, seller, buyer, player) == once


async def test_a_refused_document_still_shows_the_deal(buyer, player):
    deal = (await bid(buyer, player)).deal
    empty = await buyer.attempt("document_add", deal_id=deal, leg="CLUB", name="a", file=File())
    assert (empty.errors[0].field, empty.deal.id) == (["file"], deal.id)
