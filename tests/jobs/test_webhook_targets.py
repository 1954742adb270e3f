"""Where a webhook may connect. No name is looked up here, and no socket can connect."""

import asyncio
import socket
from ipaddress import ip_network
from types import SimpleNamespace
from uuid import uuid4

import pytest

from app.domain.refusals import Refusal
from app.domain.webhooks import clean_url
from app.jobs.webhooks.messages import Message
from app.jobs.webhooks.posting import Poster
from app.services.secrets import new_signing_secret

CLOSED = (
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.1.1", "169.254.7.7"),
    *("100.64.0.1", "192.0.0.8", "198.18.0.1", "203.0.113.5", "224.0.0.1", "255.255.255.255"),
    *("::1", "::", "fe80::1", "fec0::1", "fd00::1", "ff02::1", "2001:db8::1", "100::1"),
    # Mapped, compatible, translated, NAT64, 6to4, Teredo and ISATAP forms of a private address.
    *("::ffff:10.1.2.3", "::10.1.2.3", "::ffff:0:10.1.2.3", "64:ff9b::10.1.2.3"),
    *("64:ff9b:1::a01:203", "2002:a01:203::1", "2001:0:a01:203::1", "2a00::5efe:10.1.2.3"),
)
PUBLIC = ("11.0.0.1", "172.32.0.1", "2a00::1", "64:ff9b::b00:1")
INNER = (ip_network("10.1.0.0/16"),)


def as_host(address):
    return f"[{address}]" if ":" in address else address


@pytest.fixture
async def network(monkeypatch):
    """Names resolve as `names` says. A socket notes where it would have gone, and fails."""
    network = SimpleNamespace(names={}, dialled=[])

    def resolve(host, port, *_, **__):
        return [
            (
                socket.AF_INET6 if ":" in each else socket.AF_INET,
                socket.SOCK_STREAM,
                6,
                "",
                (each, port),
            )
            for each in network.names[host]
        ]

    async def connect(sock, address):
        network.dialled.append(address[0])
        raise ConnectionRefusedError

    def never(sock, address):
        pytest.fail(f"The stub was passed on the way to {address}.")

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(asyncio.get_running_loop(), "sock_connect", connect)
    monkeypatch.setattr(socket.socket, "connect", never)
    # Before any other address is named: the stub does catch a connection, here to our own port.
    with socket.create_server(("127.0.0.1", 0)) as own:
        await post(f"http://127.0.0.1:{own.getsockname()[1]}", (ip_network("127.0.0.1"),))
    assert network.dialled == ["127.0.0.1"]
    network.dialled.clear()
    return network


async def post(url, allowed=()):
    poster = Poster(allowed)
    message = Message(SimpleNamespace(id=uuid4()), url, b"{}", [new_signing_secret()])
    try:
        assert await poster.post(message) == (None, "UNREACHABLE")
    finally:
        await poster.close()


async def test_no_name_and_no_literal_leads_to_an_address_that_is_not_public(network):
    for address in CLOSED:
        network.names["hook.test"] = [address]
        await post("https://hook.test/")
        await post(f"https://{as_host(address)}/")
        assert network.dialled == [], address


async def test_of_a_names_addresses_only_the_public_ones_are_tried(network):
    network.names["hook.test"] = ["10.1.2.3", PUBLIC[0], "127.0.0.1", PUBLIC[1]]
    await post("https://hook.test/")
    assert set(network.dialled) == set(PUBLIC[:2])


async def test_the_operators_range_is_open_and_alone_takes_plain_http(network):
    network.names["hook.test"] = ["10.1.2.3", "10.2.0.1", PUBLIC[0]]
    await post("http://hook.test/", INNER)
    assert set(network.dialled) == {"10.1.2.3"}
    await post("HTTPS://hook.test/", INNER)
    assert set(network.dialled) == {"10.1.2.3", PUBLIC[0]}


def refusal_of(url, allowed=()):
    with pytest.raises(Refusal) as refused:
        clean_url(url, allowed)
    assert refused.value.field == ("url",)
    return refused.value.message


def test_what_the_text_already_shows_is_refused_with_its_reason():
    for host in (*map(as_host, CLOSED), "localhost", "a.LOCALHOST."):
        assert "not a public address" in refusal_of(f"https://{host}/")
    for host in ("2130706433", "127.1", "0x7f.0.0.1", "0177.0.0.1", "a..test", "%6cocalhost"):
        assert "neither a host name nor an address" in refusal_of(f"https://{host}/")
    for url in ("ftp://a.test", "a.test", "https://", "https://a.test:99999", "https://[::1"):
        assert "not a URL" in refusal_of(url)
    for url in (
        "https://a.test/#x",
        "https://a.test/a\r\nb",
        "https://a.test\\@b",
        "https://é.test",
    ):
        assert "ASCII" in refusal_of(url)
    assert "password" in refusal_of("https://me:word@a.test/")
    assert "2,000 characters" in refusal_of("https://a.test/" + "a" * 2_000)
    assert "https" in refusal_of("http://a.test/")
    assert "https" in refusal_of(f"http://{PUBLIC[0]}/", INNER)


def test_public_and_allowed_urls_are_kept_as_typed():
    for url in (f"https://{as_host(each)}:8443/a%20b?c=d" for each in (*PUBLIC, "Hook.test.")):
        assert clean_url(f" {url}\n", ()) == url
    for url in ("http://10.1.2.3/", "http://[::ffff:10.1.2.3]/", "http://inner-name/"):
        assert clean_url(url, INNER) == url
