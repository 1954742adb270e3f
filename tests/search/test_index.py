"""The index answers exactly as the policy's SQL does, whatever was written and whenever."""

import asyncio
import os
from contextlib import nullcontext
from dataclasses import astuple, replace
from datetime import timedelta
from functools import partial
from itertools import pairwise, product
from operator import itemgetter
from random import Random
from types import SimpleNamespace
from unittest.mock import AsyncMock, patch
from uuid import UUID

import asyncpg
import pytest
from sqlalchemy import Table
from sqlalchemy.sql.visitors import iterate

from app.db import search_changes
from app.domain.calendar import FOREVER, NEVER
from app.domain.criteria import Criteria, Criterion
from app.domain.money import Money
from app.domain.parties import ADMINS, Actor, Role, Tier
from app.domain.refusals import Refusal
from app.domain.words import DealType
from app.jobs.tidying import tidy
from app.policies import indexed
from app.policies.audiences import stand_in
from app.policies.figures import past_transfers
from app.policies.listings import listings as listings_view
from app.policies.people import people_with_asking
from app.policies.search import MarketSort
from app.services.reads import cursors, figures, index, listings, matches, professionals, transfers
from app.services.reads.index import columns, keeping
from app.services.reads.orders import ALWAYS_KNOWN
from app.services.reads.paging import PageRequest
from app.services.reads.searching import Search
from app.services.sessions import Caller, Session
from tests.search.writes import AMOUNTS, COUNTRIES, CURRENCIES, POSITIONS, Writer, keys_of

_ONLY_IDS = frozenset({"nodes.id", "page_info"})
# A longer run: INDEX_ROUNDS=300.
ROUNDS = int(os.environ.get("INDEX_ROUNDS", "4"))


@pytest.fixture
async def writer(platform, sql, clock):
    clock.set("2028-02-27T20:00Z")
    writer = Writer(sql, Random(1), clock)
    await writer.fill(24)
    return writer


def session_of(platform, role=Role.ADMIN, party=ADMINS, tier=Tier.FULL):
    actor = role and Actor(party, party, role, party, tier)
    return Session(platform, Caller(), platform.clock(), actor)


def viewers(writer):
    for role, tier in (
        (Role.OWNER, Tier.FULL),
        (Role.OWNER, Tier.BASIC),
        (Role.SCOUT, Tier.SPORTING),
    ):
        yield role, writer.pick(*writer.clubs), tier
    yield Role.NEGOTIATOR, writer.pick(*writer.clubs), writer.pick(Tier.SPORTING, Tier.FULL)
    yield Role.PROFESSIONAL, writer.pick(*writer.people), Tier.FULL
    yield from ((Role.AGENT, writer.agents[0]), (Role.ADMIN,), (None,))


def any_criteria(writer):
    pick = writer.pick
    money = Money(pick(*AMOUNTS), pick(*CURRENCIES))
    options = {
        "profile_type": pick("PLAYER", "COACH"),
        "positions": POSITIONS[pick(0, 1, 2) :],
        "nationalities": COUNTRIES[pick(1, 2) :],
        "club_countries": COUNTRIES[pick(1, 2) :],
        "competition_ids": (pick(*writer.competitions),),
        "deal_types": tuple(writer.rng.sample(list(DealType), pick(1, 2))),
        "foot": "LEFT",
        "contract_ends_by": writer.day(1, 2),
        **dict.fromkeys(("min_age", "max_age"), pick(17, 18, 20, 24, 25)),
        **dict.fromkeys(("min_height_cm", "max_height_cm"), pick(179, 180)),
        **dict.fromkeys(("min_value", "max_value", "max_asking", "max_yearly_salary"), money),
    }
    return Criteria(
        **{name: options[name] for name in writer.rng.sample(list(options), pick(0, 1, 2))}
    )


async def pages(read, size):
    found, after = [], None
    while True:
        page = await read(PageRequest(size, after, _ONLY_IDS))
        found.append(([node.id for node in page.nodes], page.end_cursor, await page.count()))
        if not page.has_next_page:
            return found
        after = page.end_cursor


async def agreed(ask):
    """The answer, once it has come from the index and is the same without it."""
    with patch.object(
        keeping.Found, "matching", autospec=True, side_effect=keeping.Found.matching
    ) as used:
        answer = await ask()
    assert used.called
    with patch.object(index, "consult", lambda *_: nullcontext()):
        # As text, sums must also have the same decimals.
        assert repr(answer) == repr(await ask())
    return answer


async def ranking(session, criteria, club_id):
    """As for a need that only prefers every second criterion. Each page holds four."""
    criteria = replace(criteria, preferred=tuple(Criterion)[::2])
    need = SimpleNamespace(id=UUID(int=1), criteria=criteria, club_id=club_id)

    async def read(request):
        page = await matches.for_need(session, need.id, request)
        return replace(page, nodes=[SimpleNamespace(id=astuple(each)) for each in page.nodes])

    with patch.object(matches.needs, "by_ids", AsyncMock(return_value=[need])):
        found = await pages(read, 4)
    assert {None: sum(len(nodes) for nodes, *_ in found)} == found[0][2]
    return found


def questions(writer, session):
    pick, reads = writer.pick, writer.pick(professionals, listings)
    wanted = Search(None, any_criteria(writer), pick(*MarketSort), pick(True, False))
    if wanted.sort not in ALWAYS_KNOWN:
        wanted = replace(wanted, text=pick(None, None, None, "silva", "ana"))
    text, up_to, size = pick(None, None, "silva"), pick(None, None, 7), pick(4, 9)
    segment = figures.segment(pick(None, "CB"), None, pick(None, 23), pick(None, "ES"), "EUR")
    figure, person = (
        pick(figures.listed, figures.past_fees),
        pick(*writer.people),
    )

    async def comparable():
        if await transfers.comparable(session, person, PageRequest()) is None:
            return await figures.past_fees(session, segment)
        return await pages(lambda request: transfers.comparable(session, person, request), 2)

    yield lambda: professionals.facets(session, Search(), None)
    yield lambda: reads.facets(session, replace(wanted, text=text), up_to)
    yield lambda: pages(lambda request: reads.search(session, wanted, request), size)
    yield partial(ranking, session, any_criteria(writer), pick(None, *writer.clubs))
    yield pick(comparable, lambda: figure(session, segment))


async def test_any_viewer_gets_what_sql_gives_after_any_writes_and_at_any_time(
    platform, writer, clock, monkeypatch
):
    for turn in range(ROUNDS):
        # Either the stale people are read live, or the index catches up first.
        monkeypatch.setattr(keeping, "STALE_SHARE", 1 if turn % 2 else 2_000)
        for _ in range(writer.pick(0, 2, 4)):
            await writer.write()
        clock.advance(hours=writer.pick(0, 3, 11, 26, -5))
        for viewer in writer.rng.sample(list(viewers(writer)), 3):
            for ask in questions(writer, session_of(platform, *viewer)):
                await agreed(ask)


@pytest.mark.parametrize("view_of", [people_with_asking, listings_view, past_transfers])
async def test_every_club_gets_its_own_verdict_on_every_row(platform, writer, view_of):
    for _ in range(24):
        await writer.add_person()
    seats = (*product([Role.OWNER], Tier), (Role.SCOUT, Tier.SPORTING))
    for (role, tier), club in product(seats, writer.clubs):
        session = session_of(platform, role, club, tier)
        names, reading = keeping._reading(view_of, indexed.onlooker(session.actor))
        rows = await session.fetch(reading, ids=writer.people)
        verdicts = map(itemgetter(names.index("id"), names.index("withheld")), rows)
        shown = {id: bits for id, bits in verdicts if not bits & indexed.BITS[indexed.ROW]}
        async with index.consult(session, view_of) as found:
            held = found.rows.withheld[found.rows.places].tolist()
            assert dict(zip(found.rows.ids(), held, strict=True)) == shown


@pytest.mark.parametrize(
    "text", ["a", "an", "ana", "ba", "z", "ze", "lob", "sil", "ع", "سا", "a s", "silva", "silvo"]
)
async def test_names_are_found_and_ranked_as_sql_does(platform, writer, text):
    for _ in range(12):
        await writer.add_person()
    session, some = session_of(platform, Role.OWNER, writer.clubs[0]), Criteria(positions=POSITIONS)
    everyone = await agreed(partial(professionals.facets, session, Search(text), None))
    assert 0 < everyone.counted < len(writer.people)
    for reads in professionals, listings:
        await agreed(partial(pages, partial(reads.search, session, Search(text, some)), 2))


async def test_of_his_two_listings_only_the_one_that_fits_is_found_by_name(platform, writer, clock):
    him, club = writer.people[0], writer.clubs[0]
    await writer.sql.execute("DELETE FROM tenure; UPDATE listing SET withdrawn_at = published_at")
    await writer.update(
        "professional", him, name="zed", search_keys=keys_of("zed"), listing_audience="CLUBS"
    )
    held = {"professional_id": him, "season": ""}
    dates = {"ends_on": clock.now.date(), "from_at": NEVER, "until_at": FOREVER}
    await writer.insert("tenure", **held, **dates, club_id=club, is_loan=False)
    by_club, _ = [
        await writer.insert("listing", **held, club_id=by, policy="{}", published_at=clock.now)
        for by in (club, None)
    ]
    search = partial(listings.search, session_of(platform, Role.OWNER, club))
    for wanted, found in (DealType, 2), ([DealType.PERMANENT], 1):
        asked = Search("zed", Criteria(deal_types=tuple(wanted)))
        ((ids, *_),) = await agreed(partial(pages, partial(search, asked), 5))
        assert by_club in ids and len(ids) == found


async def test_the_clock_alone_changes_the_answers_going_either_way(platform, writer, clock):
    await writer.sql.execute(
        """DELETE FROM tenure WHERE from_at > '2028-02-20';
        UPDATE tenure SET until_at = '2030-01-01';
        UPDATE professional SET born_on = '2008-02-29' WHERE position = 'CB';
        UPDATE past_transfer SET moved_on = '2028-02-29', fee_amount = 0"""
    )
    clock.set("2027-02-28T12:00Z")
    everywhere, answers = figures.segment(None, None, None, None, "EUR"), set()
    for days in (0, 1, 363, 1, 1, 1, 1, -3):
        clock.advance(days=days)
        session = session_of(platform, Role.OWNER, UUID(int=9))
        aged = Search(criteria=Criteria(min_age=19))
        for ask in (
            partial(professionals.facets, session, Search(), None),
            partial(professionals.facets, session, aged, None),
            partial(figures.past_fees, session, everywhere),
        ):
            answers.add(repr(await agreed(ask)))
    assert len(answers) > 6


async def test_each_write_alone_changes_the_answers(platform, writer):
    await writer.sql.execute(
        """UPDATE club SET contract_audience = 'CLUBS', listing_audience = 'CLUBS',
            profile_audience = 'CLUBS';
        UPDATE past_transfer SET moved_on = '2020-01-01', fee_amount = 0,
            from_club_id = (SELECT id FROM club LIMIT 1)"""
    )
    # It holds nobody, so only his past moves tie a person to it.
    seller = await writer.insert("club", **writer.named(), **writer.club(), search_keys="")
    session = session_of(platform, Role.OWNER, UUID(int=9))
    people, listed = (
        partial(each.facets, session, Search(), None) for each in (professionals, listings)
    )
    sold = partial(figures.past_fees, session, figures.segment(None, None, None, "FR", "EUR"))
    await writer.update("club", seller, country="FR")
    for ask, write in (
        (sold, f"UPDATE past_transfer SET from_club_id = '{seller}'"),
        (sold, f"UPDATE club SET country = 'DE' WHERE id = '{seller}'"),
        (listed, "UPDATE listing SET withdrawn_at = published_at"),
        (people, "DELETE FROM tenure"),
    ):
        before = await agreed(ask)
        await writer.sql.execute(write)
        assert await agreed(ask) != before, write


@pytest.mark.parametrize("view_of", [people_with_asking, listings_view, past_transfers])
async def test_a_trigger_follows_every_table_that_the_index_reads(sql, view_of):
    read = {
        each.name
        for each in iterate(indexed.indexed_rows(view_of, None))
        if isinstance(each, Table)
    }
    assert {"professional", "club", "deal", "mandate"} < read
    triggers = await sql.fetch(
        """SELECT event_object_table, event_manipulation FROM information_schema.triggers
        WHERE trigger_name LIKE 'search_follows%'"""
    )
    unseen = set(product(read, ("INSERT", "UPDATE", "DELETE"))) - set(map(tuple, triggers))
    # No row refers to a club as it is added or deleted.
    assert unseen == {("club", "INSERT"), ("club", "DELETE")}


async def test_a_club_finds_those_whom_only_it_sees(platform, writer, clock):
    club = await writer.insert("club", **writer.named(), **writer.club(), search_keys="")
    await writer.sql.execute(
        """UPDATE club SET profile_audience = 'NOBODY';
        UPDATE professional SET profile_audience = 'NOBODY';
        DELETE FROM tenure"""
    )
    held = {"club_id": club, "season": "", "from_at": clock.now, "until_at": FOREVER}
    for person, is_loan in zip(writer.people, (False, True), strict=False):
        await writer.insert("tenure", professional_id=person, is_loan=is_loan, **held)
    for role, party, count in ((Role.SCOUT, club, 2), (Role.PROFESSIONAL, writer.people[2], 1)):
        ask = partial(professionals.facets, session_of(platform, role, party), Search(), None)
        assert (await agreed(ask)).counted == count


@pytest.fixture
def read_live(monkeypatch):
    """The people whose rows a search has read for its own viewer."""
    people_read, read = [], keeping.Index._read

    def noting(index, fetch, people, own):
        people_read.extend(people if own else [])
        return read(index, fetch, people, own)

    monkeypatch.setattr(keeping.Index, "_read", noting)
    return people_read


async def test_each_change_of_a_tie_alone_changes_whom_a_club_or_an_agent_finds(
    platform, writer, clock, read_live
):
    club, other = [
        await writer.insert("club", **writer.named(), **writer.club(), search_keys="")
        for _ in range(2)
    ]
    await writer.sql.execute(
        """DELETE FROM tenure; DELETE FROM deal; DELETE FROM mandate;
        UPDATE professional SET profile_audience = 'COUNTERPARTY'"""
    )
    him, agent, soon = writer.people[0], writer.agents[0], clock.now + timedelta(minutes=1)
    viewers = (Role.OWNER, club), (Role.SCOUT, club), (Role.OWNER, other), (Role.AGENT, agent)

    async def found():
        asks = (partial(professionals.facets, session_of(platform, *each)) for each in viewers)
        return [(await agreed(partial(ask, Search(), None))).counted for ask in asks]

    async def after(write, *arguments):
        await writer.sql.execute(write, *arguments)
        return await found()

    assert await found() == [0, 0, 0, 0]
    await writer.bid(him, acquiring_club_id=club, counterparty_until=FOREVER, disclosed=[])
    assert await found() == [1, 0, 0, 0]
    assert await after("UPDATE deal SET acquiring_club_id = $1", other) == [0, 0, 1, 0]
    assert await after("UPDATE deal SET counterparty_until = NULL") == [0, 0, 0, 0]
    assert await after("UPDATE deal SET counterparty_until = $1", soon) == [0, 0, 1, 0]
    mandate = {"professional_id": him, "agent_id": agent, "ends_on": soon.date()}
    await writer.insert("mandate", **mandate, until_at=soon + timedelta(minutes=1))
    assert await found() == [0, 0, 1, 0]
    assert await after("UPDATE mandate SET confirmed_at = $1", clock.now) == [0, 0, 1, 1]
    for minutes, expected in (1, [0, 0, 0, 1]), (1, [0, 0, 0, 0]), (-2, [0, 0, 1, 1]):
        clock.advance(minutes=minutes)
        assert await found() == expected
    assert await after("UPDATE professional SET profile_audience = 'NOBODY'") == [0, 0, 0, 1]
    assert await after("DELETE FROM mandate") == [0, 0, 0, 0]
    assert not read_live
    assert await after("UPDATE deal SET disclosed = '{PROFILE}'") == [0, 0, 1, 0]


async def test_a_bid_shows_nothing_once_another_club_holds_him(platform, writer, clock):
    await writer.sql.execute(
        """DELETE FROM tenure; DELETE FROM deal;
        UPDATE club SET profile_audience = 'COUNTERPARTY';
        UPDATE professional SET profile_audience = 'COUNTERPARTY'"""
    )
    him, (bidder, seller, buyer, *_) = writer.people[0], writer.clubs
    edges = NEVER, clock.now + timedelta(minutes=1), FOREVER
    for club, (start, end) in zip((seller, buyer), pairwise(edges), strict=True):
        held = {"professional_id": him, "season": "", "from_at": start, "until_at": end}
        await writer.insert("tenure", **held, club_id=club, is_loan=False)
    deal = {"acquiring_club_id": bidder, "owning_club_id": seller, "disclosed": []}
    await writer.bid(him, **deal, counterparty_until=FOREVER)
    for expected in 1, 0:
        session = session_of(platform, Role.OWNER, bidder)
        found = await agreed(partial(professionals.facets, session, Search(), None))
        assert found.counted == expected
        clock.advance(minutes=1)


async def test_only_his_club_sees_more_of_him_and_only_while_it_holds_him(
    platform, writer, clock, read_live
):
    await writer.sql.execute(
        """DELETE FROM tenure; DELETE FROM deal; UPDATE listing SET withdrawn_at = published_at;
        UPDATE club SET profile_audience = 'NOBODY', salary_audience = 'NOBODY';
        UPDATE professional SET profile_audience = 'NOBODY', listing_audience = 'COUNTERPARTY'"""
    )
    him, (club, next_club, *_) = writer.people[0], writer.clubs
    his = {"professional_id": him, "season": ""}
    pay = {"salary_amount": 5, "salary_currency": "EUR", "ends_on": clock.now.date()}
    edges = NEVER, clock.now + timedelta(minutes=1), FOREVER
    for by, (start, end) in zip((club, next_club), pairwise(edges), strict=True):
        held = {"club_id": by, "is_loan": False, "from_at": start, "until_at": end}
        await writer.insert("tenure", **his, **pay, **held)
    await writer.insert("listing", **his, policy="{}", published_at=clock.now)
    paid = Search(criteria=Criteria(max_yearly_salary=Money(AMOUNTS[-1], "EUR")))
    asks = (professionals, Search()), (professionals, paid), (listings, Search())

    async def found(*viewer):
        """Him, his pay, and his own listing, which only a counterparty sees."""
        session = session_of(platform, *viewer)
        facets = [await agreed(partial(reads.facets, session, ask, None)) for reads, ask in asks]
        return [each.counted for each in facets]

    assert await found(Role.OWNER, club) == [1, 1, 0]
    renewal = {"acquiring_club_id": club, "owning_club_id": club, "disclosed": []}
    await writer.bid(him, **renewal, counterparty_until=FOREVER)
    assert await found(Role.OWNER, club) == [1, 1, 1]
    assert await found(Role.OWNER, club, Tier.SPORTING) == [1, 0, 1]
    assert await found(Role.SCOUT, club) == [1, 0, 0]
    await writer.bid(him, **renewal | {"acquiring_club_id": next_club}, counterparty_until=FOREVER)
    assert await found(Role.OWNER, next_club) == [0, 0, 0]
    clock.advance(minutes=1)
    assert await found(Role.OWNER, club) == [0, 0, 0]
    assert await found(Role.OWNER, next_club) == [1, 1, 0]
    assert not read_live


async def test_any_number_of_loans_is_searched_through_the_index(platform, writer, monkeypatch):
    await writer.sql.execute(
        """UPDATE club SET profile_audience = 'NOBODY';
        UPDATE professional SET profile_audience = 'NOBODY';
        DELETE FROM tenure; DELETE FROM deal"""
    )
    held = {"club_id": writer.clubs[0], "season": "", "from_at": NEVER, "until_at": FOREVER}
    for person in writer.people[:5]:
        await writer.insert("tenure", professional_id=person, is_loan=True, **held)
    await everyone(platform)
    for bound in "MOST_LIVE", "BATCH":
        monkeypatch.setattr(keeping, bound, 2)
    session = session_of(platform, Role.OWNER, writer.clubs[0])
    assert (await agreed(partial(professionals.facets, session, Search(), None))).counted == 5


async def everyone(platform):
    return await agreed(lambda: professionals.facets(session_of(platform), Search(), None))


async def keepers(platform):
    counts = {each.value: each.count for each in (await everyone(platform)).positions}
    return counts.get("GK", 0)


@pytest.mark.parametrize("zone", ["America/Havana", "America/Nuuk", "America/Santiago"])
async def test_a_birthday_begins_at_midnight_when_the_clocks_change(platform, writer, clock, zone):
    eve = {"Havana": "2028-11-05T03:59", "Nuuk": "2028-03-26T00:59", "Santiago": "2028-04-02T03:59"}
    clock.set(f"{eve[zone.partition('/')[2]]}Z")
    await writer.sql.execute(
        f"""UPDATE club SET time_zone = '{zone}';
        UPDATE tenure SET until_at = '2030-01-01' WHERE from_at < '2028-02-20' AND NOT is_loan;
        DELETE FROM tenure WHERE until_at <> '2030-01-01';
        UPDATE professional SET born_on = '{clock.now.date().replace(year=2010)}'"""
    )
    adults, counts = Search(criteria=Criteria(min_age=18)), []
    for _ in range(2):
        session = session_of(platform)
        counts.append(
            (await agreed(lambda s=session: professionals.facets(s, adults, None))).counted
        )
        clock.advance(minutes=1)
    assert counts[0] < counts[1] == len(writer.people)


async def test_a_write_is_seen_though_a_later_one_committed_first(platform, writer, database_url):
    await writer.sql.execute("UPDATE professional SET position = 'CB'")
    slow = await asyncpg.connect(database_url)
    async with slow.transaction():
        await slow.execute(
            "UPDATE professional SET position = 'GK' WHERE id = $1", writer.people[0]
        )
        await writer.update("professional", writer.people[1], position="GK")
        assert await keepers(platform) == 1
    await slow.close()
    assert await keepers(platform) == 2


async def test_a_page_comes_from_one_snapshot(platform, writer, monkeypatch):
    page = keeping.Found.page

    async def after_a_write(found, *arguments):
        await writer.sql.execute("UPDATE professional SET foot = NULL, born_on = NULL")
        return await page(found, *arguments)

    async def left_footed():
        wanted = Search(criteria=Criteria(foot="LEFT"), sort=MarketSort.AGE)
        return (await professionals.search(session_of(platform), wanted, PageRequest())).nodes

    before = await left_footed()
    monkeypatch.setattr(keeping.Found, "page", after_a_write)
    assert await left_footed() == before != []
    assert await left_footed() == []


@pytest.mark.parametrize("loss", ["pruned", "truncated", "crashed", "restored"])
async def test_changes_that_the_log_has_lost_are_not_missed(platform, writer, sql, loss):
    await everyone(platform)
    await sql.execute("UPDATE professional SET position = 'GK'")
    if loss == "pruned":
        await sql.execute(
            "UPDATE listing SET note = '' WHERE id = (SELECT id FROM listing LIMIT 1)"
        )
        await sql.execute("INSERT INTO search_change (writer) VALUES (2 ^ 60)")
        await search_changes.prune_changes(platform.db, kept=0)
        # The gap, the last write, and the one from another server.
        assert await sql.fetchval("SELECT count(*) FROM search_change") == 3
    elif loss == "truncated":
        await sql.execute("TRUNCATE search_change")
    elif loss == "crashed":
        # As after recovery: the write has a number that was used before, and statistics are new.
        await sql.execute("UPDATE search_change SET writer = 3")
        await sql.execute("SELECT pg_stat_reset_shared('bgwriter')")
    else:
        # Another server's numbers, ahead of this one's.
        await sql.execute("UPDATE search_change SET writer = writer + 1000000")
        held = index.indexes_of(platform.db)[people_with_asking]
        held.edition = replace(held.edition, mark=replace(held.edition.mark, history="other"))
    assert await keepers(platform) == len(writer.people)
    await sql.execute("TRUNCATE search_change")


async def test_sql_answers_while_a_large_change_is_read(platform, writer, monkeypatch):
    await everyone(platform)
    monkeypatch.setattr(keeping, "MOST_LIVE", 20)
    monkeypatch.setattr(keeping, "BATCH", 1)
    held, read, go_on = (
        index.indexes_of(platform.db)[people_with_asking],
        keeping.Index._read_for_all,
        asyncio.Event(),
    )

    async def slowly(index, db, people, now):
        if len(people):
            await go_on.wait()
        return await read(index, db, people, now)

    monkeypatch.setattr(keeping.Index, "_read_for_all", slowly)
    await writer.sql.execute("UPDATE professional SET position = 'GK'")
    meanwhile = await professionals.facets(session_of(platform), Search(), None)
    assert [each.count for each in meanwhile.positions] == [len(writer.people)]
    await writer.update("professional", writer.people[0], position="CB")
    go_on.set()
    await held.catching_up
    assert await keepers(platform) == len(writer.people) - 1


async def test_a_preview_as_a_counterparty_is_no_strangers_view(platform, writer):
    await writer.sql.execute(
        """UPDATE club SET profile_audience = 'COUNTERPARTY';
        UPDATE professional SET profile_audience = 'COUNTERPARTY'"""
    )
    session = session_of(platform, Role.OWNER, writer.clubs[0])
    for audience, expected in (("CLUBS", 0), ("COUNTERPARTY", len(writer.people))):
        preview = replace(session, actor=stand_in(session.actor, audience, Tier.FULL))
        found = await agreed(partial(professionals.facets, preview, Search(), None))
        assert found.counted == expected


@pytest.mark.parametrize(
    "keys", [["EUR", "-5"], ["no such", "5"], ["EUR", "9" * 16], ["EUR", None]]
)
async def test_a_cursor_with_a_sum_that_cannot_be_is_refused(platform, writer, keys):
    request = PageRequest(after=cursors.encode("VALUE+", [*keys, UUID(int=1)]))
    with pytest.raises(Refusal, match="not a cursor"):
        await professionals.search(session_of(platform), Search(sort=MarketSort.VALUE), request)


async def test_tidying_keeps_an_index_that_nobody_asks_from_falling_behind(
    platform, writer, monkeypatch
):
    await everyone(platform)
    await writer.sql.execute("UPDATE professional SET position = 'GK'")
    await tidy(platform)
    monkeypatch.setattr(keeping.Index, "_read_for_all", None)
    assert await keepers(platform) == len(writer.people)


async def test_a_person_is_mentioned_each_time_he_is_named_if_he_is_seen(platform, writer):
    await writer.sql.execute(
        """DELETE FROM tenure;
        UPDATE professional SET profile_audience = 'PUBLIC', born_on = NULL"""
    )
    seen, hidden, *_ = writer.people
    await writer.update("professional", hidden, profile_audience="NOBODY")
    async with index.consult(session_of(platform, None), people_with_asking) as found:
        assert found.rows.mentions(seen.bytes + hidden.bytes + seen.bytes + bytes(16)) == 2


@pytest.mark.parametrize("few_ids", [0, 100])
def test_ids_that_begin_alike_are_told_apart(monkeypatch, few_ids):
    monkeypatch.setattr(columns, "FEW_IDS", few_ids)

    def ids(*numbers):
        return columns.unpack(b"".join(UUID(int=each).bytes for each in numbers))

    block = {"person": ids(1, 256, 256, 257, 2**64, 2**127)}
    assert columns.places_of(ids(0, 2, 256, 2**64 + 1, 2**127), block).tolist() == [1, 2, 5]


async def test_tidying_merges_new_names_into_their_index(platform, writer, sql):
    merging = "SELECT gin_clean_pending_list('professional_by_search_keys')"
    assert await sql.fetchval(merging) > 0
    await sql.execute("UPDATE professional SET search_keys = 'another'")
    await tidy(platform)
    assert await sql.fetchval(merging) == 0
