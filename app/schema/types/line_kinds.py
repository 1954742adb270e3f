"""From the one declaration of a line's input come its output type and its place in LineInput."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

import strawberry
from strawberry import ID, Maybe
from strawberry.utils.str_converters import to_snake_case

from app.domain import lines, money, payments
from app.domain.words import DealType
from app.schema.fields import batched, described, interface, plain
from app.schema.operations import key
from app.schema.types.common import Money
from app.services.sessions import Session

Input = TypeVar("Input", bound=type)


class LineRow:
    """A line's fields, with the move that it is read against."""

    __slots__ = ("__dict__", "line", "move")

    def __init__(self, line: lines.Line, move: payments.Move) -> None:
        self.line, self.move, self.__dict__ = line, move, line.__dict__

    def __getattr__(self, name: str) -> Any:
        return getattr(self.line, name)

    @property
    def value(self) -> money.Money | None:
        worth = self.line.worth(self.move)
        return money.Money(worth.amount, self.move.currency) if worth else None


async def _summaries(session: Session, rows: list[LineRow]) -> list[str]:
    return [row.line.summary(row.move, session.language) for row in rows]


@interface
class Line:
    """One item of an offer's value. Its amounts are in the currency of the terms."""

    summary: str = batched("The line in words, by `Accept-Language`.", _summaries)
    value: Money | None = plain("The most that it is worth; null if it is not valued.")

    @classmethod
    def resolve_type(cls, row: LineRow, *_: Any) -> str:
        return _TYPE_NAMES[type(row.line)]


LINE_TYPES: list[type] = []
_TYPE_NAMES: dict[type, str] = {}
_KINDS: dict[str, tuple[type[lines.Line], type]] = {}
# For an input inside a line: the domain's class, and the output type.
_PARTS: dict[type, tuple[type, type]] = {}


def _as_output(annotation: Any) -> Any:
    inner = [_as_output(each) for each in get_args(annotation)]
    if get_origin(annotation) is list:
        return list.__class_getitem__(inner[0])
    if isinstance(annotation, UnionType):
        return reduce(or_, inner)
    return _PARTS[annotation][1] if annotation in _PARTS else annotation


def _mirror(given: Any, name: str, description: str, base: type) -> type:
    taken = getattr(base, "__dataclass_fields__", {})
    fields = [
        each for each in given.__strawberry_definition__.fields if each.python_name not in taken
    ]
    namespace: dict[str, Any] = {each.python_name: plain(each.description) for each in fields}
    namespace["__annotations__"] = {
        name: _as_output(given.__annotations__[name]) for name in namespace
    }
    namespace["__module__"] = given.__module__
    return strawberry.type(type(name, (base,), namespace), description=description)


def part(domain: type) -> Callable[[Input], Input]:
    """Declares an input that lines hold a list of."""

    def declare(given: Input) -> Input:
        _PARTS[given] = domain, _mirror(given, domain.__name__, described(given), object)
        return given

    return declare


def kind(
    domain: type[lines.Line], description: str | None = None, base: type = Line
) -> Callable[[Input], Input]:
    """Declares a kind's input. `base` adds to the fields that are read back."""

    def declare(given: Input) -> Input:
        _KINDS[to_snake_case(domain.key)] = domain, given
        name = _TYPE_NAMES[domain] = f"{domain.__name__}Line"
        LINE_TYPES.append(_mirror(given, name, description or described(given), base))
        return given

    return declare


def _read(domain: type, given: object) -> Any:
    def convert(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(_read(_PARTS[type(each)][0], each) for each in value)
        return key(value) if type(given).__annotations__[name] is ID else value

    return domain(**{name: convert(name, value) for name, value in vars(given).items()})


def read_line(choice: object) -> lines.Line:
    name, given = next((name, some.value) for name, some in vars(choice).items() if some)
    line: lines.Line = _read(_KINDS[name][0], given)
    return line


def _place(domain: type[lines.Line]) -> str:
    legs = " or ".join(sorted(leg.spoken for leg in domain.legs)).capitalize()
    types = [each.spoken for each in DealType if each in domain.deal_types]
    return f"{legs} leg" + ("." if len(types) == len(DealType) else f": {', '.join(types)}.")


def choice_of_kinds(name: str, description: str) -> type:
    """Call it once every kind is declared."""
    namespace: dict[str, Any] = {
        field: plain(_place(domain)) for field, (domain, _) in _KINDS.items()
    }
    maybe: Any = Maybe
    namespace["__annotations__"] = {field: maybe[given] for field, (_, given) in _KINDS.items()}
    return strawberry.input(type(name, (), namespace), one_of=True, description=description)
