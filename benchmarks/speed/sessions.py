"""What Mercato sets on its database sessions, so that the peers get the same."""

import json

from app.db.database import Transaction, open_database

_CHANGED = "SELECT name, setting FROM pg_settings WHERE source IN ('client', 'session')"


async def peer_environment(url: str) -> dict[str, str]:
    async def read(tx: Transaction) -> dict[str, str]:
        return dict(await tx.connection.fetch(_CHANGED))

    async with open_database(url) as db:
        return {"PEER_DATABASE": url, "PEER_SETTINGS": json.dumps(await db.transact(read))}
