"""Country codes for the names that files give."""

from functools import cache

from babel import Locale

from app.domain.countries import TIME_ZONES
from app.domain.names import words_of

_OTHER_SPELLINGS = {
    "England": "GB-ENG",
    "Scotland": "GB-SCT",
    "Wales": "GB-WLS",
    "Northern Ireland": "GB-NIR",
    "Bonaire": "BQ",
    "Brunei Darussalam": "BN",
    "Chinese Taipei": "TW",
    "Congo": "CG",
    "Czech Republic": "CZ",
    "DR Congo": "CD",
    "Hong Kong": "HK",
    "Hongkong": "HK",
    "Ivory Coast": "CI",
    "Macao": "MO",
    "Macedonia": "MK",
    "Myanmar": "MM",
    "Neukaledonien": "NC",
    "Palestine": "PS",
    "Southern Sudan": "SS",
    "St. Vincent & Grenadinen": "VC",
    "Swaziland": "SZ",
    "Tahiti": "PF",
    "Turkey": "TR",
}


def _key(name: str) -> frozenset[str]:
    """The same for `Korea, South` and `South Korea`, or for `Saint-Martin` and `St. Martin`."""
    return frozenset(words_of(name)) - {"and", "the", "saint", "st"}


@cache
def _codes() -> dict[frozenset[str], str]:
    names = {name: code for code, name in Locale("en").territories.items() if code in TIME_ZONES}
    return {_key(name): code for name, code in (names | _OTHER_SPELLINGS).items()}


def country_code(name: str) -> str | None:
    return _codes().get(_key(name))
