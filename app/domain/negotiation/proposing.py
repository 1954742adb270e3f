"""Writing an offer: fresh, as a counter, as a revision, or as a draft."""

from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from app.domain.events import EventType
from app.domain.inputs import check_length, required_text
from app.domain.limits import MAX_CONCESSIONS
from app.domain.lines import PlayerExchange
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.sending import check_may_draft, check_open, check_sendable, dispatch
from app.domain.offers import Offer, OfferState
from app.domain.parties import Role
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, within
from app.domain.talks import Concession
from app.domain.terms import Terms
from app.domain.words import Leg


@dataclass(frozen=True, slots=True)
class Proposal:
    terms: Terms
    expires_at: datetime | None = None
    draft: bool = False
    concessions: tuple[Concession, ...] = ()
    # The club of each person named in the lines, as far as the actor can see him.
    clubs_of: dict[UUID, UUID | None] = field(default_factory=dict)


def prepare(me: Participant, leg: Leg, proposal: Proposal, replaces_id: UUID | None) -> Offer:
    """The offer that the proposal would be, checked but not yet part of the deal."""
    check_may_draft(me, leg, proposal.terms.deal_type)
    offer = Offer(
        id=me.dossier.new_id(),
        deal_id=me.deal.id,
        leg=leg,
        sent_by=me.side_on(leg),
        terms=proposal.terms.checked(leg),
        expires_at=proposal.expires_at,
        replaces_id=replaces_id,
        concessions=_checked_concessions(proposal.concessions, replaces_id),
    )
    check_exchanges(me, proposal)
    if not proposal.draft:
        check_sendable(me, offer)
    return offer


def _checked_concessions(
    concessions: tuple[Concession, ...], replaces_id: UUID | None
) -> tuple[Concession, ...] | None:
    check_length(concessions, MAX_CONCESSIONS, "concessions")
    if concessions and replaces_id is None:
        raise invalid("Only an offer that replaces another makes concessions.", "concessions")
    for index, concession in enumerate(concessions):
        with within("concessions", str(index)):
            if not concession.gives.strip():
                raise invalid("A concession must name what it gives.", "gives")
            if not concession.asks.strip():
                raise invalid("A concession must name what it asks in return.", "asks")
    return concessions or None


def check_exchanges(me: Participant, proposal: Proposal) -> None:
    # The owning club may keep a player whom it was offered, even if it cannot look him up.
    latest = me.deal.latest(Leg.CLUB)
    offered = latest.terms.lines_of(PlayerExchange) if latest else []
    kept = {line.professional_id: me.deal.acquiring_club_id for line in offered}
    clubs_of = kept | proposal.clubs_of
    for index, line in enumerate(proposal.terms.lines):
        if not isinstance(line, PlayerExchange):
            continue
        if clubs_of.pop(line.professional_id, None) != me.deal.acquiring_club_id:
            raise invalid(
                "A player in exchange must belong to the acquiring club, and be named once.",
                *("terms", "lines", str(index), line.key, "professionalId"),
            )


def submit(me: Participant, offer: Offer, draft: bool) -> Offer:
    """A side keeps one draft on a leg, so this takes the place of any earlier one."""
    for earlier in me.deal.drafts(offer.sent_by):
        if earlier.leg is offer.leg:
            discard(earlier)
    me.deal.offers.append(offer)
    if not draft:
        dispatch(me, offer)
    return offer


def discard(draft: Offer) -> None:
    draft.move_to(OfferState.WITHDRAWN)
    draft.is_current = False


def send(me: Participant, leg: Leg, proposal: Proposal) -> Offer:
    return submit(me, prepare(me, leg, proposal, None), proposal.draft)


def check_receiver(me: Participant, offer: Offer) -> None:
    side = me.side_on(offer.leg)
    check_open(offer)
    if side is offer.sent_by:
        raise Refusal(ErrorCode.NOT_YOUR_TURN, "That offer is your own; the other side answers it.")


def check_author(me: Participant, offer: Offer) -> None:
    side = me.side_on(offer.leg)
    if offer.state is not OfferState.DRAFT:
        check_open(offer)
    if side is not offer.sent_by:
        raise forbidden("Only the side that sent an offer can change it.")


def counter(me: Participant, offer: Offer, proposal: Proposal) -> Offer:
    check_receiver(me, offer)
    return submit(me, prepare(me, offer.leg, proposal, offer.id), proposal.draft)


def revise(me: Participant, offer: Offer, proposal: Proposal) -> Offer:
    check_author(me, offer)
    replaces_id = offer.replaces_id if offer.state is OfferState.DRAFT else offer.id
    return submit(me, prepare(me, offer.leg, proposal, replaces_id), proposal.draft)


def check_resend(me: Participant, offer: Offer, proposal: Proposal) -> Offer:
    if offer.number is None:
        raise invalid("Only terms that were once sent can be sent again.", "offerId")
    return prepare(me, offer.leg, proposal, None)


def resend(me: Participant, offer: Offer, proposal: Proposal) -> Offer:
    return submit(me, check_resend(me, offer, proposal), proposal.draft)


def check_is_draft(offer: Offer) -> None:
    if offer.state is not OfferState.DRAFT:
        message = "That draft has been sent, edited or discarded."
        raise Refusal(ErrorCode.OFFER_NOT_OPEN, message, ("offerId",))


def check_send_draft(me: Participant, offer: Offer, again: Proposal) -> None:
    check_is_draft(offer)
    check_sendable(me, offer)
    check_exchanges(me, again)
    if offer.awaiting_approval:
        me.check_may_bind()


def send_draft(me: Participant, offer: Offer, again: Proposal) -> Offer:
    check_send_draft(me, offer, again)
    dispatch(me, offer)
    return offer


def check_return_draft(me: Participant, offer: Offer) -> None:
    check_is_draft(offer)
    if me.actor.role is not Role.OWNER:
        raise forbidden("Only an owner returns a draft.")
    if not offer.awaiting_approval:
        raise invalid("That draft does not await approval.", "offerId")


def return_draft(me: Participant, offer: Offer, reason: str) -> None:
    check_return_draft(me, offer)
    offer.reason = required_text(reason, "reason")
    offer.awaiting_approval = False
    me.dossier.tell(me.deal, EventType.DRAFT_RETURNED, [offer.sent_by], by=me.side, offer=offer)
