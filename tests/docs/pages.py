"""The manual's pages, as a Markdown parser reads them."""

import re
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt

from tests.cli.commands import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


@dataclass(frozen=True)
class Example:
    language: str
    text: str
    line: int


def name_of(page):
    return str(page.relative_to(CHECKOUT))


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    blocks = [each for each in _tokens(page) if each.type in ("fence", "code_block")]
    return [Example(each.info, each.content, each.map[0] + 1) for each in blocks]


def links(page):
    parts = [part for each in _tokens(page) for part in each.children or ()]
    return [target for part in parts if (target := part.attrGet("href") or part.attrGet("src"))]


def anchors(page):
    """As GitHub makes them."""
    tokens = _tokens(page)
    titles = [tokens[n + 1].content for n, each in enumerate(tokens) if each.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
