"""Amounts as people write them: `€1.5m`, `200,00 mio. €`, `SAR 900,000`."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_territory_currencies

from app.domain.countries import TIME_ZONES
from app.domain.money import clean_currency
from app.domain.names import words_of
from app.domain.refusals import passes
from app.domain.squads import DecimalMark
from app.imports.cells import read_decimal
from app.imports.vocabulary import glossary

# The one sign that many currencies share.
DOLLAR = "$"
# For a word that several countries give their money, such as riyal.
UNNAMED = "?"
_AMOUNT = re.compile(r"(\D*?)(-?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d\d?)?)(?:[.,]-)?(\D*)")
_NO_PART_OF_A_UNIT = re.compile(r"[^\w\s.$€£¥₹₩₪₫₱₺]")
_PLAIN_DOLLAR = re.compile(r"(?<![A-Z])\$")


class Unit(NamedTuple):
    currency: str | None = None
    scale: int | None = None


class Amount(NamedTuple):
    number: Decimal
    unit: Unit


@cache
def _codes() -> frozenset[str]:
    return frozenset(code for land in TIME_ZONES for code in get_territory_currencies(land))


@cache
def _signs() -> tuple[re.Pattern[str], dict[str, str]]:
    codes = {
        sign.rstrip(".\u200f"): code
        for language in ("ar", "en")
        for code, sign in Locale(language).currency_symbols.items()
        if code in _codes() and not sign.isalpha()
    } | {"₺": "TRY"}
    del codes[DOLLAR]
    return re.compile("|".join(map(re.escape, sorted(codes, key=len, reverse=True)))), codes


def split_unit(text: str) -> tuple[Unit, list[str]]:
    """The currency and the scale that the text names, and its other words."""
    signs, codes = _signs()
    spelled = signs.sub(lambda sign: f" {codes[sign[0]]} ", text)
    currency, scale, rest = DOLLAR if _PLAIN_DOLLAR.search(spelled) else None, None, []
    for word in words_of(spelled):
        code = word.upper() if word.upper() in _codes() else glossary("currencies").get(word)
        # One word can be both, as TEUR is.
        is_currency = code and currency in (None, DOLLAR, UNNAMED, code)
        factor = None if scale else glossary("scales").get(word)
        currency, scale = code if is_currency else currency, int(factor) if factor else scale
        if not (is_currency or factor):
            rest.append(word)
    return Unit(currency, scale), rest


@lru_cache(1024)
def _unit(text: str, in_english: bool) -> Unit:
    unit, rest = split_unit(text)
    # A thousand in Spanish and Portuguese, and often a million in English.
    is_unclear = in_english and "mil" in words_of(text)
    if rest or is_unclear or _NO_PART_OF_A_UNIT.search(text):
        raise ValueError(text)
    return unit


def read_amount(mark: DecimalMark, in_english: bool, text: str) -> Amount:
    if not (match := _AMOUNT.fullmatch(text)):
        raise ValueError(text)
    before, number, after = match.groups()
    if before.endswith(".") and before[:-1] in ("", "€", "£", "$"):
        number = "0." + number
    return Amount(read_decimal(mark, number), _unit(f"{before} {after}", in_english))


def read_currency(text: str) -> str:
    if passes(lambda: clean_currency(text)):
        return clean_currency(text)
    currency, scale = _unit(text, False)
    if currency is None or currency == UNNAMED or scale:
        raise ValueError(text)
    return currency
