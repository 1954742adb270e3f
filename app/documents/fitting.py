"""Makes any text fit a page: in length, in width, and in the glyphs that the fonts have."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from functools import cache

from anyascii import anyascii

from app.documents import fonts
from app.domain.language import isolated

CUT = " […] "

_OPEN, _CLOSE = isolated(" ").split()
_MAY_BREAK = "\u200b"
# They steer breaking, joining and direction, and need no glyph.
_STEERING = f"{_OPEN}{_CLOSE}{_MAY_BREAK}\u200c\u200d\u200e\u200f\u061c"
_LONG_WORD = re.compile(r"\S{26,}")
_FIGURE = re.compile(r"\D?[\d,.]{,30}\D{,3}")
_PIECE = re.compile(".{10}")
# Unicode forbids a break at many spaces beside punctuation, so a chain could run off the page.
_GLUED_SPACE = re.compile(rf"(?<=[(\[{{¿¡„‚]) | (?=[^\w{_OPEN}])")
# Each of these characters is a whole Arabic word or sentence.
_WORD_SIGN = re.compile("[\ufdf0-\ufdfd]")
_CURRENCY = re.compile(r"\b([A-Z]{3}) (?=\d)")
# More marks than any word has would pile up over the rows above.
_MARKS = "[\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed]"
_PILE_OF_MARKS = re.compile(f"({_MARKS}{{4}}){_MARKS}+")


def longest_within(lengths: Iterable[int], budget: int) -> int:
    """The length to which the longest texts must be cut for all to fit the budget."""
    waiting = sorted(lengths, reverse=True)
    while waiting and waiting[-1] * len(waiting) <= budget:
        budget -= waiting.pop()
    return budget // len(waiting) if waiting else sys.maxsize


def shortened(text: str, length: int) -> str:
    """Without its middle, because a line has its figures at the start and at the end."""
    if len(text) <= length:
        return text
    half = length // 2
    head, tail = text[:half], text[-half:]
    # Whole words, so that half of an amount is never read as an amount.
    head, tail = head.rpartition(" ")[0] or head, tail.partition(" ")[2] or tail
    closing = _CLOSE * (head.count(_OPEN) - head.count(_CLOSE))
    opening = _OPEN * (tail.count(_CLOSE) - tail.count(_OPEN))
    return f"{head}{closing}{CUT}{opening}{tail}"


@cache
def _without_glyphs() -> re.Pattern[str]:
    drawn = "".join(sorted(filter(str.isprintable, fonts.characters())))
    return re.compile(f"[^{re.escape(drawn)}{_STEERING}]+")


def respelt(text: str) -> tuple[str, bool]:
    """What the fonts lack becomes Latin letters in brackets. Also whether anything did."""
    written, count = _without_glyphs().subn(_in_latin, unicodedata.normalize("NFC", text))
    return written, count > 0


def _in_latin(lacking: re.Match[str]) -> str:
    def spelling(character: str) -> str:
        latin = anyascii(character)
        return latin if latin.strip() and latin.isprintable() else f"U+{ord(character):04X}"

    return f"[{''.join(map(spelling, lacking[0]))}]"


def wrappable(text: str) -> str:
    """Breaks where it must to stay in its column, and never between a currency and its amount."""
    text = _LONG_WORD.sub(_in_pieces, _PILE_OF_MARKS.sub(r"\1", text))
    text = _WORD_SIGN.sub(rf"\g<0>{_MAY_BREAK}", text)
    return _CURRENCY.sub("\\1\u00a0", _GLUED_SPACE.sub(f"{_MAY_BREAK} ", text))


def _in_pieces(word: re.Match[str]) -> str:
    return word[0] if _FIGURE.fullmatch(word[0]) else _PIECE.sub(rf"\g<0>{_MAY_BREAK}", word[0])
