"""A block that the index keeps, with what spares each search a pass over its rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.policies.indexed import BITS, ROW, Onlooker
from app.services.reads.index import columns
from app.services.reads.index.columns import Array, Block


class Shelf:
    def __init__(self, block: Block) -> None:
        self.block, rows = columns.shared(block), len(block["person"])
        self._tied_places = np.arange(rows, dtype=np.min_scalar_type(rows)).repeat(
            block["tie_counts"]
        )
        until = block["steady_until"]
        self._last_read = int(block["read_at"].max(initial=0))
        self._first_change = int(until[until != 0].min()) if until.any() else 2**64

    def renewed(self, people: Array, their_rows: Block) -> "Shelf":
        return Shelf(columns.joined([columns.without(people, self.block), their_rows]))

    def overtaken(self, instant: int) -> Array:
        """The people whose rows were read for another time."""
        block, until = self.block, self.block["steady_until"]
        if self._last_read <= instant < self._first_change:
            return block["person"][:0]
        people: Array = block["person"][
            (until <= instant) & (until != 0) | (block["read_at"] > instant)
        ]
        return people

    def withheld(self, onlookers: Sequence[Onlooker], party: int | None, hidden: Array) -> Array:
        """One viewer's bits. The rows about the `hidden` people are withheld whole."""
        usual, *closer = onlookers
        bits = self.block[usual.column].copy()
        for each, his in self._places_as(closer, party) if party else ():
            his_bits = self.block[each.column][his]
            bits = bits.astype(np.result_type(bits, his_bits), copy=False)
            bits[his] = his_bits
        bits[columns.places_of(hidden, self.block)] |= BITS[ROW]
        return bits

    def _places_as(
        self, onlookers: Sequence[Onlooker], party: int
    ) -> Iterator[tuple[Onlooker, Array]]:
        """Each with the rows for which it describes this party, if there are any."""
        holders, tied = (
            self.block["holder"],
            self._tied_places.compress(self.block["ties"] == party),
        )
        for each in onlookers:
            if not each.is_tied:
                places = np.flatnonzero(holders == party)
            else:
                places = tied.compress(holders.take(tied) == party) if each.is_holder else tied
            if len(places):
                yield each, places
