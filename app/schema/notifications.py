"""Notifications and the activity feed."""

from datetime import datetime

from app.schema.fields import Info, asked_page
from app.schema.operations import mutation, query
from app.schema.types.common import Connection
from app.schema.types.deals import Event
from app.schema.types.notifications import Notification, ReadPayload
from app.services import notifications as marking
from app.services.outcomes import Outcome
from app.services.reads import feeds


@query(Connection[Notification])
async def notifications(
    info: Info, unread_only: bool | None = None, first: int | None = None, after: str | None = None
) -> object:
    """Your party's events and alerts, newest first, without your own moves or read receipts."""
    return await feeds.notifications(
        info.context, bool(unread_only), asked_page(info, first, after)
    )


@query(Connection[Event])
async def activity(
    info: Info,
    since: datetime | None = None,
    until: datetime | None = None,
    newest_first: bool | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """All your party's events and alerts from `since` on and before `until`, oldest first unless
    you ask otherwise. Page with the edges' cursors."""
    request = asked_page(info, first, after)
    return await feeds.activity(info.context, since, until, bool(newest_first), request)


@mutation(ReadPayload)
async def notification_mark_read(info: Info, event_cursor: str) -> Outcome:
    """Marks one notification as read for your seat, by its event's `cursor`."""
    return await marking.mark_one(info.context, event_cursor)


@mutation(ReadPayload)
async def notifications_mark_read(info: Info, up_to: str | None = None) -> Outcome:
    """Marks a notification and all older ones as read, by its edge's cursor or the page's
    `startCursor`. What arrived after the page was read stays unread. With no cursor, marks all."""
    return await marking.mark_all(info.context, up_to)
