"""Deals, played in Chromium."""

import json

from tests.console.tab import MARKUP
from tests.support.market import bid, fee

# News leaves the screen after a few seconds, which a slow machine could miss.
KEEP_NEWS = """() => {
  const toasts = document.querySelector(".toasts");
  const keep = () => (window.news += toasts.textContent);
  new MutationObserver(keep).observe(toasts, { childList: true });
}"""


async def test_four_roles_play_a_transfer_and_see_each_other_live(
    visit, market, seller, buyer, player
):
    agent = await market.agent(player)
    await market.window()
    selling = await visit(seller, f"/players/{player.id}")
    buying, advising, playing = (
        await visit(buyer, "/market"),
        await visit(agent),
        await visit(player),
    )

    await selling.press("List on the market")
    await selling.type({"Asking price": "25000000", "Lowest guaranteed value": "20,000,000"})
    await selling.sees("at least EUR 20,000,000.00 reaches the inbox with a flag", selling.dialog)
    await selling.type({"Note": MARKUP})
    await selling.confirm()

    await buying.page.get_by_label("Name").fill("iker solan")
    await buying.until("location.hash.includes('iker')")
    await buying.follow("Iker Solana")
    await buying.sees(MARKUP)
    await buying.press("Make a bid")
    await buying.type({"Amount": "18,000,000"})
    await buying.sees("Value: missed", buying.part("Valuation"))
    await buying.send_offer()

    for tab in (selling, advising, playing):
        await tab.follow("transfer")
    await selling.press("Counter")
    await selling.type({"Amount": "22,500,000.50"})
    await selling.send_offer()
    await buying.sees("Fixed fee of EUR 18,000,000.00", buying.page.locator("del"))
    await buying.press("Accept")
    await buying.sees("€22,500,000.50", buying.dialog)
    await buying.confirm()
    await playing.sees("Granted", playing.part("Club's consent"))
    await playing.sees("Private to its two sides", playing.part("Club terms"))

    await buying.press("Offer personal terms")
    await buying.type({"Amount": "2,000,000"})
    await buying.press("Review and send")
    await buying.press("Send offer")
    await buying.sees("Personal and loan offers need both dates.", buying.dialog)
    await buying.type({"Starts": "2027-01-10", "Ends": "2031-06-30"})
    await buying.send_offer()

    await advising.press("Advise your client")
    await advising.choose("Your advice", "Accept the offer")
    await advising.type({"Reason": MARKUP})
    await advising.confirm()
    assert await advising.button("Accept").count() == 0
    await playing.sees(MARKUP, playing.part("Advice and instruction"))
    await playing.press("Instruct your agent")
    await playing.choose("Your instruction", "Accept the offer")
    await playing.confirm()
    await advising.take("Accept")
    await playing.take("Consent to the move")
    await selling.sees("Granted", selling.part("Player's consent"))

    await playing.take("Record signature")
    await buying.take("Record signature")
    await buying.take("Record registration")
    for tab in (selling, buying, advising, playing):
        await tab.sees("The move is registered.")
        assert len(tab.loads) == 1
    assert "2,000,000" not in await selling.page.content()
    assert "22,500,000" not in await playing.page.content()
    assert MARKUP not in await buying.page.inner_text("main")


async def test_news_spares_typing_and_never_swaps_terms_unnoticed(visit, seller, buyer, player):
    first = await bid(buyer, player, fee(10_000_000))
    tab = await visit(seller, f"/deals/{first.deal.id}")
    message = tab.page.get_by_label("Message to the other side")
    await message.fill("We ")
    await buyer.message_send(deal_id=first.deal, leg="CLUB", text="Hello")
    second = (await buyer.offer_revise(offer_id=first, terms=fee(9_000_000))).offer
    await tab.sees("The terms changed while this page was open.")
    await tab.page.keyboard.type("noticed")
    assert await message.input_value() == "We noticed"
    assert await tab.button("Accept").count() == 0

    await tab.press("I have read the new terms")
    await tab.press("Accept")
    third = (await buyer.offer_revise(offer_id=second, terms=fee(1_000_000))).offer
    await tab.sees("replaced or closed meanwhile", tab.dialog)
    await tab.sees("€9,000,000", tab.dialog)
    assert await tab.button("Accept these terms").count() == 0
    await tab.page.keyboard.press("Escape")

    await tab.press("I have read the new terms")
    await tab.press("Counter")
    await tab.type({"Amount": "12,345,678"})
    await buyer.offer_revise(offer_id=third, terms=fee(2_000_000))
    await tab.sees("replaced or closed meanwhile", tab.dialog)
    await tab.page.keyboard.press("Escape")
    await tab.press("I have read the new terms")
    await tab.press("Counter")
    await tab.press("Bring them back")
    await tab.sees("€12,345,678", tab.part("Valuation"))


async def test_it_says_when_it_is_offline_and_loses_nothing(visit, seller, buyer, player):
    offer = await bid(buyer, player)
    tab = await visit(seller, f"/deals/{offer.deal.id}")
    banner = tab.page.get_by_role("banner")
    await tab.sees("Live", banner)
    await tab.sees("seen")
    await tab.settle()
    await tab.page.context.set_offline(True)
    await tab.sees("The connection is lost", banner)
    await buyer.message_send(deal_id=offer.deal, leg="CLUB", text="Are you there?")
    await tab.page.evaluate(KEEP_NEWS)
    await tab.page.context.set_offline(False)
    # Only the event itself is told as news, so the feed has resumed from its cursor.
    await tab.until("window.news?.includes('message')")
    await tab.sees("Are you there?")

    async def lose_the_answer(route):
        if "messageSend" not in route.request.post_data:
            return await route.continue_()
        await route.fetch()
        return await route.abort()

    await tab.page.route("**/graphql", lose_the_answer)
    await tab.page.get_by_label("Message to the other side").fill("Once only")
    await tab.press("Send message")
    await tab.sees("It is safe to try again.")
    await tab.page.unroute_all(behavior="wait")
    await tab.press("Send message")
    await tab.until("!document.querySelector('textarea').value")
    query = "query ($id: ID!) { entries(dealId: $id, leg: CLUB) { nodes { text } } }"
    said = (await buyer.query(query, id=offer.deal.id)).entries.nodes
    assert [entry.text for entry in said] == ["Are you there?", "Once only"]
    tab.complaints[:] = [each for each in tab.complaints if "net::ERR_" not in each]


async def test_a_counter_keeps_every_field_of_every_line(visit, market, seller, buyer, player):
    swapped = await market.record("Ben Swap", buyer)
    dates = {"startsOn": "2027-02-01", "endsOn": "2027-06-30"}
    paid = {"amount": "999999999999999.99", "dueOn": "2027-03-01"}
    sale = [
        {"fixedFee": paid},
        {"compensation": {"amount": "0.01"}},
        {"instalments": {"total": "10", "count": 3, "everyMonths": 6}},
        {"instalments": {"payments": [{"amount": "1.50", "dueOn": "2028-01-01"}, {"amount": "2"}]}},
        {"playerExchange": {"professionalId": swapped.id, "value": "5"}},
        {"addOn": {"amount": "4", "trigger": MARKUP, "times": 2}},
        {"sellOn": {"percent": "12.0625", "basis": "PROFIT", "trigger": "A sale", "cap": "9"}},
        {"sellOn": {"percent": "1", "basis": "FEE", "holder": "ACQUIRING_CLUB", "threshold": "3"}},
        {"buyBack": {"prices": [{"amount": "7", **dates}]}},
        {"matchingRight": {}},
        {"other": {"description": "A friendly", "amount": "6"}},
    ]
    clause = {"kind": "CONDITIONAL_OBLIGATION", "condition": "If up", "exerciseBy": "2027-06-01"}
    loan = [
        {"loanFee": {"amount": "3", "dueOn": "2027-03-01"}},
        {"wageShare": {"percent": "50", "yearlyWage": "100"}},
        {"purchaseClause": {"amount": "8", **clause}},
        {"recallClause": dates},
    ]
    pay = [
        {"salary": {"amount": "9", "per": "WEEK", "net": True, **dates}},
        {"signingBonus": {"amount": "2"}},
        {"releaseClause": {"amount": "70", **dates}},
        {"agentFee": {"amount": "1", "paidBy": "PROFESSIONAL", "dueOn": "2027-03-01"}},
    ]
    kinds = (await buyer.query("{ lineKinds { key } }")).line_kinds
    assert {key for line in sale + loan + pay for key in line} == {kind.key for kind in kinds}

    deal = (await bid(buyer, player)).deal
    await seller.consent_give(deal_id=deal, gate="OWNING_CLUB")
    tab = await visit(buyer, f"/deals/{deal.id}")
    query = """query ($id: ID!) { deal(id: $id) {
      CLUB: clubLeg { ...Latest } PERSONAL: personalLeg { ...Latest } } }
      fragment Latest on Request { latestOffer { id number terms { json } } }"""

    async def latest(leg):
        return (await buyer.query(query, id=deal.id)).deal[leg].latest_offer

    club = {"conditions": ["One", "Two"], "solidarity": "ON_TOP"}
    for leg, terms in (
        ("CLUB", {"dealType": "LOAN", "lines": loan}),
        ("CLUB", {"dealType": "PERMANENT", "lines": sale, **club}),
        ("PERSONAL", {"dealType": "PERMANENT", "lines": pay}),
    ):
        terms |= {"currency": "GBP", **dates}
        if leg == "CLUB":
            await buyer.offer_revise(offer_id=await latest(leg), terms=terms)
        else:
            await buyer.offer_send(deal_id=deal, leg=leg, terms=terms)
        before, part = await latest(leg), tab.part(f"{leg.title()} terms")
        await tab.sees(f"Offer {before.number}, from", part)
        await tab.press("Revise", part)
        await tab.press("Review and send")
        review = tab.page.locator("dialog .recap .lines")
        await review.wait_for()
        assert await review.inner_text() == await part.locator(".lines").inner_text()
        if "conditions" in terms:
            await tab.sees("Sell-on of 12.0625%", review)
            await tab.sees("Condition: Two", review)
        await tab.confirm()
        after = await latest(leg)
        assert after.number == before.number + 1
        assert json.loads(after.terms.json) == json.loads(before.terms.json)


async def test_typed_sums_and_times_are_read_exactly(visit):
    tab = await visit()
    amounts = {
        "1,250,000.5": "1250000.5",
        "12 500": "12500",
        "١٢٬٥٠٠٫٢٥": "12500.25",
        "۱،۵۰۰": "1500",
        "1.5m": "1500000",
        "0.125 M": "125000",
        "750k": "750000",
        "12.125": "12.125",
        **dict.fromkeys(["1,5", "0,500", "1.250.000", "1.250,00", "1e6", "-1", "250.000", "1,5m"]),
    }
    times = {
        "2027-02-02T23:00 Asia/Riyadh": "2027-02-02T20:00:00.000Z",
        "2027-03-28T00:30 Europe/London": "2027-03-28T00:30:00.000Z",
        "2027-10-03T01:30 Australia/Sydney": "2027-10-02T15:30:00.000Z",
    }
    script = """async ([amounts, times]) => {
      const { money, parseAmount } = await import("/console/core/money.js");
      const { instantOf } = await import("/console/core/format.js");
      const large = money({ amount: "999999999999999.99", currency: "EUR" });
      return [amounts.map(parseAmount), times.map((each) => instantOf(...each.split(" "))), large];
    }"""
    assert await tab.page.evaluate(script, [list(amounts), list(times)]) == [
        list(amounts.values()),
        list(times.values()),
        "€999,999,999,999,999.99",
    ]
