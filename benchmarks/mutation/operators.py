"""The small faults that can be put in the place of one node of a syntax tree."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)
# The members of each enumeration, by its name.
Enums = Mapping[str, Sequence[str]]

_COMPARISONS: dict[type[ast.AST], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPERATORS: dict[type[ast.AST], type[ast.AST]] = {
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
}
_OPPOSITES = {"and_": "or_", "true": "false", "min": "max", "any": "all", "is_": "is_not"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_METHODS = _OPPOSITES | {"outerjoin": "join", "in_": "not_in", "eq": "ne", "ge": "gt", "le": "lt"}
# Calls that take conditions, and the position of the first.
_CONDITIONS_FROM = {"and_": 0, "or_": 0, "where": 0, "Guarded": 1, "View": 2}
_SQL_FUNCTIONS = {"and_", "or_", "true", "false"}


def faults(node: ast.AST, parent: ast.AST, enums: Enums) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                for other in _COMPARISONS[type(op)]:
                    yield _changed(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield _changed(node, op=_OPERATORS[type(op)]())
            for rest in _each_dropped(values):
                yield _changed(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPERATORS:
            yield _changed(node, op=_OPERATORS[type(op)]())
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Attribute(value=ast.Name(id=enum), attr=name) if name in enums.get(enum, ()):
            members = enums[enum]
            yield _changed(node, attr=members[(members.index(name) + 1) % len(members)])
        case ast.Attribute(attr=name) if name in _METHODS:
            yield _changed(node, attr=_METHODS[name])
        case ast.Call():
            yield from _faulty_calls(node)
        case ast.keyword(arg=str(), value=value) if not isinstance(value, ast.Constant):
            yield _changed(node, value=ast.Constant(None))
        case ast.Return(value=ast.expr() as value) if ast.unparse(value) != "None":
            yield ast.Return(ast.Constant(None))
        case ast.If():
            yield _changed(node, test=ast.Constant(True))
            # Skipping a lone statement is the same fault as deleting it.
            if node.orelse or len(node.body) > 1 or isinstance(node.body[0], ast.Return):
                yield _changed(node, test=ast.Constant(False))
        case ast.comprehension(ifs=[_, *_]):
            yield _changed(node, ifs=[])
        case ast.Dict(keys=keys, values=values):
            for fewer_keys, rest in zip(_each_dropped(keys), _each_dropped(values), strict=True):
                yield _changed(node, keys=fewer_keys, values=rest)
        case ast.Set(elts=items) | ast.List(elts=items):
            yield from (_changed(node, elts=rest) for rest in _each_dropped(items))
        case ast.Tuple(elts=items, ctx=ast.Load()) if _is_collection(parent):
            yield from (_changed(node, elts=rest) for rest in _each_dropped(items))


def deletions(node: ast.AST, rebound: set[str]) -> Iterator[ast.AST]:
    """Leaves a name's only assignment in place, since any test that ran on would crash."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            for at, target in enumerate(targets):
                if not isinstance(target, ast.Name):
                    kept = [*values[:at], target, *values[at + 1 :]]
                    yield _changed(node, value=ast.Tuple(kept, ast.Load()))
        case ast.Assign(targets=[ast.Name(id=name)]) if name in rebound:
            yield ast.Pass()
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript(), *_]):
            yield ast.Pass()
        case ast.Expr(value=ast.Call() | ast.Await() | ast.Yield()) | ast.AugAssign() | ast.Raise():
            yield ast.Pass()


def _faulty_calls(call: ast.Call) -> Iterator[ast.AST]:
    name = ast.unparse(call.func).rpartition(".")[2]
    if isinstance(call.func, ast.Name) and name in _OPPOSITES:
        other = _OPPOSITES[name]
        # The module need not import the opposite.
        text = f"__import__('sqlalchemy').{other}" if name in _SQL_FUNCTIONS else other
        yield _changed(call, func=ast.parse(text, mode="eval").body)
    if name in _CONDITIONS_FROM:
        for rest in _each_dropped(call.args)[_CONDITIONS_FROM[name] :]:
            yield _changed(call, args=rest)


def _is_collection(parent: ast.AST) -> bool:
    """Elsewhere a tuple is a record, and one field fewer only crashes."""
    return isinstance(parent, ast.Compare | ast.For | ast.comprehension | ast.Call)


def _each_dropped(items: Sequence[Any]) -> list[list[Any]]:
    return [[*items[:at], *items[at + 1 :]] for at in range(len(items))]


def _changed(node: Node, **fields: Any) -> Node:
    changed = copy(node)
    vars(changed).update(fields)
    return changed
