"""The admins' totals come from tallies, and equal what their lists hold."""

import asyncio
from datetime import timedelta
from itertools import product

from app.db.database import Transaction
from app.db.tallies import fold_tallies
from app.domain.negotiation.progress import DealBox
from app.domain.parties import ADMINS
from app.jobs.tidying import tidy
from tests.support.market import START, agree, bid

MIDNIGHT = START.replace(hour=0)
AUDITING = "INSERT INTO audit (at, action) SELECT unnest($1::timestamptz[]), $2"
TRAIL = """query($action: String, $since: DateTime, $until: DateTime) {
    found: auditTrail(action: $action, since: $since, until: $until) {
        totalCount nodes { at } } }"""
DEALS = "query($box: DealBox) { found: deals(box: $box) { totalCount nodes { id } } }"
# Each minute from START, with every third number left out, and a leap such as a restore makes.
TELLING = """
    INSERT INTO event (party_id, number, type, at, professional_id, deal_id, by_seat_id)
    SELECT $1, n + n / 900 * 1000000,
        CASE WHEN n % 50 < 2 THEN 'CLUB_INVITED' ELSE 'PERSON_NEEDS_INVITATION' END,
        $2::timestamptz + n * interval '1 minute', $3,
        CASE WHEN n % 50 = 0 THEN gen_random_uuid() END, CASE WHEN n % 7 = 0 THEN $4::uuid END
    FROM generate_series(1, 1300) AS n WHERE n % 3 <> 0"""
EVENTS = """query($since: DateTime, $until: DateTime) {
    events { totalCount } activity(since: $since, until: $until) { totalCount }
    notifications { totalCount } unread: notifications(unreadOnly: true) { totalCount } }"""


async def total(client, query, **variables):
    found = (await client.query(query, **variables)).found
    assert found.total_count == len(found.nodes), variables
    return found.total_count


async def test_the_trails_total_is_exact_wherever_its_ends_fall(platform, sql, admin):
    tick, hour = timedelta(microseconds=1), timedelta(hours=1)
    instants = [MIDNIGHT - tick, MIDNIGHT, MIDNIGHT + tick, MIDNIGHT + hour, START + 48.5 * hour]
    await sql.execute(AUDITING, instants, "settle")
    await sql.execute(AUDITING, instants, "offerCounter")
    await tidy(platform)
    await sql.execute(AUDITING, instants[1:], "settle")
    ends = [None, *instants]
    for action, since, until in product((None, "settle"), ends, ends):
        await total(admin, TRAIL, action=action, since=since, until=until)
    assert await total(admin, TRAIL, action="settle") == 9
    assert await total(admin, TRAIL, action="settle", until="2199-12-31T23:59:59Z") == 9
    assert await total(admin, TRAIL, since="2199-12-31T23:59:59Z") == 0


async def test_each_boxs_total_follows_its_deals_and_only_admins_read_a_tally(
    platform, market, admin, seller, buyer, rival, player
):
    async def boxes():
        totals = {box: await total(admin, DEALS, box=box) for box in (None, *DealBox)}
        return {box: count for box, count in totals.items() if count}

    await market.window()
    await bid(rival, player)
    await bid(buyer, await market.person("Teo Marin", seller), draft=True)
    assert await boxes() == {None: 1, "WAITING": 1}
    await agree(seller, buyer, player)
    assert await boxes() == {None: 2, "AGREED": 1, "FINISHED": 1}
    await tidy(platform)
    assert await boxes() == {None: 2, "AGREED": 1, "FINISHED": 1}
    assert (await total(rival, DEALS), await total(rival, TRAIL)) == (1, 0)


async def test_folding_leaves_a_row_for_each_key_and_loses_no_late_commit(platform, sql, admin):
    stored = "SELECT array_agg(change) FROM audit_tally WHERE action = 'settle'"
    for _ in range(3):
        await sql.execute(AUDITING, [START], "settle")
    async with sql.transaction():
        await sql.execute(AUDITING, [START], "settle")
        await platform.db.transact(fold_tallies)
        assert await total(admin, TRAIL, action="settle") == 3
    assert sorted(await sql.fetchval(stored)) == [1, 3]
    async with sql.transaction():
        await fold_tallies(Transaction(sql))
        second = asyncio.create_task(platform.db.transact(fold_tallies))
        assert await total(admin, TRAIL, action="settle") == 4
    await second
    assert await sql.fetchval(stored) == [4]


async def test_the_admins_events_are_counted_exactly_wherever_the_ends_fall(
    platform, sql, admin, player
):
    async def totals(**span):
        span = {end: START + timedelta(minutes=n) for end, n in span.items()}
        return [each.total_count for each in (await admin.query(EVENTS, **span)).values()]

    await sql.execute(TELLING, ADMINS, START, player.id, await admin.seat_id())
    await sql.execute("INSERT INTO event_counter (party_id, head) VALUES ($1, 1001300)", ADMINS)
    # The admins have no place in the deals of those that are left out.
    seen = [n for n in range(1, 1301) if n % 3 and n % 50]
    news = len([n for n in seen if n % 7])
    assert await totals() == [len(seen), len(seen), news, news]
    await tidy(platform)
    for since, until in product((0, 256, 257, 300, 1000), (2, 511, 512, 513, 1300)):
        expected = len([n for n in seen if since <= n < until])
        assert (await totals(since=since, until=until))[1] == expected
    await sql.execute(
        "INSERT INTO read_mark (seat_id, stream, read_through, also_read) "
        "VALUES ($1, 'DEALS', 100, '{103, 301, 302, 401, 1001298}')",
        await admin.seat_id(),
    )
    unread = [n for n in seen if n % 7 and n > 100 and n not in (103, 302, 401, 1298)]
    assert (await totals())[2:] == [news, len(unread)]
