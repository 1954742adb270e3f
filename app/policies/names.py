"""A search by name as SQL. It is built on a view, so it finds no more than that shows."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Integer, Text, bindparam, cast, func
from sqlalchemy.dialects.postgresql import TSQUERY

from app.db.statements import Condition
from app.domain.limits import MAX_SEARCH_WORDS
from app.domain.names import SHORT_START, count_key, run_together, slips_of, start_key, words_of
from app.domain.refusals import invalid
from app.policies.views import Guarded, View


def _any_of(keys: Iterable[str]) -> str:
    # Words hold only letters and digits, so no key can break out of its quotes.
    return " | ".join(f"'{key}'" for key in keys)


def _all_of(queries: Iterable[str]) -> str:
    return " & ".join(f"({query})" for query in queries)


def sharing_a_word(name: str) -> str:
    """A name that has no word shares that with every other such name."""
    words = words_of(name)
    return _any_of(words or [count_key(words)])


def _start(word: str) -> str:
    return _any_of([start_key(word)]) if len(word) <= SHORT_START else f"{_any_of([word])}:*"


@dataclass(frozen=True)
class TextQuery:
    """A name matches when each typed word is one of its words, starts one, or slips by a letter."""

    typed: list[str]
    # Those that a name must have.
    words: list[str]

    @staticmethod
    def parse(text: str | None, optional: Collection[str] = ()) -> "TextQuery | None":
        if text is None or not text.strip():
            return None
        words = list(dict.fromkeys(words_of(text)))
        if len(words) > MAX_SEARCH_WORDS:
            raise invalid(f"Search by {MAX_SEARCH_WORDS} words at most.", "text")
        return TextQuery(words, [word for word in words if word not in optional] or words)

    @property
    def is_short(self) -> bool:
        """Such beginnings can match too many names to rank them all."""
        return all(len(word) <= SHORT_START for word in self.words)

    @property
    def beginning(self) -> str | None:
        """All that was typed, if that is one short word."""
        return self.typed[0] if len(self.typed) == 1 and self.is_short else None

    def values(self) -> dict[str, str]:
        """`text` divides into `exact`, `among_others` and `not_whole`: `begun` or `slipped`.

        `ranked` is all but `begun`.
        """
        words, values = self.typed, {"as_many_words": _any_of([count_key(self.typed)])}
        is_one_letter = len("".join(self.words)) == 1
        every, begun, near = [], [], []
        whole: list[str] = []
        for at, word in enumerate(words):
            joined = run_together(words[max(at - 1, 0) : at + 2])
            every.append(_any_of([word, *joined]))
            if word in self.words:
                start = " | ".join(filter(None, [_start(word), _any_of(joined)]))
                slips = "" if is_one_letter else _any_of(slips_of(word))
                values |= {f"word_{len(whole)}": every[at], f"start_{len(whole)}": start}
                whole.append(every[at])
                begun.append(start)
                near.append(" | ".join(filter(None, [start, slips])))
        exact = f"{_all_of(every)} & {values['as_many_words']}"
        parts = {
            "text": _all_of(near),
            "exact": exact,
            "among_others": f"{_all_of(whole)} & !({exact})",
            "begun": f"{_all_of(begun)} & !({_all_of(whole)})",
            "slipped": f"{_all_of(near)} & !({_all_of(begun)})",
            "ranked": f"{_all_of(whole)} | {_all_of(near)} & !({_all_of(begun)})",
            "not_whole": f"{_all_of(near)} & !({_all_of(whole)})",
        }
        # Text with no word in it matches nothing.
        return values | (parts if words else dict.fromkeys(parts, ""))


def _keys_match(query: str | ColumnElement[str]) -> Callable[[ColumnElement[Any]], Condition]:
    text = bindparam(query, type_=Text) if isinstance(query, str) else query
    return lambda keys: keys.bool_op("@@")(cast(text, TSQUERY))


def matching(view: View, query: str | ColumnElement[str] = "text") -> Condition:
    """`query` names one of a `TextQuery`'s values, or is a column of such values."""
    return view["search_keys"].where(_keys_match(query))


def _misses(view: View, query: str) -> ColumnElement[int]:
    return cast(~matching(view, query), Integer)


def _length(view: View) -> ColumnElement[int]:
    return func.length(view.value("sort_name"), type_=Integer)


def length(view: View) -> Guarded:
    return Guarded(_length(view))


def exact_rank(view: View) -> Guarded:
    """Lowest for people in a squad, then for short names."""
    rank = _length(view)
    if "owner_id" in view.fields:
        rank -= 10_000 * cast(view["owner_id"].is_known, Integer)
    return Guarded(rank)


def near_rank(view: View, word_count: int) -> Guarded:
    """Lowest for most whole words, then for no other words, fewest slips and short names."""
    rank = 100_000 * _misses(view, "as_many_words") + _length(view)
    for at in range(word_count):
        rank += 1_000_000 * _misses(view, f"word_{at}") + 10_000 * _misses(view, f"start_{at}")
    return Guarded(rank)
