"""What the tables share."""

from typing import Any

from sqlalchemy import Boolean, Column, DateTime, ForeignKey, MetaData, Uuid, false

from app.db.columns import Choice
from app.domain.language import Language

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "ix": "%(table_name)s_by_%(column_0_N_name)s",
        "uq": "%(table_name)s_unique_%(column_0_N_name)s",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
    }
)

Instant = DateTime(timezone=True)


def key() -> Column[Any]:
    return Column("id", Uuid, primary_key=True)


def required(name: str, *kind: Any, **options: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **options)


def flag(name: str) -> Column[Any]:
    return required(name, Boolean, server_default=false())


def language() -> Column[Any]:
    return required("language", Choice(Language), server_default=Language.ENGLISH.value)


def link(name: str, table: str, *, optional: bool = False, index: bool = False) -> Column[Any]:
    return Column(name, Uuid, ForeignKey(f"{table}.id"), nullable=optional, index=index)
