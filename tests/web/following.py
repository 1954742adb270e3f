"""What the tests of both kinds of stream share."""

import asyncio

FOREVER = 'subscription { signings(count: 1, then: "wait") { name } }'


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)
