"""The plain path, from listing to registration."""

from tests.support.market import consent_to, fee, personal_offer, wages

TOTALS = "guaranteed { amount } contingent { amount } maximum { amount } notValued { __typename }"


async def test_a_listed_player_is_found_bid_for_agreed_signed_and_registered(
    market, seller, buyer, rival, player, agent, listing
):
    await market.window()
    found = await buyer.query(
        '{ listings(text: "solana IKER") { nodes { id asking { amount } } } }'
    )
    assert found.listings.nodes == [{"id": listing.id, "asking": {"amount": "25000000.00"}}]

    async with agent.subscribe("type leg offer { leg } headline deal { id }") as stream:
        terms = fee(
            10_000_000,
            {"instalments": {"total": "9000000", "count": 3}},
            {"addOn": {"amount": "500000", "trigger": "20 goals", "times": 2}},
            {"sellOn": {"percent": "15", "basis": "PROFIT"}},
        )
        opened = await buyer.deal_open(professional_id=player, listing_id=listing, terms=terms)
        deal = opened.deal
        assert (deal.route, deal.stage) == ("MARKET", "OPEN")
        assert (await seller.offer(opened.offer, f"valuation {{ {TOTALS} }}")).valuation == {
            "guaranteed": {"amount": "19000000.00"},
            "contingent": {"amount": "1000000.00"},
            "maximum": {"amount": "20000000.00"},
            "notValued": [{"__typename": "SellOnLine"}],
        }
        counter = (await seller.offer_counter(offer_id=opened.offer, terms=fee(24_000_000))).offer
        await buyer.offer_accept(offer_id=counter)
        personal = await personal_offer(buyer, deal)
        demand = (await agent.offer_counter(offer_id=personal, terms=wages(1_200_000))).offer
        await buyer.offer_accept(offer_id=demand)
        agreed = await player.consent_give(**consent_to(demand))
        assert (agreed.deal.stage, agreed.warnings) == ("AGREED", [])
        await buyer.deal_sign(deal_id=deal)
        await player.deal_sign(deal_id=deal)
        assert (await buyer.deal_register(deal_id=deal)).deal.stage == "REGISTERED"
        followed = await stream.until("DEAL_REGISTERED")

    assert [(event.type, event.leg, event.offer) for event in followed] == [
        ("DEAL_REACHED_YOU", None, None),
        ("LEG_STATE_CHANGED", "CLUB", None),
        ("LEG_STATE_CHANGED", "CLUB", None),
        ("CONSENT_GIVEN", None, None),
        ("OFFER_SENT", "PERSONAL", {"leg": "PERSONAL"}),
        ("OFFER_COUNTERED", "PERSONAL", {"leg": "PERSONAL"}),
        ("OFFER_ACCEPTED", "PERSONAL", {"leg": "PERSONAL"}),
        ("CONSENT_GIVEN", None, None),
        ("DEAL_AGREED", None, None),
        ("DEAL_SIGNED", None, None),
        ("DEAL_SIGNED", None, None),
        ("DEAL_REGISTERED", None, None),
    ]
    assert (await rival.read("club", buyer, "squad { nodes { id } }")).squad.nodes == [
        {"id": player.id}
    ]
    assert (await rival.read("club", seller, "squad { totalCount }")).squad.total_count == 0
    assert await buyer.professional(
        player, "contractEndsOn yearlySalary { amount } listings { id }"
    ) == {
        "contractEndsOn": "2031-06-30",
        "yearlySalary": {"amount": "1200000.00"},
        "listings": [],
    }
    assert (await rival.deal(deal), await rival.offer(counter)) == (None, None)
    assert (await rival.inbox(), await rival.told()) == ([], [])
