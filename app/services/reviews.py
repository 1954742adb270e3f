"""Writing a review."""

from dataclasses import asdict
from uuid import UUID

from app.db import tables
from app.db.conduct import record_conduct
from app.db.database import Transaction
from app.db.rows import insert_row
from app.domain.negotiation import reviewing
from app.domain.negotiation.participants import Participant
from app.domain.reviews import Capacity
from app.services.deals import within_deal
from app.services.outcomes import Outcome
from app.services.reads import reviews
from app.services.sessions import Session


async def write(
    session: Session, deal_id: UUID, subject: Capacity, rating: int, comment: str | None
) -> Outcome:
    async def work(tx: Transaction, me: Participant) -> UUID:
        (known,) = await reviews.of_deals(session.within(tx), [deal_id])
        review = reviewing.review(me, known, subject, rating, comment)
        await insert_row(tx, tables.review, asdict(review))
        await record_conduct(tx, [deal_id])
        return review.id

    return await within_deal(session, deal_id, work)
