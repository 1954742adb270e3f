"""The GraphQL over HTTP specification, as the `graphql-http` package audits it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

AUDIT = Path(__file__).with_name("audit")


@pytest.fixture
def node():
    missing = pytest.fail if os.environ.get("AUDIT_REQUIRED") else pytest.skip
    if not shutil.which("node"):
        missing("The audit needs Node.js 18 or later.")
    if not (AUDIT / "node_modules" / "graphql-http").is_dir():
        missing("The audit needs its package: npm install --prefix tests/web/audit")


def test_every_must_and_should_is_met(node, served):
    url = f"http://127.0.0.1:{served.server.port}/graphql"
    output = subprocess.check_output(["node", AUDIT / "audit.mjs", url], timeout=120)
    results = json.loads(output)
    binding = [each for each in results if each["name"].startswith(("MUST", "SHOULD"))]
    assert len(binding) > 30
    assert [each for each in binding if each["status"] != "ok"] == []
