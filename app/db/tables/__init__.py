"""The tables. Alembic owns the schema; a test holds the two equal."""

from app.db.tables.accounts import (
    agent,
    claim,
    credential,
    invitation,
    mandate,
    password_reset,
    seat,
    user,
)
from app.db.tables.aftermath import conduct, payment, review
from app.db.tables.base import Instant, metadata
from app.db.tables.deals import deal, offer, place
from app.db.tables.finance import deductions, exchange_rate, regulation
from app.db.tables.journal import arbitrator, document, entry
from app.db.tables.log import TALLIED_EVENT, announcement, audit, event, event_counter, outbox
from app.db.tables.market import (
    audience_column,
    club,
    competition,
    contract_request,
    listing,
    market_settings,
    name_keys,
    past_transfer,
    permission,
    position,
    professional,
    tenure,
    window,
)
from app.db.tables.needs import application, need, shortlist_entry
from app.db.tables.notifications import digest, read_mark
from app.db.tables.requests import idempotency_key, rate_counter
from app.db.tables.search import search_change
from app.db.tables.tallies import (
    EVENT_BLOCK,
    audit_tally,
    deal_tally,
    event_tally,
    market_tally,
)
from app.db.tables.templates import template
from app.db.tables.webhooks import delivery, webhook

__all__ = [
    "EVENT_BLOCK",
    "TALLIED_EVENT",
    "Instant",
    "agent",
    "announcement",
    "application",
    "arbitrator",
    "audience_column",
    "audit",
    "audit_tally",
    "claim",
    "club",
    "competition",
    "conduct",
    "contract_request",
    "credential",
    "deal",
    "deal_tally",
    "deductions",
    "delivery",
    "digest",
    "document",
    "entry",
    "event",
    "event_counter",
    "event_tally",
    "exchange_rate",
    "idempotency_key",
    "invitation",
    "listing",
    "mandate",
    "market_settings",
    "market_tally",
    "metadata",
    "name_keys",
    "need",
    "offer",
    "outbox",
    "password_reset",
    "past_transfer",
    "payment",
    "permission",
    "place",
    "position",
    "professional",
    "rate_counter",
    "read_mark",
    "regulation",
    "review",
    "search_change",
    "seat",
    "shortlist_entry",
    "template",
    "tenure",
    "user",
    "webhook",
    "window",
]
