"""Writes the manual's page on permissions from the table: python -m tests.permissions.page"""

from pathlib import Path

from tests.permissions.table import SECTIONS
from tests.permissions.viewers import (
    ADMIN,
    AGENT,
    ANY_SEAT,
    ANYONE,
    CLUBS,
    OTHERS,
    POWERLESS,
    SEATS,
    of,
)

PAGE = Path(__file__).parents[2] / "docs" / "permissions.md"

_INTRODUCTION = """\
# Who may do what

Each row names a mutation and everyone who may call it. Anyone else gets `FORBIDDEN` or \
`NOT_FOUND`, or the code in the last column, and nothing changes. An id that you cannot see \
answers exactly as one that never existed. A read-only key gets `FORBIDDEN` for \
every mutation.

| Word | Means |
| --- | --- |
| the person, he | The player, coach or staff member whom the call is about. |
| owning club | The club that holds his contract. |
| acquiring club | The club that would get him. **Either club** is one of these two. |
| negotiators | Every negotiator of that club. A **full** negotiator is one whose \
[tier](visibility.md) has not been lowered. |
| agent with powers | His mandate has `mayAnswer`, or for `consentGive`, `mayConsent`. |

A scout changes only his own credentials, and his club's shortlist and saved searches. \
The rows assume that a club's approval switch is \
off, unless they say otherwise; [The life of a deal](deals.md) tells what it changes, and at which \
stage each action is open. [Accounts](accounts.md) explains seats.
"""
_ENDING = """\
`python -m tests.permissions.page` writes this page from `tests/permissions/table.py`. The tests \
call every row as each of {} kinds of viewer.
"""

_GROUPS = {
    "anyone": ANYONE,
    "any seat": ANY_SEAT,
    "any seat but an admin's": ANY_SEAT - ADMIN,
    **{
        f"{whose}'s {who}": of(clubs, seats)
        for whose, clubs in (
            ("any club", CLUBS),
            ("either club", CLUBS[:2]),
            ("any non-owning club", CLUBS[1:]),
            *((club, [club]) for club in CLUBS),
        )
        for who, seats in (
            ("seats", SEATS),
            ("owners and negotiators", SEATS[:3]),
            ("owners and full negotiators", SEATS[:2]),
            ("negotiators", SEATS[1:3]),
            ("owners", SEATS[:1]),
        )
    },
    "any person": frozenset(OTHERS[:2]),
    OTHERS[0]: frozenset(OTHERS[:1]),
    "his agent": AGENT | POWERLESS,
    **{name: frozenset({name}) for name in OTHERS[1:]},
}


def in_words(viewers):
    left, words = set(viewers), []
    for name, group in _GROUPS.items():
        if group <= left:
            left -= group
            words.append(name)
    assert not left, f"The page has no words for {left}"
    return "; ".join(words) or "nobody"


def _row(rule):
    codes = "<br>".join(f"`{code}`: {in_words(who)}" for code, who in rule.codes.items())
    return f"| `{rule.mutation}` | {rule.case} | {in_words(rule.may)} | {codes} |\n"


def render():
    head = "| Mutation | Case | Who may | Other refusals |\n| --- | --- | --- | --- |\n"
    sections = [
        f"## {title}\n\n{head}{''.join(map(_row, rules))}" for title, rules in SECTIONS.items()
    ]
    return "\n".join([_INTRODUCTION, *sections, _ENDING.format(len(ANYONE) + 1)])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
