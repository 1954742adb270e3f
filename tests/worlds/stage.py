"""The real schema and database in this process, where the same story always ends the same way."""

import asyncio
import gc
import hashlib
import json
import sys
from collections import Counter
from contextlib import (
    ExitStack,
    aclosing,
    contextmanager,
    nullcontext,
    suppress,
)
from datetime import timedelta
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch
from uuid import UUID, uuid4

from app.schema.root import schema
from app.services import secrets
from app.services.accounts import totp
from app.services.hub import Watcher
from app.services.platform import Platform
from app.services.sessions import Caller, open_session
from tests.support import client
from tests.support.market import START
from tests.support.one_transaction import InOneTransaction, undone
from tests.worlds.operations import without_size_limits
from tests.worlds.squads import download, with_files


class _CaughtUp(BaseException):
    pass


class _NothingToWaitFor(asyncio.Event):
    async def wait(self):
        raise _CaughtUp


class _Hub:
    """Ends a subscription where it would begin to wait."""

    reading = nullcontext()

    @contextmanager
    def watch(self, actor, stream, read_up_to):
        yield Watcher(actor, stream, read_up_to, _NothingToWaitFor())

    def wake(self, parties):
        pass


def _quick_hash(password, salt):
    return hashlib.sha256(salt + password.encode()).hexdigest()


def _formatted(result):
    return {"data": result.data} | (
        {"errors": [error.formatted for error in result.errors]} if result.errors else {}
    )


class Stage:
    """Ids, tokens and times depend on the scene and the request, never on what came before."""

    def __init__(self, connection):
        self.sql, self.schema = connection, schema
        self.platform = Platform(InOneTransaction(connection), lambda: self.now, None)
        self.platform.hub = _Hub()
        self.begin_scene("", START)

    def begin_scene(self, name, now):
        self._scene, self.now, self._requests = name, now, Counter()
        self._seed, self._draws = name, count()

    def _random(self, size):
        return hashlib.shake_128(f"{self._seed} {next(self._draws)}".encode()).digest(size)

    @contextmanager
    def predictable(self):
        chance = SimpleNamespace(
            token_bytes=self._random, token_urlsafe=lambda size: self._random(size).hex()
        )
        with ExitStack() as stack:

            def replace(owner, name, value):
                stack.enter_context(patch.object(owner, name, value))

            for name, module in list(sys.modules.items()):
                if name.startswith("app.") and vars(module).get("uuid4") is uuid4:
                    replace(module, "uuid4", lambda: UUID(bytes=self._random(16), version=4))
            replace(secrets, "secrets", chance)
            replace(totp.pyotp, "random_base32", lambda: "A" * 32)
            # The rest only saves time, or lets one operation read everything.
            replace(secrets, "_ARGON2ID", SimpleNamespace(hash=_quick_hash))
            replace(
                client, "SELECTIONS", {"Offer": "{ id deal { id } }", "ShortlistEntry": "{ note }"}
            )
            stack.enter_context(without_size_limits())
            stack.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(100_000)
            yield

    def undone(self):
        return undone(self.sql)

    async def run(self, token, query, variables):
        request = (token, query)
        self._requests[request] += 1
        self._seed, self._draws = (self._scene, request, self._requests[request]), count()
        self.now += timedelta(seconds=1)
        session = await open_session(self.platform, Caller(token))
        variables = with_files(query, variables)
        if not query.startswith("subscription"):
            return _formatted(await self.schema.execute(query, variables, session))
        delivered = []
        with suppress(_CaughtUp):
            async with aclosing(await self.schema.stream(query, variables, session)) as results:
                async for result in results:
                    delivered.append(_formatted(result))
        errors = [error for each in delivered for error in each.get("errors", ())]
        return {"data": [each["data"] for each in delivered]} | (
            {"errors": errors} if errors else {}
        )

    async def download(self, token, name):
        return await download(await open_session(self.platform, Caller(token)), name)

    async def post(self, path, content, headers):
        """Stands in for the HTTP client of `Client` and `Market`."""
        body, token = json.loads(content), headers.get("authorization", "").partition(" ")[2]
        text = json.dumps(await self.run(token or None, body["query"], body["variables"]))
        return SimpleNamespace(json=lambda **options: json.loads(text, **options))
