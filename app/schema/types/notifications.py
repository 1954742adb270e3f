"""Notifications."""

from app.schema.fields import of_session, output, plain
from app.schema.types.common import Payload
from app.schema.types.deals import Event
from app.services.reads import feeds


@output
class Notification:
    """An event that is news to your seat."""

    event: Event = plain("What happened.")
    read: bool = plain("Whether your seat has marked it as read.")


@output
class ReadPayload(Payload):
    """The answer to marking notifications as read."""

    unread_count: int = of_session("How many are still unread, up to 1,000.", feeds.unread_count)
