"""The costliest inputs that we know of for each limit: as large as the other limits allow."""

from collections.abc import Callable

from app.schema.execution.documents import MAX_CHARACTERS, MAX_DOCUMENT_LINES, MAX_TOKENS
from app.web.messages import MAX_MESSAGE_BYTES
from benchmarks.limits.cases import Case, frames, operation, request
from benchmarks.limits.transports import as_json, chunked, fragmented, frame, head, post

_OVER = MAX_MESSAGE_BYTES + 1
_UNDER = MAX_MESSAGE_BYTES - 10_000
_TOKENS = MAX_TOKENS - 20
_CHARACTERS = MAX_CHARACTERS - 100

_PAYMENT = {"amount": "1", "dueOn": "2027-06-30"}
_FEE = {"fixedFee": {"amount": "1"}}
_ERRORS = "errors { code message }"


def _each(template: str, count: int) -> str:
    """`#` in the template is the copy's number, and `+` the next."""
    return " ".join(template.replace("#", str(n)).replace("+", str(n + 1)) for n in range(count))


def _filling(item: object, size: int = _UNDER) -> list[object]:
    return [item] * (size // (len(as_json(item)) + 1))


def _padded(selection: str, definitions: str = "", variables: str = "") -> str:
    """Fills the document up with other operations, which must be parsed too."""
    spaced = f"{selection} {definitions} {variables}".translate(
        {ord(mark): f" {mark} " for mark in "(){}:$@!=[]"}
    )
    count = (_TOKENS - len(spaced.replace("...", "... ").split())) // 13
    padding = _each("query P# { viewer { id role email tier hasTotp eventCursor } }", count)
    return f"query Costly {variables} {{ {selection} }} {definitions} {padding}"


def _deep(levels: int, leaf: str = "id") -> str:
    return "mergedInto { " * levels + leaf + " }" * levels


def _valuation(aliases: int = 1, selection: str = _ERRORS) -> str:
    fields = _each("a#: valuation(terms: $terms) { ...Answer }", aliases)
    answer = f"fragment Answer on ValuationPayload {{ {selection} }}"
    return f"query ($terms: TermsInput!) {{ {fields} }} {answer}"


def _terms(lines: Callable[[], list[object]], **more: object) -> Callable[[], object]:
    return lambda: {"terms": {"dealType": "PERMANENT", "currency": "EUR", "lines": lines(), **more}}


def _instalments(payments: list[object]) -> object:
    return {"instalments": {"payments": payments}}


_SEARCH = "query ($c: CriteriaInput) { professionals(criteria: $c) { nodes { id } } }"
_CLUBS = "query ($t: String) { clubs(text: $t) { nodes { id } } }"
_SQUADS = "clubs(first: $n) { nodes { squad(first: $n) { nodes { club { id } } } } }"
_TEAM_MATES = "clubs(first: 1) { nodes { squad(first: 200) { nodes { club { ...Mates } } } } }"
_MATES = "fragment Mates on Club {{ squad(first: 200) {{ nodes {{ {} }} }} }}"
_TYPE = "fragment T on __Type { fields { name args { name type { name ofType { name } } } } }"


def _sized(input: str, refusal: str, make: Callable[[], bytes]) -> Case:
    return Case("body", input, refusal, request(make))


def _message(input: str, make: Callable[[], bytes]) -> Case:
    return Case("message", input, "^1009 ", frames(make))


def _refused(
    limit: str, input: str, refusal: str, query: str, variables: Callable[[], object] = dict
) -> Case:
    return Case(limit, input, refusal, operation(query, variables))


_TOO_LARGE, _TOO_MUCH_FRAMING = "^413 LIMIT_EXCEEDED", "^431 LIMIT_EXCEEDED"

SIZES = [
    _sized("1 MB and a byte", _TOO_LARGE, lambda: post(None, b" " * _OVER)),
    _sized("10 GB announced", _TOO_LARGE, lambda: head(None, f"content-length: {10**10}")),
    _sized("in chunks of 128 bytes", _TOO_LARGE, lambda: chunked([b" " * 128] * 8_193)),
    _sized("in chunks of 1 byte", _TOO_MUCH_FRAMING, lambda: chunked([b" "] * 200_000)),
    _sized("a header of 10 MB", _TOO_MUCH_FRAMING, lambda: head(None, "x: " + "x" * 10**7)),
    _sized("100,000 headers", _TOO_MUCH_FRAMING, lambda: head(None, *["x:"] * 100_000)),
    _sized("a trailer of 10 MB", _TOO_MUCH_FRAMING, lambda: chunked([], b"x: %10000000d\r\n" % 1)),
    _message("1 MB and a byte", lambda: frame(b" " * _OVER)),
    _message("in 1,000 frames", lambda: fragmented(b" " * 1_050, 1_000)),
    _message("in frames of 1 byte", lambda: fragmented(b" ", _OVER)),
    _message("a million empty frames", lambda: fragmented(b"", 1_000_000)),
]

DOCUMENTS = [
    _refused("document", "1 MB", "LIMIT_EXCEEDED .*code points", "{" + " id" * (_UNDER // 3) + "}"),
    _refused("document", "too many tokens", "LIMIT_EXCEEDED .*tokens", "{" + " a" * 40_000 + "}"),
    _refused(
        "document",
        "too many comments",
        "LIMIT_EXCEEDED .*comments",
        "#\n" * MAX_DOCUMENT_LINES + "#",
    ),
    _refused("document", "nested braces", "LIMIT_EXCEEDED .*deeply", "{a" * 1_600 + "}" * 1_600),
    _refused(
        "document",
        "one field repeated",
        "LIMIT_EXCEEDED .*to be validated",
        "{" + " viewer { id }" * (_TOKENS // 4) + "}",
    ),
    _refused(
        "document",
        "a chain of fragments",
        "LIMIT_EXCEEDED",
        f"{{ ...F0 }} {_each('fragment F# on Query { ...F+ }', _TOKENS // 8)}"
        f" fragment F{_TOKENS // 8} on Query {{ __typename }}",
    ),
    _refused(
        "document",
        "misspelt names",
        "BAD_REQUEST Unknown type",
        f"{{ {_each('... on ProfessionalConnection# { id# }', _TOKENS // 6)} }}",
    ),
    _refused(
        "document",
        "errors after the most lines",
        "BAD_REQUEST .*only one argument",
        "\n" * MAX_DOCUMENT_LINES + f"{{ club({_each('id: 1', _TOKENS // 3)}) {{ id }} }}",
    ),
    _refused(
        "document", "50,000 lines", "LIMIT_EXCEEDED .*lines", "\n" * 50_000 + "{ __typename }"
    ),
    _refused("depth", "16", "LIMIT_EXCEEDED .*deep", _padded(f"club(id: 1) {{ {_deep(14)} }}")),
    _refused(
        "depth",
        "through fragments",
        "LIMIT_EXCEEDED .*deep",
        _padded(
            "club(id: 1) { ...F0 }",
            _each("fragment F# on Club { mergedInto { ...F+ } }", 20)
            + " fragment F20 on Club {id}",
        ),
    ),
    _refused(
        "depth",
        "switched on by a variable",
        "LIMIT_EXCEEDED .*deep",
        _padded(f"club(id: 1) @include(if: $on) {{ {_deep(14)} }}", "", "($on: Boolean!)"),
        lambda: {"on": True},
    ),
    _refused(
        "aliases",
        "as many as fit",
        "LIMIT_EXCEEDED .*aliases",
        f"{{ {_each('a#: __typename', _TOKENS // 3)} }}",
    ),
    _refused(
        "searches",
        "facets under 50 aliases",
        "LIMIT_EXCEEDED .*searches",
        f"{{ {_each('a#: professionalFacets { counted }', 50)} }}",
    ),
    _refused(
        "aliases",
        "multiplied by fragments",
        "LIMIT_EXCEEDED .*(aliases|selections)",
        _padded(
            "club(id: 1) { ...F0 }",
            _each("fragment F# on Club { a: mergedInto { ...F+ } b: mergedInto { ...F+ } }", 13)
            + " fragment F13 on Club { id }",
        ),
    ),
    _refused(
        "objects",
        "pages of pages, sized by a variable",
        "LIMIT_EXCEEDED .*objects",
        _padded(_SQUADS, "", "($n: Int)"),
        lambda: {"n": 200},
    ),
    _refused(
        "objects",
        "branching through fragments",
        "LIMIT_EXCEEDED .*objects",
        _padded(
            "deals(first: 200) { nodes { ...F0 } }",
            _each("fragment F# on Deal { clubLeg { ...L# } personalLeg { ...L# } }", 3)
            + _each("fragment L# on Request { latestOffer { ...O# } draft { ...O# } }", 3)
            + _each("fragment O# on Offer { deal { ...F+ } terms { lines { summary } } }", 3)
            + " fragment F3 on Deal { id headline route season stage box dealType startsOn }",
        ),
    ),
    _refused(
        "objects",
        "introspection under aliases",
        "LIMIT_EXCEEDED",
        f"{{ {_each('a#: __schema { types { ...T } }', 50)} }} {_TYPE}",
    ),
    _refused(
        "page",
        "201 in a nested list, by a variable",
        "INVALID A page holds",
        _padded("clubs { nodes { squad(first: $n) { totalCount } } }", "", "($n: Int)"),
        lambda: {"n": 201},
    ),
    _refused(
        "text",
        "a literal of escapes",
        "INVALID Text may have",
        '{ clubs(text: "' + "\\n" * (_CHARACTERS // 2) + '") { totalCount } }',
    ),
]

VARIABLES = [
    _refused("lines", "101", "INVALID .*100 items", _valuation(), _terms(lambda: [_FEE] * 101)),
    _refused("lines", "1,000", "INVALID .*100 items", _valuation(), _terms(lambda: [_FEE] * 1_000)),
    _refused(
        "lines", "24,000", "INVALID .*100 items", _valuation(), _terms(lambda: [_FEE] * 24_000)
    ),
    _refused(
        "payments",
        "121 in the last of 100 lines",
        "INVALID .*120 items",
        _valuation(),
        _terms(lambda: [_FEE] * 99 + [_instalments([_PAYMENT] * 121)]),
    ),
    _refused(
        "payments",
        "1 MB in one line",
        "INVALID .*120 items",
        _valuation(),
        _terms(lambda: [_instalments(_filling(_PAYMENT))]),
    ),
    _refused(
        "payments",
        "121 in each of 100 lines",
        "INVALID .*120 items",
        _valuation(),
        _terms(lambda: [_instalments([_PAYMENT] * 121)] * 100),
    ),
    _refused(
        "payments",
        "121 after 99 full lines",
        "INVALID .*120 items",
        _valuation(),
        _terms(lambda: [_instalments([_PAYMENT] * 120)] * 99 + [_instalments([_PAYMENT] * 121)]),
    ),
    _refused(
        "lines",
        "1,000 under 50 aliases",
        "INVALID .*100 items",
        _valuation(50),
        _terms(lambda: [_FEE] * 1_000),
    ),
    _refused("text", "1 MB", "INVALID Text may have", _CLUBS, lambda: {"t": "x" * _UNDER}),
    _refused(
        "text",
        "1 MB under 50 aliases",
        "LIMIT_EXCEEDED .*values",
        _valuation(50),
        _terms(list, conditions=["x" * 10_000] * 100),
    ),
    _refused(
        "list",
        "1 MB of codes",
        "INVALID .*1,000 items",
        _SEARCH,
        lambda: {"c": {"positions": _filling("")}},
    ),
    _refused(
        "variables",
        "1 MB of empty lists",
        "^4?400 .*brackets",
        _SEARCH,
        lambda: {"c": {"positions": _filling(_filling([], 2_900))}},
    ),
    _refused(
        "variables",
        "1 MB of unknown fields",
        "BAD_REQUEST|LIMIT_EXCEEDED",
        _SEARCH,
        lambda: {"c": {f"maxYearlySalary{n}": 1 for n in range(_UNDER // 26)}},
    ),
    _refused(
        "variables",
        "1 MB for an enum",
        "BAD_REQUEST",
        _SEARCH,
        lambda: {"c": {"dealTypes": ["x" * (_UNDER // 50)] * 49}},
    ),
    _refused(
        "variables",
        "1 MB of long integers",
        "BAD_REQUEST",
        _SEARCH,
        lambda: b'{"c":{"positions":[%s]}}' % b",".join([b"9" * 4_000] * (_UNDER // 4_001)),
    ),
    _refused(
        "variables",
        "49,000 lists, 500 deep",
        "BAD_REQUEST",
        _SEARCH,
        lambda: b'{"c":{"positions":[%s]}}' % b",".join([b"[" * 500 + b"]" * 500] * 98),
    ),
    _refused(
        "variables",
        "49,000 deep",
        "^4?400 .*not valid JSON",
        _SEARCH,
        lambda: b'{"c":%s}' % (b"[" * 49_000 + b"]" * 49_000),
    ),
]

# No estimate can know the length of a stored text or an unpaged list, so these stop as they run.
WHILE_RUNNING = [
    _refused(
        "answer",
        "40,000 people under one long alias",
        "LIMIT_EXCEEDED .*characters",
        f"{{ {_TEAM_MATES} }} {_MATES.format('a' * 90_000 + ': id')}",
    ),
    _refused(
        "answer",
        "40,000 names, 20 times each",
        "LIMIT_EXCEEDED .*characters",
        f"{{ {_TEAM_MATES} }} {_MATES.format(_each('a#: name', 20))}",
    ),
    _refused(
        "answer",
        "12,000 payments under 50 aliases",
        "LIMIT_EXCEEDED .*objects",
        _valuation(50, "valuation { schedule { amount { amount } } }"),
        _terms(
            lambda: [{"instalments": {"total": "1200", "count": 120, "everyMonths": 1}}] * 100,
            startsOn="2027-07-01",
        ),
    ),
]

BEFORE_RUNNING = [*SIZES, *DOCUMENTS, *VARIABLES]

# By the setting of the server that they need.
_JUNK = as_json({"unused": [[]] * 49_000 + _filling(0, _UNDER - 150_000)})
_SIGN_IN = 'mutation { signIn(email: "a@example.test", password: "wrong") { token } }'
_LIMITED = "^429 RATE_LIMITED|^None RATE_LIMITED|^1013 .*The limit is"
RATES = {
    "sign_in=1/day": [_refused("rate", "sign-in", _LIMITED, _SIGN_IN, lambda: _JUNK)],
    "credential=1/day, anonymous=1/day": [
        _refused("rate", "credential", _LIMITED, _CLUBS, lambda: _JUNK),
        Case("rate", "anonymous", _LIMITED, operation(_CLUBS, lambda: _JUNK, signed_in=False)),
    ],
}
