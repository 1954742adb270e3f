import shutil

import pytest
from playwright.async_api import async_playwright

from tests.console.tab import Tab
from tests.support.node import missing, require_packages

PATIENCE_MS = 30_000
FLAGS = [
    *("--disable-gpu", "--disable-software-rasterizer", "--disable-quic", "--no-proxy-server"),
    # Each window would start processes for an address bar that nobody sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]


@pytest.fixture(scope="module")
async def browser():
    chromium = shutil.which("chromium") or missing("The console's tests need chromium on PATH.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        await browser.close()


@pytest.fixture
def axe():
    require_packages("tests/console/tools")


@pytest.fixture
async def visit(browser, market):
    """Opens a tab in a seat. Whatever any tab logs as an error fails the test."""
    contexts, tabs = {}, []

    async def open_tab(client=None, path="/", locale="en-GB", width=1024):
        if (locale, width) not in contexts:
            context = contexts[locale, width] = await browser.new_context(
                locale=locale,
                timezone_id="UTC",
                viewport={"width": width, "height": 700},
                reduced_motion="reduce",
            )
            context.set_default_timeout(PATIENCE_MS)
        tab = Tab(await contexts[locale, width].new_page(), str(market.http.base_url).rstrip("/"))
        tabs.append(tab)
        await tab.start(client and client.token, path)
        return tab

    yield open_tab
    for context in contexts.values():
        await context.close()
    assert [complaint for tab in tabs for complaint in tab.complaints] == []
