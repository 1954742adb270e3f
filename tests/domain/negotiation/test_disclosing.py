from app.domain.criteria import Criteria
from app.domain.strategy import DataType
from tests.domain.notation import MILLION, eur, fee, free, refused


def test_his_club_shows_one_deals_buyer_a_type_of_data_and_takes_it_back(story, buyer, seller):
    deal = story.clubs_agreed()
    for shown, disclosed in ((True, {"MEDICAL"}), (False, set())):
        seller.show(deal, DataType.MEDICAL, shown)
        assert story.told() == ["DISCLOSURE_CHANGED by OWNING_CLUB: buyer seller"]
        seller.show(deal, DataType.MEDICAL, shown)
        assert (deal.disclosed, story.told()) == (disclosed, [])


def test_nobody_else_discloses_a_contracted_players_data(story, buyer, player, admin):
    deal = story.clubs_agreed()
    for seat in (buyer, player, admin):
        with refused("FORBIDDEN"):
            seat.show(deal)


def test_an_unattached_person_discloses_his_own_and_his_agent_needs_the_mandate(
    story, buyer, player, agent
):
    story.has_no_club()
    story.hires_agent()
    deal = buyer.open(free())
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.show(deal)
    player.show(deal)
    assert story.told() == ["DISCLOSURE_CHANGED by PROFESSIONAL: agent buyer player"]


def test_a_club_that_he_has_left_discloses_nothing(story, buyer, seller):
    story.plays_for(seller, until="2027-01-16")
    deal = buyer.open(free())
    story.wait(days=2)
    with refused("FORBIDDEN"):
        seller.show(deal)


def test_under_the_approval_switch_a_disclosure_needs_an_owner(story, buyer, seller):
    story.change_club(seller, approval_required=True)
    deal = buyer.open(fee())
    with refused("APPROVAL_REQUIRED"):
        seller.negotiator.show(deal)


def test_a_seat_discloses_only_what_it_reads(buyer, seller):
    deal = buyer.open(fee())
    with refused("FORBIDDEN"):
        seller.sporting.show(deal)
    seller.sporting.show(deal, DataType.CONTRACT, True)
    assert deal.disclosed == {"CONTRACT"}


def test_nothing_is_disclosed_in_the_tray(buyer, seller):
    listing = seller.publish(restricted=True, criteria=Criteria(min_value=eur(30 * MILLION)))
    deal = buyer.open(fee(), through=listing)
    with refused("INVALID", "dealId"):
        seller.show(deal)


def test_nothing_is_disclosed_once_the_deal_has_taken_effect(story, seller):
    deal = story.on_loan()
    with refused("INVALID", "dealId"):
        seller.show(deal)
