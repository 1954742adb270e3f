"""Countries as football counts them, and the time zone in which each reads a date."""

from importlib.resources import files

from app.domain.refusals import invalid

# Associations that ISO 3166-1 lacks, and countries whose first listed zone is not their capital's.
_OWN_ZONES = {
    "GB-ENG": "Europe/London",
    "GB-SCT": "Europe/London",
    "GB-WLS": "Europe/London",
    "GB-NIR": "Europe/London",
    "XK": "Europe/Belgrade",
    "AU": "Australia/Sydney",
    "BR": "America/Sao_Paulo",
    "CA": "America/Toronto",
    "FM": "Pacific/Pohnpei",
    "RU": "Europe/Moscow",
    "UA": "Europe/Kyiv",
    "UZ": "Asia/Tashkent",
}


def _first_listed_zones() -> dict[str, str]:
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    return {row[0]: row[2] for row in reversed(rows)}


TIME_ZONES = _first_listed_zones() | _OWN_ZONES


def clean_country(text: str, field: str) -> str:
    code = text.strip().upper()
    if code not in TIME_ZONES:
        raise invalid(
            f"'{text}' is not a country code. Use ISO 3166 (ES, SA), "
            "or GB-ENG, GB-SCT, GB-WLS, GB-NIR or XK.",
            field,
        )
    return code


def clean_countries(texts: tuple[str, ...], field: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(clean_country(text, field) for text in texts))
