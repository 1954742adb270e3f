import pytest

from app.domain.parties import Role
from tests.domain.notation import contract, fee, free, last, refused, renewal


def test_a_direct_bid_goes_to_the_owning_club_and_not_to_the_person(story, buyer, seller, player):
    deal = buyer.open(fee())
    assert (deal.route, deal.stage, deal.season) == ("DIRECT", "OPEN", "2026/27")
    assert (deal.owning_club_id, deal.acquiring_club_id) == (seller.id, buyer.id)
    assert (deal.professional_id, deal.opened_by) == (player.id, "ACQUIRING_CLUB")
    assert (deal.owner_gate, deal.approached_at) == ("PENDING", story.now)
    assert story.told(deal) == ["OFFER_SENT on CLUB #1 by ACQUIRING_CLUB: buyer seller"]
    with refused("NOT_FOUND", "dealId"):
        player.inside(deal)


def test_a_bid_through_a_listing_reaches_the_person_at_once(story, buyer, seller):
    listing = seller.publish()
    deal = buyer.open(fee(), through=listing)
    assert (deal.route, deal.listing_id, deal.owner_gate) == ("MARKET", listing.id, "PENDING")
    assert story.told() == [
        "OFFER_SENT on CLUB #1 by ACQUIRING_CLUB: buyer seller",
        "DEAL_REACHED_YOU: player",
    ]


def test_a_club_that_offers_its_player_has_not_yet_consented(story, seller, buyer):
    deal = seller.open(fee(), to=buyer)
    assert (deal.opened_by, deal.owner_gate) == ("OWNING_CLUB", "PENDING")
    assert story.told() == ["OFFER_SENT on CLUB #1 by OWNING_CLUB: buyer seller"]


def test_a_club_cannot_offer_its_player_on_a_free_move(story, seller, buyer):
    story.enters_free_window()
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType", saying="no club leg"):
        seller.open(free(), to=buyer)


def test_a_free_move_starts_on_the_personal_leg_and_needs_no_club(story, buyer):
    story.has_no_club()
    deal = buyer.open(free())
    assert (deal.owning_club_id, deal.owner_gate) == (None, "NOT_REQUIRED")
    assert story.told() == [
        "DEAL_REACHED_YOU: player",
        "OFFER_SENT on PERSONAL #1 by ACQUIRING_CLUB: buyer player",
    ]


def test_a_renewal_is_between_the_club_and_its_own_person(story, seller):
    deal = seller.open(renewal())
    assert (deal.acquiring_club_id, deal.owner_gate) == (seller.id, "NOT_REQUIRED")
    assert "OFFER_SENT on PERSONAL #1 by ACQUIRING_CLUB: player seller" in story.told()


def test_only_his_club_opens_a_renewal(player, seller):
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType", saying="Only his own club"):
        player.open(renewal(), to=seller)


def test_an_unattached_person_approaches_a_club_himself(story, player, buyer):
    story.has_no_club()
    assert player.open(free(), to=buyer).opened_by == "PROFESSIONAL"
    assert story.told() == ["OFFER_SENT on PERSONAL #1 by PROFESSIONAL: buyer player"]


def test_a_person_under_contract_may_not_open_talks(player, buyer):
    with refused("OWNER_CONSENT_REQUIRED", changes_on="2030-01-01"):
        player.open(contract(), to=buyer)


def test_in_the_free_window_his_club_is_reached_by_the_first_bid(story, player, buyer, seller):
    story.enters_free_window()
    deal = player.open(contract(), to=buyer)
    assert deal.owner_gate == "PENDING"
    with refused("NOT_FOUND", "dealId"):
        seller.inside(deal)
    buyer.bid(deal, fee())
    assert seller.inside(deal).side == "OWNING_CLUB"


def test_whoever_offers_him_names_a_club_that_exists(story, seller):
    with refused("INVALID", "acquiringClubId"):
        seller.open(fee())
    with refused("NOT_FOUND", "acquiringClubId"):
        seller.open(fee(), to=story.agent)


def test_a_club_bids_for_itself_only(buyer, rival):
    with refused("FORBIDDEN"):
        buyer.open(fee(), to=rival)
    assert buyer.negotiator.open(fee(), to=buyer).acquiring_club_id == buyer.id


def test_scouts_admins_and_strangers_open_nothing(story, buyer, admin, agent):
    for seat in (buyer.scout, admin, agent, story.party("stranger", Role.PROFESSIONAL)):
        with refused("FORBIDDEN", saying="opens a deal"):
            seat.open(fee(), to=buyer)


def test_one_opener_has_one_live_deal_for_a_club_and_route(buyer):
    first = buyer.open(fee())
    with refused("DEAL_ALREADY_OPEN") as raised:
        buyer.open(fee(25))
    assert raised.value.deal_id == first.id
    buyer.withdraw(first)
    assert buyer.open(fee(25)).stage == "OPEN"


def test_an_agreed_deal_is_still_live(story, buyer):
    story.agreed()
    with refused("DEAL_ALREADY_OPEN"):
        buyer.open(fee())


def test_another_opener_club_or_route_is_another_deal(buyer, rival, seller):
    deals = [
        buyer.open(fee()),
        buyer.open(fee(), through=seller.publish()),
        rival.open(fee()),
        seller.open(fee(), to=buyer),
        seller.open(fee(), to=rival),
    ]
    assert len({deal.id for deal in deals}) == 5


def test_only_another_club_bids_through_a_listing(seller, buyer):
    listing = seller.publish()
    with refused("INVALID", "listingId"):
        seller.open(fee(), to=buyer, through=listing)
    with refused("INVALID", "listingId"):
        seller.open(renewal(), through=listing)


def test_a_withdrawn_listing_takes_no_bids_even_when_he_is_listed_again(seller, buyer):
    old = seller.publish()
    seller.unlist(old)
    seller.publish()
    with refused("NOT_FOUND", "listingId"):
        buyer.open(fee(), through=old)


def test_his_own_listing_is_for_a_free_move_until_talks_have_begun(story, player, buyer):
    story.enters_free_window()
    listing = player.publish()
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType"):
        buyer.open(fee(), through=listing)
    deal = buyer.open(free(), through=listing)
    assert (deal.route, deal.lister, last(deal).leg) == ("MARKET", "PROFESSIONAL", "PERSONAL")
    assert buyer.bid(deal, fee()).state == "SENT"


@pytest.mark.parametrize(("country", "season"), [("JP", "2027/28"), ("GB-ENG", "2026/27")])
def test_a_deal_takes_its_season_from_the_acquiring_clubs_day(story, country, season):
    story.wait_until("2027-06-30T18:00")
    assert story.club("suitor", "Suitor", country).open(fee()).season == season


def test_a_deal_that_reaches_a_person_with_no_seat_asks_the_admins_to_invite_him(story):
    story.person.has_seat = False
    deal = story.clubs_agreed()
    assert "PERSON_NEEDS_INVITATION: admins" in story.told(deal)
