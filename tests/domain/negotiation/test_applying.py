"""Answering the buyer's need, and being taken up."""

from dataclasses import replace

import pytest

from app.domain.criteria import Criteria
from app.domain.needs import Need, NeedState
from app.domain.negotiation import applying
from app.domain.negotiation.applying import Candidate
from app.domain.negotiation.proposing import Proposal
from app.domain.parties import ActorType
from tests.domain.notation import contract, eur, fee, free, refused

FACTS = {"POSITION": "CB", "AGE": 26}


@pytest.fixture
def need(story, buyer):
    return Need(
        id=story.new_id(), club_id=buyer.id, name="A back", season="2026/27", state=NeedState.OPEN
    )


def wanting(need, **criteria):
    return replace(need, criteria=Criteria(**criteria))


def apply(seat, need, asking=None, earlier=()):
    story = seat.story
    candidate = Candidate(story.dossier, FACTS, earlier)
    return story.run(
        lambda: applying.apply(candidate, seat.actor, need, story.buyer.id, [], asking, "Quick.")
    )


def end(command, seat, application, need):
    story = seat.story
    story.run(lambda: command(story.dossier, seat.actor, application, need, story.buyer.id))


def take_up(seat, application, need, terms):
    dossier, proposal = seat.story.dossier, Proposal(terms)
    return seat.story.run(
        lambda: applying.take_up(dossier, seat.actor, application, need, proposal)
    )


def can(seat, application, need):
    return applying.application_actions(seat.story.dossier, seat.actor, application, need)


def test_his_club_offers_him_unknown_to_him_and_that_opens_the_club_leg(story, seller, buyer, need):
    offered = apply(seller, need, eur(9))
    assert (offered.kind, offered.asking, offered.note) == ("OFFER", eur(9), "Quick.")
    assert story.told() == ["APPLICATION_MADE: buyer seller"]
    assert take_up(buyer, offered, need, fee()).leg == "CLUB"
    (deal,) = story.dossier.deals
    assert (deal.route, deal.need_id, deal.taken_up_from) == ("MARKET", need.id, "OFFER")
    assert can(buyer, offered, need) == ["DECLINE"]


def test_he_nominates_himself_unknown_to_his_club_once_he_may_talk(story, player, buyer, need):
    with refused("OWNER_CONSENT_REQUIRED", changes_on="2030-01-01"):
        apply(player, need)
    story.enters_free_window()
    with refused("INVALID", "asking"):
        apply(player, need, eur(9))
    nominated = apply(player, need)
    assert story.told() == ["APPLICATION_MADE: buyer player"]
    assert take_up(buyer, nominated, need, free()).leg == "PERSONAL"


def test_a_permission_that_names_the_club_is_no_key_to_its_anonymous_need(
    seller, buyer, player, need
):
    seller.permit([buyer])
    assert apply(player, need).kind == "NOMINATION"
    with refused("OWNER_CONSENT_REQUIRED", changes_on="2030-01-01"):
        apply(player, replace(need, club_id=None))


def test_strangers_the_roster_and_seats_that_read_no_pay_cannot_apply(
    story, seller, buyer, rival, player, need
):
    for seat in (rival, seller.scout, seller.sporting):
        with refused("FORBIDDEN"):
            apply(seat, wanting(need, max_yearly_salary=eur(1)))
    story.on_loan()
    for seat in (seller, player):
        with refused("FORBIDDEN", saying="roster"):
            apply(seat, need)


def test_only_a_missed_required_criterion_refuses_and_the_rest_rank_and_flag(story, seller, need):
    with refused("CRITERION_MISSED", saying="required") as raised:
        apply(seller, wanting(need, max_asking=eur(8)), eur(9))
    assert raised.value.rule == "ASKING"
    mixed = wanting(need, positions=("CB",), max_age=23, foot="LEFT", preferred=("POSITION", "AGE"))
    offered = apply(seller, mixed)
    assert (offered.preferred_met, offered.shortfall, offered.flagged) == (1, 1, True)
    assert [each.rule for each in story.dossier.warnings] == ["AGE", "FOOT"]
    plain = apply(seller, wanting(need, positions=("CB",)))
    assert (plain.preferred_met, plain.shortfall, plain.flagged) == (0, 0, False)


def test_a_side_applies_again_after_withdrawing_but_not_after_a_refusal(seller, buyer, need):
    first = apply(seller, need)
    end(applying.withdraw, seller, first, need)
    second = apply(seller, need, earlier=[first])
    end(applying.decline, buyer, second, need)
    assert can(seller, second, need) == can(buyer, second, need) == []
    with refused("INVALID", "professionalId"):
        apply(seller, need, earlier=[first, second])


def test_each_side_has_its_own_actions_and_the_deadline_stops_only_applying(
    seller, buyer, player, need
):
    offered, expired = apply(seller, need), replace(need, state=NeedState.EXPIRED)
    seats = (buyer, seller, player, buyer.scout)
    actions = [can(seat, offered, expired) for seat in seats]
    assert actions == [["TAKE_UP", "DECLINE"], ["WITHDRAW"], [], []]
    assert can(buyer, offered, replace(need, state=NeedState.FILLED)) == ["DECLINE"]
    with refused("NEED_NOT_OPEN"):
        apply(seller, expired)


def test_he_is_not_taken_up_once_his_side_has_lost_the_right(
    story, seller, buyer, rival, player, need
):
    seller.permit()
    offered, nominated = apply(seller, need), apply(player, need)
    story.plays_for(rival)
    assert can(buyer, offered, need) == ["DECLINE"]
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType", saying="no longer open talks"):
        take_up(buyer, nominated, need, contract())


def test_a_need_lists_what_each_seat_can_do(story, seller, buyer, player, need):
    def actions(seat, need):
        himself = [Candidate(story.dossier, FACTS, [])] if seat is player else []
        return applying.need_actions(need, seat.actor, himself, [])

    saved = replace(need, state=NeedState.SAVED)
    assert actions(buyer, saved) == ["UPDATE", "PUBLISH", "FILL", "WITHDRAW"]
    assert actions(buyer, need) == ["UPDATE", "FILL", "WITHDRAW"]
    assert [actions(seat, need) for seat in (seller, seller.scout, player)] == [["OFFER"], [], []]
    story.enters_free_window()
    assert actions(player, need) == ["NOMINATE"]


def test_only_its_own_side_withdraws_it_and_only_the_publisher_declines_it(
    story, seller, buyer, player, agent, need
):
    seller.permit()
    story.hires_agent()
    offered, nominated = apply(seller, need), apply(player, need)
    assert (offered.professional_id, offered.applied_at) == (player.id, story.now)
    for command, seat, application in (
        (applying.withdraw, buyer, offered),
        (applying.withdraw, seller, nominated),
        (applying.decline, seller, offered),
    ):
        with refused("FORBIDDEN"):
            end(command, seat, application, need)
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        end(applying.withdraw, agent, nominated, need)
    end(applying.withdraw, player, nominated, need)
    assert story.told() == ["APPLICATION_WITHDRAWN: agent buyer player"]
    end(applying.decline, buyer, offered, need)
    assert story.told() == ["APPLICATION_DECLINED: buyer seller"]
    assert story.dossier.events[0].application_id == offered.id != nominated.id


def test_an_agent_nominates_only_if_he_may_act_alone(story, agent, need):
    story.enters_free_window()
    story.hires_agent()
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        apply(agent, need)


def test_one_sides_application_does_not_stand_in_the_way_of_anothers(seller, player, need):
    seller.permit()
    assert apply(seller.sporting, need, earlier=[apply(player, need)]).kind == "OFFER"


def test_an_asking_price_is_checked_and_judged_beside_the_other_facts(story, seller, need):
    with refused("INVALID", "asking.amount"):
        apply(seller, need, eur(-1))
    wishes = {"positions": ("CB",), "max_yearly_salary": eur(1), "max_asking": eur(8)}
    assert (
        apply(seller, wanting(need, **wishes, preferred=("POSITION",)), eur(8)).preferred_met == 1
    )
    apply(seller, wanting(need, **wishes, max_age=23, preferred=("AGE", "ASKING")), eur(9))
    assert sorted(map(str, story.dossier.warnings)) == [
        "He misses the need's age criterion, which is preferred.",
        "He misses the need's asking criterion, which is preferred.",
        "The club cannot tell whether he meets the need's salary criterion.",
    ]


def test_a_club_neither_receives_nor_takes_up_its_own_man(story, seller, buyer, player, need):
    offered = apply(seller, need)
    story.plays_for(buyer, until="2027-06-30")
    with refused("FORBIDDEN", saying="roster"):
        apply(player, need)
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType", saying="joined your club"):
        take_up(buyer, offered, need, fee())


def test_a_nomination_under_a_permission_opens_with_personal_terms(seller, buyer, player, need):
    seller.permit()
    assert take_up(buyer, apply(player, need), need, contract()).state == "SENT"


def test_a_draft_that_takes_him_up_cannot_start_on_the_other_leg(story, seller, buyer, need):
    offered, draft = apply(seller, need), Proposal(fee(), draft=True)
    story.run(lambda: applying.take_up(story.dossier, buyer.actor, offered, need, draft))
    (deal,) = story.dossier.deals
    with refused("FORBIDDEN", saying="opens the club leg"):
        buyer.offer(deal, contract(), draft=True)


def test_answering_a_clubs_offer_of_him_is_no_direct_approach(story, seller, buyer, need):
    story.change_settings(barred_from_approaching=frozenset(ActorType))
    assert take_up(buyer, apply(seller, need), need, fee()).state == "SENT"


def test_a_buyer_opens_with_terms_only_given_both_a_permission_and_a_nomination(
    story, seller, buyer, player, need
):
    story.enters_free_window()
    with refused("OWNER_CONSENT_REQUIRED"):
        take_up(buyer, apply(player, need), need, contract())
    seller.permit()
    draft = buyer.open(fee(), draft=True)
    with refused("OWNER_CONSENT_REQUIRED"):
        buyer.offer(draft, contract())
