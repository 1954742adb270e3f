"""Queries and mutations on offers."""

from datetime import datetime
from functools import partial

from strawberry import ID

from app.domain.lines import LINE_KINDS
from app.domain.negotiation import answering, proposing
from app.domain.negotiation.opening import Approach
from app.domain.negotiation.proposing import Proposal
from app.domain.words import Leg
from app.schema.fields import Info
from app.schema.operations import key, mutation, preview, query
from app.schema.types.deals import Offer, OfferPayload
from app.schema.types.finance import DeductionInput, as_deductions
from app.schema.types.journal import ConcessionInput, as_concessions
from app.schema.types.terms import LineKind, TermsInput, ValuationPayload
from app.services import deals, previews
from app.services.outcomes import Outcome
from app.services.reads import offers


@query(Offer | None)
async def offer(info: Info, id: ID) -> object:
    """One offer on a leg that you read, or a draft of your side's."""
    return (await offers.by_ids(info.context, [key(id)]))[0]


@query(list[LineKind])
async def line_kinds(info: Info) -> object:
    """The kinds of line that terms can hold."""
    return list(LINE_KINDS.values())


@preview(ValuationPayload)
async def valuation(
    info: Info,
    terms: TermsInput,
    leg: Leg | None = None,
    listing_id: ID | None = None,
    deal_id: ID | None = None,
    professional_id: ID | None = None,
    acquiring_club_id: ID | None = None,
    deductions: list[DeductionInput] | None = None,
) -> Outcome:
    """Values unsent terms, and warns as the regulations would. Name the deal, or the listing or
    the person, for the rules that need the clubs; the acquiring club is by default yours. With a
    listing, it also judges them by its policy. Without `leg`, the lines tell which is meant."""
    ids = key(listing_id), key(deal_id), key(professional_id), key(acquiring_club_id)
    setting = previews.Setting(leg, *ids)
    return await previews.of_terms(info.context, terms.read(), setting, as_deductions(deductions))


@mutation(OfferPayload)
async def deal_open(
    info: Info,
    professional_id: ID,
    terms: TermsInput,
    listing_id: ID | None = None,
    acquiring_club_id: ID | None = None,
    expires_at: datetime | None = None,
    draft: bool | None = None,
    invitation_email: str | None = None,
) -> Outcome:
    """Opens a deal with its first offer. An opener other than the acquiring club names it.
    `invitationEmail` is where to invite a club that is not a member. `draft` saves unsent."""
    approach = Approach(key(listing_id), key(acquiring_club_id), invitation_email)
    proposal = Proposal(terms.read(), expires_at, bool(draft))
    return await deals.open_deal(info.context, key(professional_id), approach, proposal)


@mutation(OfferPayload)
async def offer_send(
    info: Info,
    deal_id: ID,
    leg: Leg,
    terms: TermsInput,
    expires_at: datetime | None = None,
    draft: bool | None = None,
) -> Outcome:
    """Sends on a leg that has no open offer. On an accepted leg, that acceptance lapses."""
    proposal = Proposal(terms.read(), expires_at, bool(draft))
    return await deals.send_offer(info.context, key(deal_id), leg, proposal)


@mutation(OfferPayload)
async def offer_counter(
    info: Info,
    offer_id: ID,
    terms: TermsInput,
    expires_at: datetime | None = None,
    draft: bool | None = None,
    concessions: list[ConcessionInput] | None = None,
) -> Outcome:
    """Answers the other side's open offer with your own."""
    proposal = Proposal(terms.read(), expires_at, bool(draft), as_concessions(concessions))
    return await deals.propose_on_offer(info.context, key(offer_id), proposing.counter, proposal)


@mutation(OfferPayload)
async def offer_revise(
    info: Info,
    offer_id: ID,
    terms: TermsInput,
    expires_at: datetime | None = None,
    draft: bool | None = None,
    concessions: list[ConcessionInput] | None = None,
) -> Outcome:
    """Replaces your own open offer or draft. To edit a draft and keep it unsent, set `draft`."""
    proposal = Proposal(terms.read(), expires_at, bool(draft), as_concessions(concessions))
    return await deals.propose_on_offer(info.context, key(offer_id), proposing.revise, proposal)


@mutation(OfferPayload)
async def offer_resend(info: Info, offer_id: ID) -> Outcome:
    """Sends an earlier offer's terms again, as a new offer from your side."""
    return await deals.propose_own_terms(info.context, key(offer_id), proposing.resend)


@mutation(OfferPayload)
async def draft_send(info: Info, offer_id: ID) -> Outcome:
    """Sends a draft. This is also how an owner approves one."""
    return await deals.propose_own_terms(info.context, key(offer_id), proposing.send_draft)


@mutation(OfferPayload)
async def draft_return(info: Info, offer_id: ID, reason: str) -> Outcome:
    """An owner hands a draft that awaits approval back to its authors."""
    command = partial(proposing.return_draft, reason=reason)
    return await deals.on_offer(info.context, key(offer_id), command)


@mutation(OfferPayload)
async def offer_mark_seen(info: Info, offer_id: ID) -> Outcome:
    """Tells the sender that you have read the open offer. Queries never do."""
    return await deals.on_offer(info.context, key(offer_id), answering.mark_seen)


@mutation(OfferPayload)
async def offer_accept(info: Info, offer_id: ID) -> Outcome:
    """Accepts the other side's open offer. On the club leg this also grants the owner's gate."""
    return await deals.on_offer(info.context, key(offer_id), answering.accept)


@mutation(OfferPayload)
async def offer_reject(info: Info, offer_id: ID, reason: str) -> Outcome:
    """Rejects the other side's open offer. An acceptance on the other leg lapses."""
    command = partial(answering.reject, reason=reason)
    return await deals.on_offer(info.context, key(offer_id), command)


@mutation(OfferPayload)
async def offer_withdraw(info: Info, offer_id: ID) -> Outcome:
    """Takes back your own open offer, or discards a draft."""
    return await deals.on_offer(info.context, key(offer_id), answering.withdraw)
