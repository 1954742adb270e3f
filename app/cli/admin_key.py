"""`mercato admin-key`."""

import asyncio

from app.cli.database import migrated_database
from app.db.pool import Pooling
from app.domain.accounts import clean_email
from app.domain.refusals import Refusal
from app.errors import OperatorError
from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from app.settings import Settings


def new_admin_key(settings: Settings, email: str) -> str:
    try:
        address = clean_email(email)
        with migrated_database(settings) as url:
            return asyncio.run(_create(url, settings.pooling, address))
    except Refusal as refusal:
        raise OperatorError(refusal.message) from refusal


async def _create(url: str, pooling: Pooling, email: str) -> str:
    async with open_platform(url, pooling=pooling) as platform:
        return await create_admin_key(platform, email)
