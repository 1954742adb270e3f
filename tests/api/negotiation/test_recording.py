"""A club's word about a contract never stands in for consent."""

from tests.api.negotiation.stories import ending, lend
from tests.support.market import agree, bid, eur, free, register

REQUESTS = """{ contractRequests { nodes {
    id professional { name } club { name } isOwnClub endsOn yearlySalary { amount } } } }"""


def held_by(club, until, **more):
    return {"clubId": club.id, "endsOn": until, **more}


async def state(club, person, until, **more):
    contract = held_by(club, until, **more)
    return (await club.contract_record(professional_id=person, contract=contract)).request


async def waiting(viewer):
    return (await viewer.query(REQUESTS)).contract_requests.nodes


async def place(viewer, person):
    seen = await viewer.professional(person, "club { name } contractEndsOn")
    return seen.club and seen.club.name, seen.contract_ends_on


async def test_a_club_corrects_the_contract_of_someone_with_no_seat_at_once(market, seller):
    youth = await market.record("Youth", seller, contract={"yearlySalary": eur(5)})
    assert await state(seller, youth, "2031-06-30") is None
    seen = await seller.professional(youth, "contractEndsOn yearlySalary { amount }")
    assert (seen.contract_ends_on, seen.yearly_salary.amount) == ("2031-06-30", "5.00")


async def test_an_extension_waits_for_him_and_then_closes_the_free_move(seller, buyer, leaver):
    offer = await bid(buyer, leaver, free())
    request = await state(seller, leaver, "2031-06-30")
    assert await place(seller, leaver) == ("Puerto Alto", "2027-06-30")
    assert (await leaver.told())[-1] == "CONTRACT_RECORD_REQUESTED"
    assert (await seller.refused.contract_request_confirm(id=request)).code == "FORBIDDEN"
    await leaver.contract_request_confirm(id=request)
    assert await place(seller, leaver) == ("Puerto Alto", "2031-06-30")
    assert await ending(buyer, offer.deal) == ("CLOSED", "CONTRACT_CHANGED")
    assert "CONTRACT_RECORDED" in await seller.told()
    assert await waiting(leaver) == []


async def test_he_may_confirm_and_each_club_concerned_may_decline(admin, seller, buyer, player):
    await state(buyer, player, "2031-06-30")
    query = "{ contractRequests { nodes { actions } } }"
    both = ["CONFIRM", "DECLINE"]
    for viewer, actions in {
        player: both,
        admin: both,
        seller: ["DECLINE"],
        buyer: ["DECLINE"],
    }.items():
        assert (await viewer.query(query)).contract_requests.nodes == [{"actions": actions}]


async def test_a_nearer_last_day_is_an_early_end_and_waits_too(seller, player):
    request = await state(seller, player, "2027-01-11")
    await player.contract_request_decline(id=request)
    assert await place(seller, player) == ("Puerto Alto", "2030-06-30")
    assert (await seller.told())[-1] == "CONTRACT_RECORD_DECLINED"
    past = held_by(seller, "2027-01-09")
    refusal = await seller.refused.contract_record(professional_id=player, contract=past)
    assert refusal.field == ["contract", "endsOn"]


async def test_he_confirms_only_the_terms_that_he_read(seller, player):
    first = await state(seller, player, "2031-06-30")
    assert await state(seller, player, "2031-06-30") == first
    second = await state(seller, player, "2035-06-30")
    assert (await player.refused.contract_request_confirm(id=first)).code == "NOT_FOUND"
    assert [each.id for each in await waiting(player)] == [second.id]
    assert (await player.told()).count("CONTRACT_RECORD_REQUESTED") == 2


async def test_taking_another_clubs_person_waits_and_his_club_is_told(
    market, admin, seller, buyer, rival
):
    youth = await market.record("Youth", seller)
    offer = await bid(rival, youth)
    request = await state(buyer, youth, "2031-06-30", yearlySalary=eur(7))
    assert await place(seller, youth) == ("Puerto Alto", "2030-06-30")
    assert (await seller.told())[-1] == (await admin.told())[-1] == "CONTRACT_RECORD_REQUESTED"
    read = [(await waiting(viewer))[0] for viewer in (buyer, admin, seller)]
    assert [(each.ends_on, bool(each.yearly_salary)) for each in read] == [
        ("2031-06-30", True),
        ("2031-06-30", False),
        (None, False),
    ]
    assert await waiting(rival) == []
    await admin.contract_request_confirm(id=request)
    assert await place(buyer, youth) == ("Northbridge", "2031-06-30")
    assert await ending(rival, offer.deal) == ("CLOSED", "CONTRACT_CHANGED")
    assert "CONTRACT_ENDED" in await seller.told()


async def test_an_unattached_person_waits_only_if_he_has_a_seat(market, buyer, rival):
    seatless, seated = await market.record("Seatless"), await market.person("Seated")
    assert await state(buyer, seatless, "2029-06-30") is None
    assert await place(buyer, seatless) == ("Northbridge", "2029-06-30")
    ours, theirs = [await state(club, seated, "2029-06-30") for club in (buyer, rival)]
    assert await place(buyer, seated) == (None, None)
    await seated.contract_request_confirm(id=ours)
    assert await place(buyer, seated) == ("Northbridge", "2029-06-30")
    assert (await seated.refused.contract_request_confirm(id=theirs)).code == "NOT_FOUND"


async def test_a_request_lapses_with_the_contract_that_it_was_made_against(clock, seller, leaver):
    request = await state(seller, leaver, "2031-06-30")
    clock.set("2027-07-01T12:00Z")
    assert await waiting(leaver) == []
    assert (await leaver.refused.contract_request_confirm(id=request)).code == "NOT_FOUND"


async def test_an_agreed_move_holds_against_any_record(market, admin, seller, buyer, rival, player):
    extension = await state(seller, player, "2031-06-30")
    deal = await agree(seller, buyer, player)
    for request in (extension, await state(rival, player, "2031-06-30")):
        refusal = await player.refused.contract_request_confirm(id=request)
        assert refusal.code == "PERSON_COMMITTED"
    await market.window()
    await register(buyer, player, deal)
    longer = held_by(buyer, "2035-06-30")
    refusal = await buyer.refused.contract_record(professional_id=player, contract=longer)
    assert "only a renewal" in refusal.message
    request = await state(rival, player, "2031-06-30")
    assert (await player.refused.contract_request_confirm(id=request)).code == "FORBIDDEN"


async def test_a_contract_cannot_end_before_his_loan(market, seller, buyer, player):
    await market.window()
    await lend(market, seller, buyer, player)
    shorter = held_by(seller, "2027-03-31")
    refusal = await seller.refused.contract_record(professional_id=player, contract=shorter)
    assert refusal.code == "ON_LOAN"


async def test_an_agent_is_told_of_a_clients_contract_only_while_the_mandate_runs(
    market, seller, player
):
    agent = await market.agent(player)
    await state(seller, player, "2031-06-30")
    assert await agent.told() == ["CONTRACT_RECORD_REQUESTED"]
    await player.mandate_end(id=agent.mandate)
    assert await agent.told() == []
