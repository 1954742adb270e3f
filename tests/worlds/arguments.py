"""Values to try for any argument or input field, from its type and its name."""

import re

from graphql import (
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_list_type,
    is_required_input_field,
)

from tests.support.market import NEVER_EXISTED, PASSWORD, TODAY, fee, free, loan, wages
from tests.worlds import pivots


class CannotGenerate(Exception):
    pass


_BY_TYPE = {
    "Boolean": [True, False],
    "Date": [pivots.DAY, pivots.DAY_IN_LOAN],
    "DateTime": ["2027-01-12T00:00Z"],
    "Decimal": [str(pivots.AMOUNT)],
    "Int": [pivots.AGE, pivots.HEIGHT, pivots.AMOUNT],
    "String": [pivots.WORDS[1]],
    "Upload": [pivots.FILE],
}
# Where the type's values would be refused as malformed, or fall wide of every secret.
_BY_LAST_WORD = {
    ("Date", "by"): [pivots.DAY],
    ("Date", "dated"): [TODAY.isoformat()],
    ("Decimal", "percent"): ["10"],
    ("Decimal", "rate"): ["1.2"],
    ("Int", "age"): [pivots.AGE],
    ("Int", "cm"): [pivots.HEIGHT],
    ("Int", "index"): [1],
    ("Int", "rating"): [4],
    ("Int", "rounds"): [3],
    ("String", "action"): ["offerCounter"],
    ("String", "base"): ["GBP"],
    ("String", "countries"): ["ES"],
    ("String", "country"): ["ES"],
    ("String", "currency"): ["EUR"],
    ("String", "lines"): ["sellOn"],
    ("String", "nationalities"): ["BR"],
    ("String", "password"): [PASSWORD],
    ("String", "position"): ["GK"],
    ("String", "positions"): ["GK"],
    ("String", "quote"): ["EUR"],
    ("String", "season"): ["2026/27"],
    ("String", "text"): [pivots.WORDS[1], pivots.WORDS[1][:3], "Quilon"],
    ("String", "url"): ["https://hooks.example.test/in"],
    ("String", "zone"): ["Europe/Madrid"],
}
_TABLE_OF_WORD = {
    "duplicate": "club",
    "into": "club",
    "invite": "invitation",
    "key": "credential",
    "procedure": "arbitrator",
    "question": "entry",
    "request": "contract_request",
    "window": "registration_window",
}
_DATES = {"startsOn": TODAY.isoformat(), "endsOn": pivots.DAY}
# Inputs whose fields must agree with each other before any rule about a secret is reached.
_COHERENT = {
    "TermsInput": [
        fee(pivots.AMOUNT, startsOn=pivots.DAY_IN_LOAN),
        loan(**_DATES),
        wages(**_DATES),
        free(startsOn=pivots.DAY, endsOn="2034-06-30"),
    ]
}


def _words(name):
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+", name)]


class Arguments:
    def __init__(self, ids, own_address=pivots.ADDRESS):
        """`ids` holds each table's ids."""
        self._ids, self._addresses = ids, list(dict.fromkeys([pivots.ADDRESS, own_address]))

    def usual(self, kind, *path):
        """Those that make different requests, not variations of one. `path` ends in its name."""
        kind = get_nullable_type(kind)
        if not is_input_object_type(kind):
            return self.values(kind, *path)
        if kind.is_one_of:
            return self.values(kind, *path)[:1]
        required = {
            name: self.values(field.type, *path, name)[0]
            for name, field in kind.fields.items()
            if is_required_input_field(field)
        }
        return [required | each for each in _COHERENT.get(kind.name, [{}])]

    def values(self, kind, *path):
        kind = get_nullable_type(kind)
        if is_list_type(kind):
            return [[value] for value in self.values(kind.of_type, *path)]
        if is_enum_type(kind):
            return list(kind.values)
        if is_input_object_type(kind):
            return self._objects(kind, path)
        if kind.name == "ID":
            return [*self._ids_for(path), NEVER_EXISTED]
        if kind.name not in _BY_TYPE:
            raise CannotGenerate(f"{'.'.join(path)} takes a {kind.name}; add values of that type.")
        word = _words(path[-1])[-1]
        if (kind.name, word) == ("String", "email"):
            return self._addresses
        return _BY_LAST_WORD.get((kind.name, word), _BY_TYPE[kind.name])

    def _objects(self, kind, path):
        if path.count(path[-1]) > 2:
            raise CannotGenerate(f"{kind.name} contains itself, at {'.'.join(path)}.")
        bases = [{}] if kind.is_one_of else self.usual(kind, *path)
        found = [] if kind.is_one_of else list(bases)
        for name, field in kind.fields.items():
            found += [
                base | {name: value}
                for value in self.values(field.type, *path, name)
                for base in bases
                if base.get(name) != value
            ]
        return found

    def _ids_for(self, path):
        """Those of the table that the name points to, or else all."""
        if self._ids is None:
            raise CannotGenerate(f"{'.'.join(path)} takes an id below a root field; teach it some.")
        for word in _words(path[0] if path[-1] == "id" else path[-1]):
            if (table := _TABLE_OF_WORD.get(word, word)) in self._ids:
                return self._ids[table]
        return [id for ids in self._ids.values() for id in ids]
