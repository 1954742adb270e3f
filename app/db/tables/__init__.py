"""The tables. Alembic owns the schema; a test holds the two equal."""

from app.db.tables.accounts import agent, credential, invitation, mandate, seat, user
from app.db.tables.base import Instant, metadata
from app.db.tables.deals import deal, offer, place
from app.db.tables.log import audit, event, event_counter, outbox
from app.db.tables.market import (
    audience_column,
    club,
    competition,
    listing,
    market_settings,
    past_transfer,
    permission,
    position,
    professional,
    tenure,
    window,
)

__all__ = [
    "Instant",
    "agent",
    "audience_column",
    "audit",
    "club",
    "competition",
    "credential",
    "deal",
    "event",
    "event_counter",
    "invitation",
    "listing",
    "mandate",
    "market_settings",
    "metadata",
    "offer",
    "outbox",
    "past_transfer",
    "permission",
    "place",
    "position",
    "professional",
    "seat",
    "tenure",
    "user",
    "window",
]
