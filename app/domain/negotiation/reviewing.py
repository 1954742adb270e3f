"""After registration, each participant may review each of the others once."""

from collections.abc import Collection
from functools import partial
from uuid import UUID

from app.domain.deals import Deal, DealStage
from app.domain.events import Event, EventType
from app.domain.inputs import check_between
from app.domain.negotiation.participants import Participant
from app.domain.parties import Tier
from app.domain.refusals import forbidden, invalid, passes
from app.domain.reviews import Capacity, Review


def _participants(deal: Deal) -> dict[Capacity, UUID]:
    """The club that a free move leaves has dealt with nobody."""
    ids = {
        Capacity.OWNING_CLUB: deal.owning_club_id if deal.needs_owner else None,
        Capacity.ACQUIRING_CLUB: deal.acquiring_club_id,
        Capacity.PROFESSIONAL: deal.professional_id,
        Capacity.AGENT: deal.agent_of_record_id,
    }
    return {capacity: id for capacity, id in ids.items() if id}


def check_review(me: Participant, known: Collection[Review], subject: Capacity) -> Capacity:
    """`known` holds at least the reviews that he has written of this deal."""
    me.check_stage(DealStage.REGISTERED)
    parties, own_id = _participants(me.deal), me.actor.party_id
    author = next((capacity for capacity, id in parties.items() if id == own_id), None)
    if author is None:
        raise forbidden("Only those who made the deal review it.")
    if me.actor.tier is not Tier.FULL:
        raise forbidden("A review may speak of pay, which your seat does not read.")
    if subject is author or subject not in parties:
        raise invalid("Name one of the others who made the deal.", "subject")
    if any((review.author, review.subject) == (author, subject) for review in known):
        raise invalid("You have reviewed that participant already.", "subject")
    return author


def review(
    me: Participant, known: Collection[Review], subject: Capacity, rating: int, comment: str | None
) -> Review:
    author = check_review(me, known, subject)
    check_between(rating, 1, 5, "rating")
    dossier, deal = me.dossier, me.deal
    subject_id = _participants(deal)[subject]
    if subject is not Capacity.AGENT or subject_id in dossier.his_side:
        dossier.events.append(Event(EventType.REVIEW_RECEIVED, (subject_id,), deal.id, by=me.side))
    by, about = (author, me.actor.party_id), (subject, subject_id)
    return Review(dossier.new_id(), deal.id, *by, *about, rating, comment, dossier.now)


def reviewable(me: Participant, known: Collection[Review]) -> list[Capacity]:
    return [each for each in Capacity if passes(partial(check_review, me, known, each))]
