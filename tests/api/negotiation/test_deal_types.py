"""Which kinds of move are open to whom, and which one a deal is."""

from tests.api.negotiation.stories import (
    agreed_fee,
    let_talk,
    loan_wages,
    missing,
    renewal,
)
from tests.support.market import (
    TODAY,
    agree,
    agree_alone,
    bid,
    fee,
    free,
    loan,
    personal_offer,
    wages,
)

BOTH_LEGS_AND_GATES = {
    "CLUB_TERMS",
    "OWNING_CLUB_CONSENT",
    "PERSONAL_TERMS",
    "PROFESSIONAL_CONSENT",
}


async def deal_types(club, person):
    return set((await club.professional(person, "dealTypes")).deal_types)


async def test_the_types_on_offer_follow_the_profile_and_the_contract(
    seller, buyer, player, coach, leaver, free_agent
):
    assert await deal_types(buyer, player) == {"PERMANENT", "LOAN"}
    assert await deal_types(buyer, coach) == {"PERMANENT"}
    assert await deal_types(buyer, leaver) == {"PERMANENT", "LOAN", "FREE"}
    assert await deal_types(buyer, free_agent) == {"FREE"}
    assert "RENEWAL" in await deal_types(seller, player)


async def test_a_permanent_move_needs_both_legs_and_someone_under_contract(
    buyer, coach, free_agent
):
    offer = await bid(buyer, coach)
    assert set(await missing(buyer, offer.deal)) == BOTH_LEGS_AND_GATES
    refusal = await buyer.refused.deal_open(professional_id=free_agent, terms=fee())
    assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"


async def test_a_loan_needs_both_legs_and_a_player_under_contract(buyer, player, coach, free_agent):
    offer = await bid(buyer, player, loan())
    assert set(await missing(buyer, offer.deal)) == BOTH_LEGS_AND_GATES
    for person in (coach, free_agent):
        refusal = await buyer.refused.deal_open(professional_id=person, terms=loan())
        assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"


async def test_a_loan_ends_no_later_than_his_contract(buyer, leaver):
    refusal = await buyer.refused.deal_open(professional_id=leaver, terms=loan(endsOn="2027-07-01"))
    assert refusal.field == ["terms", "endsOn"]
    assert (await bid(buyer, leaver, loan(endsOn="2027-06-30"))).state == "SENT"


async def test_an_unattached_player_is_agreed_on_the_personal_leg_alone(buyer, free_agent):
    deal = await agree_alone(buyer, free_agent, free(startsOn=TODAY))
    assert (deal.stage, deal.club_leg) == ("AGREED", None)
    assert deal.owning_club_gate.state == "NOT_REQUIRED"
    assert (await buyer.deal(deal, "owningClub { id }")).owning_club is None


async def test_a_free_move_starts_after_his_contracts_last_day(buyer, leaver):
    refusal = await buyer.refused.deal_open(
        professional_id=leaver, terms=free(startsOn="2027-06-30")
    )
    assert refusal.field == ["terms", "startsOn"]
    assert (await bid(buyer, leaver, free(startsOn="2027-07-01"))).state == "SENT"


async def test_only_his_own_club_renews_and_years_before_the_contract_ends(seller, buyer, player):
    refusal = await buyer.refused.deal_open(professional_id=player, terms=renewal())
    assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"
    deal = await agree_alone(seller, player, renewal())
    assert (deal.stage, deal.deal_type, deal.club_leg) == ("AGREED", "RENEWAL", None)


async def test_a_club_can_answer_a_bid_with_a_loan_proposal(seller, buyer, offer):
    countered = await seller.offer_counter(offer_id=offer, terms=loan())
    assert countered.deal.deal_type == "LOAN"
    revised = await buyer.offer_counter(offer_id=countered.offer, terms=fee(), draft=True)
    assert revised.deal.deal_type == "LOAN"


async def test_the_accepted_personal_offer_outranks_a_later_offer_as_the_deals_type(
    seller, buyer, player, offer
):
    await let_talk(seller, offer.deal)
    await player.offer_accept(offer_id=await personal_offer(buyer, offer.deal))
    countered = await seller.offer_counter(offer_id=offer, terms=loan())
    assert countered.deal.deal_type == "PERMANENT"


async def test_the_legs_and_gates_needed_follow_the_type(buyer, leaver):
    offer = await bid(buyer, leaver, free())
    assert set(await missing(buyer, offer.deal)) == {"PERSONAL_TERMS", "PROFESSIONAL_CONSENT"}
    await buyer.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee())
    assert set(await missing(buyer, offer.deal)) == BOTH_LEGS_AND_GATES


async def test_a_renewal_never_changes_to_another_type(seller, leaver):
    offer = await bid(seller, leaver, renewal())
    for terms in (free(), wages(), loan_wages()):
        refusal = await leaver.refused.offer_counter(offer_id=offer, terms=terms)
        assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"


async def test_another_type_never_changes_to_a_renewal(seller, buyer, player):
    deal = (await agreed_fee(seller, buyer, player)).deal
    offer = await personal_offer(buyer, deal)
    refusal = await player.refused.offer_counter(offer_id=offer, terms=renewal())
    assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"


async def test_a_transfer_for_no_fee_is_still_a_permanent_move(seller, buyer, player):
    deal = await agree(seller, buyer, player, fee(lines=[]))
    assert (deal.stage, deal.deal_type) == ("AGREED", "PERMANENT")
