import re
import signal
import socket

import httpx
import pytest
from graphql import OperationType, parse, print_ast
from websockets.asyncio.client import connect

from app.cli.demo import folder
from app.cli.demo.client import Seat
from app.cli.demo.league import found_league
from app.cli.demo.live_deals import open_live_deals
from app.cli.demo.transfer import play_transfer
from app.web.graphiql import EXAMPLES
from tests.cli.commands import complaint, eventually, mercato
from tests.cli.demo import started
from tests.support.client import Client, Stream

ROLES = {
    "admin": "ADMIN",
    "selling owner": "OWNER",
    "buying owner": "OWNER",
    "negotiator": "NEGOTIATOR",
    "scout": "SCOUT",
    "player": "PROFESSIONAL",
    "wanted player": "PROFESSIONAL",
    "agent": "AGENT",
    "third club": "OWNER",
}


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def demo(data_dir):
    """Started among settings that it must not follow: all of them lead to a closed port."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{closed.getsockname()[1]}"
        settings = {
            "MERCATO_DATABASE_URL": f"postgresql://u@{nowhere}/market",
            "MERCATO_SMTP_URL": f"smtp://{nowhere}",
            "MERCATO_HOST": "127.0.0.2",
            "no_proxy": "",
            **dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), f"http://{nowhere}"),
        }
        with started("--data-dir", data_dir, **settings) as demo:
            yield demo


@pytest.fixture
async def http(demo):
    async with httpx.AsyncClient(base_url=demo.url, trust_env=False, timeout=60) as http:
        yield http


def test_it_tells_a_whole_transfer_in_plain_text(demo):
    story = [
        "6 clubs, 12 listings",
        "Found Iñaki Valderán",
        "Sell-on of 10%",
        "EUR 21,000,000 guaranteed, EUR 3,000,000 contingent",
        ">> Iñaki Valderán: a deal with Northbridge Rovers reached you.",
        "EUR 25,000,000 guaranteed",
        "His club's consent is granted; his own is granted.",
        "The deal is REGISTERED.",
        ">> Iñaki Valderán: he was registered",
        "NEW CF",
        "The deal, by its id: nothing.",
        "0 deals, 0 events",
    ]
    assert re.search(".*".join(map(re.escape, story)), demo.output, re.DOTALL), demo.output
    assert "\x1b" not in demo.output


def test_it_stays_on_loopback_and_keeps_its_email(demo, data_dir):
    assert httpx.URL(demo.url).host == "127.0.0.1"
    assert eventually(lambda: any(data_dir.glob("mail/new/*")))


async def test_each_printed_key_opens_its_seat(demo, http):
    viewers = {
        label: (await Client(http, key).query("{ viewer { id role } }")).viewer
        for label, key in demo.keys.items()
    }
    assert {label: viewer.role for label, viewer in viewers.items()} == ROLES
    assert len({viewer.id for viewer in viewers.values()}) == len(ROLES)
    assert len(await Client(http, demo.keys["buying owner"]).inbox("WORK_OWED")) == 3


async def test_the_console_offers_those_seats_and_the_admin_has_a_claim(demo, http):
    assert f"Open the console at {demo.url}/\n" in demo.output
    seats = (await http.get("/console/demo-seats")).json()
    assert {seat["role"]: seat["token"] for seat in seats} == demo.keys
    admin = Client(http, demo.keys["admin"])
    assert (await admin.query("{ claims(state: PENDING) { totalCount } }")).claims.total_count == 1


def assert_full(value, name=""):
    """No list is empty, and nothing that an example asks of a row is withheld or missing."""
    if name == "errors":
        assert value == []
    elif isinstance(value, dict):
        for field, inner in value.items():
            assert_full(inner, field)
    elif isinstance(value, list):
        assert value or name == "actions", name
        for item in value:
            assert_full(item, name)
    else:
        assert value is not None or name in ("professional", "agent"), name


@pytest.mark.parametrize("example", parse(EXAMPLES).definitions, ids=lambda each: each.name.value)
async def test_every_example_has_an_answer_under_the_preset_key(demo, http, example):
    page = await http.get("/graphql", headers={"accept": "text/html"})
    [key] = re.findall(r"Bearer (mercato_[\w-]+)", page.text)
    assert key == demo.keys["buying owner"]

    if example.operation is not OperationType.SUBSCRIPTION:
        assert_full(await Client(http, key).query(print_ast(example)))
        return
    url = f"{demo.url.replace('http', 'ws')}/graphql"
    # With a bounded queue, the unread events would hold up the closing handshake.
    options = {"proxy": None, "max_queue": None}
    async with connect(url, subprotocols=["graphql-transport-ws"], **options) as websocket:
        stream = Stream(websocket)
        await stream.send("connection_init", payload={"Authorization": f"Bearer {key}"})
        await stream.message()
        await stream.send("subscribe", id="1", payload={"query": print_ast(example)})
        assert_full(await stream.next())


async def test_a_second_run_leaves_the_first_alone_and_nothing_behind(
    demo, http, data_dir, tmp_path
):
    with started("--data-dir", data_dir, TMPDIR=tmp_path, PYTHONIOENCODING="ascii") as second:
        assert "left alone" in second.output
        assert any(tmp_path.iterdir())
        assert not set(second.keys.values()) & set(demo.keys.values())
        second.process.send_signal(signal.SIGINT)
        assert second.process.communicate(timeout=60) == ("", "")
        assert second.process.returncode == 0
    assert list(tmp_path.iterdir()) == []
    assert (await Client(http).query("{ clubs { totalCount } }")).clubs.total_count == 6


def test_a_port_in_use_changes_nothing(demo, tmp_path):
    port = httpx.URL(demo.url).port
    result = mercato("demo", "--port", port, "--data-dir", tmp_path / "data")
    assert complaint(result).startswith(f"Port {port} on 127.0.0.1 is already in use")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("asked", [None, "default", "configured"])
def test_it_keeps_out_of_where_a_market_is_expected(tmp_path, monkeypatch, asked):
    monkeypatch.setattr(folder, "default_data_dir", lambda: tmp_path / "default")
    monkeypatch.setenv("MERCATO_DATA_DIR", str(tmp_path / "configured"))
    with folder.demo_folder(asked and tmp_path / asked) as used:
        assert not used.is_relative_to(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("now", ["2028-02-29T00:00Z", "2029-06-30T23:30Z", "2030-12-31T23:30Z"])
async def test_it_plays_on_an_awkward_day(market, clock, capsys, now):
    clock.set(now)
    today = clock().date()
    league = await found_league(Seat(market.http, market.admin.token), today)
    await play_transfer(league, today)
    await open_live_deals(league, today)

    assert "NEW CF" in capsys.readouterr().out
    free = await Client(market.http, league.scout.token).query(
        "{ professionals(criteria: { dealTypes: [FREE] }) { totalCount } }"
    )
    assert free.professionals.total_count == 12
