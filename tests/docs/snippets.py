"""Checks the manual's examples that are neither GraphQL nor commands."""

import json
import re
from textwrap import dedent

import pytest

from app.errors import OperatorError
from tests.cli.commands import CHECKOUT
from tests.docs.diagrams import TABLES, diagram
from tests.docs.shell import started
from tests.imports.samples import market_files, player
from tests.support.node import require_packages


async def quotation(text, scene, learnt):
    """Of a client that tests/examples runs."""
    files = [*CHECKOUT.glob("examples/python/*.py"), *CHECKOUT.glob("examples/*/src/*.ts")]
    assert any(_flat(text) in _flat(file.read_text()) for file in files)


def _flat(text):
    return " ".join(text.split())


async def state_diagram(text, scene, learnt):
    assert any(text in diagram(name) for name in TABLES)


async def stream_output(text, scene, learnt):
    def shape(output):
        return re.sub(r"id: \S+", "id", output).strip()

    assert shape(text) == shape(learnt["output"])


async def import_fault(text, scene, learnt):
    folder = scene.folder / "faulty" / "market"
    folder.mkdir(parents=True)
    with pytest.raises(OperatorError) as fault:
        born = ("", "02/01/2000")
        market_files(folder, players=[player(n, date_of_birth=on) for n, on in enumerate(born, 1)])
    assert str(fault.value).endswith(text.strip())


async def webhook_body(text, scene, learnt):
    await scene.cause_event()
    await scene.receiver.until(1)
    shown, sent = json.loads(text), scene.receiver.requests[0].json
    assert (shown.keys(), shown["data"].keys()) == (sent.keys(), sent["data"].keys())


async def webhook_receiver(text, scene, learnt):
    request = scene.receiver.requests[0]
    names = {"request_body": request.body, "request_headers": request.headers, **learnt}
    exec(text, names)
    assert names["event"] == request.json


async def sse_client(text, scene, learnt):
    """The event comes first, so that only the cursor's header can bring it."""
    package = require_packages("tests/web/audit") / "node_modules/graphql-sse/lib/index.mjs"
    before = await scene.cursor()
    await scene.cause_event()
    opening = dedent(f"""
        import {{ createClient }} from {json.dumps(package.as_uri())};
        const url = "{scene.url}/graphql", token = "{scene.buyer.token}";
        const viewer = {{ eventCursor: "{before}" }};
        const query = "subscription {{ offerUpdates {{ cursor }} }}";
        setInterval(() => cursor === "{await scene.cursor()}" && process.exit(0), 10);
    """)
    async with started(scene, "node", "--input-type=module", "-e", opening + text) as process:
        output, _ = await process.communicate()
    assert process.returncode == 0, output
