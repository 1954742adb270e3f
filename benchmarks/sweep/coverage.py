"""Holds the sweep's cases to the schema and the command line."""

from collections.abc import Iterator
from typing import Any

from typer.main import get_command

from app.cli.main import cli
from benchmarks.sweep.chores import BACKUP_COMMANDS, COMMANDS, UNTIMED_COMMANDS
from benchmarks.sweep.mutations import cases
from benchmarks.sweep.queries import QUERIES
from tests.permissions.table import RULES
from tests.support.client import SERVED


def _commands(command: Any, *words: str) -> Iterator[str]:
    if not hasattr(command, "commands"):
        yield " ".join(words)
        return
    for name, each in command.commands.items():
        yield from _commands(each, *words, name)


def without_a_case() -> list[str]:
    assert SERVED.query_type and SERVED.mutation_type
    queries = {query.field for query in QUERIES if not query.finds_nothing}
    mutations = {rule.mutation for rule in RULES if any(cases(rule))}
    return sorted(
        (SERVED.query_type.fields.keys() - queries)
        | (SERVED.mutation_type.fields.keys() - mutations)
        | (set(_commands(get_command(cli))) - {*COMMANDS, *BACKUP_COMMANDS, *UNTIMED_COMMANDS})
    )
