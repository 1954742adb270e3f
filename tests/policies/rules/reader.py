"""What a policy's view gives each viewer of the scene at any instant, with names for ids."""

from datetime import datetime, timedelta
from uuid import UUID

from app.db.statements import Statement, as_tuple, only
from app.policies.views import View
from app.services.platform import Platform
from app.services.sessions import Caller, Session
from tests.policies.scene.cast import EVERYONE, NOW


def edge(instant):
    """The last moment before the instant, and the instant."""
    first = datetime.fromisoformat(instant) if isinstance(instant, str) else instant
    return first - timedelta(microseconds=1), first


class Reader:
    """A policy is a view, or a function from the kind of viewer to one."""

    def __init__(self, scene, db):
        self.scene, self._platform = scene, Platform(db, lambda: NOW, None)
        self._statements, self._answers = {}, {}

    def id_of(self, name):
        return next(UUID(id) for id, known in self.scene.names.items() if known == name)

    def session(self, who, at=NOW):
        if isinstance(who, str):
            who = None if who == "anonymous" else self.scene.actors[who]
        return Session(self._platform, Caller(), at, who)

    async def rows(self, who, policy, *fields, at=NOW):
        session = self.session(who, at)
        view = policy if isinstance(policy, View) else policy(session.viewer)
        shape = id(view), fields
        if shape not in self._statements:
            # The view is kept too, so that no other takes its id.
            compiled = Statement(view.select(*map(view.value, fields)), as_tuple)
            self._statements[shape] = compiled, view
        if (shape, who, at) not in self._answers:
            found = await session.fetch(self._statements[shape][0])
            self._answers[shape, who, at] = [tuple(map(self._named, row)) for row in found]
        return self._answers[shape, who, at]

    async def all(self, who, policy, field="id", at=NOW):
        """That field of every row, in order."""
        return sorted(value for (value,) in await self.rows(who, policy, field, at=at))

    async def one(self, who, policy, row, *fields, key="id", at=NOW):
        """The row's field, or a tuple of several. None if it is withheld."""
        rows = await self.rows(who, policy, key, *fields, at=at)
        found = [each[1:] if fields else each for each in rows if each[0] == row]
        assert len(found) <= 1
        return None if not found else found[0] if len(fields) > 1 else found[0][0]

    async def who_sees(self, policy, row, *fields, **options):
        """Those who get the row, or the fields if any are named. They get all of them or none."""
        seers = set()
        for who in EVERYONE:
            found = await self.one(who, policy, row, *fields, **options)
            values = found if found and len(fields) > 1 else [found]
            (is_seen,) = {value is not None for value in values}
            seers |= {who} if is_seen else set()
        return seers

    async def around(self, instant, who, policy, row, *fields, **options):
        """As `one`, just before the instant and at it."""
        return [await self.one(who, policy, row, *fields, at=at, **options) for at in edge(instant)]

    async def passing(self, who, view, *conditions, at=NOW, **values):
        """The rows that pass, in order."""
        found = Statement(view.select(view.value("id")).where(*conditions), only)
        return sorted(map(self._named, await self.session(who, at).fetch(found, **values)))

    def _named(self, value):
        return self.scene.names.get(str(value), value) if isinstance(value, UUID) else value
