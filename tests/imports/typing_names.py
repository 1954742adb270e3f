"""Names as people type them. It shares no code with the search."""

import unicodedata
from string import ascii_lowercase

_PLAIN = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "ß": "ss", "æ": "ae", "þ": "th", "ə": "e"}
)


def without_accents(name, rng):
    letters = unicodedata.normalize("NFKD", name.lower().translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def in_another_order(name, rng):
    words = without_accents(name, rng).split()
    turn = rng.randrange(1, len(words)) if len(words) > 1 else 0
    return " ".join(words[turn:] + words[:turn])


def _slipping(change):
    def slip(name, rng):
        """Each word is as likely to be hit as any other, however short."""
        words = without_accents(name, rng).split()
        while True:
            at = rng.randrange(len(words))
            word, place = words[at], rng.randrange(len(words[at]))
            typed = change(word, place, rng.choice(ascii_lowercase))
            if typed != word and word[place].isalpha():
                return " ".join([*words[:at], typed, *words[at + 1 :]])

    return slip


WAYS = {
    "without accents": without_accents,
    "in another order": in_another_order,
    "a wrong letter": _slipping(lambda word, at, new: word[:at] + new + word[at + 1 :]),
    "a missing letter": _slipping(lambda word, at, new: word[:at] + word[at + 1 :]),
    "an extra letter": _slipping(lambda word, at, new: word[:at] + new + word[at:]),
    "two letters swapped": _slipping(
        lambda word, at, new: word[:at] + word[at : at + 2][::-1] + word[at + 2 :]
    ),
}
