import os

import pytest

from app.errors import OperatorError
from app.settings import load_settings


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MERCATO_")]:
        monkeypatch.delenv(name)


def test_by_default_it_listens_on_loopback_with_its_own_database():
    settings = load_settings()
    assert (settings.host, settings.port, settings.database_url) == ("127.0.0.1", 8000, None)


def test_an_option_beats_its_variable_and_an_absent_one_does_not(monkeypatch):
    monkeypatch.setenv("MERCATO_PORT", "9000")
    monkeypatch.setenv("MERCATO_WORKERS", "3")
    settings = load_settings(port=0, workers=None)
    assert (settings.port, settings.workers) == (0, 3)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+asyncpg"])
@pytest.mark.parametrize(
    "rest", ["u:hunter2@db:5433/m?sslmode=require", "u@/m?host=/run/pg", "a:1,[::1]:2/m"]
)
def test_every_usual_form_of_database_url_is_taken(monkeypatch, scheme, rest):
    monkeypatch.setenv("MERCATO_DATABASE_URL", f"{scheme}://{rest}")
    settings = load_settings()
    assert settings.database_url == f"postgresql://{rest}"
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WEBHOOK_RANGES", "10.1.2.3/8"),
        ("DATABASE_URL", "mysql://u:hunter2@db/m"),
        ("DATABASE_URL", "postgresql://u:hunter2@db:port/m"),
        ("DATABASE_URL", "postgresql://u:12/hunter2@db/m"),
        ("DATABASE_URL", "postgresql://u:12#hunter2@db/m"),
        ("DATABASE_URL", "postgresql://u:12?hunter2@db/m"),
        ("DATABASE_URL", "postgresql://u:p@hunter2@db/m"),
        ("DATA_DIR", __file__),
        ("POSTGRES_SOURCE", "docker"),
        ("PORT", "eighty"),
        ("PORT", "65536"),
        ("WORKERS", "0"),
        ("SMTP_URL", "http://u:hunter2@mail"),
        ("SMTP_URL", "smtp://u:hunter2@"),
        ("SMTP_URL", "smtps://u:12/hunter2@mail"),
        ("PUBLIC_URL", "market.example.test"),
        ("PUBLIC_URL", "https://u:hunter2@market.example.test"),
        ("PUBLIC_URL", "https://market.example.test/#/"),
        ("PUBLIC_URL", "https://market.example.test:port"),
        ("MAIL_FROM", "Mercato"),
        ("MAIL_FROM", "a@example.com\nBcc: b@example.com"),
        ("RATE_LIMITS", "guests=5/minute"),
        ("RATE_LIMITS", "anonymous=0/minute"),
        ("PGBOUNCER", "transaction"),
        ("POOL_SIZE", "1"),
        ("DIRECT_DATABASE_URL", "mysql://u:hunter2@db/m"),
        ("TRUSTED_PROXIES", "*"),
        ("TRUSTED_PROXIES", "0.0.0.0/0"),
        ("METRICS_TOKEN", "hunter2"),
        ("CORS_ORIGINS", "desk.example.test"),
    ],
)
def test_a_wrong_value_is_named_but_not_shown(monkeypatch, name, value):
    monkeypatch.setenv(f"MERCATO_{name}", value)
    with pytest.raises(OperatorError, match=f"^MERCATO_{name} must be ") as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


def test_a_wrong_option_is_named_as_an_option():
    with pytest.raises(OperatorError, match=r"^--workers must be "):
        load_settings(workers=0)


def test_a_misspelt_name_gets_a_suggestion(monkeypatch):
    monkeypatch.setenv("MERCATO_DATABSE_URL", "postgresql://db/m")
    with pytest.raises(OperatorError, match=r"DATABSE_URL .* did you mean MERCATO_DATABASE_URL"):
        load_settings()
