"""Mutations for what is said around the offers: messages, questions, advice and follow-ups."""

from functools import partial

from strawberry import ID

from app.domain.journal import EntryKind
from app.domain.negotiation import advice, talking
from app.domain.squads import Upload
from app.domain.talks import Step
from app.domain.words import Leg
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection
from app.schema.types.deals import DealPayload, EntryPayload
from app.schema.types.journal import Entry
from app.services import talks as service
from app.services.deals import on_deal
from app.services.outcomes import Outcome
from app.services.reads import journal
from app.services.reads.offers import Request


@query(Connection[Entry])
async def entries(
    info: Info,
    deal_id: ID,
    leg: Leg,
    kind: EntryKind | None = None,
    descending: bool = False,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """One leg's journal, oldest first unless `descending`."""
    legs, request = [Request(key(deal_id), leg)], asked_page(info, first, after)
    return (await journal.of_legs(info.context, legs, request, kind, descending))[0]


@mutation(EntryPayload)
async def message_send(info: Info, deal_id: ID, leg: Leg, text: str) -> Outcome:
    """Writes to the other side of a leg that has a sent offer."""
    command = partial(talking.send_message, leg=leg, text=text)
    return await on_deal(info.context, key(deal_id), command)


@mutation(EntryPayload)
async def document_add(info: Info, deal_id: ID, leg: Leg, name: str, file: Upload) -> Outcome:
    """Gives a file to the other side of a leg that has a sent offer. It cannot be taken back."""
    return await service.add_document(info.context, key(deal_id), leg, name, file)


@mutation(DealPayload)
async def messages_mark_read(info: Info, entry_id: ID) -> Outcome:
    """Tells the other side that yours has read that leg up to this entry. Queries never do."""
    return await service.on_entry(info.context, key(entry_id), "entryId", talking.mark_read)


@mutation(EntryPayload)
async def question_ask(info: Info, deal_id: ID, leg: Leg, text: str) -> Outcome:
    """Asks for information. It is work owed by the other side until it answers or declines."""
    return await on_deal(info.context, key(deal_id), partial(talking.ask, leg=leg, text=text))


@mutation(EntryPayload)
async def question_answer(info: Info, question_id: ID, text: str) -> Outcome:
    """Answers the other side's open question."""
    command = partial(talking.answer, text=text)
    return await service.on_entry(info.context, key(question_id), "questionId", command)


@mutation(EntryPayload)
async def question_decline(info: Info, question_id: ID, reason: str | None = None) -> Outcome:
    """Closes the other side's open question without an answer."""
    command = partial(talking.decline, reason=reason)
    return await service.on_entry(info.context, key(question_id), "questionId", command)


@mutation(EntryPayload)
async def follow_up_send(
    info: Info, deal_id: ID, leg: Leg, text: str, escalation: bool = False
) -> Outcome:
    """Chases your side's offer that is open, or has expired unanswered."""
    command = partial(talking.follow_up, leg=leg, text=text, escalation=escalation)
    return await on_deal(info.context, key(deal_id), command)


@mutation(EntryPayload)
async def recommendation_give(info: Info, offer_id: ID, step: Step, reasons: str) -> Outcome:
    """His agent advises ACCEPT, COUNTER or REJECT on an open offer, with its net statement."""
    return await service.recommend(info.context, key(offer_id), step, reasons)


@mutation(EntryPayload)
async def instruction_give(
    info: Info, deal_id: ID, step: Step, offer_id: ID | None = None, note: str | None = None
) -> Outcome:
    """The person lets his agent take one step, on that very offer. It replaces any earlier
    instruction in the deal."""
    command = partial(advice.instruct, step=step, offer_id=key(offer_id), note=note)
    return await on_deal(info.context, key(deal_id), command, also=[key(offer_id)])
