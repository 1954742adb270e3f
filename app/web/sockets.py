"""GraphQL over WebSocket: Strawberry's graphql-transport-ws handler, with our sessions."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState
from strawberry.asgi import ASGIWebSocketAdapter, GraphQL
from strawberry.http.exceptions import WebSocketDisconnected
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.subscriptions.protocols.graphql_transport_ws.handlers import (
    BaseGraphQLTransportWSHandler,
    Operation,
)
from strawberry.subscriptions.protocols.graphql_transport_ws.types import (
    ConnectionInitMessage,
    SubscribeMessage,
)
from strawberry.types.execution import PreExecutionError

from app.schema.execution import Schema
from app.schema.execution.errors import ErrorReporter, Fault, coded_error
from app.web.headers import Authenticate, network_address, read_caller
from app.web.keep_alive import KeepAlive
from app.web.messages import MAX_MESSAGE_BYTES, MalformedMessage, decode, encode, read_request

INIT_TIMEOUT = timedelta(seconds=10)
MAX_OPERATIONS = 100

_CLOSE_CODE_OF_FAULT = {
    Fault.UNAUTHENTICATED: 4403,
    Fault.UNAVAILABLE: 1013,
    Fault.RATE_LIMITED: 1013,
}
_MAX_CLOSE_REASON_BYTES = 123


@dataclass(slots=True)
class _Peer:
    """Who is on a socket. It holds no session: a key can be revoked while the socket is open."""

    authenticate: Authenticate
    address: str
    # The upgrade request's headers, then the `connection_init` payload over them.
    headers: dict[str, object] = field(repr=False)

    async def open_session(self) -> object:
        return await self.authenticate(read_caller(self.headers, self.address))

    def learn(self, headers: Mapping[str, object]) -> None:
        for name, value in headers.items():
            if name.lower() in ("authorization", "accept-language") and value is not None:
                self.headers[name.lower()] = value


class _Socket(ASGIWebSocketAdapter):
    """Reads only well-formed messages, and writes only text."""

    async def iter_json(
        self, *, ignore_parsing_errors: bool = False
    ) -> AsyncGenerator[object, None]:
        while self.ws.application_state is WebSocketState.CONNECTED:
            frame = await self.ws.receive()
            if frame["type"] == "websocket.disconnect":
                return
            text = frame.get("text")
            if text is None:
                await self.close(4400, "Messages must be text frames.")
            elif len(text.encode()) > MAX_MESSAGE_BYTES:
                await self.close(1009, "The message is larger than 1 MB.")
            else:
                try:
                    message = _read_message(text)
                except MalformedMessage as error:
                    await self.close(4400, str(error))
                else:
                    yield message

    async def send_json(self, message: Mapping[str, object]) -> None:
        try:
            # The server makes this wait while the client is behind, which holds the source back.
            await self.ws.send_text(encode(message).decode())
        except (WebSocketDisconnect, RuntimeError) as error:  # The latter: closed from this side.
            raise WebSocketDisconnected from error

    async def close(self, code: int, reason: str) -> None:
        # Strawberry's reasons quote the client's own text, which may not fit in a close frame.
        fitted = reason.encode(errors="replace")[:_MAX_CLOSE_REASON_BYTES].decode(errors="ignore")
        with suppress(WebSocketDisconnect, RuntimeError):
            await self.ws.close(code, fitted)


def _read_message(text: str) -> dict[str, Any]:
    message = decode(text)
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise MalformedMessage("A message must be a JSON object with a `type`.")
    if message["type"] in ("subscribe", "complete") and not isinstance(message.get("id"), str):
        raise MalformedMessage("The message needs an `id`, as a string.")
    if message["type"] == "subscribe":
        read_request(message.get("payload"))
    elif message.get("payload") is None:
        message["payload"] = {}  # The protocol allows null here, and Strawberry does not.
    return message


class _Handler(BaseGraphQLTransportWSHandler[_Peer, None]):
    async def handle(self) -> None:
        with KeepAlive(self._ping):
            await super().handle()

    async def _ping(self) -> None:
        with suppress(WebSocketDisconnected):
            await self.send_message({"type": "ping"})

    async def handle_connection_init(self, message: ConnectionInitMessage) -> None:
        payload = message.get("payload")
        if not self.connection_init_received and isinstance(payload, dict):
            self.context.learn(payload)
            try:
                await self.context.open_session()
            except Exception as error:
                refusal = ErrorReporter().report(error, "authentication")[0]
                code = _CLOSE_CODE_OF_FAULT.get((refusal.extensions or {})["code"], 4500)
                await self.websocket.close(code, refusal.message)
                return
        await super().handle_connection_init(message)

    async def handle_subscribe(self, message: SubscribeMessage) -> None:
        if message["id"] in self.operations or not await self._is_operation_limit_reached():
            await super().handle_subscribe(message)
            return
        # Strawberry's own refusal has no code.
        words = f"A socket runs {MAX_OPERATIONS} operations at once at most."
        error = coded_error(Fault.LIMIT_EXCEEDED, words)
        await self.send_message(
            {"id": message["id"], "type": "error", "payload": [error.formatted]}
        )

    async def run_operation(self, operation: Operation[_Peer, None]) -> None:
        with suppress(WebSocketDisconnected):
            try:
                session = await self.context.open_session()
            except Exception as error:
                await operation.send_initial_errors(ErrorReporter().report(error, "authentication"))
                return
            assert isinstance(self.schema, Schema)
            results = await self.schema.stream(
                operation.query, operation.variables, session, None, operation.operation_name
            )
            # These could take megabytes, for days. So could each result.
            operation.query, operation.variables = "", None
            async with aclosing(results):
                async for result in results:
                    if isinstance(result, PreExecutionError):
                        await operation.send_initial_errors(result.errors or [])
                    else:
                        await operation.send_next(result)
                    if operation.completed:
                        return
                    del result
            await operation.send_operation_message({"id": operation.id, "type": "complete"})


class GraphQLOverWebSocket(GraphQL[_Peer, None]):
    websocket_adapter_class = _Socket
    graphql_transport_ws_handler_class = _Handler

    def __init__(
        self, schema: Schema, authenticate: Authenticate, origins: Sequence[str] = ()
    ) -> None:
        super().__init__(
            schema,
            allowed_origins=origins,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=INIT_TIMEOUT,
            max_subscriptions_per_connection=MAX_OPERATIONS,
        )
        self._authenticate = authenticate

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> _Peer:
        peer = _Peer(self._authenticate, network_address(request.scope), {})
        peer.learn(request.headers)
        return peer
