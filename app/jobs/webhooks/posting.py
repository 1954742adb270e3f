"""The one HTTP client that connects where a user says. It is loaded at the first delivery."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ipaddress import ip_address

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from standardwebhooks import Webhook

from app.domain.addresses import Ranges, may_reach
from app.domain.webhooks import DeliveryFault
from app.jobs.webhooks.messages import Message
from app.services.platform import system_clock

TIMEOUT_SECONDS = 10
_LOOKUPS_AT_ONCE = 64
_ADDRESSES_TRIED = 8


class _Resolver(AbstractResolver):
    """The loop has a few threads for names, which one silent name server would take from all."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_LOOKUPS_AT_ONCE, thread_name_prefix="webhook-names")

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        found = await asyncio.get_running_loop().run_in_executor(
            self._threads, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM
        )
        return [
            ResolveResult(
                hostname=host, host=str(at[0]), port=port, family=kind, proto=proto, flags=0
            )
            for kind, _, proto, _, at in found[:_ADDRESSES_TRIED]
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


def _guarded_socket(
    allowed: Ranges, encrypted: bool, target: aiohttp.AddrInfoType
) -> socket.socket:
    """Every connection starts here with its final address, whether it came from a name or not."""
    family, kind, proto, _, address = target
    if not may_reach(ip_address(address[0]), allowed, encrypted=encrypted):
        raise PermissionError("This address is closed to webhooks.")
    return socket.socket(family, kind, proto)


def _signed(message: Message) -> dict[str, str]:
    # The receiver compares this time with its own.
    id, now = str(message.delivery.id), system_clock()
    signatures = (Webhook(secret).sign(id, now, message.body) for secret in message.secrets)
    return {
        "webhook-id": id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }


class Poster:
    def __init__(self, allowed: Ranges) -> None:
        self._resolver = _Resolver()
        self._clients = {each: self._client(allowed, encrypted=each) for each in (True, False)}

    def _client(self, allowed: Ranges, *, encrypted: bool) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                resolver=self._resolver,
                socket_factory=partial(_guarded_socket, allowed, encrypted),
                limit=0,
                # Many servers close an idle connection at five seconds.
                keepalive_timeout=4,
            ),
            headers={"Content-Type": "application/json", "User-Agent": "Mercato"},
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=False,
            auto_decompress=False,
            read_bufsize=4_096,
            max_headers=64,
        )

    async def post(self, message: Message) -> tuple[int | None, DeliveryFault | None]:
        """The answer's body is never read: a connection on which more is coming is closed."""
        client = self._clients[message.url.lower().startswith("https:")]
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                client.post(
                    message.url, data=message.body, headers=_signed(message), allow_redirects=False
                ) as response,
            ):
                status = response.status
        except TimeoutError:
            return None, DeliveryFault.TIMED_OUT
        except aiohttp.ClientSSLError:
            return None, DeliveryFault.TLS_FAILED
        except (aiohttp.ClientConnectorError, ValueError):
            # A closed address answers as an unknown name does, so nobody maps the inner network.
            return None, DeliveryFault.UNREACHABLE
        except (aiohttp.ClientError, OSError):
            return None, DeliveryFault.BAD_RESPONSE
        return status, None if 200 <= status < 300 else DeliveryFault.REJECTED

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()
        await self._resolver.close()
