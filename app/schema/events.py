"""Reading and following your party's events."""

from collections.abc import AsyncGenerator

import strawberry
from strawberry import ID

from app.domain.events import Stream
from app.schema.fields import Info, asked_page, output
from app.schema.operations import key, query
from app.schema.types.common import Connection
from app.schema.types.deals import Event
from app.services.reads import events as reads
from app.services.subscriptions import Bookmark, follow


@query(Connection[Event])
async def events(
    info: Info, first: int | None = None, after: str | None = None, deal_id: ID | None = None
) -> object:
    """What your party has been told of its deals, contracts and applications, oldest first."""
    return await reads.checked_page(
        info.context, Stream.DEALS, asked_page(info, first, after), key(deal_id)
    )


@query(Connection[Event])
async def market_events(info: Info, first: int | None = None, after: str | None = None) -> object:
    """Your party's alerts, oldest first, while you still see what they are about."""
    return await reads.checked_page(info.context, Stream.MARKET, asked_page(info, first, after))


@output
class Subscription:
    """Served over graphql-transport-ws and server-sent events."""

    @strawberry.subscription(  # type: ignore[untyped-decorator]
        graphql_type=Event,
        description="Your events after the cursor, or from now: no gap, no repeat, in order.",
    )
    @staticmethod
    async def offer_updates(
        root: Bookmark | None, info: Info, after: str | None = None, deal_id: ID | None = None
    ) -> AsyncGenerator[object, None]:
        return await follow(info.context, Stream.DEALS, after, key(deal_id), root)

    @strawberry.subscription(  # type: ignore[untyped-decorator]
        graphql_type=Event, description="Your alerts after the cursor, or from now, in order."
    )
    @staticmethod
    async def market_updates(
        root: Bookmark | None, info: Info, after: str | None = None
    ) -> AsyncGenerator[object, None]:
        return await follow(info.context, Stream.MARKET, after, bookmark=root)
