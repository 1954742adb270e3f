"""Finding a name whatever its case, accents and word order, and despite one slipped letter."""

import re
import unicodedata
from itertools import pairwise

from anyascii import anyascii

_SLIP_MARK = "~"
_SHORTEST_SLIPPED_WORD = 4
_LONGEST_WORD = 40
_ARABIC_LETTERS = "\u0621-\u063a\u0641-\u064a\u0671-\u06d3"
_ARABIC_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]")
_ARABIC_FORMS = str.maketrans("أإآٱةىؤئیک", "ااااهيوييك")
_TO_TRANSLITERATE = re.compile(f"[^\0-\x7f{_ARABIC_LETTERS}]+")
_WORD = re.compile(f"[a-z0-9{_ARABIC_LETTERS}]{{1,{_LONGEST_WORD}}}")


def words_of(name: str) -> list[str]:
    # Arabic stays in its own script, because transliterating it loses the vowels.
    plain = _ARABIC_MARKS.sub("", unicodedata.normalize("NFKC", name)).translate(_ARABIC_FORMS)
    return _WORD.findall(_TO_TRANSLITERATE.sub(lambda run: anyascii(run[0]), plain).lower())


def slip_keys(word: str) -> list[str]:
    """Keys of which two words share one if they are one letter apart."""
    if len(word) < _SHORTEST_SLIPPED_WORD - 1 or not word.isalpha():
        return []
    variants = [word]
    if len(word) >= _SHORTEST_SLIPPED_WORD:
        variants += [word[:at] + word[at + 1 :] for at in range(len(word))]
    return [_SLIP_MARK + variant for variant in dict.fromkeys(variants)]


def search_keys(name: str) -> list[str]:
    words = words_of(name)
    run_together = [first + second for first, second in pairwise(words)]
    return sorted({*words, *run_together, *(key for word in words for key in slip_keys(word))})
