import re

import pytest
from graphql import parse, validate

from app.domain.refusals import ErrorCode
from tests.docs.diagrams import PAGE, TABLES, diagram
from tests.support.client import SERVED

PAGES = [*sorted(PAGE.parent.glob("*.md")), PAGE.parents[1] / "README.md"]


@pytest.mark.parametrize("name", TABLES)
def test_the_state_diagrams_match_the_transition_tables(name):
    assert diagram(name) in PAGE.read_text(encoding="utf-8"), "run: python -m tests.docs.diagrams"


def test_every_example_fits_the_schema():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    examples = re.findall(r"```graphql\n(.*?)```", text, flags=re.S)
    assert examples
    assert [error for example in examples for error in validate(SERVED, parse(example))] == []


def test_every_error_code_is_explained():
    page = (PAGE.parent / "api.md").read_text(encoding="utf-8")
    assert [code for code in ErrorCode if f"`{code}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
