"""Messages, documents, questions and follow-ups on a leg."""

from uuid import UUID

from app.domain.deals import DealStage
from app.domain.events import EventType
from app.domain.inputs import clean_name, required_text
from app.domain.journal import Entry, EntryKind
from app.domain.limits import MAX_DOCUMENTS, MAX_OPEN_QUESTIONS
from app.domain.negotiation import steps
from app.domain.negotiation.participants import Participant
from app.domain.offers import OfferState
from app.domain.refusals import ErrorCode, Refusal, invalid
from app.domain.words import Leg, Side


def check_talk(me: Participant, leg: Leg) -> Side:
    side = me.side_on(leg)
    if me.deal.stage is DealStage.CLOSED:
        raise me.wrong_stage()
    if not me.deal.latest(leg):
        raise invalid("Nothing has been sent on that leg.", "leg")
    return side


def _say(me: Participant, leg: Leg, what: EventType, entry: Entry) -> Entry:
    steps.note_activity(me.dossier, me.deal)
    steps.note_reply(me.deal, me.side)
    steps.tell_leg(me.dossier, me.deal, what, leg, me.side, entry)
    return entry


def send_message(me: Participant, leg: Leg, text: str) -> Entry:
    check_talk(me, leg)
    entry = me.record(EntryKind.MESSAGE, leg, text=required_text(text, "text"))
    return _say(me, leg, EventType.MESSAGE_SENT, entry)


def check_add_document(me: Participant, leg: Leg) -> None:
    check_talk(me, leg)
    if me.deal.talks(leg).documents >= MAX_DOCUMENTS:
        raise invalid(f"A leg holds {MAX_DOCUMENTS} documents at most.", "file")


def add_document(me: Participant, leg: Leg, name: str, size: int) -> Entry:
    check_add_document(me, leg)
    if not size:
        raise invalid("That file is empty.", "file")
    entry = me.record(EntryKind.DOCUMENT, leg, text=clean_name(name), size=size)
    me.deal.change_talks(leg, documents=me.deal.talks(leg).documents + 1)
    return _say(me, leg, EventType.DOCUMENT_ADDED, entry)


def mark_read(me: Participant, last: Entry) -> None:
    """Up to a named entry, so that one which arrives meanwhile stays unread."""
    if last.leg is None:
        raise invalid("That entry is on no leg.", "entryId")
    side, talks = me.side_on(last.leg), me.deal.talks(last.leg)
    if not talks.has_read(side, last.at):
        marks = dict(talks.read_until) | {side: last.at}
        me.deal.change_talks(last.leg, read_until=tuple(marks.items()))
        # Telling an agent who came after the close would seat him in the deal.
        if me.deal.stage is not DealStage.CLOSED:
            steps.tell_leg(me.dossier, me.deal, EventType.MESSAGES_READ, last.leg, side)


def check_ask(me: Participant, leg: Leg) -> Side:
    side = check_talk(me, leg)
    if sum(asker is side for _, asker in me.deal.talks(leg).questions) >= MAX_OPEN_QUESTIONS:
        raise invalid(f"A side has {MAX_OPEN_QUESTIONS} open questions on a leg at most.", "text")
    return side


def ask(me: Participant, leg: Leg, text: str) -> Entry:
    side = check_ask(me, leg)
    entry = me.record(EntryKind.QUESTION, leg, text=required_text(text, "text"))
    me.deal.change_talks(leg, questions=(*me.deal.talks(leg).questions, (entry.id, side)))
    return _say(me, leg, EventType.QUESTION_ASKED, entry)


def check_answer(me: Participant, leg: Leg, question_id: UUID) -> None:
    side, asker = check_talk(me, leg), dict(me.deal.talks(leg).questions).get(question_id)
    if asker is None:
        raise invalid("That is not an open question.", "questionId")
    if asker is side:
        raise Refusal(ErrorCode.NOT_YOUR_TURN, "That question is your own side's.")


def _reply(
    me: Participant, question: Entry, kind: EntryKind, what: EventType, text: str | None
) -> Entry:
    leg = question.leg or Leg.CLUB
    check_answer(me, leg, question.id)
    still_open = tuple(each for each in me.deal.talks(leg).questions if each[0] != question.id)
    me.deal.change_talks(leg, questions=still_open)
    return _say(me, leg, what, me.record(kind, leg, text=text, replies_to=question.id))


def answer(me: Participant, question: Entry, text: str) -> Entry:
    text = required_text(text, "text")
    return _reply(me, question, EntryKind.ANSWER, EventType.QUESTION_ANSWERED, text)


def decline(me: Participant, question: Entry, reason: str | None) -> Entry:
    return _reply(me, question, EntryKind.QUESTION_DECLINED, EventType.QUESTION_DECLINED, reason)


def check_follow_up(me: Participant, leg: Leg) -> None:
    side, latest = check_talk(me, leg), me.deal.latest(leg)
    me.check_unagreed()
    if not (
        latest and latest.sent_by is side and latest.state in (OfferState.SENT, OfferState.EXPIRED)
    ):
        raise invalid("Your side has no unanswered offer on that leg.", "leg")


def follow_up(me: Participant, leg: Leg, text: str, escalation: bool) -> Entry:
    check_follow_up(me, leg)
    kind = EntryKind.ESCALATION if escalation else EntryKind.FOLLOW_UP
    entry = me.record(kind, leg, text=required_text(text, "text"))
    return _say(me, leg, EventType.ESCALATED if escalation else EventType.FOLLOWED_UP, entry)
