"""What a request's headers say about its caller."""

import re
from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from ipaddress import ip_network

from starlette.types import Scope

from app.domain.language import Language
from app.services.sessions import BadCredential, Caller

# From a caller to the context of one operation.
Authenticate = Callable[[Caller], Awaitable[object]]

_BEARER = re.compile(r"bearer +([\w.~+/=-]+)", re.ASCII | re.IGNORECASE)
_QUALITY = re.compile(r";\s*q=([01](?:\.\d*)?)", re.ASCII)
_LANGUAGES = {language.value: language for language in Language}


def bearer_token(authorization: object) -> str | None:
    """None only when no credential was sent: a malformed one must not pass as anonymous."""
    if authorization is None:
        return None
    if isinstance(authorization, str) and (match := _BEARER.fullmatch(authorization.strip())):
        return match[1]
    raise BadCredential('The authorization must be the word "Bearer", a space and a token.')


@lru_cache(maxsize=64)
def by_preference(header: str) -> tuple[str, ...]:
    """The choices of an Accept or Accept-Language header, best first, without the refused ones."""
    qualities: dict[str, float] = {}
    for entry in header.lower().split(","):
        quality = _QUALITY.search(entry)
        qualities[entry.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0
    accepted = [choice for choice, quality in qualities.items() if choice and quality > 0]
    return tuple(sorted(accepted, key=qualities.__getitem__, reverse=True))


def preferred_language(accept_language: str) -> Language:
    for tag in by_preference(accept_language):
        if language := _LANGUAGES.get(tag.partition("-")[0]):
            return language
    return Language.ENGLISH


def network_address(scope: Scope) -> str:
    """One subscriber has a whole IPv6 /64, so that counts as one address."""
    host: str = (scope.get("client") or [""])[0]
    if ":" not in host or "." in host:
        return host
    try:
        return str(ip_network((host, 64), strict=False))
    except ValueError:  # A proxy may forward anything.
        return host


def read_caller(
    headers: Mapping[str, object], address: str, retry_key: str | None = None
) -> Caller:
    return Caller(
        bearer_token(headers.get("authorization")),
        preferred_language(str(headers.get("accept-language", ""))),
        address,
        retry_key,
    )
