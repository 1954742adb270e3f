"""Reminders that the clock gives, each once."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial

from app.domain.deals import Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.negotiation.ending import bound_sides
from app.domain.negotiation.registration import next_closing
from app.domain.offers import Offer

FOLLOW_UP_AFTER = (timedelta(days=7), timedelta(days=30))
BEFORE_EXPIRY = timedelta(days=1)
BEFORE_WINDOW_CLOSES = timedelta(days=2)
# A short-lived offer gets its reminder when this share of its time is left.
_SHARE_OF_LIFETIME = 4
_SHORTEST_NOTICE = timedelta(minutes=1)


def _prompt_follow_up(dossier: Dossier, deal: Deal, since: datetime) -> None:
    # If nothing ran for a month, one prompt stands for both.
    deal.follow_up_prompts = sum(since + wait <= dossier.now for wait in FOLLOW_UP_AFTER)
    dossier.tell(deal, EventType.FOLLOW_UP_DUE, [deal.opened_by])


def _warn_of_expiry(dossier: Dossier, deal: Deal, offer: Offer) -> None:
    offer.reminded = True
    dossier.tell(deal, EventType.OFFER_EXPIRING, offer.leg.sides, offer=offer)


def _warn_of_window(dossier: Dossier, deal: Deal, closes_at: datetime) -> None:
    deal.warned_of_closing = closes_at
    dossier.tell(deal, EventType.WINDOW_CLOSING, bound_sides(deal))


def _pending(dossier: Dossier, deal: Deal) -> Iterator[tuple[datetime, Callable[[], None]]]:
    if deal.stage is DealStage.AGREED:
        closes_at = next_closing(dossier, deal)
        if closes_at and closes_at != deal.warned_of_closing:
            yield (
                closes_at - BEFORE_WINDOW_CLOSES,
                partial(_warn_of_window, dossier, deal, closes_at),
            )
        elif closes_at:
            # Then the next window is looked for.
            yield closes_at, lambda: None
    if deal.stage is not DealStage.OPEN or deal.out_of_scope or deal.frozen:
        return
    if (since := deal.unanswered_since) and deal.follow_up_prompts < len(FOLLOW_UP_AFTER):
        due = since + FOLLOW_UP_AFTER[deal.follow_up_prompts]
        yield due, partial(_prompt_follow_up, dossier, deal, since)
    for offer in deal.open_offers():
        if offer.sent_at and offer.expires_at and not offer.reminded:
            lead = min(BEFORE_EXPIRY, (offer.expires_at - offer.sent_at) / _SHARE_OF_LIFETIME)
            if lead >= _SHORTEST_NOTICE:
                yield offer.expires_at - lead, partial(_warn_of_expiry, dossier, deal, offer)


def remind(dossier: Dossier, deal: Deal) -> None:
    for due, fire in list(_pending(dossier, deal)):
        if due <= dossier.now:
            fire()


def reminders_due(dossier: Dossier, deal: Deal) -> list[datetime]:
    return [due for due, _ in _pending(dossier, deal)]
