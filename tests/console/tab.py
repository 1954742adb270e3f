"""One tab of the console, worked by its labels and from the keyboard.

Unlike a click, a key does not miss when a live update moves its target.
"""

import json
from pathlib import Path

AXE = Path(__file__).with_name("tools") / "node_modules" / "axe-core" / "axe.min.js"
MARKUP = "<img src=x onerror=alert(1)><u>"

_SERIOUS = """async () => {
  await document.fonts.ready;
  const lesser = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const options = { rules, resultTypes: ["violations"], selectors: false, preload: false };
  const { violations } = await axe.run(options);
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""

# The console's own listener is the older one, so it has drawn the screen by then.
_GO = """(path) => new Promise((arrived) => {
  addEventListener("hashchange", () => arrived(), { once: true });
  if (location.hash === `#${path}`) arrived();
  location.hash = path;
})"""


class Tab:
    def __init__(self, page, url):
        self.page, self.url, self.complaints, self.loads = page, url, [], []
        self.dialog = page.locator("dialog").last
        # A breach of the content security policy, such as a request to another host, is logged too.
        page.on("console", lambda said: said.type == "error" and self.complaints.append(said.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("load", self.loads.append)

    async def start(self, token, path):
        if token:
            credential = json.dumps(json.dumps({"token": token, "isKey": True}))
            await self.page.add_init_script(
                f"if (!name) sessionStorage.credential = {credential}; name = 'started'"
            )
        await self.page.goto(f"{self.url}/#{path}")
        await self.settle()

    async def go(self, path):
        await self.page.evaluate(_GO, path)
        await self.settle()

    async def until(self, condition):
        # By default it would look at each frame, and a tab behind another draws once a second.
        await self.page.wait_for_function(f"() => {condition}", polling=20)

    async def settle(self):
        await self.until(
            "document.querySelector('h1') && !document.querySelector('[aria-busy=true]')"
        )

    def part(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    async def press(self, name, within=None):
        await self.button(name, within).press("Enter")

    async def follow(self, text):
        await self.page.locator("main").get_by_role("link", name=text).first.press("Enter")

    async def type(self, fields, within=None):
        for label, text in fields.items():
            await (within or self.dialog).get_by_label(label, exact=True).fill(text)

    async def enter(self, label, *texts):
        """Into that field and those after it, and then Enter. With no label, from the focus."""
        if label:
            await self.page.get_by_label(label).focus()
        for index, text in enumerate(texts):
            if index:
                await self.page.keyboard.press("Tab")
            await self.page.keyboard.insert_text(text)
        await self.page.keyboard.press("Enter")

    async def upload(self, text):
        file = {"name": "squad.csv", "mimeType": "text/csv", "buffer": text.encode()}
        await self.page.set_input_files("[type=file]", file)

    async def choose(self, label, option):
        await self.dialog.get_by_label(label, exact=True).select_option(label=option)

    async def confirm(self):
        await self.dialog.locator("[type=submit]:visible").first.press("Enter")
        await self.until("!document.querySelector('dialog')")

    async def take(self, step, fields=None, within=None):
        await self.press(step, within)
        await self.type(fields or {})
        await self.confirm()

    async def send_offer(self):
        await self.press("Review and send")
        await self.button("Send offer").wait_for()
        await self.confirm()

    async def sees(self, text, within=None):
        await (within or self.page.locator("main")).get_by_text(text).first.wait_for()

    async def faults(self):
        """What is wrong with the screen: for a reader, for a phone, or with its users' markup."""
        await self.settle()
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text(encoding="utf-8"))
        faults = await self.page.evaluate(_SERIOUS)
        if await self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append("It scrolls sideways.")
        if await self.page.locator("img[src=x], u").count():
            faults.append("Markup became an element.")
        if await self.page.locator("[role=alert] .bad").count():
            faults.append(await self.page.locator("[role=alert] .bad").first.inner_text())
        return faults
