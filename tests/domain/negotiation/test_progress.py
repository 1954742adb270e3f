from datetime import timedelta

from app.domain.calendar import FOREVER
from app.domain.negotiation.progress import missing
from app.domain.negotiation.seating import places
from app.domain.words import Leg
from tests.domain.notation import contract, fee, free, renewal
from tests.domain.story import START

NEXT_WEEK = START + timedelta(days=7)


def lacks(seat, deal):
    found = missing(deal, seat.inside(deal).side)
    return {each.requirement: " ".join(each.sides) for each in found}


def seated(story, deal, fact):
    found = places(story.dossier, deal)
    assert all(place.deal_id == deal.id for place in found)
    return {story.name_of(place.party_id): getattr(place, fact) for place in found}


def owing(story, deal):
    return {name: until for name, until in seated(story, deal, "owes_until").items() if until}


def test_a_deal_lists_what_is_missing_and_whose_move_it_is(buyer):
    assert lacks(buyer, buyer.open(fee())) == {
        "CLUB_TERMS": "OWNING_CLUB",
        "OWNING_CLUB_CONSENT": "OWNING_CLUB",
        "PERSONAL_TERMS": "ACQUIRING_CLUB PROFESSIONAL",
        "PROFESSIONAL_CONSENT": "PROFESSIONAL",
    }


def test_an_onlooker_does_not_learn_whose_turn_it_is(story, buyer, seller):
    deal = story.clubs_agreed()
    buyer.offer(deal, contract())
    assert lacks(buyer, deal)["PERSONAL_TERMS"] == "PROFESSIONAL"
    assert lacks(seller, deal)["PERSONAL_TERMS"] == "ACQUIRING_CLUB PROFESSIONAL"


def test_his_old_club_does_not_follow_the_terms_of_a_free_move(story, buyer, seller):
    story.enters_free_window()
    deal = buyer.open(free())
    assert set(lacks(buyer, deal)) == {"PERSONAL_TERMS", "PROFESSIONAL_CONSENT"}
    assert set(lacks(seller, deal)) == {"PROFESSIONAL_CONSENT"}
    assert seated(story, deal, "personal_sight")["seller"] == "NONE"
    assert seated(story, deal, "club_sight")["player"] == "STATE"


def test_an_agreed_deal_lacks_signatures_and_registration(story, buyer, player):
    deal = story.agreed()
    assert lacks(buyer, deal) == {
        "CLUB_SIGNATURE": "ACQUIRING_CLUB",
        "PROFESSIONAL_SIGNATURE": "PROFESSIONAL",
        "REGISTRATION": "ACQUIRING_CLUB",
    }
    player.sign(deal)
    assert set(lacks(buyer, deal)) == {"CLUB_SIGNATURE", "REGISTRATION"}
    assert set(seated(story, deal, "box").values()) == {"AGREED"}


def test_a_closed_deal_lacks_nothing_and_is_nobodys_work(story, buyer):
    deal = story.clubs_agreed()
    buyer.offer(deal, contract(), draft=True)
    buyer.withdraw(deal)
    assert (lacks(buyer, deal), owing(story, deal)) == ({}, {})
    assert set(seated(story, deal, "box").values()) == {"FINISHED"}
    assert not any(seated(story, deal, "has_draft").values())


def test_a_deal_seats_those_whom_it_has_reached_and_the_admins_once_sent(story, buyer, seller):
    mandate = story.hires_agent()
    deal = buyer.open(fee(), draft=True)
    assert seated(story, deal, "box") == {"buyer": "DRAFTS"}
    buyer.send_draft(deal)
    assert seated(story, deal, "box") == dict.fromkeys(("buyer", "seller", "admins"), "WAITING")
    seller.consent(deal)
    assert seated(story, deal, "side") == {
        "buyer": "ACQUIRING_CLUB",
        "seller": "OWNING_CLUB",
        "player": "PROFESSIONAL",
        "agent": "PROFESSIONAL",
        "admins": None,
    }
    mandates = seated(story, deal, "mandate_id")
    assert (mandates["agent"], mandates["player"]) == (mandate.id, None)


def test_a_legs_sides_read_all_of_it_and_the_others_its_state(story):
    deal = story.terms_accepted()
    both = {"buyer": "FULL", "admins": "STATE"}
    assert seated(story, deal, "club_sight") == both | {"seller": "FULL", "player": "STATE"}
    assert seated(story, deal, "personal_sight") == both | {"seller": "STATE", "player": "FULL"}


def test_a_draft_shows_on_its_authors_side_alone(story, buyer, seller):
    deal = buyer.open(fee())
    seller.counter(deal, fee(30), draft=True)
    assert seated(story, deal, "has_draft") == {"seller": True, "buyer": False, "admins": False}


def test_the_work_passes_from_side_to_side(story, buyer, seller, player):
    deal = buyer.open(fee())
    assert owing(story, deal) == {"seller": NEXT_WEEK}
    seller.accept(deal)
    assert owing(story, deal) == {"buyer": FOREVER}
    buyer.offer(deal, contract())
    assert owing(story, deal) == {"player": NEXT_WEEK}
    player.accept(deal)
    assert owing(story, deal) == {"player": FOREVER}
    player.consent(deal)
    assert owing(story, deal) == {}


def test_a_club_owes_work_until_the_last_of_its_offers_expires(story, buyer, seller, player):
    deal = seller.open(fee(), to=buyer)
    seller.consent(deal)
    story.wait(days=1)
    player.offer(deal, contract())
    assert owing(story, deal) == {"buyer": NEXT_WEEK + timedelta(days=1)}


def test_once_he_has_consented_the_buyer_must_bid(story, buyer, player):
    story.enters_free_window()
    deal = player.open(contract(), to=buyer)
    buyer.accept(deal)
    player.consent(deal)
    assert owing(story, deal) == {"buyer": FOREVER}


def test_a_renewal_asks_for_no_bid(story, seller, player):
    deal = seller.open(renewal())
    player.accept(deal)
    assert owing(story, deal) == {"player": FOREVER}


def test_a_frozen_deal_is_nobodys_work(story, buyer, seller):
    listing = seller.publish()
    deal = buyer.open(fee(), through=listing)
    seller.unlist(listing)
    assert owing(story, deal) == {}


def test_a_draft_is_work_only_while_it_awaits_an_owner(story, buyer, seller):
    story.change_club(buyer, approval_required=True)
    deal = buyer.open(fee())
    buyer.negotiator.revise(deal, fee(21), draft=True)
    assert "buyer" not in owing(story, deal)
    buyer.negotiator.send_draft(deal)
    assert owing(story, deal) == {"buyer": FOREVER, "seller": NEXT_WEEK}


def test_an_invitation_becomes_the_senders_work_when_the_club_joins(story, seller, outsider):
    deal = seller.open(fee(), to=outsider)
    assert owing(story, deal) == {}
    story.change_club(outsider, is_member=True)
    story.wait()
    assert owing(story, deal) == {"seller": FOREVER}


def test_the_buyer_is_a_counterparty_only_in_live_talks_that_his_club_knows_of(
    story, buyer, rival, seller, player
):
    story.enters_free_window()
    secret, draft = player.open(free(), to=rival), rival.open(fee(), draft=True)
    assert (secret.counterparty_until, draft.counterparty_until) == (None, None)
    deals = [buyer.open(fee()), seller.open(renewal())]
    assert [deal.counterparty_until for deal in deals] == [FOREVER, FOREVER]
    buyer.withdraw(deals[0])
    assert deals[0].counterparty_until is None
    assert story.agreed().counterparty_until == FOREVER


def test_an_unattached_person_has_no_club_that_must_know(story, buyer):
    story.has_no_club()
    assert buyer.open(free()).counterparty_until == FOREVER


def test_a_deal_whose_only_draft_was_discarded_describes_no_move(buyer):
    deal = buyer.open(fee(starts="2027-01-20"), draft=True)
    buyer.take_back(deal)
    assert (deal.deal_type, deal.starts_on, deal.ends_on) == (None, None, None)
    assert deal.owner_gate == "NOT_REQUIRED"


def test_an_open_question_is_work_for_the_other_side_of_its_leg_alone(story, buyer, seller):
    deal = story.clubs_agreed()
    buyer.offer(deal, contract())
    question = seller.ask(deal, Leg.CLUB, "When is the medical?")
    assert owing(story, deal) == {"buyer": FOREVER, "player": NEXT_WEEK}
    buyer.answer(deal, question, "On Monday.")
    assert owing(story, deal) == {"player": NEXT_WEEK}
