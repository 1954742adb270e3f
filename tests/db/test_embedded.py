import asyncio
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import asyncpg
import pytest

from app.db.embedded import binaries, embedded_database
from app.db.embedded.cluster import Cluster
from app.db.embedded.locks import is_held
from app.errors import OperatorError
from tests.cli.commands import CHECKOUT, eventually

HOLDER = """
import sys
from pathlib import Path
from app.db.embedded import embedded_database
with embedded_database(Path(sys.argv[1])) as url:
    print(url, flush=True)
    sys.stdin.read()
"""
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
with_system_postgres = pytest.mark.skipif(
    not dict(binaries._system_installations()), reason="needs an installed PostgreSQL"
)


def query(url, statement):
    async def run():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(run())


def answers(url):
    try:
        return query(url, "select true")
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
        return False


def is_running(data_dir):
    return is_held(Cluster(data_dir).server_lock)


def postmaster(data_dir):
    return int(Cluster(data_dir).pid_file.read_text().split()[0])


@contextmanager
def another_command(data_dir, python=sys.executable, cwd=CHECKOUT, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", HOLDER, data_dir], cwd=cwd, **pipes, **options) as process:
        yield process, process.stdout.readline().strip()


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture
def nobody():
    account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


@pytest.mark.parametrize("source", [pytest.param("system", marks=with_system_postgres), "conda"])
def test_each_source_gives_a_durable_unicode_database_off_the_network(tmp_path, source):
    with embedded_database(tmp_path, source) as url:
        assert ("conda" in query(url, "select version()")) == (source == "conda")
        assert query(url, "show fsync") == "on"
        assert query(url, "show listen_addresses") == ""
        assert query(url, "select upper('ж')") == "Ж"
        query(url, "create extension btree_gist")
        query(url, "create database kept")
        version = query(url, "show server_version")
    assert not is_running(tmp_path)

    with embedded_database(tmp_path, "auto") as url:
        assert query(url, "show server_version").split(".")[0] == version.split(".")[0]
        assert query(url, "select count(*) from pg_database where datname = 'kept'") == 1


def test_another_major_version_is_never_tried(tmp_path):
    Cluster(tmp_path).files.mkdir(parents=True)
    (Cluster(tmp_path).files / "PG_VERSION").write_text("99\n")
    with (
        pytest.raises(OperatorError, match="PostgreSQL 99, which made this database"),
        embedded_database(tmp_path, "system"),
    ):
        pass


@pytest.mark.parametrize(
    ("version", "has_extension", "usable"),
    [
        ("14.9", True, False),
        ("9.6.1", True, False),
        ("16.2", False, False),
        ("19beta1", True, True),
    ],
)
def test_an_installation_must_be_recent_and_have_btree_gist(
    open_folder, monkeypatch, version, has_extension, usable
):
    for name in ("postgres", "pg_config"):
        (open_folder / name).write_text(f"#!/bin/sh\necho PostgreSQL {version}\necho {open_folder}")
        (open_folder / name).chmod(0o755)
    (open_folder / "extension").mkdir()
    if has_extension:
        (open_folder / "extension" / "btree_gist.control").touch()
    monkeypatch.setattr(binaries, "USUAL_PLACES", [])
    monkeypatch.setattr(binaries, "conda_binaries", lambda major: "conda")
    monkeypatch.setenv("PATH", str(open_folder))

    assert binaries.find_binaries("auto", None) == (open_folder.resolve() if usable else "conda")


def test_a_long_odd_path_under_a_closed_parent_works(tmp_path):
    tmp_path.chmod(0o700)
    with embedded_database(tmp_path / "café, 100% 'real' & more?" / ("x" * 200)) as url:
        assert answers(url)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700
    assert not Path(parse_qs(urlsplit(url).query)["host"][0]).parent.exists()


def test_a_data_directory_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        pytest.raises(OperatorError, match=r"data directory .*file/data: Not a directory"),
        embedded_database(tmp_path / "file" / "data"),
    ):
        pass


def test_a_server_that_cannot_start_says_why(tmp_path):
    with embedded_database(tmp_path):
        pass
    (Cluster(tmp_path).files / "postgresql.conf").write_text("no such thing")
    with pytest.raises(OperatorError, match="contains errors"), embedded_database(tmp_path):
        pass


def test_the_command_that_started_it_can_leave_first(data_dir):
    with another_command(data_dir) as (first, _), embedded_database(data_dir) as url:
        started = postmaster(data_dir)
        first.communicate()
        assert answers(url)
        assert postmaster(data_dir) == started
    assert not is_running(data_dir)


def test_a_command_that_joined_can_leave_first(data_dir):
    with embedded_database(data_dir) as url:
        started = postmaster(data_dir)
        with another_command(data_dir) as (_, same_url):
            assert answers(same_url)
        assert answers(url)
        assert postmaster(data_dir) == started


def test_commands_can_race_to_create_join_and_leave(tmp_path):
    def come_and_go(number):
        for _ in range(3):
            with embedded_database(tmp_path) as url:
                query(url, f"select lo_from_bytea(0, '{number}')")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(come_and_go, range(4)))

    assert not is_running(tmp_path)
    with embedded_database(tmp_path) as url:
        assert query(url, "select count(*) from pg_largeobject_metadata") == 12


def test_it_stops_when_its_last_user_is_killed(data_dir):
    with another_command(data_dir) as (command, url):
        assert answers(url)
        command.kill()
    assert eventually(lambda: not is_running(data_dir))


def test_it_comes_back_with_its_data_when_postgres_is_killed(data_dir):
    with embedded_database(data_dir) as url:
        query(url, "create table survivor as select 7 as shirt")
        killed = postmaster(data_dir)
        os.kill(killed, signal.SIGKILL)

        assert eventually(lambda: answers(url) and postmaster(data_dir) != killed)
        assert query(url, "select shirt from survivor") == 7


def test_it_recovers_when_every_process_was_killed(data_dir):
    with another_command(data_dir) as (command, url):
        query(url, "create table committed as select 9 as shirt")
        server = postmaster(data_dir)
        guardian = int(subprocess.check_output(["ps", "-o", "ppid=", "-p", str(server)]))
        for process in (guardian, command.pid, server):
            os.kill(process, signal.SIGKILL)

    with embedded_database(data_dir) as url:
        assert query(url, "select shirt from committed") == 9
    assert not is_running(data_dir)


def test_a_copy_of_a_stopped_data_directory_opens(data_dir, tmp_path):
    with embedded_database(data_dir) as url:
        query(url, "create table copied as select 10 as shirt")
    shutil.copytree(data_dir, tmp_path / "copy")
    with embedded_database(tmp_path / "copy") as url:
        assert query(url, "select shirt from copied") == 10


@as_root
def test_roots_database_is_closed_to_every_account(open_folder, nobody):
    with embedded_database(open_folder):
        files = Cluster(open_folder).files
        assert files.stat().st_uid not in {account.pw_uid for account in pwd.getpwall()}
        assert subprocess.run(["ls", files], capture_output=True, **nobody).returncode != 0


@as_root
@with_system_postgres
def test_an_ordinary_user_runs_it_and_root_can_join(open_folder, nobody):
    def runs(python):
        check = ["env", python, "-c", "import tomllib"]
        return subprocess.run(check, cwd="/", capture_output=True, **nobody).returncode == 0

    python = next(filter(runs, [sys.executable, "/usr/bin/python3"]), None)
    if python is None:
        pytest.skip("needs a Python that an ordinary user can run")
    shutil.copytree(CHECKOUT / "app", open_folder / "app")
    for path in [open_folder, *open_folder.rglob("*")]:
        os.chown(path, nobody["user"], nobody["group"])
    data_dir = open_folder / "data"

    with another_command(data_dir, python, open_folder, **nobody) as (_, url):
        assert answers(url)
        with embedded_database(data_dir) as same_url:
            assert same_url == url

    assert not is_running(data_dir)
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o700
    assert {path.stat().st_uid for path in data_dir.rglob("*")} == {nobody["user"]}
