"""Failures stand in the result where they happened, so that rows that succeed track no path."""

from dataclasses import dataclass
from typing import Any

from graphql import GraphQLError

# One bad argument fails in every row, and each error repeats its whole path.
MAX_ERRORS = 100


@dataclass(frozen=True, slots=True)
class Failure:
    """A place in the result that will be null."""

    errors: list[GraphQLError]
    # The object or list that a failed non-null member brought down, up to that member.
    remains: dict[str, Any] | list[Any] | None = None


def extract_errors(value: Any, path: list[str | int], errors: list[GraphQLError]) -> Any:
    """Return the value with null for each failure, and add their errors to `errors`."""
    match value:
        case Failure():
            room = max(MAX_ERRORS - len(errors), 0)
            errors.extend(_at_path(error, path) for error in value.errors[:room])
            extract_errors(value.remains, path, errors)
            return None
        case dict():
            return {key: extract_errors(item, [*path, key], errors) for key, item in value.items()}
        case list():
            return [extract_errors(item, [*path, at], errors) for at, item in enumerate(value)]
        case _:
            return value


def _at_path(error: GraphQLError, path: list[str | int]) -> GraphQLError:
    # One failed batch stands in many places, and finding a location rereads the document.
    placed = GraphQLError(
        error.message, path=path, original_error=error.original_error, extensions=error.extensions
    )
    placed.locations = error.locations
    return placed
