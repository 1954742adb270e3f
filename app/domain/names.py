"""Finding a name whatever its case, accents and word order, and despite one slipped letter."""

import re
import unicodedata
from collections.abc import Iterable, Sized
from itertools import pairwise

from anyascii import anyascii

# So many names share a beginning of up to this many letters that it has a key of its own.
SHORT_START = 3
_LONGEST_WORD = 40
_ARABIC_LETTERS = "\u0621-\u063a\u0641-\u064a\u0671-\u06d3"
_ARABIC_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]")
_ARABIC_FORMS = str.maketrans("أإآٱةىؤئیک", "ااااهيوييك")
_TO_TRANSLITERATE = re.compile(f"[^\0-\x7f{_ARABIC_LETTERS}]+")
_WORD = re.compile(f"[a-z0-9{_ARABIC_LETTERS}]{{1,{_LONGEST_WORD}}}")
LETTERS = "".join(filter(_WORD.match, map(chr, range(ord(_ARABIC_LETTERS[-1]) + 1))))


def words_of(name: str) -> list[str]:
    if name.isascii():
        return _WORD.findall(name.lower())
    # Arabic stays in its own script, because transliterating it loses the vowels.
    plain = _ARABIC_MARKS.sub("", unicodedata.normalize("NFKC", name)).translate(_ARABIC_FORMS)
    return _WORD.findall(_TO_TRANSLITERATE.sub(lambda run: anyascii(run[0]), plain).lower())


# One source writes "Arsenal FC" where another has "Arsenal Football Club" or just "Arsenal".
CLUB_WORDS = frozenset(
    words_of("AC AFC CD CF FC FK NK SC SK SV calcio club clube football futbol futebol klub نادي")
)


def _gaps(word: str, width: int) -> list[str]:
    """The word with a gap in place of each letter, or with width 0 between them."""
    places = range(len(word) + 1 - width)
    return [f"~{word[:at]}_{word[at + width :]}" for at in places] if word.isalpha() else []


def slips_of(typed: str) -> list[str]:
    """The keys of the words that it is with one letter wrong, missing, extra or swapped."""
    if not typed.isalpha():
        return []
    extra = [typed[:at] + typed[at + 1 :] for at in range(len(typed))]
    swapped = [
        typed[:at] + second + first + typed[at + 2 :]
        for at, (first, second) in enumerate(pairwise(typed))
    ]
    return sorted({*_gaps(typed, 1), *_gaps(typed, 0), *extra, *swapped} - {"", typed})


def start_key(letters: str) -> str:
    return f"^{letters}"


def count_key(words: Sized) -> str:
    return f"#{len(words)}"


def run_together(words: Iterable[str]) -> list[str]:
    return [first + second for first, second in pairwise(words)]


def beginnings(words: list[str]) -> set[str]:
    return {word[:SHORT_START] for word in (*words, *run_together(words))}


def search_keys(name: str) -> list[str]:
    words = words_of(name)
    whole = [*words, *run_together(words)]
    starts = [
        start_key(each[: end + 1]) for each in beginnings(words) for end in range(SHORT_START)
    ]
    gaps = [key for word in words for key in _gaps(word, 1)]
    return sorted({*whole, *starts, *gaps, count_key(set(words))})
