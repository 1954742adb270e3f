"""A club's saved terms."""

from sqlalchemy import Table, Text

from app.db.columns import Choice, TermsDocument
from app.db.tables.base import key, link, metadata, required
from app.domain.words import Leg

template = Table(
    "template",
    metadata,
    key(),
    link("club_id", "club", index=True),
    required("name", Text),
    required("leg", Choice(Leg)),
    required("terms", TermsDocument),
)
