"""An operation to run in both worlds, and those that read everything that a viewer can list."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

from graphql import is_required_argument

from app.domain.events import Stream
from app.domain.limits import MAX_PAGE_SIZE
from app.schema import root
from app.schema.execution import documents, limits, plan
from app.schema.execution.cache import WeightedCache
from app.services.reads.events import cursor_at
from tests.worlds.documents import cursor_variable, document, root_fields

_STREAMS = {"offerUpdates": Stream.DEALS, "marketUpdates": Stream.MARKET}
# One of these operations outweighs the server's own caches, and would be planned at each call.
_ROOMY_CACHES = {name: WeightedCache(10**7) for name in ("_documents", "_plans")}


@dataclass(frozen=True)
class Operation:
    root: str
    variables: str
    query: str = field(repr=False)

    async def send(self, client):
        with without_size_limits():
            return await client.query(self.query, **json.loads(self.variables))


@contextmanager
def without_size_limits():
    """Lets one operation read everything."""
    with (
        patch.multiple(limits, MAX_OBJECTS=10**12, MAX_ALIASES=10**4, MAX_SEARCHES=10**4),
        patch.object(documents, "MAX_TOKENS", 10**5),
        patch.object(plan, "MAX_SELECTIONS", 10**6),
        patch.multiple(root.schema, **_ROOMY_CACHES),
    ):
        yield


def operation(schema, name, given, depth, rows=MAX_PAGE_SIZE, nested_rows=MAX_PAGE_SIZE):
    keyword, definition = root_fields(schema)[name]
    if "first" in definition.args:
        given = given | {"first": rows}
    if keyword == "subscription" and "after" in definition.args:
        given = given | {cursor_variable(name): cursor_at(_STREAMS[name], 0)}
    variables = json.dumps(given, default=str)
    return Operation(name, variables, document(schema, name, depth, nested_rows))


def readings(schema, **sizes):
    """Every query that needs no argument, with every field below it."""
    return [
        operation(schema, name, {}, 2, **sizes)
        for name, definition in schema.query_type.fields.items()
        if not any(map(is_required_argument, definition.args.values()))
    ]


def look_ups(schema, ids, **sizes):
    """`ids` gives, for some of the queries that take an id, the ids to ask for."""
    return [operation(schema, name, {"id": id}, 2, **sizes) for name in ids for id in ids[name]]
