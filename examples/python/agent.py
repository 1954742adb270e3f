"""An agent's integration: prints each event, and acknowledges each offer to a client.

    pip install 'gql[httpx,websockets]>=4,<5'
    SERVER=http://127.0.0.1:8000 TOKEN=… python agent.py CURSOR_FILE

It can be stopped at any moment. The cursor is saved only after an event is handled, so none is
missed; and a reply's idempotency key comes from its event, so none is sent twice.
"""

import asyncio
import os
import random
import sys
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

from gql import Client, GraphQLRequest
from gql.client import AsyncClientSession
from gql.transport.exceptions import TransportError, TransportQueryError
from gql.transport.httpx import HTTPXAsyncTransport
from gql.transport.websockets import WebsocketsTransport

CURSOR = "{ viewer { eventCursor } }"
FOLLOW = """subscription ($after: String!) {
  offerUpdates(after: $after) { cursor type headline offer { leg sentBy deal { id } } }
}"""
REPLY = """mutation ($deal: ID!) {
  messageSend(dealId: $deal, leg: PERSONAL, text: "Thank you. I will put this to my client.") {
    errors { code message }
  }
}"""
PASSING_FAULTS = {"UNAVAILABLE", "RATE_LIMITED"}
SILENCE_SECONDS = 40  # The server pings every 15 s.

Event = dict[str, Any]


async def handle(api: AsyncClientSession, event: Event) -> None:
    offer = event["offer"]
    is_new = event["type"] in ("OFFER_SENT", "OFFER_COUNTERED")
    if is_new and offer and (offer["leg"], offer["sentBy"]) == ("PERSONAL", "ACQUIRING_CLUB"):
        answer = await api.execute(
            GraphQLRequest(REPLY, variable_values={"deal": offer["deal"]["id"]}),
            extra_args={"headers": {"Idempotency-Key": f"reply-{event['cursor']}"}},
        )
        for refusal in answer["messageSend"]["errors"]:
            print(f"No reply was sent. {refusal['code']}: {refusal['message']}", file=sys.stderr)
    print(f"{event['type']}: {event['headline']}", flush=True)


async def follow(url: str, token: str, bookmark: Path) -> AsyncIterator[None]:
    """Handles events for as long as one connection lasts, and yields after each."""
    headers = {"authorization": f"Bearer {token}"}
    socket = WebsocketsTransport(
        url.replace("http", "ws", 1), init_payload=headers, keep_alive_timeout=SILENCE_SECONDS
    )
    async with Client(transport=HTTPXAsyncTransport(url, headers=headers)) as api:
        # Asked on every connection: a revoked key gets a clear error here, and ends the run.
        viewer = (await api.execute(GraphQLRequest(CURSOR)))["viewer"]
        if not bookmark.exists():
            save(bookmark, viewer["eventCursor"])
        request = GraphQLRequest(FOLLOW, variable_values={"after": bookmark.read_text()})
        async with Client(transport=socket) as live, aclosing(live.subscribe(request)) as events:
            print("Following.", file=sys.stderr)
            async for data in events:
                await handle(api, data["offerUpdates"])
                save(bookmark, data["offerUpdates"]["cursor"])
                yield


def save(bookmark: Path, cursor: str) -> None:
    """Replaces the file in one step, so that a kill cannot leave half a cursor."""
    draft = bookmark.with_name(bookmark.name + ".new")
    draft.write_text(cursor)
    draft.replace(bookmark)


async def main(url: str, token: str, bookmark: Path) -> None:
    """A lost reply is retried like a lost socket: its event comes again, with the same key."""
    wait = 0.2
    while True:
        try:
            async for _ in follow(url, token, bookmark):
                wait = 0.2
        except TransportQueryError as error:
            for fault in error.errors or []:
                if fault["extensions"]["code"] not in PASSING_FAULTS:
                    sys.exit(f"{fault['extensions']['code']}: {fault['message']}")
        except (TransportError, TimeoutError) as error:
            print(f"Reconnecting after {error!r}", file=sys.stderr)
        await asyncio.sleep(wait * random.uniform(0.5, 1))
        wait = min(wait * 2, 30)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not os.environ.get("TOKEN"):
        sys.exit(__doc__)
    server = os.environ.get("SERVER", "http://127.0.0.1:8000")
    asyncio.run(main(f"{server}/graphql", os.environ["TOKEN"], Path(sys.argv[1])))
