"""Times the feeds of a party with 100,000 events, and a burst of email through two servers."""

import argparse
import asyncio
import os
import signal
from collections.abc import Sequence
from contextlib import ExitStack
from email import message_from_bytes
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import asyncpg
import httpx
from aiosmtpd.smtp import SMTP, Envelope

from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from benchmarks.answers import WrongAnswer, ask
from benchmarks.command import run_command
from benchmarks.figures import markdown
from benchmarks.processes import HOST, Server, mercato_serve

_PAGE = "nodes { type at headline }"
_READS = {
    "`unreadCount`, with nothing read": "{ viewer { unreadCount } }",
    "`notifications`": "{ notifications { nodes { read event { type at headline } } } }",
    "`activity`, newest first": f"{{ activity(newestFirst: true) {{ {_PAGE} }} }}",
    "`activity`, from the middle": f'{{ activity(since: "2026-01-18T00:00Z") {{ {_PAGE} }} }}',
    "`digest`": "{ digest { listings { headline } needs { headline } } }",
}
_LENGTHENING = """
    INSERT INTO event (party_id, stream, number, type, at, professional_id, deal_id, listing_id)
    SELECT $1, stream, n, CASE stream WHEN 'DEALS' THEN 'OFFER_SENT' ELSE 'LISTING_MATCHED' END,
        timestamptz '2026-01-01Z' + n * interval '1 min', professional_id,
        CASE stream WHEN 'DEALS' THEN id END, CASE stream WHEN 'MARKET' THEN $2::uuid END
    FROM deal, generate_series(1, $3::int) n, unnest('{DEALS,MARKET}'::text[]) stream"""
_QUEUEING = """INSERT INTO outbox (id, address, subject, body, due_at)
    SELECT gen_random_uuid(), n || '@example.test', 'Hello', 'A line.', now()
    FROM generate_series(1, $1::int) n"""


async def _feeds(sql: Any, http: httpx.AsyncClient, admin: str, events: int) -> str:
    async def change(token: str, call: str, selection: str = "") -> Any:
        return await ask(http, token, f"mutation {{ {call} {{ errors {{ code }} {selection} }} }}")

    async def club(name: str) -> tuple[str, str]:
        made = await change(admin, f'clubCreate(name: "{name}", country: "ES")', "club { id }")
        to = f'email: "{name}@example.test", role: OWNER, clubId: "{made["club"]["id"]}"'
        invited = await change(admin, f"inviteCreate({to})", "token")
        accept = f'inviteAccept(token: "{invited["token"]}", password: "a long password")'
        return made["club"]["id"], (await change(admin, accept, "token"))["token"]

    (seller_id, seller), (buyer_id, buyer) = await club("Alto"), await club("Valdora")
    profile = 'profile: { name: "Iker Solana", bornOn: "2000-03-04", position: "CF" }'
    contract = f'contract: {{ clubId: "{seller_id}", endsOn: "2099-06-30" }}'
    made = await change(admin, f"professionalCreate({profile}, {contract})", "professional { id }")
    him = f'professionalId: "{made["professional"]["id"]}"'
    listing_id = (await change(seller, f"listingPublish({him})", "listing { id }"))["listing"]["id"]
    fee = '{ dealType: PERMANENT, currency: "EUR", lines: [{ fixedFee: { amount: "1" } }] }'
    await change(buyer, f"dealOpen({him}, terms: {fee})")
    await sql.execute("DELETE FROM event; DELETE FROM event_counter")
    await sql.execute(_LENGTHENING, buyer_id, listing_id, events // 2)
    await sql.execute(
        "INSERT INTO event_counter (party_id, stream, head) "
        "SELECT party_id, stream, max(number) FROM event GROUP BY 1, 2;"
        "ANALYZE"
    )

    async def milliseconds(query: str) -> str:
        taken = []
        for _ in range(9):
            began = perf_counter()
            await ask(http, buyer, query)
            taken.append(perf_counter() - began)
        return f"{median(taken) * 1000:.0f}"

    seen = [await milliseconds(query) for query in _READS.values()]
    await change(seller, f'listingWithdraw(id: "{listing_id}")')
    withheld = [await milliseconds(query) for query in _READS.values()]
    rows = [list(row) for row in zip(_READS, seen, withheld, strict=True)]
    return markdown(["Read", "ms", "ms, with every alert withheld"], rows)


class _Inbox:
    def __init__(self) -> None:
        self.ids: list[str] = []

    async def handle_DATA(self, server: SMTP, session: object, envelope: Envelope) -> str:
        self.ids.append(message_from_bytes(envelope.original_content or b"")["Message-ID"])
        return "250 OK"


async def _burst(sql: Any, inbox: _Inbox, mails: int, victim: Server | None) -> list[str]:
    async def drained(counted: str = "true") -> None:
        async with asyncio.timeout(120):
            while await sql.fetchval(f"SELECT count(*) FROM outbox WHERE {counted}"):
                await asyncio.sleep(0.05)

    await drained()
    inbox.ids.clear()
    await sql.execute(_QUEUEING, mails)
    began = perf_counter()
    if victim:
        while len(inbox.ids) < mails * 0.8:
            await asyncio.sleep(0.005)
        os.kill(victim.pid, signal.SIGKILL)
        await drained("attempts = 0")
        await asyncio.sleep(0.5)
        # In place of waiting two minutes for the dead server's leases to end.
        await sql.execute("UPDATE outbox SET due_at = now()")
    await drained()
    took, once = perf_counter() - began, len(set(inbox.ids))
    if once != mails or (not victim and len(inbox.ids) != mails):
        raise WrongAnswer(f"{len(inbox.ids)} copies of {once} emails arrived, of {mails}.")
    name = "one of them killed" if victim else "two servers"
    return [name, str(once), str(len(inbox.ids) - once), f"{took:.1f}"]


async def _run(url: str, data_dir: Path, events: int, mails: int) -> None:
    inbox, loop = _Inbox(), asyncio.get_running_loop()
    async with open_platform(url) as platform:
        admin = await create_admin_key(platform, "admin@example.test")
    sql = await asyncpg.connect(url)
    async with await loop.create_server(lambda: SMTP(inbox, hostname=HOST), HOST, 0) as smtp:
        settings = {
            "MERCATO_DATABASE_URL": url,
            "MERCATO_SMTP_URL": f"smtp://{HOST}:{smtp.sockets[0].getsockname()[1]}",
        }
        with ExitStack() as stack:
            one, other = [
                stack.enter_context(mercato_serve(data_dir, settings=settings)) for _ in "12"
            ]
            base_url = f"http://{HOST}:{one.port}"
            async with httpx.AsyncClient(base_url=base_url, timeout=60, trust_env=False) as http:
                print(await _feeds(sql, http, admin, events), end="\n\n")
            rows = [await _burst(sql, inbox, mails, victim) for victim in (None, other)]
    await sql.close()
    print(markdown(["Burst through", "Emails arrived", "Second copies", "Seconds"], rows))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.notifications", description=__doc__)
    parser.add_argument("--events", type=int, default=100_000, help="half in each stream")
    parser.add_argument("--mails", type=int, default=500, help="in each burst")
    arguments = parser.parse_args(argv)
    with TemporaryDirectory() as folder, embedded_database(Path(folder)) as url:
        migrate(url)
        asyncio.run(_run(url, Path(folder), arguments.events, arguments.mails))


if __name__ == "__main__":
    run_command(main)
