"""One market with a case of every rule of visibility, built through the API."""

import asyncpg

from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from app.web.app import build_app
from tests.policies.scene import accounts, aftermath, bargaining, deals, finance, needs, people
from tests.policies.scene.cast import Scene
from tests.policies.scene.stage import Stage
from tests.support.hashing import cheap_hashing
from tests.support.market import Clock
from tests.support.serving import client_of


async def build(url):
    sql = await asyncpg.connect(url)
    async with open_platform(url, Clock()) as platform, client_of(build_app(platform)) as http:
        key = await create_admin_key(platform, "admin@example.test")
        stage = Stage(http, key, platform, sql)
        with cheap_hashing():
            for part in (people, deals, finance, needs, bargaining, aftermath, accounts):
                await part.add_to(stage)
        scene = Scene(url, stage.names, await stage.actors())
    await sql.close()
    return scene
