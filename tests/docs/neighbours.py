"""Runs the manual's settings for the programs that stand beside a server."""

import asyncio
import os
import re
import shutil
import ssl
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import trustme
from websockets.asyncio.client import unix_connect

from app.domain.limits import MAX_UPLOAD_BYTES
from app.settings import Settings
from app.web.keep_alive import KEEP_ALIVE_SECONDS
from tests.docs.operations import check_answer
from tests.docs.shell import started
from tests.support.node import missing

_PORT = Settings.model_fields["port"].default
_HOST = "market.example.test"
_AROUND_THE_SITE = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; {temporary_paths} {site} }}"""


def _program(name):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    return found or missing(f"This needs {name}.")


def _replaced(text, replacements):
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


async def nginx(text, scene, learnt):
    assert int(re.search(r"proxy_read_timeout (\d+)", text)[1]) > KEEP_ALIVE_SECONDS
    program, authority, trust = _program("nginx"), trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    # A socket's path must be short, and the tests' folders are deep.
    with TemporaryDirectory() as name:
        folder = Path(name)
        socket, pem, settings = folder / "socket", folder / "site.pem", folder / "nginx.conf"
        authority.issue_cert(_HOST).private_key_and_cert_chain_pem.write_to_path(pem)
        here = {
            f"127.0.0.1:{_PORT}": scene.url.removeprefix("http://"),
            "listen 443": f"listen unix:{socket}",
            "/etc/ssl/mercato/cert.pem": pem,
            "/etc/ssl/mercato/key.pem": pem,
        }
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        settings.write_text(
            _AROUND_THE_SITE.format(temporary_paths=paths, site=_replaced(text, here))
        )
        async with started(scene, program, "-p", folder, "-c", settings, "-e", "stderr") as process:
            while not (folder / "nginx.pid").exists():
                assert process.returncode is None, await process.stdout.read()
                await asyncio.sleep(0.01)
            await _use_every_transport(scene, str(socket), trust)


async def _use_every_transport(scene, socket, trust):
    async with httpx.AsyncClient(
        base_url=f"https://{_HOST}",
        headers={"Authorization": f"Bearer {scene.buyer.token}"},
        transport=httpx.AsyncHTTPTransport(uds=socket, verify=trust),
        timeout=60,
    ) as http:
        check_answer((await http.post("/graphql", json={"query": "{ viewer { role } }"})).json())

        unused = {"operations": '{"query": "{ viewer { role } }"}', "map": "{}"}
        largest = await http.post("/graphql", data=unused, files={"0": bytes(MAX_UPLOAD_BYTES)})
        check_answer(largest.json())

        following = {"query": "subscription { offerUpdates { type } }"}
        accept = {"Accept": "text/event-stream"}
        async with http.stream("POST", "/graphql", json=following, headers=accept) as stream:
            assert (await anext(stream.aiter_lines())).startswith("id: ")

    async with unix_connect(
        socket,
        f"wss://{_HOST}/graphql",
        ssl=trust,
        origin=f"https://{_HOST}",
        subprotocols=["graphql-transport-ws"],
    ) as websocket:
        await websocket.send('{"type": "connection_init"}')
        assert "connection_ack" in await websocket.recv()


async def prometheus(text, scene, learnt):
    assert set(re.findall(r':(\d+)"', text)) == {str(_PORT)}
    token, settings = scene.folder / "metrics-token", scene.folder / "prometheus.yml"
    token.touch()
    settings.write_text(_replaced(text, {"/etc/prometheus/mercato-token": token}))
    checked = subprocess.run([_program("promtool"), "check", "config", settings], check=False)
    assert checked.returncode == 0
