"""The words that files use, in every language under `words/`."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, Generic, TypeVar

from app.domain.names import words_of

Meaning = TypeVar("Meaning")

_ARABIC_ARTICLE = re.compile("^ال(?=...)")
POSITIONS_IN_LINE = {
    "DF": ("CB", "LB", "RB"),
    "MF": ("DM", "CM", "AM", "LM", "RM"),
    "FW": ("LW", "RW", "SS", "CF"),
}
_BETWEEN_POSITIONS = re.compile(r"[,;/|()\n،]|\s[-–]\s")


@cache
def languages() -> dict[str, dict[str, Any]]:
    """Each file's contents by its language's code, English first."""
    found = {
        path.name.removesuffix(".toml"): tomllib.loads(path.read_text(encoding="utf-8"))
        for path in files(__package__).joinpath("words").iterdir()
        if path.name.endswith(".toml")
    }
    return {code: found[code] for code in sorted(found, key=lambda code: (code != "en", code))}


def plain_words(text: str) -> list[str]:
    return [_ARABIC_ARTICLE.sub("", word) for word in words_of(text)]


@cache
def listed(name: str) -> frozenset[str]:
    """One of the plain lists at the top of the files."""
    spellings = (each for words in languages().values() for each in words[name].split(","))
    return frozenset(" ".join(plain_words(each)) for each in spellings)


def keys_of(text: str) -> tuple[str, str]:
    """Its words that matter in any order, and all of them run together."""
    words, fillers = plain_words(text), listed("fillers")
    return " ".join(sorted([each for each in words if each not in fillers] or words)), "".join(
        words
    )


class Glossary(Generic[Meaning]):
    """Where two meanings share a spelling, the first holds."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._meanings: dict[str, Meaning] = {}
        for spelling, meaning in entries:
            for key in filter(None, keys_of(spelling)):
                self._meanings.setdefault(key, meaning)

    def get(self, text: str) -> Meaning | None:
        in_any_order, run_together = keys_of(text)
        return self._meanings.get(in_any_order, self._meanings.get(run_together))


def entries(section: str) -> Iterator[tuple[str, str, int]]:
    """Each spelling, with its meaning and its place in its list."""
    for words in languages().values():
        for meaning, spellings in words.get(section, {}).items():
            for place, spelling in enumerate(spellings.split(",")):
                yield spelling, meaning, place


@cache
def glossary(section: str) -> Glossary[str]:
    return Glossary((spelling, meaning) for spelling, meaning, _ in entries(section))


def position_code(text: str) -> str | None:
    """Of several, the first that is more than a line: `Defender - Left-Back` is a left-back."""
    known = glossary("positions")
    parts = [known.get(part) for part in _BETWEEN_POSITIONS.split(text) if part.strip()]
    codes = list(filter(None, parts))
    if not codes or len(codes) < len(parts):
        return known.get(text)
    return min(codes, key=lambda code: code in POSITIONS_IN_LINE)
