"""A small schema with every shape of field, over rows that misbehave on demand."""

import asyncio
import random
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NewType
from uuid import UUID

import strawberry
from strawberry.schema.config import StrawberryConfig

from app.db.making import JOINED
from app.domain.language import Language
from app.domain.refusals import ErrorCode, Refusal
from app.errors import DatabaseUnavailable
from app.schema.execution import BATCH, SHORTCUT, Schema, Shortcut
from app.schema.fields import computed
from app.services.sessions import BadCredential
from app.services.subscriptions import Batch

SECRET = "salary of 9,000,000"


def failure(kind):
    return {
        "refusal": Refusal(ErrorCode.INVALID, "That cursor is not one of ours."),
        "credential": BadCredential("This key was revoked."),
        "database": DatabaseUnavailable("No answer from db.internal:5432."),
        "bug": RuntimeError(SECRET),
    }[kind]


@dataclass
class World:
    """The context. `fault_rate` makes some values null, wrong or raise: always the same ones."""

    seed: int = 0
    fault_rate: float = 0
    waits: bool = False
    size: int = 2
    token: str | None = None
    language: Language = Language.ENGLISH
    log: list = field(default_factory=list)

    def answer(self, compute):
        async def later():
            await asyncio.sleep(0)
            return compute()

        return later() if self.waits else compute()


@strawberry.enum
class Foot(StrEnum):
    LEFT = "LEFT"
    RIGHT = "RIGHT"


@dataclass(frozen=True)
class Row:
    world: World
    number: int

    def value(self, name, usual, wrong=None, may_raise=True):
        rng = random.Random(f"{self.world.seed} {self.number} {name}")
        if rng.random() >= self.world.fault_rate:
            return usual
        fault = rng.choice(["null", "wrong", "raise"])
        if fault == "raise" and may_raise:
            raise failure("bug")
        return wrong if fault == "wrong" else None

    def child(self, at, name="child"):
        number = self.number * 10 + at + 1
        row = (JoinedRow if (number + self.world.seed) % 4 else Row)(self.world, number)
        return self.value(f"{name} {at}", row, may_raise=False)

    def children(self, name):
        rows = [self.child(at, name) for at in range(self.world.size - self.number % 3 // 2)]
        return self.value(name, rows, wrong=7, may_raise=False)

    id = property(lambda row: row.value("id", UUID(int=row.number)))
    name = property(lambda row: row.value("name", f"Row {row.number}", wrong=[]))
    nickname = property(lambda row: row.value("nickname", Foot.LEFT, wrong=12))
    height_cm = property(lambda row: row.value("height", 180, wrong=2**40))
    fit = property(lambda row: row.value("fit", row.number % 2 == 0, wrong="very"))
    foot = property(lambda row: row.value("foot", Foot.RIGHT, wrong="NEITHER"))
    shirt = property(lambda row: row.value("shirt", 10, wrong="ten"))
    tags = property(lambda row: row.value("tags", ("a", row.value("tag", "b")), wrong="ab"))
    scores = property(lambda row: row.value("scores", [[1, row.value("score", 2, "x")], []]))
    captain = property(lambda row: row.value("captain", row.child(0)))
    nodes = property(lambda row: row.children("nodes"))
    kind = property(lambda row: row.value("kind", ("Player", "Coach")[row.number % 2], "Team"))
    bench = property(lambda row: row.children("bench"))


class JoinedRow(Row):
    """One that was read with a relation."""

    physio = property(lambda row: row.child(0, "physio"))


setattr(JoinedRow, JOINED, ("physio",))


def parse_shirt(value):
    if value == 13:
        raise LookupError(SECRET)
    if value not in range(1, 100):
        raise ValueError("A shirt number is from 1 to 99.")
    return value


Shirt = NewType("Shirt", int)


def batch(graphql_type, of_row):
    def resolve(root, info: strawberry.Info):
        info.context.log.append((info.field_name, len(root)))
        return info.context.answer(lambda: [of_row(row) for row in root])

    return strawberry.field(resolver=resolve, graphql_type=graphql_type, metadata={BATCH: True})


def failing_batch(graphql_type):
    def resolve(root, info: strawberry.Info):
        def compute():
            if info.context.fault_rate:
                raise failure("refusal")
            return [1] * len(root)

        return info.context.answer(compute)

    return strawberry.field(resolver=resolve, graphql_type=graphql_type, metadata={BATCH: True})


def colleagues(numbers, world, _selection):
    def compute():
        if world.fault_rate and world.seed % 3 == 0:
            raise failure("refusal")
        return [Row(world, number).child(0, "colleague") for number in numbers]

    return world.answer(compute)


def colleague(graphql_type, key_of):
    def resolve(root, info: strawberry.Info):
        return colleagues(list(map(key_of, root)), info.context, None)

    metadata = {BATCH: True, SHORTCUT: Shortcut(colleagues, key_of)}
    return strawberry.field(resolver=resolve, graphql_type=graphql_type, metadata=metadata)


def physio(graphql_type):
    def read(rows, world, _selection):
        return world.answer(lambda: [row.child(0, "physio") for row in rows])

    def resolve(root, info: strawberry.Info):
        return read(root, info.context, None)

    metadata = {BATCH: True, SHORTCUT: Shortcut(read, is_joinable=True)}
    return strawberry.field(resolver=resolve, graphql_type=graphql_type, metadata=metadata)


def pages(root, first: int | None = None):
    return root


TeamType = Annotated["Team", strawberry.lazy(__name__)]


@strawberry.interface
class Person:
    id: strawberry.ID
    name: str
    nickname: str | None
    team: TeamType | None = batch(TeamType | None, lambda row: row.child(1))

    @classmethod
    def resolve_type(cls, obj, info, abstract_type):
        return obj.kind


@strawberry.type
class Player(Person):
    height_cm: int | None
    fit: bool
    foot: Foot | None
    shirt: Shirt | None
    goals: int | None = failing_batch(int | None)
    mentor: Person = batch(Person, lambda row: row.child(2))


@strawberry.type
class Coach(Person):
    tags: list[str] | None
    scores: list[list[int | None]]
    titles: int = failing_batch(int)


@strawberry.type
class PlayerPage:
    nodes: list[Player]


@strawberry.type
class Team:
    id: strawberry.ID
    name: str | None
    captain: Player | None
    founder: Player | None = colleague(Player | None, lambda row: row.number)
    scout: Player = colleague(Player, lambda row: row.number + 1)
    physio: Person | None = physio(Person | None)
    bench: list[Person] | None
    deputy: Person = computed("", lambda row: row.child(3, "deputy"))
    staff: list[Person | None] = batch(list[Person | None], lambda row: row.children("staff"))
    rivals: list[TeamType] | None = batch(list[TeamType] | None, lambda row: row.children("rivals"))
    formation: list[list[Person] | None] = batch(
        list[list[Person] | None], lambda row: [row.children("back"), row.children("front")]
    )
    squad: PlayerPage = strawberry.field(
        resolver=pages, graphql_type=PlayerPage, metadata={BATCH: True}
    )

    @strawberry.field
    def motto(self, info: strawberry.Info, word: str = "win") -> str | None:
        return info.context.answer(lambda: self.value("motto", f"{word} {self.number}"))

    @strawberry.field(graphql_type=int | None, metadata={BATCH: True})
    def short_batch(self, really: bool):
        return []


@strawberry.input(one_of=True)
class Pick:
    name: strawberry.Maybe[str]
    shirt: strawberry.Maybe[Shirt]


@strawberry.type
class Query:
    @strawberry.field
    def team(self, info: strawberry.Info, number: int = 1) -> Team | None:
        return info.context.answer(lambda: Row(info.context, number))

    @strawberry.field
    def teams(self, info: strawberry.Info, first: int | None = None) -> list[Team]:
        return info.context.answer(lambda: Row(info.context, 0).children("teams"))

    @strawberry.field
    def people(self, info: strawberry.Info) -> list[Person | None] | None:
        return Row(info.context, 3).children("people")

    @strawberry.field
    def echo(self, text: str) -> str:
        return ascii(text)

    @strawberry.field
    def pick(self, by: Pick) -> str:
        return str((by.name or by.shirt).value)

    @strawberry.field
    def fail(self, kind: str) -> int | None:
        raise failure(kind)

    @strawberry.field
    def caller(self, info: strawberry.Info) -> str:
        return f"{info.context.token} {info.context.language}"


@strawberry.type
class Mutation:
    @strawberry.mutation
    async def sign(self, info: strawberry.Info, number: int) -> Team:
        info.context.log.append(("sign", number))
        if number < 0:
            raise failure("refusal")
        return Row(info.context, number)


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def signings(
        self, info: strawberry.Info, count: int, then: str | None = None
    ) -> AsyncGenerator[Team, None]:
        try:
            for number in range(count):
                info.context.log.append(("event", number))
                yield Batch([Row(info.context, number)])
                await asyncio.sleep(0)
            if then == "wait":
                await asyncio.Event().wait()
            if then:
                raise failure(then)
        finally:
            info.context.log.append("closed")


schema = Schema(
    Query,
    Mutation,
    Subscription,
    types=[Player, Coach],
    config=StrawberryConfig(
        scalar_map={Shirt: strawberry.scalar(name="Shirt", serialize=int, parse_value=parse_shirt)}
    ),
)
