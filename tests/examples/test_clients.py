"""The clients in `examples/`, as real processes, on a network that fails."""

import asyncio
import re
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from tests.cli.commands import CHECKOUT, environment
from tests.examples.relay import relay_to
from tests.support.market import bid, fee, personal_offer, wages
from tests.support.node import require_packages

PATIENCE = 60


class Program:
    def __init__(self, process):
        self.process, self.lines = process, []

    @property
    def events(self):
        return [line for line in self.lines if re.match(r"[A-Z_]+: ", line)]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                line = await self.process.stdout.readline()
                assert line, self.lines
                self.lines.append(line.decode().rstrip("\n"))

    async def shows(self, line):
        await self.until(lambda: line in self.lines)

    async def catches_up_with(self, seat, skipped=0):
        logged = [f"{each.type}: {each.headline}" for each in await seat.events("type headline")]
        await self.until(lambda: len(self.events) >= len(logged) - skipped)
        assert self.events == logged[skipped:]

    async def last_words(self):
        output = await asyncio.wait_for(self.process.stdout.read(), PATIENCE)
        assert await self.process.wait() == 1
        return output.decode().splitlines()[-1]


@asynccontextmanager
async def started(command, relay, seat):
    process = await asyncio.create_subprocess_exec(
        *command,
        env=environment({"SERVER": relay.url, "TOKEN": seat.token, "no_proxy": "127.0.0.1"}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    try:
        yield Program(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


@pytest.fixture
async def relay(market):
    async with relay_to(market.http.base_url.port) as relay:
        yield relay


@asynccontextmanager
async def outage(relay):
    """It lasts until the client has tried to come back, and failed."""
    relay.cut()
    yield
    await happens(relay.turned_away)
    relay.mend()


async def happens(event):
    await asyncio.wait_for(event.wait(), PATIENCE)


@pytest.fixture(scope="module")
def desk():
    """Building it generates the types from schema.graphql, and checks the client against them."""
    folder = require_packages("examples/typescript")
    built = subprocess.run(["npm", "run", "build"], cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    return ["node", folder / "dist" / "main.js"]


async def test_the_desk_bids_once_and_misses_no_event(desk, relay, market, seller, buyer, player):
    bid_made = relay.withhold_answer_to(b"dealOpen")
    async with started([*desk, player.id, "20000000"], relay, buyer) as program:
        await happens(bid_made)
        async with outage(relay):
            [deal] = await buyer.inbox()
        await program.shows("  Iker Solana, OPEN, EUR 20000000.00")
        await program.catches_up_with(buyer)

        async with outage(relay):
            first = (await seller.deal(deal)).club_leg.latest_offer
            await seller.message_send(deal_id=deal, leg="CLUB", text="Too little.")
            await seller.offer_counter(offer_id=first, terms=fee(26_000_000))
        await program.catches_up_with(buyer)
        # No query was sent for this row: the event changed it in the cache.
        await program.shows("  Iker Solana, OPEN, EUR 26000000.00")

        await bid(buyer, await market.record("Teo Marin", seller), fee(5))
        await program.catches_up_with(buyer)
        await program.shows("  Teo Marin, OPEN, EUR 5.00")
        assert (await buyer.told()).count("OFFER_SENT") == 2
        assert all(re.match(r"Inbox:|  \w|[A-Z_]+: ", line) for line in program.lines)

        await buyer.sign_out()
        assert "revoked" in await program.last_words()


async def test_the_agent_resumes_after_an_outage_and_a_kill_and_replies_once(
    relay, tmp_path, seller, buyer, player, agent, listing
):
    command = [sys.executable, CHECKOUT / "examples/python/agent.py", tmp_path / "cursor"]
    first = await bid(buyer, player, listing_id=listing)
    await seller.offer_accept(offer_id=first)
    skipped = len(await agent.events())
    assert skipped

    async with started(command, relay, agent) as program:
        await program.shows("Following.")
        replied = relay.withhold_answer_to(b"messageSend")
        offer = await personal_offer(buyer, first.deal)
        await happens(replied)
        async with outage(relay):
            await buyer.message_send(deal_id=first.deal, leg="PERSONAL", text="Any news?")
            demand = (await agent.offer_counter(offer_id=offer, terms=wages(2_000_000))).offer
        await program.catches_up_with(agent, skipped)
        skipped += len(program.events)

        # The worst moment for a kill: the reply is made, and its event's cursor is not saved.
        replied = relay.withhold_answer_to(b"messageSend")
        await buyer.offer_counter(offer_id=demand, terms=wages(1_500_000))
        await happens(replied)
    await buyer.message_send(deal_id=first.deal, leg="PERSONAL", text="Our last word.")

    async with started(command, relay, agent) as program:
        await program.catches_up_with(agent, skipped)
        await agent.sign_out()
        assert (await program.last_words()).startswith("UNAUTHENTICATED: ")

    said = await buyer.deal(first.deal, "personalLeg { entries { nodes { text } } }")
    reply = "Thank you. I will put this to my client."
    texts = [entry.text for entry in said.personal_leg.entries.nodes]
    assert texts == [reply, "Any news?", reply, "Our last word."]
