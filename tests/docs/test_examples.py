"""Every example in the manual, page by page, on one `mercato demo`."""

import os
import re

import httpx
import pytest

from tests.api.webhooks.receiving import Receiver
from tests.cli.commands import CHECKOUT
from tests.cli.demo import started
from tests.docs import neighbours, snippets
from tests.docs.operations import run_operation
from tests.docs.pages import PAGES, Example, examples, name_of
from tests.docs.scene import set_scene
from tests.docs.shell import run_commands

# An example's language, how it starts, and what is done with it.
RULES = (
    ("graphql", "", run_operation),
    ("sh", "", run_commands),
    ("", "id: ", snippets.stream_output),
    ("text", "market/", snippets.import_fault),
    ("mermaid", "stateDiagram", snippets.state_diagram),
    ("json", r'\{\s+"type"', snippets.webhook_body),
    ("python", "from standardwebhooks", snippets.webhook_receiver),
    ("python", "", snippets.quotation),
    ("ts", "", snippets.quotation),
    ("js", "let cursor", snippets.sse_client),
    ("nginx", "map ", neighbours.nginx),
    ("yaml", "scrape_configs", neighbours.prometheus),
)


@pytest.fixture(scope="module")
async def scene(tmp_path_factory):
    data_dir, folder = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("reader")
    settings = {"MERCATO_PORT": "0", "MERCATO_WEBHOOK_RANGES": "127.0.0.1"}
    receiver = await Receiver().start()
    with started("--data-dir", data_dir, **settings) as demo, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("MERCATO_")]:
            patch.delenv(name)
        for name, value in (settings | {"MERCATO_DATA_DIR": data_dir}).items():
            patch.setenv(name, str(value))
        patch.setenv("PYTHONPATH", str(CHECKOUT))
        patch.chdir(folder)
        async with httpx.AsyncClient(base_url=demo.url, trust_env=False, timeout=60) as http:
            yield await set_scene(http, demo.keys, folder, receiver)
    receiver.stop()


async def run(example, scene, learnt):
    for language, start, rule in RULES:
        if language == example.language and re.match(start, example.text):
            return await rule(example.text, scene, learnt)
    raise AssertionError("No rule covers this example.")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name_of)
async def test_its_examples_work(scene, page):
    learnt = {}
    for example in examples(page):
        try:
            await run(example, scene, learnt)
        except BaseException as fault:
            fault.add_note(f"The example is at {name_of(page)}:{example.line}")
            raise


@pytest.mark.parametrize(
    ("language", "text", "complaint"),
    [
        ("graphql", "{ viewer { nickname } }", "nickname"),
        ("graphql", 'mutation { offerAccept(offerId: "1") { deal { id } } }', "NOT_FOUND"),
        ("graphql", '{ clubs(text: "zzzzzz") { nodes { id } } }', "found nothing"),
        ("sh", "curl http://127.0.0.1:8000/nowhere", "404"),
        ("sh", "mercato migrate --force", "No such option"),
        ("sh", "python -m benchmarks.limits --round 5", "^2$"),
        ("sh", "make install", "No rule"),
        ("ruby", "puts 1", "No rule"),
    ],
)
async def test_a_wrong_example_fails(scene, language, text, complaint):
    with pytest.raises((AssertionError, SystemExit), match=complaint):
        await run(Example(language, text, 1), scene, {})
