"""GraphQL over HTTP, answered as JSON or as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from strawberry.schema.exceptions import InvalidOperationTypeError
from strawberry.types.execution import ExecutionResult, PreExecutionError
from strawberry.types.graphql import OperationType

from app.domain.limits import MAX_UPLOAD_BYTES
from app.schema.execution import Schema
from app.schema.execution.errors import ErrorReporter, Fault, coded_error
from app.services.subscriptions import Bookmark
from app.web.event_streams import EVENT_STREAM, EventStream, as_whole_stream
from app.web.graphiql import GraphiQL
from app.web.headers import Authenticate, by_preference, network_address, read_caller
from app.web.messages import (
    MAX_MESSAGE_BYTES,
    MalformedMessage,
    OperationRequest,
    decode,
    encode,
    format_result,
    read_request,
)
from app.web.uploads import PREFLIGHT_HEADERS, TooLarge, read_multipart

_JSON = "application/json"
_MULTIPART = "multipart/form-data"
_GRAPHQL_RESPONSE = "application/graphql-response+json"
_MEDIA_TYPES = {_GRAPHQL_RESPONSE: _GRAPHQL_RESPONSE, _JSON: _JSON, EVENT_STREAM: EVENT_STREAM}
_MEDIA_TYPES |= {"application/*": _JSON, "*/*": _JSON}

_MAX_RETRY_KEY_LENGTH = 255

_STATUS_OF_FAULT = {Fault.UNAUTHENTICATED: 401, Fault.UNAVAILABLE: 503, Fault.INTERNAL: 500}
_HEADERS_OF_STATUS = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "1"}}


class _Rejected(Exception):
    """The request is refused as HTTP, whatever operation it holds."""

    def __init__(
        self,
        status: int,
        message: str,
        code: Fault = Fault.BAD_REQUEST,
        headers: dict[str, str] | None = None,
    ) -> None:
        self.status = status
        self.result = PreExecutionError(None, [coded_error(code, message)])
        self.headers = headers or {}


class GraphQLOverHttp:
    def __init__(self, schema: Schema, authenticate: Authenticate, graphiql: GraphiQL) -> None:
        self._schema = schema
        self._authenticate = authenticate
        self._graphiql = graphiql

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response | EventStream:
        # One pass: Starlette's mapping searches the whole list for each name.
        headers = {k.decode("latin-1"): v.decode("latin-1") for k, v in request.scope["headers"]}
        accepted = by_preference(headers.get("accept") or _JSON)
        if _is_page_visit(request, accepted):
            return self._graphiql.page(headers.get("host", ""))
        media_type = next((_MEDIA_TYPES[each] for each in accepted if each in _MEDIA_TYPES), None)
        try:
            if media_type is None:
                raise _Rejected(
                    406, f"The answer can be {_GRAPHQL_RESPONSE}, {_JSON} or {EVENT_STREAM}."
                )
            can_stream = EVENT_STREAM in accepted
            result = await self._execute(request, headers, can_stream)
        except _Rejected as rejected:
            return _response(
                rejected.result, rejected.status, media_type or _JSON, rejected.headers
            )
        if isinstance(result, EventStream):
            return result
        for error in result.errors or ():
            if wait := (error.extensions or {}).get("retryAfter"):
                return _response(result, 429, media_type, {"retry-after": str(wait)})
        status = _status(result, media_type)
        return _response(result, status, media_type, _HEADERS_OF_STATUS.get(status, {}))

    async def _execute(
        self, request: Request, headers: dict[str, str], can_stream: bool
    ) -> ExecutionResult | EventStream:
        # A file is let in only once the credential has proved good.
        with_file = _is_multipart(request, headers)
        operation = None if with_file else await _read_operation(request, headers)
        retry_key = _retry_key(headers)
        try:
            caller = read_caller(headers, network_address(request.scope), retry_key)
            session = await self._authenticate(caller)
        except Exception as error:
            return PreExecutionError(None, ErrorReporter().report(error, "authentication"))
        if operation:
            bookmark = Bookmark(headers.get("last-event-id")) if can_stream else None
            return await self._run(operation, session, request, bookmark)
        async with AsyncExitStack() as cleanup:
            most = MAX_MESSAGE_BYTES + MAX_UPLOAD_BYTES * bool(caller.token)
            operation = await _read_with_file(request, headers, most, cleanup)
            return await self._run(operation, session, request)

    async def _run(
        self,
        operation: OperationRequest,
        session: object,
        request: Request,
        bookmark: Bookmark | None = None,
    ) -> ExecutionResult | EventStream:
        try:
            answer = await self._schema.answer(
                operation.query,
                operation.variables,
                session,
                bookmark,
                operation.operation_name,
                None if request.method == "POST" else [OperationType.QUERY],
                can_stream=bookmark is not None,
            )
        except InvalidOperationTypeError:
            raise _Rejected(405, "A mutation needs POST.", headers={"allow": "POST"}) from None
        if isinstance(answer, ExecutionResult):
            return answer
        assert bookmark
        return EventStream(answer, bookmark)


def _retry_key(headers: dict[str, str]) -> str | None:
    key = headers.get("idempotency-key")
    if key is not None and not 0 < len(key) <= _MAX_RETRY_KEY_LENGTH:
        raise _Rejected(400, f"An Idempotency-Key has 1 to {_MAX_RETRY_KEY_LENGTH} characters.")
    return key


def _is_page_visit(request: Request, accepted: tuple[str, ...]) -> bool:
    return (
        request.method == "GET"
        and accepted[:1] == ("text/html",)
        and "query" not in request.query_params
    )


async def _read_operation(request: Request, headers: dict[str, str]) -> OperationRequest:
    try:
        if request.method == "POST":
            return read_request(decode(await _read_body(request, headers)))
        if request.method == "GET":
            return read_request(_url_parameters(request))
    except MalformedMessage as error:
        raise _Rejected(400, str(error)) from None
    raise _Rejected(405, "Use GET or POST.", headers={"allow": "GET, POST"})


def _url_parameters(request: Request) -> dict[str, Any]:
    return {
        name: decode(value) if name in ("variables", "extensions") else value
        for name, value in request.query_params.items()
        if value
    }


def _content_type(headers: dict[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def _is_multipart(request: Request, headers: dict[str, str]) -> bool:
    is_preflighted = any(name in headers for name in PREFLIGHT_HEADERS)
    return request.method == "POST" and is_preflighted and _content_type(headers) == _MULTIPART


async def _read_with_file(
    request: Request, headers: dict[str, str], most: int, cleanup: AsyncExitStack
) -> OperationRequest:
    try:
        body = _chunks(request, headers, most)
        return read_request(await read_multipart(request.headers, body, cleanup))
    except MalformedMessage as error:
        raise _Rejected(400, str(error)) from None
    except TooLarge as error:
        raise _Rejected(413, str(error), Fault.LIMIT_EXCEEDED) from None


async def _read_body(request: Request, headers: dict[str, str]) -> bytes:
    # A form cannot send this type, so another site's page cannot make a browser post here.
    if _content_type(headers) != _JSON:
        message = f"Send the request with Content-Type: {_JSON}, or a file with Authorization."
        raise _Rejected(415, message)
    _check_size(int(headers.get("content-length", 0)), MAX_MESSAGE_BYTES)
    body = bytearray()
    while (part := await request.receive())["type"] == "http.request":
        body += part.get("body", b"")
        _check_size(len(body), MAX_MESSAGE_BYTES)
        if not part.get("more_body"):
            return bytes(body)
    raise ClientDisconnect


async def _chunks(
    request: Request, headers: dict[str, str], most: int
) -> AsyncGenerator[bytes, None]:
    _check_size(int(headers.get("content-length", 0)), most)
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        _check_size(size, most)
        yield chunk


def _check_size(size: int, most: int) -> None:
    if size > most:
        file = f" and a file of {MAX_UPLOAD_BYTES >> 20} MB" * (most > MAX_MESSAGE_BYTES)
        raise _Rejected(413, f"The request is larger than 1 MB{file}.", Fault.LIMIT_EXCEEDED)


def _status(result: ExecutionResult, media_type: str) -> int:
    if not isinstance(result, PreExecutionError):
        return 200
    assert result.errors
    code = (result.errors[0].extensions or {})["code"]
    # Clients of the other media types read an operation's errors only from a 200.
    return _STATUS_OF_FAULT.get(code, 400 if media_type == _GRAPHQL_RESPONSE else 200)


def _response(
    result: ExecutionResult, status: int, media_type: str, headers: dict[str, str]
) -> Response:
    return Response(
        as_whole_stream(result) if media_type == EVENT_STREAM else encode(format_result(result)),
        status,
        {"cache-control": "no-store", **headers},
        f"{media_type}; charset=utf-8",
    )
