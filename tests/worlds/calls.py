"""The ways to call one root field."""

from dataclasses import dataclass
from itertools import product
from random import Random

from graphql import GraphQLID, get_named_type, is_enum_type, is_required_argument

from tests.worlds.documents import PAGING, nested_ids, root_fields
from tests.worlds.operations import operation

_SHORT_PAGE, _SHORT_NESTED_PAGE = 12, 2


@dataclass(frozen=True)
class Ids:
    # Those that the viewer has been shown, which get furthest into the rules.
    seen: set[str]
    in_one_world: set[str]
    # For each id, those whose rows name it.
    children: dict[str, set[str]]


class Calls:
    """A call is a dictionary of arguments. Its target is the first id that it requires."""

    def __init__(self, schema, name, arguments, ids, seed):
        self._schema, self.name, self.ids, self.random = schema, name, ids, Random(seed)
        self._arguments = arguments
        self.keyword, definition = root_fields(schema)[name]
        taken = {key: each for key, each in definition.args.items() if key not in PAGING}
        self._kinds = {key: each.type for key, each in taken.items()}
        self._values = {key: arguments.values(each.type, name, key) for key, each in taken.items()}
        self.required = [key for key, each in taken.items() if is_required_argument(each)]
        self._target = next((key for key in self.required if self._is(key, "ID")), None)
        choices = {
            key: sorted(self._values[key], key=lambda id: id not in ids.seen)[:1]
            if self._is(key, "ID")
            else arguments.usual(self._kinds[key], name, key)
            for key in self.required
            if key != self._target
        }
        self._plain = [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]

    def _is(self, key, type_name):
        return str(self._kinds[key]).rstrip("!") == type_name

    def _targets(self, seen):
        if self._target is None:
            return [{}] if seen else []
        ids = self._values[self._target]
        return [{self._target: id} for id in ids if (id in self.ids.seen) == seen]

    def on_seen(self):
        return [target | plain for target in self._targets(True) for plain in self._plain]

    def on_unseen(self):
        return [target | self._plain[0] for target in self._targets(False)]

    def is_telltale(self, call):
        return any(
            isinstance(each, str) and each in self.ids.in_one_world for each in call.values()
        )

    def paired(self):
        """With a second id that belongs to the target: his listing, or the deal's offer."""
        return [
            call | {key: id}
            for key, values in self._values.items()
            if self._target and key != self._target and self._is(key, "ID")
            for call in self.on_seen()
            for id in values
            if id in self.ids.children.get(call[self._target], ())
        ]

    def orders(self):
        """Each choice of a list's, with each switch: every sort in both directions."""
        if self.required or self.keyword != "query":
            return []
        switches = [
            {key: on} for key in self._kinds if self._is(key, "Boolean") for on in (True, False)
        ]
        return [
            {key: value} | switch
            for key, kind in self._kinds.items()
            if is_enum_type(get_named_type(kind))
            for value in self._values[key]
            for switch in switches or [{}]
        ]

    def varied(self):
        """A call with each value of each other argument."""
        targets, pick = self._targets(True) or self._targets(False), self.random.choice
        return [
            pick(targets) | self._plain[at % len(self._plain)] | {key: value}
            for key, values in self._values.items()
            if key != self._target
            for at, value in enumerate(values)
        ]

    def nested(self):
        """For `whole`: a call with each id that a field below this one could take."""
        calls = self.on_seen()
        return [
            self.random.choice(calls) | {variable: id}
            for variable, *path in (nested_ids(self.whole(calls[0]).query) if calls else ())
            for id in self._arguments.values(GraphQLID, *path)
        ]

    def brief(self, call):
        return operation(self._schema, self.name, call, 0)

    def paged(self, call):
        return operation(self._schema, self.name, call, 0, _SHORT_PAGE)

    def whole(self, call):
        return operation(self._schema, self.name, call, 1, _SHORT_PAGE, _SHORT_NESTED_PAGE)
