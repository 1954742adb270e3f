"""What a request's headers say about its caller."""

import re
from collections.abc import Awaitable, Callable
from functools import lru_cache

from app.domain.language import Language
from app.services.sessions import BadCredential

# From a token, or None for an anonymous caller, to the context of one operation.
Authenticate = Callable[[str | None, Language], Awaitable[object]]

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
