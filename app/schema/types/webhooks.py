"""Webhooks and their deliveries."""

from datetime import datetime

from strawberry import ID

from app.domain.events import EventType
from app.domain.webhooks import DeliveryFault, DeliveryState, WebhookStop
from app.schema.fields import batched, computed, output, plain
from app.schema.types.common import Payload
from app.schema.types.deals import Event
from app.services.reads import webhooks


@output
class Webhook:
    """An address to which your party's events are posted."""

    id: ID = plain("Its id.")
    url: str = plain("Where it posts.")
    types: list[EventType] = computed("What it posts.", lambda row: sorted(row.types))
    seat_id: ID = plain("The seat whose authority it has: the last to change it or switch it on.")
    created_at: datetime = plain("When it was made.")
    enabled: bool = computed("Whether it is on.", lambda row: row.stopped is None)
    stopped: WebhookStop | None = plain("Why it is off.")
    failures: int = plain("How many deliveries in a row have failed. Five switch it off.")


@output
class Delivery:
    """One event on its way to one webhook."""

    id: ID = plain("Its id, which every try carries as `webhook-id`.")
    event: Event = computed("What it tells of.", lambda row: row)
    state: DeliveryState = plain("Where it stands.")
    attempts: int = plain("How often it has been tried since it was made or replayed.")
    attempted_at: datetime | None = plain("When the last try ended.")
    status: int | None = plain("The HTTP status that the last try was answered with.")
    fault: DeliveryFault | None = plain("Why the last try failed.")
    due_at: datetime | None = plain("When it is tried again, if the webhook is on.")


@output
class WebhookPayload(Payload):
    """The answer to a change of a webhook."""

    webhook: Webhook | None = batched("The webhook.", webhooks.by_ids, "id")
    token: str | None = plain("A new signing secret. It is never shown again.", name="secret")


@output
class DeliveryPayload(Payload):
    """The answer to a replay."""

    delivery: Delivery | None = batched("The delivery.", webhooks.deliveries_by_ids, "id")
