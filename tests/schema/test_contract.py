"""What clients rely on."""

from pathlib import Path

import pytest
from graphql import build_schema, find_breaking_changes, is_specified_scalar_type

from app.schema.root import schema
from tests.schema.promise import PROMISED
from tests.support.client import SERVED

ROOT = Path(__file__).parents[2]
CORE = ROOT.parent / "shared" / "api-core.graphql"


def breaks(old, new):
    return [change.description for change in find_breaking_changes(old, new)]


def test_nothing_that_clients_were_promised_is_broken():
    promised = build_schema(PROMISED.read_text(encoding="utf-8"))
    assert breaks(promised, SERVED) == [], "if it is meant, run: python -m tests.schema.promise"


def test_the_committed_schema_is_the_served_one():
    committed = (ROOT / "schema.graphql").read_text(encoding="utf-8")
    assert committed == schema.as_str() + "\n", "run: mercato schema > schema.graphql"


@pytest.mark.skipif(not CORE.exists(), reason="the core API's definition is not beside the project")
def test_the_served_schema_is_a_superset_of_the_core_api():
    core = build_schema(CORE.read_text(encoding="utf-8"))
    assert breaks(core, SERVED) == []
    assert SERVED.type_map["LineInput"].is_one_of


def test_every_type_and_field_has_a_description():
    ours = [
        kind
        for name, kind in SERVED.type_map.items()
        if not name.startswith("__") and not is_specified_scalar_type(kind)
    ]
    bare = [kind.name for kind in ours if not kind.description] + [
        f"{kind.name}.{name}"
        for kind in ours
        for name, field in getattr(kind, "fields", {}).items()
        if not field.description
    ]
    assert bare == []
