"""Finding the ids in a mutation's arguments, and whether a viewer can read what they name."""

import json
from functools import cache

from graphql import get_named_type, is_input_object_type

from tests.api.after_agreement.steps import MILESTONE_IDS
from tests.support.client import SERVED

_BY_ID = "query($id: ID!) {{ {}(id: $id) {{ id }} }}".format
# How a viewer would come by an id from each table.
_READS = {
    # Before the seats, whose ids they share.
    "arbitrator": "{ arbitrators { id } }",
    **{table: _BY_ID(table) for table in ("club", "professional", "deal", "offer", "listing")},
    **{table: _BY_ID(table) for table in ("need", "application", "agent")},
    **{table: f"{{ {table}s {{ nodes {{ id }} }} }}" for table in ("seat", "invitation", "claim")},
    "milestone": "{ deals { nodes { milestones { id } } } }",
    "payment": "{ deals { nodes { payments { nodes { id } } } } }",
    "template": "{ templates { nodes { id } } }",
    "webhook": "{ webhooks { id } }",
    "delivery": "query($id: ID!) { webhookDeliveries(id: $id) { nodes { id } } }",
    "entry": """{ deals { nodes { clubLeg { ...Said } personalLeg { ...Said } } } }
        fragment Said on Request { entries { nodes { id } } }""",
    "credential": "{ viewer { apiKeys { id } } }",
    "mandate": "{ viewer { mandates { id } } }",
    "permission": "{ professionals { nodes { permissions { id } } } }",
    "contract_request": "{ contractRequests { nodes { id } } }",
    "competition": "{ competitions { nodes { id } } }",
    "regulation": "{ regulations { id } }",
    "registration_window": "{ windows { id } }",
}
_PROCEDURES = "{ deals { nodes { clubLeg { proposedProcedure { id } } } } }"
_TABLE_OF = " UNION ALL ".join(
    f"SELECT '{table}' FROM {MILESTONE_IDS if table == 'milestone' else table} WHERE id = $1"
    for table in _READS
)


def _declared(fields, path):
    for name, field in fields.items():
        kind = get_named_type(field.type)
        if kind.name == "ID":
            yield (*path, name)
        elif is_input_object_type(kind):
            yield from _declared(kind.fields, (*path, name))


@cache
def id_fields(mutation):
    """The path of every id that it takes, however deep."""
    return set(_declared(SERVED.mutation_type.fields[mutation].args, ()))


def _leaves(value, path):
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, step))
    else:
        yield path, value


def field_at(path):
    return tuple(step for step in path if isinstance(step, str))


def ids_in(mutation, arguments):
    fields = id_fields(mutation)
    return {path: id for path, id in _leaves(arguments, ()) if field_at(path) in fields}


def swapped(value, path, id):
    if not path:
        return id
    copy = value.copy()
    copy[path[0]] = swapped(value[path[0]], path[1:], id)
    return copy


async def table_of(sql, id):
    # A procedure is a part of its deal's row.
    return await sql.fetchval(_TABLE_OF, id) or "procedure"


async def reads(sql, viewer, id):
    table = await table_of(sql, id)
    parent = await sql.fetchval("SELECT webhook_id::text FROM delivery WHERE id = $1", id)
    return id in json.dumps(await viewer.query(_READS.get(table, _PROCEDURES), id=parent or id))
