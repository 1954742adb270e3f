"""The GraphQL over HTTP specification, as the `graphql-http` package audits it."""

import json
import subprocess

import pytest

from tests.support.node import require_packages


@pytest.fixture
def audit():
    return require_packages("tests/web/audit") / "audit.mjs"


def test_every_must_and_should_is_met(audit, served):
    url = f"http://127.0.0.1:{served.server.port}/graphql"
    output = subprocess.check_output(["node", audit, url], timeout=120)
    results = json.loads(output)
    binding = [each for each in results if each["name"].startswith(("MUST", "SHOULD"))]
    assert len(binding) > 30
    assert [each for each in binding if each["status"] != "ok"] == []
