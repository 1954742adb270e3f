"""Queries and mutations on webhooks."""

from strawberry import ID

from app.domain.events import EventType
from app.domain.webhooks import DeliveryState
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection, EmptyPayload
from app.schema.types.webhooks import Delivery, DeliveryPayload, Webhook, WebhookPayload
from app.services import webhooks as service
from app.services.outcomes import Outcome
from app.services.reads import webhooks as reads


@query(list[Webhook])
async def webhooks(info: Info) -> object:
    """Your party's webhooks, oldest first. In a club, only owners see them."""
    return await reads.own(info.context)


@query(Connection[Delivery])
async def webhook_deliveries(
    info: Info,
    id: ID,
    state: DeliveryState | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """A webhook's log, newest event first. A delivery stays in it for 30 days after it ends."""
    return await reads.log(info.context, key(id), state, asked_page(info, first, after))


@mutation(WebhookPayload)
async def webhook_create(info: Info, url: str, types: list[EventType] | None = None) -> Outcome:
    """Posts your party's events from now on: of these types, or of all that there are today.
    Headlines are in this request's language. A party has five at most."""
    return await service.create(info.context, url, types)


@mutation(WebhookPayload)
async def webhook_update(
    info: Info, id: ID, url: str | None = None, types: list[EventType] | None = None
) -> Outcome:
    """Replaces a webhook's URL, its types, or both."""
    return await service.edit(info.context, key(id), url, types)


@mutation(WebhookPayload)
async def webhook_secret_rotate(info: Info, id: ID) -> Outcome:
    """Makes a new secret. For 24 hours, deliveries are signed with the one before it too."""
    return await service.rotate_secret(info.context, key(id))


@mutation(WebhookPayload)
async def webhook_switch(info: Info, id: ID, enabled: bool) -> Outcome:
    """Switching on, also when it is on, sends at once whatever has failed or waited."""
    return await (service.switch_on if enabled else service.switch_off)(info.context, key(id))


@mutation(DeliveryPayload)
async def webhook_replay(info: Info, delivery_id: ID) -> Outcome:
    """Sends a delivery again under the same id, with a full set of tries."""
    return await service.replay(info.context, key(delivery_id))


@mutation(EmptyPayload)
async def webhook_delete(info: Info, id: ID) -> Outcome:
    """Deletes a webhook and its log."""
    return await service.delete(info.context, key(id))
