import asyncio
import socket
import uuid
from contextlib import ExitStack

import asyncpg
import pytest

from app.db.embedded import embedded_database
from app.db.embedded.cluster import Cluster
from app.db.migrate import migrate
from app.errors import DatabaseUnavailable, OperatorError
from tests.cli.commands import MERCATO, complaint, python, running


async def query(url, statement):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(statement)
    finally:
        await connection.close()


async def refusal(url):
    with pytest.raises(OperatorError) as raised:
        await asyncio.to_thread(migrate, url)
    assert "\n" not in str(raised.value)
    return raised.value


@pytest.fixture(scope="module")
def server_url(tmp_path_factory):
    data_dir = tmp_path_factory.mktemp("data")
    with embedded_database(data_dir):
        rules = "local all guarded scram-sha-256\nlocal all all trust\n"
        (Cluster(data_dir).files / "pg_hba.conf").write_text(rules)
    with embedded_database(data_dir) as url:
        yield url


@pytest.fixture
async def empty_url(server_url):
    name = f"m{uuid.uuid4().hex}"
    await query(server_url, f"create database {name}")
    return server_url.replace("/postgres?", f"/{name}?")


async def test_several_commands_can_migrate_at_once(empty_url):
    with ExitStack() as stack:
        commands = [
            stack.enter_context(running(*MERCATO, "migrate", MERCATO_DATABASE_URL=empty_url))
            for _ in range(3)
        ]
        outputs = [command.communicate(timeout=120) for command in commands]
    assert outputs == [("The database is up to date.\n", "")] * 3
    assert await query(empty_url, "select count(*) from alembic_version") == 1


async def test_a_database_from_a_newer_mercato_is_left_alone(empty_url):
    await query(empty_url, "create table alembic_version as select 'future' as version_num")
    assert "newer Mercato" in str(await refusal(empty_url))
    assert await query(empty_url, "select count(*) from pg_tables where schemaname = 'public'") == 1


async def test_a_missing_database_is_named(server_url):
    error = await refusal(server_url.replace("/postgres?", "/absent?"))
    assert 'database "absent" does not exist' in str(error)


@pytest.mark.parametrize("credentials", ["guarded:hunter2", "guarded"])
async def test_a_wrong_or_missing_password_is_reported_but_not_shown(server_url, credentials):
    error = await refusal(server_url.replace("//mercato@", f"//{credentials}@"))
    assert "password" in str(error)
    assert "hunter2" not in str(error)


async def test_a_role_that_may_not_create_tables_is_told_so(empty_url):
    await query(empty_url, "create role reader login")
    error = await refusal(empty_url.replace("//mercato@", "//reader@"))
    assert "permission denied" in str(error)


async def test_an_unreachable_database_is_named_without_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        error = await refusal(f"postgresql://u:hunter2@{address}/m")
    assert isinstance(error, DatabaseUnavailable)
    assert f"Cannot reach PostgreSQL at {address} (Connection refused)" in str(error)
    assert "hunter2" not in str(error)


async def test_alembic_upgrades_the_operators_database(empty_url):
    result = python("-m", "alembic", "upgrade", "head", MERCATO_DATABASE_URL=empty_url)
    assert result.returncode == 0, result.stderr
    assert await query(empty_url, "select count(*) from alembic_version") == 1


async def test_alembic_upgrades_the_embedded_database(tmp_path):
    result = python("-m", "alembic", "upgrade", "head", MERCATO_DATA_DIR=tmp_path)
    assert result.returncode == 0, result.stderr
    with embedded_database(tmp_path) as url:
        assert await query(url, "select count(*) from alembic_version") == 1


def test_alembic_reports_a_wrong_setting_in_one_line():
    result = python("-m", "alembic", "upgrade", "head", MERCATO_DATABASE_URL="sqlite://")
    assert complaint(result).startswith("MERCATO_DATABASE_URL must be")


def test_alembic_says_how_to_go_back():
    assert "restore a backup" in complaint(python("-m", "alembic", "downgrade", "-1"))
