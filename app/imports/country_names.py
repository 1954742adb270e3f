"""Country codes for the names that files give."""

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale
from babel.core import get_global

from app.domain.countries import TIME_ZONES
from app.imports.vocabulary import Glossary, entries, languages

_BETWEEN_COUNTRIES = re.compile(r"[;/|\n؛]|\s{2,}")
_MAYBE_BETWEEN = re.compile(r"[,،&+]|\s[-–]\s")


def _spellings() -> Iterator[tuple[str, str]]:
    for spelling, code, _ in entries("countries"):
        yield spelling, code
        if spelling.endswith("ي"):
            yield spelling + "ة", code  # The feminine adjective, which agrees with "nationality".
    for language in languages():
        yield from ((name, code) for code, name in Locale(language).territories.items())
    for alias, codes in get_global("territory_aliases").items():
        if len(alias) == 3 and alias.isalpha() and len(codes) == 1:
            yield alias, codes[0]


@cache
def _known() -> Glossary[str]:
    return Glossary((name, code) for name, code in _spellings() if code in TIME_ZONES)


def country_code(name: str) -> str | None:
    name = name.strip()
    return name.upper() if name.upper() in TIME_ZONES else _known().get(name)


def country_codes(text: str) -> tuple[str, ...] | None:
    """None unless every name is known. A comma may also lie within one: `Korea, South`."""
    codes: list[str | None] = []
    for part in filter(str.strip, _BETWEEN_COUNTRIES.split(text)):
        whole = country_code(part)
        codes += [whole] if whole else map(country_code, filter(None, _MAYBE_BETWEEN.split(part)))
    if not codes or None in codes:
        whole = country_code(text)
        return (whole,) if whole else None
    return tuple(dict.fromkeys(filter(None, codes)))
