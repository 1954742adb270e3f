"""One market with a case of every rule of visibility, built through the API."""

import asyncpg
import httpx

from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from app.web.app import build_app
from tests.api.accounts.steps import cheap_hashing
from tests.policies.scene import accounts, aftermath, bargaining, deals, finance, needs, people
from tests.policies.scene.cast import Scene
from tests.policies.scene.stage import Stage
from tests.support.market import Clock


async def build(url):
    sql = await asyncpg.connect(url)
    async with open_platform(url, Clock()) as platform:
        transport = httpx.ASGITransport(build_app(platform))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
            key = await create_admin_key(platform, "admin@example.test")
            stage = Stage(http, key, platform, sql)
            with cheap_hashing():
                for part in (people, deals, finance, needs, bargaining, aftermath, accounts):
                    await part.add_to(stage)
            scene = Scene(url, stage.names, await stage.actors())
    await sql.close()
    return scene
