"""Mercato's own PostgreSQL, kept in the data directory."""

from app.db.embedded.binaries import Source
from app.db.embedded.database import embedded_database

__all__ = ["Source", "embedded_database"]
