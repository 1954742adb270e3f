from datetime import timedelta
from decimal import Decimal

from app.domain.negotiation import reviewing
from app.domain.negotiation.seating import places
from app.domain.reviews import Capacity, Conduct, Reputation, reputation_of
from tests.domain.notation import fee, free, last, loan, refused

HOUR = timedelta(hours=1)


def review(seat, deal, subject, rating=4, known=()):
    return seat.story.run(
        lambda: reviewing.review(seat.inside(deal), known, Capacity(subject), rating, "Fair")
    )


def others(seat, deal, known=()):
    return reviewing.reviewable(seat.inside(deal), known)


def on_record(story, deal):
    found = places(story.dossier, deal)
    return {story.name_of(each.party_id) for each in found if each.on_record_at and each.side}


def test_each_participant_reviews_each_of_the_others_once(story, buyer, agent, admin):
    story.hires_agent()
    deal = story.agreed()
    with refused("DEAL_NOT_OPEN"):
        review(buyer, deal, "AGENT")
    story.registered(deal)
    written = review(buyer, deal, "AGENT")
    assert (written.author_id, written.subject_id) == (buyer.id, agent.id)
    assert story.told() == ["REVIEW_RECEIVED by ACQUIRING_CLUB: agent"]
    assert others(buyer.negotiator, deal, [written]) == ["OWNING_CLUB", "PROFESSIONAL"]
    assert others(agent, deal, [written]) == ["OWNING_CLUB", "ACQUIRING_CLUB", "PROFESSIONAL"]
    assert others(admin, deal) == others(buyer.sporting, deal) == []


def test_a_rating_runs_from_one_to_five(story, buyer):
    deal = story.registered()
    for rating in (0, 6):
        with refused("INVALID", "rating"):
            review(buyer, deal, "OWNING_CLUB", rating)
    assert [review(buyer, deal, "OWNING_CLUB", each).rating for each in (1, 5)] == [1, 5]


def test_the_club_that_a_free_move_leaves_takes_no_part(story, buyer, seller):
    story.enters_free_window()
    story.window("GB-ENG", "2027-01-01T00:00", "2027-08-01T00:00")
    deal = story.registered(story.agreed_alone(free()))
    assert (others(buyer, deal), others(seller, deal)) == (["PROFESSIONAL"], [])
    assert on_record(story, deal) == {"buyer", "player"}


def test_an_agent_cannot_leave_his_reviews_behind(story, buyer, agent):
    mandate = story.hires_agent()
    deal = story.registered()
    agent.end_mandate(mandate)
    assert review(buyer, deal, "AGENT").subject_id == agent.id
    assert story.told() == []


def test_a_later_agent_neither_reviews_nor_is_reviewed(story, buyer, agent):
    deal = story.registered()
    story.hires_agent()
    assert (others(agent, deal), others(buyer, deal)) == ([], ["OWNING_CLUB", "PROFESSIONAL"])


def test_a_direct_deal_is_on_record_only_while_it_is_registered(story, admin):
    deal = story.agreed()
    assert on_record(story, deal) == set()
    assert on_record(story, story.registered(deal)) == {"buyer", "seller", "player"}
    admin.void(deal)
    assert on_record(story, deal) == set()


def test_a_market_deal_is_on_record_once_closed_but_not_for_a_tray(story, buyer, rival, seller):
    listing = seller.publish(deal_type=fee().deal_type, restricted=True)
    heard, trayed = buyer.open(fee(), through=listing), rival.open(loan(), through=listing)
    assert on_record(story, heard) == set()
    buyer.withdraw(heard)
    rival.withdraw(trayed)
    assert on_record(story, heard) == {"buyer", "seller", "player"}
    assert on_record(story, trayed) == {"rival"}


def test_only_the_receivers_word_is_an_answer(story, buyer, seller):
    deal = buyer.open(fee())
    buyer.revise(deal, fee(21))
    seller.counter(deal, fee(30))
    seller.take_back(deal)
    buyer.bid(deal, fee(25))
    story.wait(hours=3)
    seller.reject(deal)
    assert [bool(each.answered_at) for each in deal.offers] == [False, True, False, True]
    assert last(deal).answered_at - last(deal).sent_at == 3 * HOUR


def test_a_reputation_is_rounded():
    record = [Conduct(None, [rating], [rating * HOUR / 2]) for rating in (5, 5, 4, 3, 3)]
    record.append(Conduct(None, [5], [None, 99 * HOUR]))
    assert reputation_of(record) == Reputation(Decimal("4.2"), 86, 3)


def test_each_figure_needs_five_deals_however_much_happened_in_fewer():
    busy = [Conduct(None, [5, 5, 5], [HOUR] * 9)] * 4
    assert reputation_of([*busy, Conduct(None, [], [])]) == Reputation(None, None, None)
    assert reputation_of([*busy, Conduct(None, [], [None])]) == Reputation(None, 97, None)
    assert reputation_of([*busy, Conduct(None, [5], [])]) == Reputation(5, None, None)
