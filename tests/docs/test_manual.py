import re

import pytest

from app.domain.refusals import ErrorCode
from app.schema.execution.errors import Fault
from app.settings import PREFIX, Settings
from tests.cli.commands import CHECKOUT
from tests.docs.diagrams import PAGE, TABLES, diagram
from tests.docs.pages import PAGES, anchors, links, name_of


def first_column(page):
    rows = re.findall(r"^\| (`.*?) \|", (CHECKOUT / page).read_text(encoding="utf-8"), flags=re.M)
    return set(re.findall(r"`(\w+)`", " ".join(rows)))


@pytest.mark.parametrize("name", TABLES)
def test_the_state_diagrams_match_the_transition_tables(name):
    assert diagram(name) in PAGE.read_text(encoding="utf-8"), "run: python -m tests.docs.diagrams"


def test_the_error_codes_are_exactly_those_of_the_source():
    assert first_column("docs/errors.md") == {*ErrorCode, *Fault}


def test_the_settings_are_exactly_those_of_the_source():
    listed = {name for name in first_column("docs/operating.md") if name.startswith(PREFIX)}
    assert listed - {PREFIX} == {PREFIX + name.upper() for name in Settings.model_fields}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    local = [link for link in links(page) if not link.startswith("https://")]
    assert [link for link in local if not resolves(link)] == []


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert {name_of(page) for page in pages} - set(links(readme)) == set()
