"""Messages, documents, questions and follow-ups."""

import pytest

from app.domain.words import Leg, Side
from tests.domain.notation import fee, refused

CLUB = Leg.CLUB


@pytest.fixture
def deal(buyer):
    return buyer.open(fee())


def test_a_leg_is_open_for_talk_from_its_first_offer_until_the_close(story, seller, buyer, deal):
    with refused("INVALID", "leg"):
        buyer.write(deal, Leg.PERSONAL, "Hello.")
    with refused("INVALID", "text"):
        buyer.write(deal, CLUB, " ")
    assert seller.write(deal, CLUB, "Hello.").text == "Hello."
    assert story.told() == ["MESSAGE_SENT on CLUB by OWNING_CLUB: buyer seller"]
    buyer.withdraw(deal)
    with refused("DEAL_NOT_OPEN"):
        seller.write(deal, CLUB, "Wait.")


def test_a_read_mark_only_moves_on_and_outlasts_the_close(story, seller, buyer, deal):
    said = []
    for text in ("One", "Two", "Three"):
        story.wait(minutes=1)
        said.append(seller.write(deal, CLUB, text))

    def read():
        return [deal.talks(CLUB).has_read(Side.ACQUIRING_CLUB, each.at) for each in said]

    buyer.mark_read(deal, said[1])
    assert story.told() == ["MESSAGES_READ on CLUB by ACQUIRING_CLUB: buyer seller"]
    assert not deal.talks(CLUB).has_read(Side.OWNING_CLUB, said[0].at)
    buyer.mark_read(deal, said[0])
    assert (read(), story.told()) == ([True, True, False], [])
    seller.withdraw(deal)
    buyer.mark_read(deal, said[2])
    assert (read(), story.told()) == ([True] * 3, [])


def test_the_other_side_closes_a_question_once(seller, buyer, deal):
    first, second = (buyer.ask(deal, CLUB, text) for text in ("Is he fit?", "Is he keen?"))
    with refused("NOT_YOUR_TURN"):
        buyer.answer(deal, first, "Yes.")
    assert seller.answer(deal, first, "Yes.").replies_to == first.id
    with refused("INVALID", "questionId"):
        seller.decline(deal, first, None)
    assert seller.decline(deal, second, None).kind == "QUESTION_DECLINED"
    assert deal.talks(CLUB).questions == ()


def test_questions_and_documents_stop_at_their_limits(seller, buyer, deal):
    for _ in range(20):
        buyer.ask(deal, CLUB, "Why?")
    for _ in range(49):
        buyer.share(deal, CLUB, "scan.pdf", 1)
    assert ["ASK_QUESTION" in each.can_on(deal, CLUB) for each in (buyer, seller)] == [False, True]
    buyer.share(deal, CLUB, "scan.pdf", 1)
    with refused("INVALID", "file"):
        buyer.share(deal, CLUB, "scan.pdf", 1)


def test_only_an_unanswered_offer_of_ones_own_is_chased(story, seller, buyer, deal):
    with refused("INVALID", "leg"):
        seller.follow_up(deal, CLUB, "Well?", False)
    assert buyer.follow_up(deal, CLUB, "Well?", False).kind == "FOLLOW_UP"
    story.wait(days=8)
    assert buyer.follow_up(deal, CLUB, "Well?", True).kind == "ESCALATION"
    seller.reject(buyer.bid(deal, fee()))
    with refused("INVALID", "leg"):
        buyer.follow_up(deal, CLUB, "Well?", False)


def test_a_document_has_a_name_and_is_not_empty(story, buyer, deal):
    with refused("INVALID", "file", saying="empty"):
        buyer.share(deal, CLUB, "scan.pdf", 0)
    shared = buyer.share(deal, CLUB, " scan.pdf ", 7)
    assert (shared.kind, shared.text, shared.size) == ("DOCUMENT", "scan.pdf", 7)
    assert story.told() == ["DOCUMENT_ADDED on CLUB by ACQUIRING_CLUB: buyer seller"]


def test_whatever_is_said_is_kept_under_its_own_kind_and_announced(story, seller, buyer, deal):
    def kept(entry):
        (event,) = story.dossier.events
        assert (event.entry_id, entry.at, entry.by_role) == (entry.id, story.now, "OWNER")
        return entry.kind, event.type, entry.text

    def question():
        return buyer.ask(deal, CLUB, "Why?")

    assert [
        kept(buyer.write(deal, CLUB, "Hello.")),
        kept(question()),
        kept(seller.answer(deal, question(), "Because.")),
        kept(seller.decline(deal, question(), "Private.")),
        kept(buyer.follow_up(deal, CLUB, "Well?", False)),
        kept(buyer.follow_up(deal, CLUB, "Now!", True)),
    ] == [
        ("MESSAGE", "MESSAGE_SENT", "Hello."),
        ("QUESTION", "QUESTION_ASKED", "Why?"),
        ("ANSWER", "QUESTION_ANSWERED", "Because."),
        ("QUESTION_DECLINED", "QUESTION_DECLINED", "Private."),
        ("FOLLOW_UP", "FOLLOWED_UP", "Well?"),
        ("ESCALATION", "ESCALATED", "Now!"),
    ]
    with refused("INVALID", "text"):
        seller.answer(deal, question(), " ")


def test_the_journal_keeps_each_acceptance_and_consent_and_the_agreement(story, buyer):
    deal = story.agreed()
    club, personal = (offer.id for offer in deal.offers)
    entries = story.dossier.entries
    accepted = [(each.by_side, each.offer_id) for each in entries if each.kind == "ACCEPTANCE"]
    assert accepted == [("OWNING_CLUB", club), ("PROFESSIONAL", personal)]
    assert [each.kind for each in entries[-2:]] == ["CONSENT", "AGREEMENT"]
    with refused("INVALID", "entryId"):
        buyer.mark_read(deal, entries[-1])


def test_a_question_on_personal_terms_is_answered_there_and_counts_as_activity(
    story, buyer, player
):
    deal = story.terms_accepted()
    question = player.ask(deal, Leg.PERSONAL, "Which shirt?")
    story.wait(hours=1)
    assert (buyer.answer(deal, question, "Nine.").leg, deal.active_at) == ("PERSONAL", story.now)


def test_the_owning_clubs_consent_is_kept_with_the_role_that_gave_it(story, seller, buyer, rival):
    seller.negotiator.accept(buyer.open(fee()))
    rival.accept(seller.open(fee(), to=rival))
    consents = [(e.by_side, e.by_role) for e in story.dossier.entries if e.kind == "CONSENT"]
    assert consents == [("OWNING_CLUB", "NEGOTIATOR"), ("OWNING_CLUB", None)]
