"""Reviews and reputations."""

from datetime import datetime
from decimal import Decimal

from app.domain.reviews import Capacity
from app.schema.fields import output, plain


@output
class Review:
    """One participant's word on another. Only those two read it."""

    author: Capacity = plain("Who wrote it.")
    subject: Capacity = plain("Whom it is about.")
    rating: int = plain("From 1 to 5.")
    comment: str | None = plain("In words.")
    written_at: datetime = plain("When.")


@output
class Reputation:
    """From the latest 100 deals that are registered, or that closed on the market. A figure is
    null until five of them go into it."""

    mean_rating: Decimal | None = plain("From 1 to 5, to one decimal.")
    percent_answered: int | None = plain(
        "Of the offers that were accepted, rejected or countered, or expired after a day or more."
    )
    median_hours_to_answer: int | None = plain("Rounded up.")
