import pytest

from app.domain.deals import GateKind
from tests.domain.notation import contract, fee, free, last, refused


def test_the_owning_club_may_consent_before_any_fee_is_agreed(story, buyer, seller):
    deal = buyer.open(fee())
    seller.consent(deal)
    assert (deal.owner_gate, deal.person_consent) == ("GRANTED", "PENDING")
    assert story.told() == [
        "CONSENT_GIVEN by OWNING_CLUB: buyer seller",
        "DEAL_REACHED_YOU: player",
    ]
    with refused("INVALID", "gate"):
        seller.consent(deal)


def test_a_gate_is_given_or_refused_by_its_own_side_only(story, buyer, seller, player, admin):
    deal = story.terms_accepted()
    for gate, other in ((GateKind.OWNING_CLUB, player), (GateKind.PROFESSIONAL, seller)):
        for seat in (other, buyer, admin):
            with refused("FORBIDDEN"):
                seat.give(deal, gate, last(deal).id)
            with refused("FORBIDDEN"):
                seat.refuse(deal, gate=gate)


def test_his_consent_names_the_accepted_personal_offer(story, buyer, player):
    deal = story.clubs_agreed()
    bid = last(deal)
    buyer.offer(deal, contract())
    with refused("OFFER_NOT_OPEN", "offerId"):
        player.consent(deal)
    player.accept(deal)
    assert deal.stage == "OPEN"
    with refused("OFFER_NOT_OPEN", "offerId"):
        player.give(deal, GateKind.PROFESSIONAL, bid.id)
    with refused("INVALID", "offerId"):
        player.give(deal, GateKind.PROFESSIONAL, None)
    player.consent(deal)
    assert (deal.person_consent, deal.person_decided_at) == ("GRANTED", story.now)


def test_he_consents_once(story, player, buyer):
    story.enters_free_window()
    deal = player.open(contract(), to=buyer)
    buyer.accept(deal)
    player.consent(deal)
    with refused("INVALID", "gate"):
        player.consent(deal)


def test_an_agent_consents_only_if_the_mandate_says_so(story, agent):
    deal = story.terms_accepted()
    mandate = story.hires_agent(may_answer=True)
    with refused("FORBIDDEN"):
        agent.consent(deal)
    agent.end_mandate(mandate)
    story.hires_agent(may_consent=True)
    agent.consent(deal)
    assert deal.stage == "AGREED"


def test_a_closed_deal_takes_no_consent_and_no_refusal(story, buyer, seller, player):
    deal = story.terms_accepted()
    buyer.withdraw(deal)
    for act in (player.consent, player.refuse, seller.refuse):
        with refused("DEAL_NOT_OPEN"):
            act(deal)


def test_the_owning_clubs_refusal_closes_the_deal_with_its_reason(story, buyer, seller):
    deal = buyer.open(fee())
    with refused("INVALID", "reason"):
        seller.refuse(deal, " ")
    seller.refuse(deal, "Not for sale")
    assert (deal.close_reason, deal.note) == ("CONSENT_REFUSED", "Not for sale")
    assert (deal.owner_gate, deal.owner_decided_at, deal.note_leg) == ("REFUSED", story.now, "CLUB")
    assert story.told() == [
        "CONSENT_REFUSED by OWNING_CLUB: buyer seller",
        "OFFER_WITHDRAWN on CLUB #1: buyer seller",
        "DEAL_CLOSED by OWNING_CLUB: buyer seller",
    ]


def test_the_owning_club_cannot_refuse_after_agreement(story, seller):
    deal = story.agreed()
    with refused("DEAL_NOT_OPEN"):
        seller.refuse(deal)


@pytest.mark.parametrize("reach", ["clubs_agreed", "terms_accepted", "agreed"])
def test_he_can_refuse_in_every_state(story, player, reach):
    deal = getattr(story, reach)()
    story.wait(hours=1)
    player.refuse(deal)
    assert (deal.stage, deal.committed, deal.note_leg) == ("CLOSED", False, "PERSONAL")
    assert (deal.person_consent, deal.person_decided_at) == ("REFUSED", story.now)


def test_he_cannot_refuse_once_he_has_signed(story, player):
    deal = story.agreed()
    player.sign(deal)
    with refused("FORBIDDEN"):
        player.refuse(deal)


def test_the_owning_club_has_no_say_in_a_free_move(story, buyer, seller):
    story.enters_free_window()
    deal = buyer.open(free())
    with refused("INVALID", "gate", saying="NOT_REQUIRED"):
        seller.consent(deal)
    seller.bid(deal, fee())
    for stop in (seller.refuse, seller.withdraw):
        with refused("FORBIDDEN"):
            stop(deal)


def test_an_accepted_fee_does_not_give_the_owners_consent_a_second_time(story, buyer, seller):
    deal, given_at = buyer.open(fee()), story.now
    seller.consent(deal)
    story.wait(days=1)
    seller.accept(deal)
    assert deal.owner_decided_at == given_at
    assert not any("CONSENT_GIVEN" in line for line in story.told())
