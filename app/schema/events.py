"""Reading and following your party's events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry
from strawberry import ID

from app.schema.fields import Info, output
from app.schema.operations import key, query
from app.schema.types.common import Connection
from app.schema.types.deals import Event
from app.services.reads import events as reads
from app.services.reads.paging import PageRequest
from app.services.subscriptions import follow


@query(Connection[Event])
async def events(
    info: Info, first: int | None = None, after: str | None = None, deal_id: ID | None = None
) -> object:
    """What your party has been told, oldest first."""
    return await reads.page(info.context, key(deal_id), PageRequest(first, after))


@output
class Subscription:
    """Served over graphql-transport-ws."""

    @strawberry.subscription(  # type: ignore[untyped-decorator]
        graphql_type=Event,
        description="Your events after the cursor, or from now: no gap, no repeat, in order.",
    )
    async def offer_updates(
        self, info: Info, after: str | None = None, deal_id: ID | None = None
    ) -> AsyncGenerator[object, None]:
        async with aclosing(follow(info.context, after, key(deal_id))) as rows:
            async for row in rows:
                yield row
