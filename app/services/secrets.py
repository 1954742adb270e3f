"""Making and hashing tokens and passwords. Only hashes of them are stored."""

import asyncio
import hashlib
import secrets
import unicodedata
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from sqlalchemy import BindParameter, LargeBinary, bindparam

TOKEN_HASH: BindParameter[bytes] = bindparam("token_hash", type_=LargeBinary)

# Fixed here, because sign-in compares whole hashes: other figures would lock everyone out.
_ARGON2ID = PasswordHasher(time_cost=2, memory_cost=19_456, parallelism=1, hash_len=32)
# Each hash takes 19 MB, so a burst of sign-ins queues here instead of growing the process.
_HASHING = ThreadPoolExecutor(max_workers=2, thread_name_prefix="passwords")


def new_token() -> str:
    return f"mercato_{secrets.token_urlsafe(32)}"


def new_signing_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.strip().encode(errors="replace")).digest()


def new_salt() -> bytes:
    return secrets.token_bytes(16)


async def hash_password(password: str, salt: bytes) -> str:
    """A user's seats share one salt, so signing in costs one hash however many he has."""
    typed = unicodedata.normalize("NFKC", password)
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_HASHING, lambda: _ARGON2ID.hash(typed, salt=salt))
