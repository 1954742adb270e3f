"""Queries and mutations on your club's shortlist."""

from strawberry import ID, Maybe

from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection, EmptyPayload
from app.schema.types.professionals import ShortlistEntry, ShortlistPayload
from app.services import shortlists as service
from app.services.outcomes import Outcome
from app.services.reads import shortlists as reads


@query(Connection[ShortlistEntry])
async def shortlist(info: Info, first: int | None = None, after: str | None = None) -> object:
    """The people whom your club watches, newest first. Nobody else reads it."""
    return await reads.page(info.context, asked_page(info, first, after))


@mutation(ShortlistPayload)
async def shortlist_add(info: Info, professional_id: ID, note: Maybe[str | None] = None) -> Outcome:
    """Watches a person, or replaces the note on him; null clears it. Your club is told when he is
    listed or enters his free window."""
    return await service.add(
        info.context, key(professional_id), {"note": note.value} if note else {}
    )


@mutation(EmptyPayload)
async def shortlist_remove(info: Info, professional_id: ID) -> Outcome:
    """Stops watching a person, and deletes the note on him."""
    return await service.remove(info.context, key(professional_id))
