"""Who is asking. A session lasts for one operation and is its GraphQL context."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ClauseElement, LargeBinary, bindparam

from app.db.statements import ID, Row, Statement, statement
from app.domain.language import Language
from app.domain.parties import Actor
from app.policies.accounts import VALID_CREDENTIALS
from app.policies.views import Viewer
from app.services.platform import Platform
from app.services.secrets import hash_token


class BadCredential(Exception):
    def __init__(self, message: str = "The token is unknown, expired or revoked.") -> None:
        super().__init__(message)


@dataclass(slots=True)
class Session:
    platform: Platform
    actor: Actor | None
    language: Language
    now: datetime
    # The mutation under way, by the name that the audit trail records.
    action: str = ""

    @property
    def viewer(self) -> Viewer:
        return self.actor.role if self.actor else None

    def values(self, **values: Any) -> dict[str, Any]:
        """Adds the parameters that every view may use."""
        actor = self.actor
        values["party"], values["seat"] = (actor.party_id, actor.seat_id) if actor else (None, None)
        values["now"] = self.now
        return values

    async def fetch(self, statement: Statement[Row], **values: Any) -> list[Row]:
        return await self.platform.db.fetch(statement, self.values(**values))

    def read_clock(self) -> datetime:
        self.now = self.platform.clock()
        return self.now

    async def refresh(self) -> None:
        """For an operation that outlives the moment at which it was authenticated."""
        self.read_clock()
        if self.actor and not await self.fetch(actor_by_credential(), id=self.actor.credential_id):
            raise BadCredential


@statement(Actor)
def actor_by_credential() -> ClauseElement:
    return VALID_CREDENTIALS.rows(Actor).where(VALID_CREDENTIALS.value("credential_id") == ID)


@statement(Actor)
def _actor_by_token() -> ClauseElement:
    token_hash = bindparam("token_hash", type_=LargeBinary)
    return VALID_CREDENTIALS.rows(Actor).where(VALID_CREDENTIALS.value("token_hash") == token_hash)


async def open_session(platform: Platform, token: str | None, language: Language) -> Session:
    session = Session(platform, None, language, platform.clock())
    if token is not None:
        actors = await session.fetch(_actor_by_token(), token_hash=hash_token(token))
        if not actors:
            raise BadCredential
        session.actor = actors[0]
    return session
