"""What a seat has read of one of its party's streams."""

from dataclasses import dataclass, replace

# Of each stream. Older events are in the activity feed only, so no count reads further back.
NOTIFIED_EVENTS = 2_000


@dataclass(frozen=True, slots=True)
class Reading:
    head: int = 0
    # The first event that is still a notification.
    oldest: int = 1
    read_through: int = 0
    # Those after `read_through` that were marked one by one.
    also_read: frozenset[int] = frozenset()

    @property
    def oldest_unread(self) -> int:
        return max(self.oldest, self.read_through + 1)

    def has_read(self, number: int) -> bool:
        return number <= self.read_through or number in self.also_read

    def with_one(self, number: int) -> "Reading":
        return replace(self, also_read=self.also_read | {number})._tidied()

    def with_all_through(self, number: int) -> "Reading":
        return replace(self, read_through=max(self.read_through, number))._tidied()

    def _tidied(self) -> "Reading":
        oldest = self.oldest_unread
        kept = frozenset(number for number in self.also_read if number >= oldest)
        return replace(self, also_read=kept)
