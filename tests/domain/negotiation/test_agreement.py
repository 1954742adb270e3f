import pytest

from tests.domain.notation import contract, day, fee, free, last, loan, refused, renewal


def test_the_last_consent_agrees_the_deal_and_all_are_told(story):
    story.hires_agent()
    deal = story.agreed()
    assert (deal.stage, deal.committed, story.warnings()) == ("AGREED", True, [])
    assert story.told() == [
        "CONSENT_GIVEN by PROFESSIONAL: agent buyer player seller",
        "DEAL_AGREED: agent buyer player seller",
    ]


def test_agreement_withdraws_the_offers_that_are_still_open(story, buyer, seller, player):
    story.enters_free_window()
    deal = buyer.open(free())
    bid = seller.bid(deal, fee())
    player.accept(deal.offers[0])
    player.give(deal, player.gate, deal.offers[0].id)
    assert (deal.stage, deal.deal_type, bid.state) == ("AGREED", "FREE", "WITHDRAWN")


def test_agreement_overtakes_his_other_deals_without_naming_the_winner(story, rival, seller):
    lost, invited = rival.open(fee()), seller.open(fee(), to=story.outsider)
    draft = seller.open(fee(), to=rival, draft=True)
    story.agreed()
    assert [deal.close_reason for deal in (lost, invited, draft)] == ["OVERTAKEN"] * 2 + [None]
    assert lost.note is None
    assert story.told(lost) == [
        "OFFER_WITHDRAWN on CLUB #1: rival seller",
        "DEAL_CLOSED: rival seller",
    ]


def test_a_spring_loan_and_a_july_move_can_both_stand(story, rival):
    july = story.terms_accepted(fee(), contract(starts="2027-07-01"), rival)
    spring = story.agreed(loan(), loan())
    story.player.consent(july)
    assert (spring.stage, july.stage) == ("AGREED", "AGREED")


@pytest.mark.parametrize(
    ("first", "second", "overlap"),
    [
        pytest.param(loan(), fee(), True, id="missing dates overlap everything"),
        pytest.param(loan(), fee(starts="2027-06-30"), True, id="one shared day"),
        pytest.param(loan(), fee(starts="2027-07-01"), False, id="the day after a loan"),
        pytest.param(loan(), loan(starts="2027-07-01", ends="2027-12-31"), False, id="two loans"),
        pytest.param(fee(starts="2027-01-20"), fee(starts="2029-07-01"), True, id="no end date"),
        pytest.param(
            fee(starts="2027-01-20", ends="2027-06-30"),
            fee(starts="2027-07-01"),
            False,
            id="two contracts",
        ),
        pytest.param(
            fee(starts="2027-01-20", ends="2027-06-30"),
            loan(starts="2027-07-01", ends="2027-12-31"),
            True,
            id="a later loan rests on the contract that a sale ends",
        ),
    ],
)
def test_which_periods_overlap(buyer, rival, first, second, overlap):
    one, other = buyer.open(first), rival.open(second)
    assert one.overlaps(other) is other.overlaps(one) is overlap


def test_a_committed_person_can_talk_but_not_agree_again(story, rival, player):
    first = story.agreed()
    second = story.terms_accepted(buyer=rival)
    with refused("PERSON_COMMITTED"):
        player.consent(second)
    player.refuse(first)
    player.consent(second)
    assert second.stage == "AGREED"


def test_the_club_acceptance_that_would_agree_a_second_move_fails(story, rival, seller, player):
    story.enters_free_window()
    story.agreed()
    deal = player.open(contract(), to=rival)
    rival.accept(deal)
    player.consent(deal)
    rival.bid(deal, fee())
    with refused("PERSON_COMMITTED"):
        seller.accept(deal)
    seller.consent(deal)
    rival.revise(deal, loan())
    seller.accept(deal)
    assert deal.stage == "OPEN"


def test_he_stays_committed_until_the_registered_deal_takes_effect(story, seller, player):
    first = story.registered()
    second = seller.open(renewal())
    player.accept(second)
    story.wait_until("2027-01-19T23:59:59")
    with refused("PERSON_COMMITTED"):
        player.consent(second)
    story.wait(seconds=1)
    assert not first.committed


def test_accepted_dates_that_no_longer_fit_his_contract_cannot_be_agreed(story, seller, player):
    deal = story.terms_accepted(loan(), loan())
    story.plays_for(seller, until="2027-05-31")
    with refused("TERMS_MISMATCH"):
        player.consent(deal)


def test_a_closed_window_warns_and_never_blocks_agreement(story):
    story.wait_until("2027-03-01T12:00")
    assert story.agreed().stage == "AGREED"
    (warning,) = story.dossier.warnings
    assert (warning.code, warning.changes_on) == ("WINDOW_CLOSED", day("2027-06-15"))


def test_agreement_says_when_no_window_is_on_file(story, rival):
    story.agreed(buyer=rival)
    assert story.warnings() == ["WINDOW_UNKNOWN"]


def test_the_deals_type_is_that_of_its_latest_offer_until_he_accepts(story, buyer, seller, player):
    story.enters_free_window()
    deal = buyer.open(free())
    personal = last(deal)
    seller.bid(deal, fee())
    assert (deal.deal_type, deal.owner_gate) == ("PERMANENT", "PENDING")
    player.accept(personal)
    assert (deal.deal_type, deal.owner_gate) == ("FREE", "NOT_REQUIRED")
