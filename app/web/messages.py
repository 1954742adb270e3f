"""The JSON that both transports read and write."""

import json
from dataclasses import dataclass
from typing import Any, NoReturn

import orjson
from strawberry.types.execution import ExecutionResult, PreExecutionError

MAX_MESSAGE_BYTES = 1024 * 1024
# A megabyte can hold half a million empty lists, which are slow to decode and to collect.
MAX_BRACKETS = 50_000


class MalformedMessage(Exception):
    """Carries one sentence for the client."""


@dataclass(frozen=True, slots=True)
class OperationRequest:
    query: str
    variables: dict[str, Any] | None
    operation_name: str | None


def read_request(parameters: object) -> OperationRequest:
    if not isinstance(parameters, dict):
        raise MalformedMessage("The request must be one JSON object.")
    if not isinstance(parameters.get("query"), str):
        raise MalformedMessage("The request needs a `query`, as a string.")
    if not isinstance(parameters.get("operationName"), str | None):
        raise MalformedMessage("`operationName` must be a string.")
    for name in ("variables", "extensions"):
        if not isinstance(parameters.get(name), dict | None):
            raise MalformedMessage(f"`{name}` must be a JSON object.")
    return OperationRequest(
        parameters["query"], parameters.get("variables"), parameters.get("operationName")
    )


def format_result(result: ExecutionResult) -> dict[str, Any]:
    body: dict[str, Any] = {} if isinstance(result, PreExecutionError) else {"data": result.data}
    if result.errors:
        body["errors"] = [error.formatted for error in result.errors]
    return body


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


# Not orjson: it refuses a whole message for one lone surrogate, and the resolver that gets the
# string can say which field is at fault.
_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def decode(text: str | bytes) -> object:
    try:
        text = text if isinstance(text, str) else text.decode()
        if len(text) > MAX_BRACKETS and text.count("[") + text.count("{") > MAX_BRACKETS:
            raise MalformedMessage(f"The request opens more than {MAX_BRACKETS:,} brackets.")
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        raise MalformedMessage("The request is not valid JSON in UTF-8.") from None


def encode(message: object) -> bytes:
    try:
        return orjson.dumps(message)
    except orjson.JSONEncodeError:
        # An error may quote a client's lone surrogate, which can only be written as an escape.
        return json.dumps(message).encode()
