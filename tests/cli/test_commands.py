import socket

import httpx
import pytest

from app.db.embedded.cluster import Cluster
from app.db.embedded.locks import is_held
from tests.cli.commands import MERCATO, complaint, eventually, mercato, python, running


def test_help_loads_no_heavy_library():
    result = python("-X", "importtime", *MERCATO, "--help")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "admin-key" in result.stdout
    assert "typer" in imported
    assert not imported & {"sqlalchemy", "strawberry", "pydantic", "uvicorn", "asyncpg"}


def test_a_wrong_setting_changes_nothing(tmp_path):
    result = mercato("migrate", "--data-dir", tmp_path / "data", MERCATO_WORKERS="many")
    assert complaint(result) == "MERCATO_WORKERS must be a whole number, 1 or more."
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_changes_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = mercato("serve", "--port", port, "--data-dir", tmp_path / "data")
    assert complaint(result).startswith(f"Port {port} on 127.0.0.1 is already in use")
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_database_changes_nothing(tmp_path):
    url = f"postgresql://u@/m?host={tmp_path}"
    result = mercato("serve", "--port", 0, MERCATO_DATA_DIR=tmp_path, MERCATO_DATABASE_URL=url)
    assert complaint(result).startswith("Cannot reach PostgreSQL")
    assert list(tmp_path.iterdir()) == []


def test_a_bad_email_changes_nothing(tmp_path):
    result = mercato("admin-key", "--email", "nobody", "--data-dir", tmp_path / "data")
    assert "email" in complaint(result).lower()
    assert list(tmp_path.iterdir()) == []


def test_schema_prints_the_schema_and_needs_no_database(tmp_path):
    from app.schema.root import schema

    assert mercato("schema", "--data-dir", tmp_path).stdout == schema.as_str() + "\n"
    assert list(tmp_path.iterdir()) == []


def url_of(server, data_dir):
    assert server.stdout.readline().endswith(f"maildir {data_dir / 'mail'}\n")
    console, api = (httpx.URL(server.stdout.readline().split()[-1]) for _ in range(2))
    assert console == api.join("/")
    return api


def is_ready(url):
    return httpx.get(url.join("/health/ready"), trust_env=False, timeout=60).status_code == 200


@pytest.mark.parametrize("workers", [1, 2])
def test_serve_shares_its_database_with_admin_key_and_stops_it(tmp_path, workers):
    options = ("--port", 0, "--workers", workers, "--data-dir", tmp_path)
    with running(*MERCATO, "serve", *options) as server:
        url = url_of(server, tmp_path)
        made = mercato("admin-key", "--email", "admin@example.com", "--data-dir", tmp_path)
        [key] = made.stdout.split()
        response = httpx.post(
            url,
            json={"query": "{ __typename }"},
            headers={"Authorization": f"Bearer {key}"},
            trust_env=False,
            timeout=60,
        )
        assert response.json() == {"data": {"__typename": "Query"}}
        assert is_ready(url)

        server.terminate()
        assert server.communicate(timeout=60) == ("", "")
        assert server.returncode == 0
    assert not is_held(Cluster(tmp_path).server_lock)


def test_a_killed_server_takes_its_database_with_it(tmp_path):
    with running(*MERCATO, "serve", "--port", 0, "--data-dir", tmp_path) as server:
        assert is_ready(url_of(server, tmp_path))
        server.kill()
    assert eventually(lambda: not is_held(Cluster(tmp_path).server_lock))
