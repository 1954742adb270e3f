"""Reviewing the others who made a deal."""

from strawberry import ID

from app.domain.reviews import Capacity
from app.schema.fields import Info
from app.schema.operations import key, mutation
from app.schema.types.deals import DealPayload
from app.services import reviews
from app.services.outcomes import Outcome


@mutation(DealPayload)
async def review_create(
    info: Info, deal_id: ID, subject: Capacity, rating: int, comment: str | None = None
) -> Outcome:
    """Rates another participant of a registered deal from 1 to 5, once and for good."""
    return await reviews.write(info.context, key(deal_id), subject, rating, comment)
