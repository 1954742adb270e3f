"""Queries and mutations on your own credentials."""

from datetime import datetime

from strawberry import ID

from app.domain.language import Language
from app.schema.fields import Info
from app.schema.operations import key, mutation, query
from app.schema.types.accounts import ApiKeyPayload, SessionPayload, TotpPayload, Viewer
from app.schema.types.common import EmptyPayload
from app.services.accounts import credentials, passwords, seats, signing_in, totp
from app.services.outcomes import Outcome
from app.services.reads import accounts as reads


@query(Viewer | None)
async def viewer(info: Info) -> object:
    """The seat that your credential acts in. Null when anonymous."""
    return await reads.own_seat(info.context)


@mutation(SessionPayload)
async def sign_in(
    info: Info, email: str, password: str, seat_id: ID | None = None, code: str | None = None
) -> Outcome:
    """Opens a session in the named seat, or in the oldest that the password opens. A seat with a
    second factor also needs `code`."""
    return await signing_in.sign_in(info.context, email, password, key(seat_id), code)


@mutation(SessionPayload)
async def sign_out(info: Info) -> Outcome:
    """Revokes the credential that this request carries."""
    return await credentials.sign_out(info.context)


@mutation(EmptyPayload)
async def password_change(info: Info, password: str, new_password: str) -> Outcome:
    """Changes it for every seat that it opens, and ends their other sessions. Keys stay."""
    return await passwords.change_password(info.context, password, new_password)


@mutation(EmptyPayload)
async def password_reset_request(info: Info, email: str) -> Outcome:
    """Emails a token that lasts an hour. The answer is the same for an unknown address."""
    return await passwords.request_reset(info.context, email)


@mutation(EmptyPayload)
async def password_reset(info: Info, token: str, password: str) -> Outcome:
    """Sets the password of all the address's seats, and revokes their sessions, their keys and
    the open invitations that they made. Their webhooks are switched off."""
    return await passwords.reset(info.context, token, password)


@mutation(EmptyPayload)
async def language_set(info: Info, language: Language) -> Outcome:
    """Sets the language of your emails, for all the seats that your password opens."""
    return await seats.set_language(info.context, language)


@mutation(TotpPayload)
async def totp_begin(info: Info, password: str) -> Outcome:
    """Makes a secret for this seat's second factor, which `totpSet` then switches on."""
    return await totp.begin(info.context, password)


@mutation(EmptyPayload)
async def totp_set(info: Info, enabled: bool, password: str, code: str) -> Outcome:
    """Switches this seat's second factor on or off, with the app's current code."""
    return await totp.switch(info.context, password, code, enabled)


@mutation(ApiKeyPayload)
async def api_key_create(
    info: Info, name: str, read_only: bool | None = None, expires_at: datetime | None = None
) -> Outcome:
    """Makes a key for your seat, which has 50 at most. It never outlives a key that makes it."""
    return await credentials.create_key(info.context, name, bool(read_only), expires_at)


@mutation(ApiKeyPayload)
async def api_key_revoke(info: Info, id: ID) -> Outcome:
    """Revokes one of your seat's keys. Its open subscriptions end within a second."""
    return await credentials.revoke_key(info.context, key(id))
