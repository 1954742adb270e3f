"""A GraphQL client for one seat, with a method for each mutation."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import date

from graphql import build_schema, get_named_type
from strawberry.utils.str_converters import to_camel_case
from websockets.asyncio.client import connect

from app.schema.root import schema

SERVED = build_schema(schema.as_str())
PROBLEM = "{ code message field rule changesOn }"
_BOUNDARY = "between-the-parts"
SELECTIONS = {
    "SquadReport": "{ counts { added } }",
    "Deal": """{ id stage route dealType startsOn closeReason closeNote frozen outOfScope box
        actions viewerSide signedBy earliestRegistrationOn
        owningClubGate { state reason } professionalGate { state reason }
        clubLeg { state latestOffer { id } draft { id } }
        personalLeg { state latestOffer { id } draft { id } } }""",
    "Offer": """{ id leg number state awaitingApproval sentBy expiresAt seenAt lapsedAt reason
        actions deal { id } replaces { id } }""",
    "Listing": "{ id asking { amount currency } note withdrawnAt policy { summary } actions }",
    "Digest": "{ isEmpty }",
    "ShortlistEntry": "{ note }",
    "DirectApproachSetting": "{ actor enabled }",
}


class Answer(dict):
    """A JSON object whose keys also read as attributes, in either case."""

    def __getattr__(self, name):
        try:
            return self[to_camel_case(name)]
        except KeyError:
            raise AttributeError(name) from None


class File(bytes):
    """A variable that is sent as an upload."""


def _multipart(operations, name, file):
    parts = (
        ('"operations"', operations.encode()),
        ('"map"', json.dumps({"0": [f"variables.{name}"]}).encode()),
        ('"0"; filename="file"', file),
    )
    start = f"--{_BOUNDARY}\r\nContent-Disposition: form-data; name="
    body = b"".join(f"{start}{label}\r\n\r\n".encode() + part + b"\r\n" for label, part in parts)
    headers = {
        "content-type": f"multipart/form-data; boundary={_BOUNDARY}",
        "apollo-require-preflight": "true",
    }
    return body + f"--{_BOUNDARY}--\r\n".encode(), headers


def _plain(value):
    if isinstance(value, File):
        return None
    return value.isoformat() if isinstance(value, date) else value.id


def _document(name, arguments):
    field = SERVED.mutation_type.fields[name]
    selected = []
    for part, definition in get_named_type(field.type).fields.items():
        kind = get_named_type(definition.type)
        default = "{ id }" if hasattr(kind, "fields") else ""
        selected.append(
            f"{part} {SELECTIONS.get(kind.name, PROBLEM if kind.name == 'UserError' else default)}"
        )
    declared = ", ".join(f"${key}: {field.args[key].type}" for key in arguments)
    passed = ", ".join(f"{key}: ${key}" for key in arguments)
    declared, passed = (f"({declared})", f"({passed})") if arguments else ("", "")
    return f"mutation{declared} {{ {name}{passed} {{ {' '.join(selected)} }} }}"


class Client:
    """`await club.offer_accept(offer_id=offer)` must succeed; `club.refused.…` must not."""

    def __init__(self, http, token=None, id=None, retry_key=None):
        self.http, self.token, self.id, self.retry_key = http, token, id, retry_key

    def under(self, retry_key):
        """The same seat, sending this idempotency key."""
        return Client(self.http, self.token, self.id, retry_key)

    async def post(self, query, variables=None, **headers):
        if self.retry_key:
            headers["idempotency_key"] = self.retry_key
        if self.token:
            headers["authorization"] = f"Bearer {self.token}"
        body = json.dumps({"query": query, "variables": variables or {}}, default=_plain)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        for name, value in (variables or {}).items():
            if isinstance(value, File):
                body, more = _multipart(body, name, value)
                headers |= more
        response = await self.http.post(
            "/graphql", content=body, headers={"content-type": "application/json", **headers}
        )
        return response.json(object_hook=Answer)

    async def query(self, query, /, **variables):
        answer = await self.post(query, variables)
        assert "errors" not in answer, answer.errors
        return answer.data

    async def attempt(self, name, /, **arguments):
        name = to_camel_case(name)
        arguments = {to_camel_case(key): value for key, value in arguments.items()}
        for key, value in arguments.items():
            if isinstance(value, Answer):
                arguments[key] = value.id
        return (await self.query(_document(name, arguments), **arguments))[name]

    def __getattr__(self, name):
        if to_camel_case(name) not in SERVED.mutation_type.fields:
            raise AttributeError(name)

        async def succeed(**arguments):
            payload = await self.attempt(name, **arguments)
            assert payload.errors == [], payload.errors
            return payload

        return succeed

    @property
    def refused(self):
        return _Refused(self)

    async def read(self, root, thing, selection=None):
        selection = f"{{ {selection} }}" if selection else SELECTIONS[root.title()]
        query = f"query($id: ID!) {{ {root}(id: $id) {selection} }}"
        return (await self.query(query, id=getattr(thing, "id", thing)))[root]

    async def deal(self, deal, selection=None):
        return await self.read("deal", deal, selection)

    async def offer(self, offer, selection=None):
        return await self.read("offer", offer, selection)

    async def professional(self, person, selection):
        return await self.read("professional", person, selection)

    async def seat_id(self):
        return (await self.query("{ viewer { id } }")).viewer.id

    async def inbox(self, box=None):
        query = "query($box: DealBox) { deals(box: $box) { totalCount nodes { id } } }"
        deals = (await self.query(query, box=box)).deals
        assert deals.total_count == len(deals.nodes)
        return [deal.id for deal in deals.nodes]

    async def events(self, selection="type"):
        return (
            await self.query(f"{{ events(first: 200) {{ nodes {{ {selection} }} }} }}")
        ).events.nodes

    async def told(self):
        return [event.type for event in await self.events()]

    @asynccontextmanager
    async def subscribe(
        self, selection="cursor type", *, after="now", deal_id=None, root="offerUpdates"
    ):
        if after == "now":
            cursor = "eventCursor" if root == "offerUpdates" else "marketCursor"
            after = (await self.query(f"{{ viewer {{ {cursor} }} }}")).viewer[cursor]
        url = str(self.http.base_url.copy_with(scheme="ws", path="/graphql"))
        async with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
            stream = Stream(socket)
            await stream.send("connection_init", payload={"authorization": f"Bearer {self.token}"})
            assert (await stream.message()).type == "connection_ack"
            of_deal = f', dealId: "{getattr(deal_id, "id", deal_id)}"' if deal_id else ""
            query = f"subscription($a: String) {{ {root}(after: $a{of_deal}) {{ {selection} }} }}"
            variables = {"a": after}
            await stream.send("subscribe", id="1", payload={"query": query, "variables": variables})
            yield stream


class _Refused:
    def __init__(self, client):
        self.client = client

    def __getattr__(self, name):
        async def fail(**arguments):
            payload = await self.client.attempt(name, **arguments)
            assert len(payload.errors) == 1, payload
            return payload.errors[0]

        return fail


class Stream:
    def __init__(self, socket):
        self.socket = socket

    async def send(self, type, **message):
        await self.socket.send(json.dumps({"type": type, **message}))

    async def message(self):
        async with asyncio.timeout(20):
            while True:
                message = json.loads(await self.socket.recv(), object_hook=Answer)
                if message.type != "ping":
                    return message

    async def next(self):
        message = await self.message()
        assert message.type == "next" and "errors" not in message.payload, message
        (event,) = message.payload.data.values()
        return event

    async def until(self, type):
        events = [await self.next()]
        while events[-1].type != type:
            events.append(await self.next())
        return events
