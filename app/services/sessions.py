"""Who is asking. A session lasts for one operation and is its GraphQL context."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.database import Transaction
from app.db.statements import ID, Row, Statement, statement
from app.domain.dossier import Dossier
from app.domain.language import Language
from app.domain.parties import Actor, Tier
from app.policies.accounts import VALID_CREDENTIALS
from app.policies.views import Viewer
from app.services.platform import Platform
from app.services.secrets import TOKEN_HASH, hash_token


class BadCredential(Exception):
    def __init__(self, message: str = "The token is unknown, expired or revoked.") -> None:
        super().__init__(message)


@dataclass(frozen=True, slots=True)
class Caller:
    """What a transport knows of who is asking."""

    token: str | None = field(default=None, repr=False)
    language: Language = Language.ENGLISH
    address: str = ""
    retry_key: str | None = None


@dataclass(frozen=True, slots=True)
class LoadedDossiers:
    reader: Actor | None
    by_person: dict[UUID, Dossier]


@dataclass(slots=True)
class Session:
    platform: Platform
    caller: Caller
    now: datetime
    actor: Actor | None = None
    # The mutation under way, by the name that the audit trail records.
    action: str = ""
    # Under an idempotency key: a digest of each mutation so far.
    contents: list[bytes] = field(default_factory=list)
    transaction: Transaction | None = None
    # What fields have read, for the next. Each mutation and batch of events starts afresh.
    dossiers: LoadedDossiers | None = None
    # What a query's fields have read, by statement and ids. No copy of the session gets it.
    batches: dict[tuple[Statement[Any], frozenset[Any]], list[Any]] | None = field(
        default=None, init=False
    )

    def begin(self, is_query: bool) -> None:
        """Only in a query do the rows, the viewer and the time all stay as they are."""
        self.batches = {} if is_query else None

    @property
    def language(self) -> Language:
        return self.caller.language

    @property
    def viewer(self) -> Viewer:
        return self.actor.role if self.actor else None

    def values(self, **values: Any) -> dict[str, Any]:
        """Adds the parameters that every view may use."""
        actor = self.actor
        values["party"], values["seat"] = (actor.party_id, actor.seat_id) if actor else (None, None)
        values["tier"], values["now"] = (actor.tier if actor else Tier.BASIC).rank, self.now
        return values

    async def fetch(self, statement: Statement[Row], **values: Any) -> list[Row]:
        return await (self.transaction or self.platform.db).fetch(statement, self.values(**values))

    def within(self, transaction: Transaction) -> "Session":
        """For reads inside a use case, which would otherwise wait for a second connection."""
        return replace(self, transaction=transaction, dossiers=None)

    def read_clock(self) -> datetime:
        self.now = self.platform.clock()
        return self.now

    async def refresh(self) -> None:
        """For an operation that outlives the moment at which it was authenticated."""
        self.read_clock()
        if self.actor:
            actors = await self.fetch(actor_by_credential(), id=self.actor.credential_id)
            if not actors:
                raise BadCredential
            self.actor = actors[0]


@statement(Actor)
def actor_by_credential() -> ClauseElement:
    return VALID_CREDENTIALS.rows(Actor).where(VALID_CREDENTIALS.value("credential_id") == ID)


@statement(Actor)
def _actor_by_token() -> ClauseElement:
    return VALID_CREDENTIALS.rows(Actor).where(VALID_CREDENTIALS.value("token_hash") == TOKEN_HASH)


async def open_session(platform: Platform, caller: Caller) -> Session:
    session = Session(platform, caller, platform.clock())
    if caller.token is not None:
        actors = await session.fetch(_actor_by_token().piped, token_hash=hash_token(caller.token))
        session.actor = next(iter(actors), None)
    if tally := platform.by_credential if session.actor else platform.by_address:
        tally.count(session.actor.credential_id if session.actor else caller.address, session.now)
    if caller.token is not None and session.actor is None:
        raise BadCredential
    return session
