"""An input past a limit, the ways to send it, and the refusal that it must get."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from benchmarks.answers import WrongAnswer
from benchmarks.limits.target import Target
from benchmarks.limits.transports import Reply, as_json, over_http, over_socket, post, subscribe

HTTP, SOCKET = "HTTP", "socket"
Send = Callable[[Target], Reply]

_serials = count()


@dataclass(frozen=True)
class Case:
    limit: str
    input: str
    # A pattern for what `said` gives.
    refusal: str
    send: dict[str, Send] = field(repr=False)

    def is_refused_by(self, reply: Reply) -> bool:
        return re.search(self.refusal, said(reply)) is not None

    def attempt(self, target: Target, transport: str) -> float:
        reply = self.send[transport](target)
        if not self.is_refused_by(reply):
            raise WrongAnswer(f"{self.limit}, {self.input}, {transport}: {said(reply)[:300]}")
        return reply.seconds


def said(reply: Reply) -> str:
    """The status, then the code and sentence of the first error, at the top or in a payload."""
    payloads = (reply.result.get("data") or {}).values()
    in_payloads = [
        error for each in payloads if isinstance(each, dict) for error in each.get("errors", ())
    ]
    for error in [*reply.result.get("errors", ()), *in_payloads]:
        return f"{reply.status} {error.get('extensions', error).get('code')} {error['message']}"
    return f"{reply.status} not refused"


def operation(
    query: str, variables: Callable[[], object] = dict, *, signed_in: bool = True
) -> dict[str, Send]:
    """`variables` makes a JSON value, or its bytes. Among several operations, `Costly` runs."""

    def payload() -> bytes:
        values = variables()
        # A document that the server has not seen, so that its caches do not help.
        text = as_json(f"{query} #{next(_serials)}")
        encoded = values if isinstance(values, bytes) else as_json(values)
        name = b'"Costly"' if "query Costly" in query else b"null"
        return b'{"query":%s,"operationName":%s,"variables":%s}' % (text, name, encoded)

    def token(target: Target) -> str | None:
        return target.admin_key if signed_in else None

    return {
        HTTP: lambda to: over_http(to.server.port, post(token(to), payload())),
        SOCKET: lambda to: over_socket(to.server.port, token(to), subscribe(payload())),
    }


def request(make: Callable[[], bytes]) -> dict[str, Send]:
    return {HTTP: lambda to: over_http(to.server.port, make())}


def frames(make: Callable[[], bytes]) -> dict[str, Send]:
    return {SOCKET: lambda to: over_socket(to.server.port, None, make())}
