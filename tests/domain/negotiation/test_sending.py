from datetime import timedelta

import pytest

from app.domain.language import Language
from app.domain.parties import ActorType
from tests.domain.notation import contract, fee, free, last, refused, renewal


def switch_off(story, *actor_types):
    story.change_settings(barred_from_approaching=frozenset(map(ActorType, actor_types)))


def test_personal_terms_wait_for_the_owning_clubs_consent(story, buyer, seller):
    story.enters_free_window()
    deal = buyer.open(fee())
    with refused("OWNER_CONSENT_REQUIRED"):
        buyer.offer(deal, contract())
    seller.consent(deal)
    buyer.offer(deal, contract())
    assert story.told() == [
        "OFFER_SENT on PERSONAL #1 by ACQUIRING_CLUB: buyer player",
        "LEG_STATE_CHANGED on PERSONAL: seller",
    ]


def test_only_a_legs_two_sides_send_on_it(story, seller, player, admin):
    deal = story.clubs_agreed()
    for send in (seller.offer, player.bid, admin.bid):
        with refused("FORBIDDEN"):
            send(deal, fee())


def test_a_leg_has_one_open_offer(buyer, seller):
    deal = buyer.open(fee())
    for club in (buyer, seller):
        with refused("OFFER_ALREADY_OPEN"):
            club.bid(deal, fee(25))


def test_nothing_is_sent_or_drafted_once_the_deal_is_agreed(story, buyer):
    deal = story.agreed()
    for draft in (False, True):
        with refused("DEAL_NOT_OPEN"):
            buyer.bid(deal, fee(), draft=draft)


def test_an_offer_runs_seven_days_unless_the_admins_set_another_term(story, buyer, rival):
    offer = last(buyer.open(fee()))
    assert (offer.sent_at, offer.expires_at) == (story.now, story.now + timedelta(days=7))
    story.change_settings(offer_days=3)
    assert last(rival.open(fee())).expires_at == story.now + timedelta(days=3)


@pytest.mark.parametrize("span", [timedelta(seconds=1), timedelta(days=365)])
def test_the_sender_sets_the_expiry(story, buyer, span):
    assert last(buyer.open(fee(), expires_at=story.now + span)).expires_at == story.now + span


@pytest.mark.parametrize("span", [timedelta(0), timedelta(days=365, seconds=1)])
def test_an_expiry_lies_in_the_coming_year(story, buyer, span):
    with refused("INVALID", "expiresAt"):
        buyer.open(fee(), expires_at=story.now + span)


def test_a_new_offer_on_an_accepted_leg_lapses_it_and_his_consent(story, buyer, seller, player):
    deal = buyer.open(fee())
    seller.consent(deal)
    accepted = buyer.offer(deal, contract())
    player.accept(deal)
    player.consent(deal)
    buyer.offer(deal, contract(ends="2032-06-30"))
    assert (accepted.state, accepted.lapsed_at) == ("ACCEPTED", story.now)
    assert (deal.person_consent, deal.person_decided_at) == ("PENDING", None)
    assert story.told() == [
        "ACCEPTANCE_LAPSED on PERSONAL #1: buyer player",
        "LEG_STATE_CHANGED on PERSONAL: seller",
        "OFFER_SENT on PERSONAL #2 by ACQUIRING_CLUB: buyer player",
        "LEG_STATE_CHANGED on PERSONAL: seller",
    ]


@pytest.mark.parametrize("barred", ["CLUB", "AGENT", "PROFESSIONAL"])
def test_the_switch_stops_direct_approaches_by_that_type_of_actor_alone(story, barred):
    story.has_no_club()
    story.hires_agent(may_answer=True)
    switch_off(story, barred)
    approaches = {
        "CLUB": lambda: story.buyer.open(free()),
        "AGENT": lambda: story.agent.open(free(), to=story.buyer),
        "PROFESSIONAL": lambda: story.player.open(free(), to=story.rival),
    }
    with refused("DIRECT_APPROACH_DISABLED"):
        approaches.pop(barred)()
    assert [approach().stage for approach in approaches.values()] == ["OPEN", "OPEN"]


def test_the_switch_is_read_when_an_older_draft_is_sent(story, buyer):
    deal = buyer.open(fee(), draft=True)
    switch_off(story, "CLUB")
    with refused("DIRECT_APPROACH_DISABLED"):
        buyer.send_draft(deal)


def test_sent_deals_renewals_and_listings_go_on_under_the_switch(story, buyer, seller, rival):
    deal = buyer.open(fee())
    switch_off(story, "CLUB")
    seller.counter(deal, fee(30))
    buyer.counter(deal, fee(25))
    seller.accept(deal)
    assert buyer.offer(deal, contract()).state == "SENT"
    assert seller.open(renewal()).stage == "OPEN"
    assert rival.open(fee(), through=seller.publish()).stage == "OPEN"


def test_the_switch_stops_a_first_bid_to_a_club_that_did_not_list_him(story, buyer, seller, rival):
    story.enters_free_window()
    direct, listed = buyer.open(free()), rival.open(free(), through=seller.publish())
    switch_off(story, "CLUB")
    with refused("DIRECT_APPROACH_DISABLED"):
        buyer.bid(direct, fee())
    assert rival.bid(listed, fee()).state == "SENT"
    assert seller.bid(direct, fee()).state == "SENT"


def test_an_approach_to_a_club_that_is_no_member_invites_it_without_terms(story, buyer, outsider):
    story.plays_for(outsider)
    deal = buyer.open(fee(), email=" Office@Minato.test ")
    assert (deal.stage, last(deal).state) == ("INVITATION_SENT", "DRAFT")
    assert story.warnings() == ["CLUB_NOT_MEMBER"]
    assert story.told(deal) == [
        "CLUB_INVITED on CLUB #draft by ACQUIRING_CLUB: buyer",
        "CLUB_INVITED: admins",
    ]
    (letter,) = story.dossier.letters
    assert (letter.club_id, letter.address) == (outsider.id, "office@minato.test")
    for language in Language:
        subject, body = letter.mail.subject.text(language), letter.mail.body(language)
        assert "Minato" in subject
        assert not any(secret in subject + body for secret in ("Iker", "20", "North"))


def test_the_typed_address_must_be_one(buyer):
    with refused("INVALID", "invitationEmail"):
        buyer.open(fee(), email="office")


def test_the_offer_is_sent_for_real_once_the_club_has_joined(story, buyer, outsider):
    story.plays_for(outsider)
    deal, invited_at = buyer.open(fee()), story.now
    with refused("CLUB_NOT_MEMBER"):
        buyer.send_draft(deal)
    story.change_club(outsider, is_member=True)
    story.wait(days=1)
    assert story.told() == ["CLUB_JOINED: buyer"]
    buyer.send_draft(deal)
    assert (deal.stage, deal.approached_at) == ("OPEN", invited_at)
    assert story.told() == ["OFFER_SENT on CLUB #1 by ACQUIRING_CLUB: buyer outsider"]


def test_a_bid_in_the_middle_of_talks_invites_his_club_too(story, player, buyer, outsider):
    story.plays_for(outsider, until="2027-06-30")
    deal = player.open(contract(), to=buyer)
    assert buyer.bid(deal, fee()).state == "DRAFT"
    assert deal.stage == "OPEN"
    story.change_club(outsider, is_member=True)
    story.wait(days=1)
    assert story.told() == ["CLUB_JOINED: buyer"]


def test_a_club_that_offered_him_hears_that_the_invited_club_has_joined(story, seller, outsider):
    seller.open(fee(), to=outsider)
    story.change_club(outsider, is_member=True)
    story.wait(days=1)
    assert story.told() == ["CLUB_JOINED: seller"]


def test_nobody_hears_of_a_club_joining_after_the_deal_has_closed(story, seller, outsider):
    seller.withdraw(seller.open(fee(), to=outsider))
    story.change_club(outsider, is_member=True)
    story.wait(days=1)
    assert story.told() == []
