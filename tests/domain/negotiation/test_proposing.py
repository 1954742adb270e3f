from app.domain.limits import MAX_CONCESSIONS
from app.domain.lines import FixedFee, PlayerExchange, Salary
from app.domain.payments import PayPeriod
from app.domain.talks import Concession
from app.domain.words import Leg
from tests.domain.notation import MILLION, contract, fee, last, loan, refused, terms


def test_a_counter_supersedes_the_offer_and_links_to_it(story, buyer, seller):
    deal = buyer.open(fee())
    bid = last(deal)
    counter = seller.counter(bid, fee(30))
    assert (bid.state, bid.is_current) == ("SUPERSEDED", False)
    assert (counter.number, counter.replaces_id, counter.deal_id) == (2, bid.id, deal.id)
    assert deal.leg_state(Leg.CLUB) == "COUNTERED"
    assert story.told() == ["OFFER_COUNTERED on CLUB #2 by OWNING_CLUB: buyer seller"]


def test_a_revision_is_no_counter_but_a_revised_counter_stays_one(story, buyer, seller):
    deal = buyer.open(fee(), through=seller.publish())
    buyer.revise(deal, fee(22))
    assert deal.leg_state(Leg.CLUB) == "SENT"
    assert story.told() == ["OFFER_SENT on CLUB #2 by ACQUIRING_CLUB: buyer seller"]
    seller.counter(deal, fee(30))
    assert seller.revise(deal, fee(28)).number == 4
    assert deal.leg_state(Leg.CLUB) == "COUNTERED"


def test_the_receiver_counters_and_the_sender_revises(buyer, seller):
    deal = buyer.open(fee())
    with refused("NOT_YOUR_TURN"):
        buyer.counter(deal, fee(25))
    with refused("FORBIDDEN"):
        seller.revise(deal, fee(25))


def test_a_superseded_offer_takes_no_answer(buyer, seller):
    bid = last(buyer.open(fee()))
    buyer.revise(bid, fee(22))
    for act in (seller.counter, seller.accept, seller.reject, buyer.revise, buyer.take_back):
        with refused("OFFER_NOT_OPEN", "offerId"):
            act(bid)


def test_earlier_terms_are_sent_again_in_one_step(buyer, seller):
    deal = buyer.open(fee())
    bid = last(deal)
    seller.reject(bid)
    again = seller.resend(bid)
    assert (again.terms, again.number, again.replaces_id) == (bid.terms, 2, bid.id)
    assert (bid.state, deal.leg_state(Leg.CLUB)) == ("REJECTED", "SENT")


def test_a_draft_is_not_sent_again(buyer):
    deal = buyer.open(fee(), draft=True)
    with refused("INVALID", "offerId"):
        buyer.resend(deal)


def test_a_draft_may_be_incomplete_and_is_its_authors_alone(story, buyer, seller, admin):
    deal = buyer.open(loan(ends=None), draft=True)
    assert (deal.stage, deal.deal_type, story.told()) == ("DRAFT", "LOAN", [])
    for seat in (seller, admin):
        with refused("NOT_FOUND", "dealId"):
            seat.inside(deal)
    with refused("INVALID", "terms.endsOn"):
        buyer.send_draft(deal)


def test_even_a_draft_keeps_its_lines_on_the_right_leg(buyer):
    with refused("LINE_NOT_ALLOWED", "terms.lines.0.salary"):
        buyer.open(terms("PERMANENT", Salary(MILLION, PayPeriod.YEAR)), draft=True)


def test_an_edit_gives_the_draft_a_new_id(buyer):
    deal = buyer.open(fee(), draft=True)
    old = last(deal)
    new = buyer.revise(old, fee(25), draft=True)
    assert new.id != old.id
    assert (old.state, old.is_current) == ("WITHDRAWN", False)
    with refused("OFFER_NOT_OPEN", "offerId"):
        buyer.send_draft(old)
    assert buyer.send_draft(new) is new
    assert (new.state, new.number, new.replaces_id) == ("SENT", 1, None)


def test_each_side_keeps_one_draft_on_each_leg(story, buyer, seller):
    deal = story.clubs_agreed()
    drafts = [
        buyer.bid(deal, fee(21), draft=True),
        seller.bid(deal, fee(22), draft=True),
        buyer.offer(deal, contract(), draft=True),
        buyer.bid(deal, fee(23), draft=True),
    ]
    assert [draft.state for draft in drafts] == ["WITHDRAWN", "DRAFT", "DRAFT", "DRAFT"]
    with refused("NOT_FOUND", "offerId"):
        buyer.holding(drafts[1])


def test_an_edited_draft_counter_still_answers_the_same_offer(buyer, seller):
    deal = buyer.open(fee())
    bid = last(deal)
    seller.counter(bid, fee(30), draft=True)
    seller.revise(deal, fee(28), draft=True)
    assert bid.state == "SENT"
    seller.send_draft(deal)
    assert bid.state == "SUPERSEDED"


def test_a_draft_counter_cannot_be_sent_once_its_offer_is_no_longer_open(story, buyer, seller):
    bid = last(buyer.open(fee()))
    draft = seller.counter(bid, fee(30), draft=True)
    story.wait(days=7)
    with refused("OFFER_EXPIRED", "offerId"):
        seller.send_draft(draft)
    buyer.resend(bid)
    with refused("OFFER_NOT_OPEN"):
        seller.send_draft(draft)


def test_under_the_approval_switch_a_negotiators_offer_awaits_an_owner(story, buyer):
    story.change_club(buyer, approval_required=True)
    deal = buyer.negotiator.open(fee())
    assert (deal.stage, last(deal).awaiting_approval) == ("DRAFT", True)
    assert story.told() == ["APPROVAL_REQUESTED on CLUB #draft by ACQUIRING_CLUB: buyer"]
    with refused("APPROVAL_REQUIRED"):
        buyer.negotiator.send_draft(deal)
    buyer.send_draft(deal)
    assert (last(deal).state, last(deal).awaiting_approval) == ("SENT", False)


def test_an_edit_cancels_the_wait_for_approval(story, buyer):
    story.change_club(buyer, approval_required=True)
    deal = buyer.negotiator.open(fee())
    assert not buyer.negotiator.revise(deal, fee(25), draft=True).awaiting_approval
    assert buyer.negotiator.send_draft(deal).awaiting_approval


def test_approving_an_offer_to_a_club_that_is_no_member_ends_the_wait(story, seller, outsider):
    story.change_club(seller, approval_required=True)
    draft = seller.send_draft(seller.negotiator.open(fee(), to=outsider))
    assert (draft.state, draft.awaiting_approval) == ("DRAFT", False)


def test_an_owner_returns_a_draft_with_a_reason_that_the_other_side_never_reads(story, buyer):
    story.change_club(buyer, approval_required=True)
    draft = last(buyer.negotiator.open(fee()))
    with refused("FORBIDDEN"):
        buyer.negotiator.return_draft(draft)
    with refused("INVALID", "reason"):
        buyer.return_draft(draft, " ")
    buyer.return_draft(draft, "Too dear")
    assert (draft.reason, draft.awaiting_approval) == ("Too dear", False)
    assert story.told() == ["DRAFT_RETURNED on CLUB #draft by ACQUIRING_CLUB: buyer"]
    with refused("INVALID", "offerId"):
        buyer.return_draft(draft)
    assert buyer.send_draft(draft).reason is None
    with refused("OFFER_NOT_OPEN", "offerId"):
        buyer.return_draft(draft)


def swap(*ids):
    return terms("PERMANENT", FixedFee(MILLION), *(PlayerExchange(id, MILLION) for id in ids))


def test_a_player_in_exchange_belongs_to_the_buyer_and_is_named_once(story, buyer, rival):
    other = story.new_id()
    for clubs_of in ({}, {other: rival.id}):
        with refused("INVALID", "terms.lines.1.playerExchange.professionalId"):
            buyer.open(swap(other), clubs_of=clubs_of)
    with refused("INVALID", "terms.lines.2.playerExchange.professionalId"):
        buyer.open(swap(other, other), clubs_of={other: buyer.id})


def test_the_seller_may_keep_an_offered_player_whom_it_cannot_look_up(story, buyer, seller):
    other = story.new_id()
    deal = buyer.open(swap(other), clubs_of={other: buyer.id})
    assert seller.counter(deal, swap(other)).state == "SENT"


def test_a_drafts_exchange_player_is_checked_again_when_it_is_sent(story, buyer, rival):
    other = story.new_id()
    deal = buyer.open(swap(other), clubs_of={other: buyer.id}, draft=True)
    with refused("INVALID", "terms.lines.1.playerExchange.professionalId"):
        buyer.send_draft(deal, clubs_of={other: rival.id})


def test_a_counters_concessions_go_into_the_journal_when_it_is_sent(story, buyer, seller):
    made = (Concession("A lower fee", "Cash now"), Concession("No sell-on", "A friendly"))
    draft = seller.counter(buyer.open(fee()), fee(30), concessions=made, draft=True)
    assert story.dossier.entries == []
    sent = seller.send_draft(draft, concessions=made)
    assert [(e.kind, e.offer_id, e.position, e.text, e.asks) for e in story.dossier.entries] == [
        ("CONCESSION", sent.id, 0, "A lower fee", "Cash now"),
        ("CONCESSION", sent.id, 1, "No sell-on", "A friendly"),
    ]


def test_a_concession_gives_and_asks_something_in_answer_to_an_offer(buyer, seller):
    fair = Concession("A lower fee", "Cash now")
    with refused("INVALID", "concessions", saying="replaces another"):
        buyer.open(fee(), concessions=(fair,))
    deal = buyer.open(fee())
    for field, made in {
        "concessions": (fair,) * (MAX_CONCESSIONS + 1),
        "concessions.0.gives": (Concession(" ", "Cash now"),),
        "concessions.1.asks": (fair, Concession("A lower fee", " ")),
    }.items():
        with refused("INVALID", field):
            seller.counter(deal, concessions=made)
