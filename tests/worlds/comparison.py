"""Playing the secrets out in two ways, and comparing what one viewer is answered in each."""

import json
import re
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import product

from app.db import tables
from app.domain.refusals import ErrorCode
from app.jobs.alerts import send_alerts, tell_of_free_windows
from tests.api.after_agreement.steps import MILESTONE_IDS
from tests.support.market import START
from tests.worlds.arguments import Arguments, CannotGenerate
from tests.worlds.calls import Calls, Ids
from tests.worlds.cast import OUTSIDERS_ADDRESS, assemble
from tests.worlds.choosing import choose
from tests.worlds.documents import cursor_variable, root_fields
from tests.worlds.operations import Operation, readings
from tests.worlds.squads import EXPORTS, uploads
from tests.worlds.viewers import VIEWERS
from tests.worlds.withheld import SECRETS

MAILBOX = Operation("mailbox", "{}", "")
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_FIRST_SECRET_AT, _ASKED_AT = START + timedelta(hours=1), START + timedelta(hours=6)
_MAX_PAGES = 50
# The API neither gives nor takes their ids.
_NEVER_NAMED = (
    tables.outbox,
    tables.user,
    tables.tenure,
    tables.market_settings,
    tables.shortlist_entry,
    tables.review,
)
_REFUSALS = {code.value for code in ErrorCode}


def withheld_from(viewer):
    return [name for name, secret in SECRETS.items() if viewer not in secret.known_to]


@dataclass
class Difference:
    operation: Operation
    path: str
    usual: object
    varied: object

    def __str__(self):
        call = f"{self.operation.root}({self.operation.variables})"
        return f"{call} at {self.path}: {self.usual!r:.200} or {self.varied!r:.200}"


def _first_difference(one, other, path=""):
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        key = next(key for key in one if one[key] != other[key])
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        key = next(at for at in range(len(one)) if one[at] != other[at])
    else:
        return path, one, other
    return _first_difference(one[key], other[key], f"{path}.{key}")


def differences(usual, varied):
    return [
        Difference(operation, *_first_difference(usual[operation], answer))
        for operation, answer in varied.items()
        if answer != usual[operation]
    ]


def _next_cursors(answer, name=None):
    """For each paged field, where its first unfinished page ends."""
    found = {}
    if isinstance(answer, list):
        for each in reversed(answer):
            found |= _next_cursors(each, name)
    elif isinstance(answer, dict):
        for key, each in answer.items():
            found |= _next_cursors(each, key)
        if answer.get("pageInfo", {}).get("hasNextPage"):
            found[cursor_variable(name)] = answer["pageInfo"]["endCursor"]
    return found


class Worlds:
    def __init__(self, stage):
        self.stage, self._addresses, self._tried = stage, {}, {}
        self._children = defaultdict(set)

    async def prepare(self):
        self.cast = await assemble(self.stage)
        self._audited = await self.stage.sql.fetchval("SELECT max(number) FROM audit")
        for name in VIEWERS:
            seat = (await self.cast[name].query("{ viewer { email } }")).viewer
            self._addresses[name] = seat.email if seat else OUTSIDERS_ADDRESS
        found = []
        for varied in ((), SECRETS):
            async with self.world(varied):
                found.append(await self._stored_ids())
        usual, varied = found
        self.ids = {table: sorted(usual[table] | varied[table]) for table in usual}
        self._in_one_world = {id for table in usual for id in usual[table] ^ varied[table]}

    async def _stored_ids(self):
        ids = {}
        for name, table in tables.metadata.tables.items():
            if "id" in table.c and table not in _NEVER_NAMED:
                links = [key.parent.name for key in table.foreign_keys]
                rows = await self.stage.sql.fetch(f"SELECT {', '.join(['id', *links])} FROM {name}")
                ids[name] = {str(row["id"]) for row in rows}
                for row, link in product(rows, links):
                    self._children[str(row[link])].add(str(row["id"]))
        milestones = await self.stage.sql.fetch(f"SELECT id, deal_id FROM {MILESTONE_IDS}")
        for id, deal_id in milestones:
            self._children[str(deal_id)].add(str(id))
        return ids | {"milestone": {str(id) for id, _ in milestones}}

    @asynccontextmanager
    async def world(self, varied=(), among=SECRETS):
        """The secrets `among` happen, those in `varied` in their other version."""
        async with self.stage.undone():
            # A sequence is not rolled back.
            await self.stage.sql.execute(
                "SELECT setval(pg_get_serial_sequence('audit', 'number'), $1)", self._audited
            )
            for at, (name, secret) in enumerate(SECRETS.items()):
                if name in among:
                    self.stage.begin_scene(name, _FIRST_SECRET_AT + timedelta(minutes=at))
                    await secret.happen(self.cast, name in varied)
            self.stage.begin_scene("alerts", _ASKED_AT)
            await send_alerts(self.stage.platform)
            await tell_of_free_windows(self.stage.platform)
            yield

    async def answers(self, viewer, operations):
        return {operation: await self._answer(viewer, operation) for operation in operations}

    async def _answer(self, viewer, operation):
        if operation is MAILBOX:
            return await self._mail(viewer)
        if operation in EXPORTS:
            self.stage.begin_scene("asking", _ASKED_AT)
            return await self.stage.download(self.cast[viewer].token, operation.root)
        variables = json.loads(operation.variables)
        if operation.query.startswith("mutation"):
            async with self.stage.undone():
                answer = await self._ask(viewer, operation, variables)
                refused = not answer["data"] or answer["data"][operation.root].get("errors")
                return answer | {"mail": None if refused else await self._mail(viewer)}
        pages = [await self._ask(viewer, operation, variables)]
        while cursors := _next_cursors(pages[-1]):
            assert len(pages) < _MAX_PAGES, f"The pages of {operation} never end."
            variables |= cursors
            pages.append(await self._ask(viewer, operation, variables))
        return pages

    async def _ask(self, viewer, operation, variables):
        self.stage.begin_scene("asking", _ASKED_AT)
        answer = await self.stage.run(self.cast[viewer].token, operation.query, variables)
        for error in answer.get("errors", ()):
            # Two crashes, or two operations that never ran, would be equal and prove nothing.
            if error["extensions"]["code"] not in _REFUSALS:
                raise CannotGenerate(f"{viewer} could not run {operation}: {error}")
        return answer

    async def _mail(self, viewer):
        rows = await self.stage.sql.fetch(
            "SELECT subject, body FROM outbox WHERE address = $1 ORDER BY due_at, subject, body",
            self._addresses[viewer],
        )
        return [dict(row) for row in rows]

    async def explore(self, viewer):
        """The viewer's operations, with their answers in the world that is open."""
        read = await self.answers(viewer, self.readings_of(viewer))
        if refused := [page["errors"] for (page, *_) in read.values() if "errors" in page]:
            raise CannotGenerate(f"A nested argument needs a better value: {refused[0][0]}")
        seen = set(_ID.findall(json.dumps(list(read.values()))))
        calls = self.calls_of(viewer, seen)
        if VIEWERS[viewer].club:
            calls += [*EXPORTS, *uploads(VIEWERS[viewer], self.ids)]
        self._tried[viewer] = [*read, *calls]
        return read | await self.answers(viewer, calls)

    def readings_of(self, viewer):
        every = readings(self.stage.schema._schema)
        return [each for each in every if each.root not in VIEWERS[viewer].skips]

    def calls_of(self, viewer, seen, roots=None):
        schema, ids = self.stage.schema._schema, Ids(seen, self._in_one_world, self._children)
        arguments, operations = Arguments(self.ids, self._addresses[viewer]), [MAILBOX]
        for name in roots or root_fields(schema):
            if name not in VIEWERS[viewer].skips:
                operations += choose(
                    Calls(schema, name, arguments, ids, f"{viewer} {name}"), viewer
                )
        return list(dict.fromkeys(operations))

    async def operations_of(self, viewer):
        if viewer not in self._tried:
            async with self.world():
                await self.explore(viewer)
        return self._tried[viewer]

    async def compare(self, viewer, operations, secrets):
        """In a pair of worlds that hold these secrets and no others."""
        answers = []
        for varied in ((), secrets):
            async with self.world(varied, among=secrets):
                answers.append(await self.answers(viewer, operations))
        return differences(*answers)

    async def culprits(self, viewer, operation, suspects):
        """The secrets that show through this operation, each in a pair of worlds of its own."""
        return [name for name in suspects if await self.compare(viewer, [operation], [name])]
