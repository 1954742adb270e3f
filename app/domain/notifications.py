"""What a seat has read of one of its party's streams."""

from dataclasses import dataclass, replace

# A badge is asked for after every event, so it does not count a long history.
MAX_UNREAD_COUNT = 1_000


@dataclass(frozen=True, slots=True)
class Reading:
    head: int = 0
    read_through: int = 0
    # Those after `read_through` that were marked one by one.
    also_read: frozenset[int] = frozenset()

    def has_read(self, number: int) -> bool:
        return number <= self.read_through or number in self.also_read

    def with_one(self, number: int) -> "Reading":
        return replace(self, also_read=self.also_read | {number}).with_all_through(0)

    def with_all_through(self, number: int) -> "Reading":
        through = max(self.read_through, number)
        while through + 1 in self.also_read:
            through += 1
        later = frozenset(each for each in self.also_read if each > through)
        return Reading(self.head, through, later)
