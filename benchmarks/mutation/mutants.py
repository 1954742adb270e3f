"""Finding a file's mutants, and putting one of them into a process. No file is ever changed."""

import ast
import gc
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from benchmarks.mutation.operators import Enums, deletions, faults

Function = ast.FunctionDef | ast.AsyncFunctionDef
_ENUM_BASES = {"Word", "StrEnum", "IntEnum"}
_NOT_BEHAVIOUR = {"annotation", "returns", "decorator_list", "format_spec"}


@dataclass(frozen=True)
class Site:
    """A node, with where it hangs in its tree."""

    node: ast.AST
    parent: ast.AST
    field: str
    index: int | None
    statement: ast.stmt
    # The outermost function whose body holds it. None for what runs at import.
    function: Function | None


@dataclass(frozen=True)
class Mutant:
    # It survives edits elsewhere in the file, so that a later run knows the mutant again.
    id: str
    path: Path
    tree: ast.Module
    site: Site
    fault: ast.AST

    @property
    def module(self) -> str:
        return ".".join(self.path.with_suffix("").parts)

    @property
    def line(self) -> int:
        return getattr(self.site.node, "lineno", self.site.statement.lineno)

    @property
    def scope(self) -> str:
        return f"{self.path}:{(self.site.function or self.site.statement).lineno}"

    @property
    def lines(self) -> range:
        """A test that runs none of these cannot notice the mutant."""
        statement = self.site.statement
        return range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)

    @property
    def defined_name(self) -> str | None:
        """The constant that it changes, if any."""
        match self.site.statement:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                return None if self.site.function else name
        return None

    @property
    def touches_closure(self) -> bool:
        """A method that loses its `super()` no longer fits the function that is loaded."""
        return "super()" in ast.unparse(self.site.node)

    def without_fault(self) -> "Mutant":
        return replace(self, fault=self.site.node)

    def compiled(self) -> CodeType:
        """The mutated module. It spends the tree, so only a forked process may ask."""
        site = self.site
        if site.index is None:
            setattr(site.parent, site.field, self.fault)
        else:
            getattr(site.parent, site.field)[site.index] = self.fault
        return compile(ast.unparse(self.tree), str(self.path.resolve()), "exec")


def mutants_of(paths: Sequence[Path]) -> list[Mutant]:
    enums = _enums(Path("app"))
    return [mutant for path in paths for mutant in _mutants_in(path, enums)]


def _enums(package: Path) -> Enums:
    return {
        node.name: [ast.unparse(s.targets[0]) for s in node.body if isinstance(s, ast.Assign)]
        for path in sorted(package.rglob("*.py"))
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef) and _ENUM_BASES & set(map(ast.unparse, node.bases))
    }


def _mutants_in(path: Path, enums: Enums) -> Iterator[Mutant]:
    tree = ast.parse(path.read_bytes())
    seen: Counter[str] = Counter()
    for site in (site for statement in tree.body for site in _sites(statement, statement, None)):
        found = list(faults(site.node, site.parent, enums))
        if site.function and isinstance(site.node, ast.stmt):
            found += deletions(site.node, _rebound(site.function))
        for fault in found:
            scope = site.function or site.statement
            name = "\n".join([str(path), *map(ast.unparse, (scope, site.node, fault))])
            seen[name] += 1
            id = sha256(f"{name}{seen[name]}".encode()).hexdigest()[:12]
            yield Mutant(id, path, tree, site, fault)


def _sites(parent: ast.AST, statement: ast.stmt, function: Function | None) -> Iterator[Site]:
    for field, value in ast.iter_fields(parent):
        if field in _NOT_BEHAVIOUR:
            continue
        enters = field == "body" and function is None
        inside = parent if enters and isinstance(parent, Function) else function
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.AST):
                holder = node if isinstance(node, ast.stmt) else statement
                yield Site(node, parent, field, index, holder, inside)
                yield from _sites(node, holder, inside)


def _rebound(function: Function) -> set[str]:
    bound = Counter(
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(function)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    )
    return {name for name, times in bound.items() if times > 1}


def change_of(mutant: Mutant) -> str:
    """The words that differ, with a few on either side."""
    before, after = (ast.unparse(node).split() for node in (mutant.site.node, mutant.fault))
    for end in (0, -1):
        same = 0
        for old, new in zip(before[:: end or 1], after[:: end or 1], strict=False):
            if old.rstrip(",") != new.rstrip(","):
                break
            same += 1
        if (cut := min(same, len(before), len(after)) - 3) > 0:
            before, after = (
                [*words[:-cut], "…"] if end else ["…", *words[cut:]] for words in (before, after)
            )
    return f"{' '.join(before)}  →  {' '.join(after)}"


def load_on_import(mutant: Mutant) -> None:
    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            return mutant.compiled()

    class Finder(MetaPathFinder):
        def find_spec(
            self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            file = str(mutant.path.resolve())
            if name != mutant.module:
                return None
            return spec_from_file_location(name, file, loader=Loader(name, file))

    sys.meta_path.insert(0, Finder())


def loaded_functions() -> dict[tuple[str, int], FunctionType]:
    """Every function of this process, by its file and first line."""
    functions = (each for each in gc.get_objects() if type(each) is FunctionType)
    return {(each.__code__.co_filename, each.__code__.co_firstlineno): each for each in functions}


def swap_into(functions: dict[tuple[str, int], FunctionType], mutant: Mutant) -> None:
    """Gives the function its mutated body, which spares importing the application again."""
    definition = mutant.site.function
    assert definition, "what runs at import is mutated by load_on_import"
    first_line = min([definition.lineno, *(node.lineno for node in definition.decorator_list)])
    function = functions[str(mutant.path.resolve()), first_line]
    name = function.__code__.co_qualname
    (function.__code__,) = (code for code in _nested(mutant.compiled()) if code.co_qualname == name)


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)
