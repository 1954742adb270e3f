from dataclasses import replace

import pytest

from app.domain.negotiation import fulfilling
from app.domain.negotiation.progress import missing
from app.domain.parties import Tier
from app.domain.words import Leg, Side
from tests.domain.notation import contract, day, fee, free, refused

SOON = day("2027-01-18")
BUYER, SELLER, HE = Side.ACQUIRING_CLUB, Side.OWNING_CLUB, Side.PROFESSIONAL


def do(seat, command, milestone, *arguments):
    def run():
        me = seat.inside(next(d for d in seat.story.dossier.deals if d.id == milestone.deal_id))
        return command(me, fulfilling.find(me, milestone.id), *arguments)

    return seat.story.run(run)


def meet(seat, milestone):
    do(seat, fulfilling.meet, milestone, None)


def fail(seat, milestone, reason="His knee"):
    do(seat, fulfilling.fail, milestone, reason)


def can(seat, milestone):
    return set(do(seat, fulfilling.milestone_actions, milestone))


def add(seat, deal, leg=Leg.CLUB, responsible=BUYER, title="Permit", condition=False):
    details = leg, title, SOON, responsible, condition
    seat.story.run(lambda: fulfilling.add(seat.inside(deal), *details))
    return deal.milestones_on(leg)[-1]


def lacking(deal, side, tier=Tier.FULL):
    every = missing(deal, side, tier)
    return {each.requirement: each.sides for each in every if "CONDITIONS" in each.requirement}


@pytest.fixture
def deal(story):
    return story.agreed(fee(conditions=("Medical",)), replace(contract(), conditions=("Visa",)))


@pytest.fixture
def medical(deal):
    return deal.club_milestones[0]


@pytest.fixture
def visa(deal):
    return deal.personal_milestones[0]


def test_each_legs_conditions_become_its_milestones_at_agreement(medical, visa):
    assert [(m.leg, m.title, m.state) for m in (medical, visa)] == [
        ("CLUB", "Medical", "PENDING"),
        ("PERSONAL", "Visa", "PENDING"),
    ]
    assert (medical.due_on, medical.responsible) == (day("2027-01-20"), BUYER)


def test_registration_waits_until_both_sides_have_met_every_condition(
    story, deal, medical, visa, buyer, seller, player
):
    story.signed(deal)
    for seat, condition in ((buyer, medical), (seller, medical), (player, visa), (buyer, visa)):
        with refused("CONDITION_NOT_MET"):
            buyer.register(deal)
        meet(seat, condition)
    assert story.told() == ["MILESTONE_MET on PERSONAL by ACQUIRING_CLUB: buyer player"]
    buyer.register(deal)
    assert deal.stage == "REGISTERED"


def test_nobody_walks_out_on_his_own_word(story, deal, medical, buyer, seller):
    with refused("INVALID", "reason"):
        fail(buyer, medical, " ")
    fail(buyer, medical)
    assert story.told() == ["CONDITION_REPORTED on CLUB by ACQUIRING_CLUB: buyer seller"]
    with refused("INVALID", "milestoneId"):
        fail(buyer.negotiator, medical)
    meet(seller, medical)
    assert (deal.stage, deal.club_milestones[0].state) == ("AGREED", "PENDING")
    fail(seller, medical, "We accept the scan")
    assert (deal.close_reason, deal.committed) == ("CONDITION_FAILED", False)
    assert (deal.note, deal.note_leg) == ("His knee", "CLUB")
    assert story.told() == [
        "MILESTONE_FAILED on CLUB by OWNING_CLUB: buyer seller",
        "DEAL_CLOSED: buyer player seller",
    ]
    assert can(buyer, medical) == set()


def test_a_side_that_changes_its_word_no_longer_stands_by_the_first(deal, medical, buyer, seller):
    fail(buyer, medical)
    meet(buyer, medical)
    fail(seller, medical)
    assert deal.stage == "AGREED"


def test_a_met_condition_cannot_be_failed_later(medical, buyer, seller):
    meet(buyer, medical)
    meet(seller, medical)
    with refused("INVALID", "milestoneId"):
        fail(buyer, medical)


def test_an_admin_upholds_one_sides_word_on_a_referred_leg(deal, medical, buyer, admin):
    fail(buyer, medical)
    with refused("NOT_FOUND", "milestoneId"):
        fail(admin, medical)
    buyer.refer(deal, Leg.CLUB)
    assert can(admin, medical) == {"FAIL"}
    fail(admin, medical, "The scan is clear evidence")
    assert deal.close_reason == "CONDITION_FAILED"


def test_a_condition_is_unknown_off_its_leg(deal, medical, visa, buyer, seller, player):
    for seat, condition in ((seller, visa), (buyer.sporting, visa), (player, medical)):
        with refused("NOT_FOUND", "milestoneId"):
            meet(seat, condition)
    meet(buyer, medical)
    assert lacking(deal, BUYER) == {
        "CLUB_CONDITIONS": (SELLER,),
        "PERSONAL_CONDITIONS": (BUYER, HE),
    }
    assert lacking(deal, SELLER) == lacking(deal, BUYER, Tier.SPORTING)
    assert list(lacking(deal, SELLER)) == ["CLUB_CONDITIONS"]
    assert list(lacking(deal, HE)) == ["PERSONAL_CONDITIONS"]
    assert lacking(deal, None) == {}
    fail(seller, medical)
    assert lacking(deal, SELLER) == {"CLUB_CONDITIONS": (BUYER, SELLER)}


def test_a_seat_that_cannot_read_every_condition_does_not_register(story, buyer):
    deal = story.signed()
    with refused("FORBIDDEN"):
        buyer.sporting.register(deal)


def test_a_word_on_a_condition_needs_approval_and_a_mandate(story, medical, visa, buyer, agent):
    story.change_club(buyer, approval_required=True)
    story.hires_agent()
    with refused("APPROVAL_REQUIRED"):
        meet(buyer.negotiator, medical)
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        fail(agent, visa)


def test_a_later_condition_binds_only_once_the_other_side_accepts(story, buyer, seller):
    deal = story.agreed()
    later = add(buyer, deal, condition=True)
    assert story.told() == ["CONDITION_PROPOSED on CLUB by ACQUIRING_CLUB: buyer seller"]
    assert (can(buyer, later), can(seller, later)) == ({"REMOVE"}, {"ACCEPT", "REMOVE"})
    assert lacking(deal, BUYER) == {}
    do(seller, fulfilling.accept, later)
    assert can(buyer, later) == {"PLAN", "MEET", "FAIL"}
    with refused("CONDITION_NOT_MET"):
        buyer.register(story.signed(deal))


def test_once_he_has_signed_no_condition_is_added_or_accepted(story, buyer, seller):
    deal = story.agreed()
    later = add(seller, deal, condition=True)
    story.signed(deal)
    with refused("FORBIDDEN"):
        do(buyer, fulfilling.accept, later)
    with refused("FORBIDDEN"):
        add(buyer, deal, condition=True)
    buyer.register(deal)
    assert deal.stage == "REGISTERED"


def test_a_plain_milestone_is_its_responsible_sides_and_decides_nothing(story, buyer, seller):
    deal = story.agreed()
    permit, certificate = add(seller, deal), add(buyer, deal, title="Transfer certificate")
    assert can(seller, permit) == {"PLAN", "REMOVE"}
    fail(buyer, permit)
    story.registered(deal)
    do(buyer, fulfilling.plan, certificate, day("2027-02-01"), SELLER)
    meet(seller, certificate)
    assert [(each.state, each.due_on) for each in deal.club_milestones] == [
        ("FAILED", SOON),
        ("MET", day("2027-02-01")),
    ]
    assert can(seller, certificate) == set()


def test_a_leg_holds_twenty_milestones_whatever_the_other_holds(story, buyer, seller):
    deal = story.agreed()
    first, *_ = [add(buyer, deal) for _ in range(20)]
    with refused("INVALID", "leg", saying="20 milestones"):
        add(seller, deal)
    add(buyer, deal, Leg.PERSONAL)
    do(seller, fulfilling.remove, first)
    add(seller, deal)
    assert (len(deal.club_milestones), len(deal.personal_milestones)) == (20, 1)


def test_a_milestone_needs_an_agreed_leg_a_title_and_one_of_its_sides(story, buyer):
    story.has_no_club()
    deal = buyer.open(free())
    with refused("DEAL_NOT_OPEN"):
        add(buyer, deal, Leg.PERSONAL)
    story.player.accept(deal)
    story.player.consent(deal)
    with refused("INVALID", "leg"):
        add(buyer, deal, Leg.CLUB)
    with refused("INVALID", "title"):
        add(buyer, deal, Leg.PERSONAL, title=" ")
    with refused("INVALID", "responsible"):
        add(buyer, deal, Leg.PERSONAL, SELLER)
    with refused("INVALID", "responsible"):
        do(buyer, fulfilling.plan, add(buyer, deal, Leg.PERSONAL), SOON, SELLER)


def test_each_change_to_a_milestone_is_announced_on_its_leg(story, buyer, seller):
    def announced():
        (event,) = story.dossier.events
        return event.type

    deal = story.agreed()
    do(seller, fulfilling.accept, add(buyer, deal, condition=True))
    assert announced() == "MILESTONE_ADDED"
    permit = add(buyer, deal)
    assert announced() == "MILESTONE_ADDED"
    do(seller, fulfilling.plan, permit, SOON, SELLER)
    assert announced() == "MILESTONE_PLANNED"
    do(seller, fulfilling.remove, permit)
    assert story.told() == ["MILESTONE_REMOVED on CLUB by OWNING_CLUB: buyer seller"]


def test_a_condition_is_not_accepted_twice_planned_early_or_removed_late(deal, medical, buyer):
    later = add(buyer, deal, condition=True)
    with refused("NOT_YOUR_TURN"):
        do(buyer, fulfilling.accept, later)
    with refused("INVALID", "milestoneId"):
        do(buyer, fulfilling.accept, medical)
    with refused("INVALID", "milestoneId"):
        do(buyer, fulfilling.plan, later, SOON, BUYER)
    with refused("FORBIDDEN", saying="agreed condition stays"):
        do(buyer, fulfilling.remove, medical)


def test_under_approval_a_negotiator_handles_plain_milestones_but_adds_no_condition(story, buyer):
    deal = story.agreed()
    story.change_club(buyer, approval_required=True)
    with refused("APPROVAL_REQUIRED"):
        add(buyer.negotiator, deal, condition=True)
    meet(buyer.negotiator, add(buyer.negotiator, deal))
    assert [each.state for each in deal.club_milestones] == ["MET"]


def test_a_closed_deals_milestones_stay_as_they_are(deal, medical, buyer, seller, admin):
    permit = add(buyer, deal)
    buyer.refer(deal, Leg.CLUB)
    meet(seller, medical)
    fail(buyer, medical)
    fail(admin, medical, "The scan is clear evidence")
    assert (deal.note, can(buyer, permit)) == ("His knee", set())
