"""The searchable columns of the whole market, as arrays in this process."""

from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from app.db.database import Database
from app.policies.indexed import stranger_like
from app.policies.views import ViewOf
from app.services.sessions import Session

if TYPE_CHECKING:
    from app.services.reads.index.found import Found
    from app.services.reads.index.keeping import Index

_indexes: WeakKeyDictionary[Database, dict[ViewOf, "Index"]] = WeakKeyDictionary()


def indexes_of(db: Database) -> dict[ViewOf, "Index"]:
    return _indexes.setdefault(db, {})


def consult(session: Session, view_of: ViewOf) -> AbstractAsyncContextManager["Found | None"]:
    """Every row of the view that the viewer sees. None where SQL must answer instead."""
    stranger = stranger_like(session.actor)
    if not (stranger and view_of(session.viewer).indexing) or session.transaction:
        return nullcontext()
    # A process that never needs an index is spared NumPy's memory.
    from app.services.reads.index.keeping import Index

    indexes = indexes_of(session.platform.db)
    if view_of not in indexes:
        indexes[view_of] = Index(view_of)
    return indexes[view_of].seen_by(session, stranger)
