"""Which calls of a root field a viewer makes: nearly all, or his share of a sample."""

import os
from zlib import crc32

from tests.worlds.viewers import CLUBS, PLAYERS_SIDE, VIEWERS, dealers

FULL = os.environ.get("WORLDS") == "full"

# Anyone else is refused before most of a mutation's arguments are looked at.
_ACTORS = sorted(dealers(*CLUBS) - {"read_only_key"} | PLAYERS_SIDE | {"admin"})
# He sees most people and little of each. He tries every mutation, and every bid for each of them.
_BUSIEST = "rival_owner"
# Enough for every person who exists in one world only.
_HIDDEN_TARGETS = 6


def choose(calls, viewer):
    return list((_in_full if FULL else _sample)(calls, viewer))


def _in_full(calls, viewer):
    seen, varied = calls.on_seen(), calls.varied()
    if calls.keyword == "mutation":
        yield from map(calls.whole, _some(calls, seen))
        yield from map(calls.brief, seen)
        varied = _covering(varied) + _some(calls, varied, 40 if viewer in _ACTORS else 0)
    else:
        yield from map(calls.whole, seen + (calls.nested() if calls.required else []))
    yield from map(calls.paged, calls.orders())
    yield from map(calls.brief, calls.on_unseen() + calls.paired() + varied)


def _sample(calls, viewer):
    """Between them, the viewers give every argument and input field, and every order."""
    seen, unseen, varied = calls.on_seen(), calls.on_unseen(), calls.varied()
    telltale = [call for call in unseen + varied if calls.is_telltale(call)]
    if calls.keyword == "mutation":
        yield from map(calls.brief, _share(_covering(varied), calls, viewer, _ACTORS))
        if viewer == _BUSIEST:
            plain = seen if calls.name == "dealOpen" else _some(calls, seen or unseen)
            yield from map(calls.brief, plain + _some(calls, telltale))
            hidden = list(filter(calls.is_telltale, unseen))
            yield from map(calls.brief, _some(calls, hidden, _HIDDEN_TARGETS))
        elif _turn(calls, viewer, list(VIEWERS)) % 4 == 0:
            yield from map(calls.brief, _some(calls, seen + telltale or unseen))
    elif calls.keyword == "subscription":
        yield from map(calls.brief, seen + _share(_covering(varied), calls, viewer, _ACTORS))
    elif calls.required:
        yield from map(calls.whole, _share(seen, calls, viewer, list(VIEWERS))[:1])
        yield from map(calls.whole, _some(calls, list(filter(calls.is_telltale, calls.nested()))))
        yield from map(calls.brief, _share(_covering(varied), calls, viewer, _ACTORS))
        yield from map(calls.brief, telltale if viewer == _BUSIEST else _some(calls, telltale))
    else:
        # The anonymous viewer's statements are the quickest to compile, so he tries them all.
        among = [viewer] if viewer == "anonymous" else list(VIEWERS)
        yield from map(calls.paged, _share(seen + calls.orders(), calls, viewer, among))
        yield from map(calls.brief, _share(_covering(varied), calls, viewer, among))


def _some(calls, options, count=1):
    return calls.random.sample(options, min(count, len(options)))


def _turn(calls, viewer, among):
    return (among.index(viewer) + crc32(calls.name.encode())) % len(among)


def _share(options, calls, viewer, among):
    return options[_turn(calls, viewer, among) :: len(among)] if viewer in among else []


def _places(value, path=()):
    """The arguments and input fields that a call gives. No one number suits every argument."""
    yield (*path, value) if type(value) is int and len(path) == 1 else path
    if isinstance(value, list):
        for each in value:
            yield from _places(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _places(each, (*path, key))


def _covering(options):
    """Each call that gives something which none before it gave."""
    covered, kept = set(), []
    for call in options:
        if new := set(_places(call)) - covered:
            covered |= new
            kept.append(call)
    return kept
