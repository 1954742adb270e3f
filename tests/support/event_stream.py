"""A client for server-sent events."""

import asyncio
import json
from contextlib import asynccontextmanager

from tests.support.client import Answer

ACCEPT = {"accept": "text/event-stream"}


class EventStream:
    def __init__(self, response):
        self.status, self._lines = response.status_code, response.aiter_lines()

    async def block(self):
        """The fields up to the next empty line, or None at the end. A comment's name is ""."""
        fields = Answer()
        async with asyncio.timeout(20):
            async for line in self._lines:
                if not line:
                    return fields
                name, _, value = line.partition(":")
                value = value.removeprefix(" ")
                is_json = name == "data" and value
                fields[name] = json.loads(value, object_hook=Answer) if is_json else value
        return None

    async def message(self):
        while (block := await self.block()) is not None and "event" not in block:
            pass
        return block

    async def rest(self):
        messages = []
        while message := await self.message():
            messages.append(message)
        return messages


@asynccontextmanager
async def event_stream(http, query, *, token=None, variables=None, last_event_id=None):
    headers = dict(ACCEPT)
    if token:
        headers["authorization"] = f"Bearer {token}"
    if last_event_id:
        headers["last-event-id"] = last_event_id
    request = {"query": query, "variables": variables}
    async with http.stream("POST", "/graphql", json=request, headers=headers) as response:
        yield EventStream(response)
