"""Rows of the index as one viewer sees them: filtered, counted and put in order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial, reduce
from itertools import pairwise, starmap
from typing import Any
from uuid import UUID

import numpy as np

from app.domain.criteria import Criterion, Operator, Test
from app.domain.words import DealType
from app.policies.indexed import BITS, ROW
from app.policies.search import FACTS, MONEY_FACTS
from app.services.reads.index import beginnings, columns
from app.services.reads.index.columns import Array, Block, Encoder, number_of

# A field, and for one of 16 bytes, which half.
_Key = tuple[str, int | None]
_LARGEST = 2**64 - 1


@dataclass(frozen=True, slots=True)
class Rows:
    encoder: Encoder
    blocks: Sequence[Block]
    # Where each block starts, were they laid end to end, and where the last one ends.
    starts: Array
    # The viewer's bits for every row, and those that are set in any.
    withheld: Array
    ever_withheld: int
    # Of the rows that are left, in order.
    places: Array

    @staticmethod
    def seen(encoder: Encoder, blocks: Sequence[Block], bits: Sequence[Array]) -> "Rows":
        starts, withheld = np.cumsum([0, *map(len, bits)]), np.concatenate(bits)
        places = np.flatnonzero((withheld & BITS[ROW]) == 0)
        return Rows(encoder, blocks, starts, withheld, int(np.bitwise_or.reduce(withheld)), places)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, name: str) -> Array:
        """A new array, which is empty where the value is withheld."""
        values = np.empty(len(self), np.result_type(*(block[name] for block in self.blocks)))
        for span, part in self._parts(name):
            values[span] = part
        return values

    def _parts(self, name: str) -> Iterator[tuple[slice, Array]]:
        """A block at a time. Large arrays are given back to the system, and slow to get again."""
        spans = starmap(slice, pairwise(self.places.searchsorted(self.starts).tolist()))
        bit = self.ever_withheld & BITS.get(name, 0)
        for block, start, span in zip(self.blocks, self.starts, spans, strict=False):
            if len(places := self.places[span]):
                part = block[name].take(places - start)
                if bit:
                    part = np.where(
                        self.withheld.take(places) & bit, np.zeros((), part.dtype), part
                    )
                yield span, part

    def _ranks(self, name: str, half: int | None, descending: bool) -> Array:
        ranks = np.empty(len(self), np.uint64)
        for span, part in self._parts(name):
            ranks[span] = _ranks(part, half, descending)
        return ranks

    def _where(self, kept: Array) -> "Rows":
        return replace(self, places=self.places.compress(kept))

    def _with(self, others: Iterable["Rows"]) -> "Rows":
        places = np.concatenate([self.places, *(each.places for each in others)])
        return replace(self, places=np.sort(places, kind="stable"))

    def _are_among(self, places_in: Callable[[Block], Array]) -> Array:
        is_among = np.zeros(self.starts[-1], bool)
        for start, block in zip(self.starts, self.blocks, strict=False):
            is_among[start + places_in(block)] = True
        return is_among[self.places]

    def about(self, people: bytes, is_wanted: bool = True) -> "Rows":
        named = columns.in_order(columns.unpack(people))
        return self._where(self._are_among(partial(columns.places_of, named)) == is_wanted)

    def mentions(self, people: bytes) -> int:
        """How many rows are about these people, who count each time that they are named."""
        named, pairs = (
            columns.in_order(columns.unpack(people)),
            zip(self.starts, self.blocks, strict=False),
        )
        places = np.concatenate([at + columns.places_of(named, each) for at, each in pairs])
        return int(
            (self.places.searchsorted(places, "right") - self.places.searchsorted(places)).sum()
        )

    def within(self, *others: "Rows", is_wanted: bool = True) -> "Rows":
        """Those that any of the others hold too."""
        is_held = np.zeros(self.starts[-1], bool)
        for other in others:
            is_held[other.places] = True
        return self._where(is_held[self.places] == is_wanted)

    def beginning(self, letters: str) -> "Rows":
        """It misses those `of_unknown_beginnings`."""
        return self._where(
            self._are_among(lambda block: beginnings.with_letters(block["beginnings"], letters))
        )

    def of_unknown_beginnings(self) -> "Rows":
        return self._where(self._are_among(lambda block: beginnings.unknown(block["beginnings"])))

    def paid(self) -> "Rows":
        return self._where(self["fee_amount"] > number_of(Decimal(0)))

    def passing(self, test: Test) -> "Rows":
        if test.amounts is not None:
            return self._where(self._sums_pass(test, test.amounts))
        name = FACTS[test.criterion]
        if test.criterion is Criterion.DEAL_TYPE:
            asked = sum(BITS[kind] for kind in DealType if test.holds([kind], test.operand))
            return self._where((self.withheld[self.places] & asked) != asked)
        if name not in columns.WORDS:
            facts = self[name]
            return self._where((facts != 0) & test.holds(facts, number_of(test.operand)))
        vocabulary = self.encoder.vocabularies[name]
        passes = np.zeros(len(vocabulary), bool)
        for word, numbers in vocabulary.numbers_with.items():
            if test.holds([word] if test.operator is Operator.SHARES else word, test.operand):
                passes[numbers] = True
        return self._where(passes.take(self[name]))

    def _sums_pass(self, test: Test, amounts: Mapping[str, Decimal]) -> Array:
        name = MONEY_FACTS[test.criterion]
        by_currency = np.zeros(columns.CURRENCY_NUMBERS, np.uint64)
        for currency, amount in amounts.items():
            by_currency[number_of(currency)] = min(number_of(amount), _LARGEST)
        passes, currencies = np.empty(len(self), bool), self[f"{name}_currency"]
        for span, facts in self._parts(f"{name}_amount"):
            bounds = by_currency.take(currencies[span])
            passes[span] = (facts != 0) & (bounds != 0) & test.holds(facts, bounds)
        return passes

    def by_criteria_met(self, criteria: Sequence[Sequence[Test]]) -> list["Rows"]:
        """Those that meet none, one, and so on. To meet one is to pass all of its tests."""
        met = np.zeros(self.starts[-1], np.uint8)
        for tests in criteria:
            met[reduce(Rows.passing, tests, self).places] += 1
        return [self._where(met[self.places] == count) for count in range(len(criteria) + 1)]

    def tally(self, name: str) -> Counter[str]:
        if name == "deal_types":
            withheld = self.withheld[self.places]
            return Counter(
                {
                    kind: len(self) - int(np.count_nonzero(withheld & BITS[kind]))
                    for kind in DealType
                }
            )
        vocabulary = self.encoder.vocabularies[name]
        counts = np.bincount(self[name], minlength=len(vocabulary))
        words = vocabulary.numbers_with.items()
        return Counter({word: int(counts[numbers].sum()) for word, numbers in words})

    def sums(self, amount: str, currency: str) -> list[tuple[Decimal | None, str | None, int]]:
        """Each distinct sum, and how often it occurs."""
        amounts, currencies, found = self[amount], self[currency], []
        for number in np.flatnonzero(np.bincount(currencies)).tolist():
            code = columns.currency_of(number)
            distinct, counts = np.unique(amounts[currencies == number], return_counts=True)
            pairs = zip(columns.amounts_of(distinct.tolist(), code), counts.tolist(), strict=True)
            found += [(each, code, count) for each, count in pairs]
        return found

    def ids(self, of: str = "id") -> list[UUID]:
        return columns.as_uuids(self[of])

    def leading(
        self, count: int, fields: Sequence[str], descending: bool, start: Sequence[Any] | None
    ) -> "Rows":
        """At least the first so many after `start`, by fields that end in the id.

        Only the beginnings of names are held, so all names that begin alike come together.
        """
        if "sort_name" in fields:
            fields = fields[: fields.index("sort_name") + 1]
        keys = [(name, half) for name in fields for half in _halves(name)]
        if start is None:
            return self._first(count, keys, descending)
        level, later = self, []
        for name, half in keys:
            cursor = self.encoder.column(name, [start[fields.index(name)]])
            ranks, bound = level._ranks(name, half, descending), _ranks(cursor, half, descending)
            is_later, is_level = ranks > bound, ranks == bound
            del ranks
            later.append(level._where(is_later)._first(count, keys, descending))
            level = level._where(is_level)
        return level._with([later[0]._with(later[1:])._first(count, keys, descending)])

    def _first(self, count: int, keys: Sequence[_Key], descending: bool) -> "Rows":
        level, earlier = self, []
        for name, half in keys:
            if len(level) <= count:
                break
            is_earlier, is_level = _against_nth(level._ranks(name, half, descending), count)
            earlier.append(level._where(is_earlier))
            level, count = level._where(is_level), count - len(earlier[-1])
        return level._with(earlier)


def _against_nth(ranks: Array, nth: int) -> tuple[Array, Array]:
    """Which are lower than the nth lowest, and which equal it."""
    # Partitioning is slow where most are equal, as currencies are.
    if np.count_nonzero(ranks == (last := ranks.min())) < nth:
        last = np.partition(ranks, nth - 1)[nth - 1]
    return ranks < last, ranks == last


def _halves(name: str) -> tuple[int | None, ...]:
    return (0, 1) if name in ("id", "sort_name") else (None,)


def _ranks(values: Array, half: int | None, descending: bool) -> Array:
    """Lowest first. Empty values wrap round to the end, either way."""
    ranks = (values if half is None else values.view(">u8")[half::2]).astype(np.uint64)
    return ~ranks if descending else ranks - np.uint64(half is None)
