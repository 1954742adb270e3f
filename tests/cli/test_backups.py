"""Backups, judged by what the API answers after a restore."""

import asyncio
import json
import stat
from contextlib import suppress
from itertools import count
from urllib.parse import urlsplit
from zipfile import ZipFile

import asyncpg
import pytest

from app.cli import main
from app.cli.backups import run_backup, run_restore
from app.cli.private_file import private_file
from app.db.backups import restoring
from app.db.backups.restoring import Choices
from app.db.migrate import known_revisions, upgrade, with_migration_lock
from app.errors import OperatorError
from app.settings import Settings
from benchmarks.pgbouncer import PGBOUNCER, pgbouncer
from tests.cli.commands import mercato
from tests.support.client import Client
from tests.support.market import PASSWORD, agree, bid, fee

EVERYTHING = """{
  viewer { role }
  deals { totalCount nodes { id stage updatedAt professional { name }
    clubLeg { state offers(first: 50) { nodes { id state terms { lines { summary } } } } } } }
  events(first: 200) { nodes { cursor type at } }
  professionals { nodes { id name } }
}"""
SHAPE = """SELECT array_agg(line ORDER BY line) FROM (
    SELECT pg_get_indexdef(indexrelid) FROM pg_index
        WHERE indrelid IN (SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace)
    UNION ALL SELECT conname || convalidated::text || pg_get_constraintdef(oid) FROM pg_constraint
    UNION ALL SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
) parts (line)"""
OPEN_INVITATION = "SELECT id::text FROM invitation WHERE accepted_at IS NULL"
_names = (f"restored_{number}" for number in count())


async def back_up(url, path, replace=False):
    await asyncio.to_thread(run_backup, Settings(database_url=url), path, replace=replace)
    return path


async def restore(url, path, **choices):
    await asyncio.to_thread(run_restore, Settings(database_url=url), path, Choices(**choices))


async def value(url, query):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


def rewritten(path, change):
    """A sound zip of the same files, after `change` has had them."""
    with ZipFile(path) as old, ZipFile(changed := path.with_name("changed"), "w") as new:
        files = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(files.pop("mercato.json"))
        change(manifest, files)
        for name, content in (files | {"mercato.json": json.dumps(manifest)}).items():
            new.writestr(name, content)
    return changed


@pytest.fixture
async def blank_url(sql, database_url):
    """A database with no tables, for an owner who is no superuser, as a hosted one has."""
    name = next(_names)
    await sql.execute(f"CREATE ROLE {name} LOGIN")
    await sql.execute(f"CREATE DATABASE {name} OWNER {name}")
    return f"postgresql://{name}@/{name}?{urlsplit(database_url).query}"


async def test_a_backup_under_load_restores_under_a_running_server(
    market, seller, buyer, rival, player, database_url, sql, tmp_path
):
    await agree(seller, buyer, player)
    other = await market.club("Lindenau")
    wanted = await market.person("Zoë \\N الأمين", other)
    latest, stop = [await bid(rival, wanted)], asyncio.Event()
    quiet = [await each.query(EVERYTHING) for each in (seller, buyer, player)]
    shape = await sql.fetchval(SHAPE)

    async def counter():
        by = other if len(latest) % 2 else rival
        latest.append((await by.offer_counter(offer_id=latest[-1], terms=fee(len(latest)))).offer)

    async def haggle():
        while not stop.is_set() and len(latest) < 40:
            await counter()

    async def keep_reading():
        while not stop.is_set():
            assert (await seller.query("{ viewer { role } }")).viewer.role == "OWNER"

    haggling = asyncio.create_task(haggle())
    before = len(latest)
    path = await back_up(database_url, tmp_path / "backup")
    stop.set()
    await haggling
    assert len(latest) > before
    await counter()
    lost_cursor = (await rival.events("cursor"))[-1].cursor

    stop.clear()
    reading = asyncio.create_task(keep_reading())
    await restore(database_url, path, replace=True)
    stop.set()
    await reading

    assert [await each.query(EVERYTHING) for each in (seller, buyer, player)] == quiet
    assert await sql.fetchval(SHAPE) == shape
    # The haggling is cut at one instant: its offers, events and audit rows all end there.
    [deal] = (await rival.query(EVERYTHING)).deals.nodes
    kept = len(deal.club_leg.offers.nodes)
    assert before <= kept < len(latest)
    assert {offer.id for offer in deal.club_leg.offers.nodes} == {
        offer.id for offer in latest[:kept]
    }
    for club in (rival, other):
        told = [event.offer.id for event in await club.events("offer { id }") if event.offer]
        assert told == [offer.id for offer in latest[:kept]]
    assert await sql.fetchval("SELECT count(*) FROM audit WHERE deal_id = $1", deal.id) == kept
    del latest[kept:]
    for _ in range(3):
        await counter()
    answer = await rival.post(f'{{ events(after: "{lost_cursor}") {{ nodes {{ type }} }} }}')
    assert answer.errors[0].extensions.code == "INVALID"


async def test_access_that_was_withdrawn_stays_withdrawn(
    market, anonymous, seller, database_url, sql, tmp_path
):
    leaked, scout = await seller.api_key_create(name="leaked"), await market.staff(seller, "SCOUT")
    invited = await seller.invite_create(email="new@example.test", role="SCOUT")
    # No courier runs here, so nothing is sent to these.
    kept, deleted, moved = [
        (await seller.webhook_create(url=f"https://{name}.example.test/")).webhook.id
        for name in ("kept", "deleted", "moved")
    ]
    await Client(seller.http, leaked.token).webhook_create(url="https://thief.example.test/")
    path = await back_up(database_url, tmp_path / "backup")
    await seller.api_key_revoke(id=leaked.api_key)
    await seller.seat_remove(seat_id=await scout.seat_id())
    await seller.invite_revoke(id=await sql.fetchval(OPEN_INVITATION))
    await seller.webhook_delete(id=deleted)
    await seller.webhook_update(id=moved, url="https://elsewhere.example.test/")
    await seller.password_change(password=PASSWORD, new_password="another long password")

    async def works(token):
        return "errors" not in await Client(seller.http, token).post("{ viewer { role } }")

    async def sending():
        return [
            str(id) for (id,) in await sql.fetch("SELECT id FROM webhook WHERE stopped IS NULL")
        ]

    await restore(database_url, path, replace=True)
    assert [await works(each.token) for each in (leaked, scout, seller)] == [False, False, True]
    await anonymous.refused.invite_accept(token=invited.token, password=PASSWORD)
    await anonymous.refused.sign_in(email="user0@example.test", password=PASSWORD)
    await anonymous.sign_in(email="user0@example.test", password="another long password")
    assert await sending() == [kept]
    assert (await seller.query("{ webhooks { stopped } }")).webhooks[-1].stopped == "KEY_REVOKED"
    assert await sql.fetchval("SELECT count(*) FROM outbox")

    await restore(database_url, path, replace=True, rehearsal=True)
    assert (await sending(), await sql.fetchval("SELECT count(*) FROM outbox")) == ([], 0)
    await restore(database_url, path, replace=True, revoke_credentials=True)
    assert not await works(seller.token)


async def test_lowered_tiers_ended_mandates_and_revoked_verifications_stay_so(
    market, seller, rival, player, agent, database_url, sql, tmp_path
):
    staff, impostor = await market.staff(seller, "NEGOTIATOR"), await market.agent(name="Ivo Imp")
    path = await back_up(database_url, tmp_path / "backup")
    await seller.seat_tier_set(seat_id=await staff.seat_id(), tier="SPORTING")
    await player.mandate_end(id=agent.mandate)
    await market.admin.verification_revoke(party_id=rival.id, reason="An impostor.")
    await market.admin.verification_revoke(party_id=impostor.id, reason="No licence.")

    async def answers():
        asked = """{ viewer { tier mandates { id } } clubs { nodes { name isMember } }
            agents { nodes { name verified } } }"""
        return [await each.query(asked) for each in (staff, agent)]

    since = await answers()
    await restore(database_url, path, replace=True)
    assert await answers() == since

    # However many events a party had between two restores, none of their numbers is used again.
    head = "SELECT head FROM event_counter WHERE party_id = $1 AND stream = 'DEALS'"
    await sql.execute("UPDATE event_counter SET head = head + 5000")
    given_out = await sql.fetchval(head, seller.id)
    await restore(database_url, path, replace=True)
    assert await sql.fetchval(head, seller.id) > given_out


async def test_a_table_that_another_role_made_is_backed_up(blank_url, database_url, tmp_path):
    await asyncio.to_thread(with_migration_lock, blank_url, lambda c: upgrade(c, "0001"))
    as_superuser = urlsplit(database_url)._replace(path=urlsplit(blank_url).path).geturl()
    await value(as_superuser, "ALTER TABLE deal OWNER TO CURRENT_USER")
    with ZipFile(await back_up(as_superuser, tmp_path / "backup")) as backup:
        assert {"tables/deal.tsv", "tables/offer.tsv"} < set(backup.namelist())


async def test_a_running_servers_search_follows_a_restore_from_another_cluster(
    market, seller, player, database_url, sql, tmp_path
):
    async def forwards():
        asked = """{ professionals(criteria: { positions: ["CF", "LW"], minAge: 20 }, sort: NAME)
            { totalCount nodes { name } } }"""
        return (await seller.query(asked)).professionals

    then = await forwards()
    await sql.execute("UPDATE search_change SET writer = writer + 1000000000")
    path = await back_up(database_url, tmp_path / "backup")
    await market.record("Signed Since", seller)
    assert (await forwards()).total_count == then.total_count + 1
    await restore(database_url, path, replace=True)
    assert await forwards() == then
    # Pruning keeps the highest numbers, and would keep those rather than this cluster's.
    assert await sql.fetchval("SELECT max(writer) FROM search_change") < 1000000000


async def test_an_earlier_copy_does_not_put_its_passwords_into_a_later_backup(
    anonymous, seller, database_url, tmp_path
):
    earlier = await back_up(database_url, tmp_path / "earlier")
    await seller.password_change(password=PASSWORD, new_password="the second password")
    later = await back_up(database_url, tmp_path / "later")
    await restore(database_url, earlier, replace=True)
    await seller.password_change(password="the second password", new_password="a trial's password")
    await restore(database_url, later, replace=True)
    await anonymous.sign_in(email="user0@example.test", password="the second password")


async def test_a_restore_that_is_refused_or_fails_changes_nothing(
    market, seller, database_url, sql, tmp_path, monkeypatch
):
    path = await back_up(database_url, tmp_path / "backup")
    await market.shadow_club("Founded Since")
    whole = path.read_bytes()

    async def refused(file, message, replace=True):
        if isinstance(file, bytes):
            (tmp_path / "bytes").write_bytes(file)
            file = tmp_path / "bytes"
        with pytest.raises(OperatorError, match=message):
            await restore(database_url, file, replace=replace)
        assert await sql.fetchval("SELECT count(*) FROM club") == 2

    await refused(path, "already holds data.*--replace", replace=False)
    await refused(tmp_path / "absent", "cannot be read")
    await refused(tmp_path, "is not a backup")
    for foreign in (b"", b"PGDMP\x01\x0e"):
        await refused(foreign, "is not a backup")
    with ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("notes.txt", "")
    await refused(tmp_path / "other.zip", "is not a backup")
    at = whole.index(b"tables/club.tsv") + 50
    for damaged in (whole[:-1], whole[: len(whole) // 2], whole[:at] + b"\0\0" + whole[at + 2 :]):
        await refused(damaged, "cut short or damaged")
    await refused(rewritten(path, lambda m, _: m.update(revision="9999")), "newer Mercato")
    await refused(rewritten(path, lambda m, _: m.update(format=2, tables=0)), "newer Mercato")
    await refused(rewritten(path, lambda m, _: m["tables"].pop("club")), "table club is not as")

    def lose_the_users(manifest, files):
        manifest["tables"]["app_user"]["rows"], files["tables/app_user.tsv"] = 0, ""

    await refused(rewritten(path, lose_the_users), "nothing was changed.*foreign key")
    monkeypatch.setattr(restoring, "LOCK_SECONDS", 0)
    async with sql.transaction():
        await sql.execute("SELECT FROM deal")
        await refused(path, "too busy")


async def test_an_older_database_is_backed_up_as_it_is_and_restored_up_to_date(
    blank_url, sql, tmp_path, capsys
):
    with pytest.raises(OperatorError, match="no Mercato tables"):
        await back_up(blank_url, tmp_path / "backup")
    assert list(tmp_path.iterdir()) == []
    await asyncio.to_thread(with_migration_lock, blank_url, lambda c: upgrade(c, "0001"))
    await value(blank_url, "INSERT INTO app_user VALUES (gen_random_uuid(), 'a@example.test', '')")
    await value(blank_url, "CREATE TABLE notes AS SELECT 'as backed up' note")
    path = await back_up(blank_url, tmp_path / "backup")
    assert await value(blank_url, "SELECT version_num FROM alembic_version") == "0001"
    await value(blank_url, "UPDATE app_user SET email = 'b@example.test'")
    await value(blank_url, "UPDATE notes SET note = 'of another program'")

    await restore(blank_url, path, replace=True)

    assert await value(blank_url, "SELECT * FROM alembic_version") == known_revisions()[0]
    assert await value(blank_url, "SELECT email FROM app_user") == "a@example.test"
    assert await value(blank_url, "SELECT note FROM notes") == "of another program"
    assert await value(blank_url, SHAPE) == await sql.fetchval(SHAPE)
    printed = capsys.readouterr().out
    assert "was migrated" in printed and "tables: notes." in printed


@pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")
async def test_the_commands_move_a_market_from_behind_pgbouncer_to_a_data_directory(
    seller, database_url, tmp_path
):
    with pgbouncer(database_url) as url:
        path = await back_up(url, tmp_path / "backup")
    restored = await asyncio.to_thread(mercato, "restore", path, "--data-dir", tmp_path / "data")
    assert (restored.returncode, restored.stderr) == (0, "")
    again = tmp_path / "again"
    await asyncio.to_thread(run_backup, Settings(data_dir=tmp_path / "data"), again, replace=False)
    with ZipFile(path) as first, ZipFile(again) as second:
        assert b"Puerto Alto" in first.read("tables/club.tsv")
        for table in ("club", "seat", "credential", "audit"):
            assert first.read(f"tables/{table}.tsv") == second.read(f"tables/{table}.tsv")


def test_a_rehearsal_in_a_folder_never_replaces_the_operators_database(tmp_path, monkeypatch):
    monkeypatch.setenv("MERCATO_DATABASE_URL", f"postgresql:///market?host={tmp_path}")
    with pytest.raises(OperatorError, match="not the one in --data-dir"):
        main.restore(tmp_path / "backup", replace=True, rehearsal=True, data_dir=tmp_path)


def test_a_mistyped_data_directory_is_not_backed_up(tmp_path):
    with pytest.raises(OperatorError, match="no database"):
        run_backup(Settings(data_dir=tmp_path / "typo"), tmp_path / "backup", replace=False)
    assert list(tmp_path.iterdir()) == []


def test_the_file_is_private_and_named_only_when_whole(tmp_path):
    path = tmp_path / "backup"
    with private_file(path, replace=False) as file:
        file.write(b"first")
        assert not path.exists()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with suppress(KeyboardInterrupt), private_file(path, replace=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"first")
    with private_file(path, replace=True) as file:
        file.write(b"second")
    assert path.read_bytes() == b"second"


def test_the_file_replaces_no_other_unasked(tmp_path):
    path = tmp_path / "backup"
    with pytest.raises(OperatorError, match="--replace"), private_file(path, replace=False):
        path.write_text("made meanwhile")
    with pytest.raises(OperatorError, match="--replace"), private_file(path, replace=False):
        pytest.fail("The work should not begin.")
    assert path.read_text() == "made meanwhile"
    with pytest.raises(OperatorError, match="ordinary"), private_file(tmp_path, replace=True):
        pass
