"""How two sets of terms differ."""

from dataclasses import dataclass
from itertools import zip_longest

from app.domain.language import Language
from app.domain.lines import LINE_KINDS
from app.domain.terms import Terms


@dataclass(frozen=True, slots=True)
class Change:
    field: str
    before: str | None
    after: str | None


def changes(before: Terms, after: Terms, language: Language = Language.ENGLISH) -> list[Change]:
    pairs = {
        "dealType": (before.deal_type, after.deal_type),
        "currency": (before.currency, after.currency),
        "startsOn": (before.starts_on, after.starts_on),
        "endsOn": (before.ends_on, after.ends_on),
        "solidarity": (before.solidarity, after.solidarity),
    }
    found = [
        Change(field, str(old) if old else None, str(new) if new else None)
        for field, (old, new) in pairs.items()
        if old != new
    ]
    for key, kind in LINE_KINDS.items():
        dropped, added = before.lines_of(kind), []
        for line in after.lines_of(kind):
            if line in dropped:
                dropped.remove(line)
            else:
                added.append(line)
        found += [
            Change(
                key,
                old.summary(before, language) if old else None,
                new.summary(after, language) if new else None,
            )
            for old, new in zip_longest(dropped, added)
        ]
    found += [Change("conditions", c, None) for c in before.conditions if c not in after.conditions]
    found += [Change("conditions", None, c) for c in after.conditions if c not in before.conditions]
    return found
