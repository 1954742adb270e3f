"""A restore goes back in time, but must not give back the access that was taken away since."""

from datetime import datetime
from typing import Any

from app.db.backups.archive import Manifest

_REMEMBERING = """
    CREATE TEMP TABLE later_credential ON COMMIT DROP AS
        SELECT id, revoked_at FROM credential WHERE revoked_at IS NOT NULL;
    CREATE TEMP TABLE later_seat ON COMMIT DROP AS
        SELECT id, removed_at, tier, password_hash, totp_secret, totp_step FROM seat;
    CREATE TEMP TABLE later_mandate ON COMMIT DROP AS SELECT id, until_at FROM mandate;
    CREATE TEMP TABLE later_outsider ON COMMIT DROP AS
        SELECT party_id FROM seat GROUP BY party_id HAVING every(removed_at IS NOT NULL);
    CREATE TEMP TABLE later_webhook ON COMMIT DROP AS
        SELECT id, url, secret, stopped FROM webhook;
    CREATE TEMP TABLE later_invitation ON COMMIT DROP AS
        SELECT id, expires_at FROM invitation WHERE accepted_at IS NULL;
    ANALYZE later_credential, later_seat, later_mandate, later_outsider, later_webhook,
        later_invitation"""
_KEEPING = """
    UPDATE credential SET revoked_at = later.revoked_at FROM later_credential later
    WHERE credential.id = later.id AND credential.revoked_at IS NULL;

    UPDATE seat SET removed_at = later.removed_at, password_hash = later.password_hash,
        totp_secret = later.totp_secret, totp_step = later.totp_step, tier = later.tier
    FROM later_seat later WHERE seat.id = later.id AND seat.removed_at IS NULL;

    UPDATE mandate SET until_at = later.until_at FROM later_mandate later
    WHERE mandate.id = later.id AND later.until_at < mandate.until_at;

    UPDATE club SET is_member = false FROM later_outsider WHERE id = party_id AND is_member;
    UPDATE professional SET has_seat = false FROM later_outsider WHERE id = party_id AND has_seat;

    UPDATE webhook SET stopped = later.stopped, due_at = NULL FROM later_webhook later
    WHERE webhook.id = later.id AND later.stopped IS NOT NULL;
    UPDATE webhook SET stopped = 'BY_HAND', due_at = NULL
    WHERE stopped IS NULL AND NOT EXISTS (
        SELECT FROM later_webhook later
        WHERE (later.id, later.url, later.secret) = (webhook.id, webhook.url, webhook.secret)
    );

    DELETE FROM invitation
    WHERE accepted_at IS NULL AND NOT EXISTS (
        SELECT FROM later_invitation later
        WHERE (later.id, later.expires_at) = (invitation.id, invitation.expires_at)
    )"""
_STOPPING_WEBHOOKS = "UPDATE webhook SET stopped = 'BY_HAND', due_at = NULL WHERE stopped IS NULL"


async def remember_access(connection: Any, backup: Manifest) -> bool:
    """Of the database that is about to be replaced, if it is what the backup went on to become.

    Another market, or an earlier copy of this one, knows nothing of what happened since.
    """
    has_change = "SELECT EXISTS (SELECT FROM audit WHERE number = $1 AND at = $2)"
    if not (backup.last_change and await connection.fetchval(has_change, *backup.last_change)):
        return False
    await connection.execute(_REMEMBERING)
    return True


async def keep_access_withdrawn(connection: Any) -> None:
    await connection.execute(_KEEPING)


async def end_password_resets(connection: Any) -> None:
    """A reset's token works once, and may have been used since."""
    await connection.execute("DELETE FROM password_reset")


async def revoke_credentials(connection: Any, now: datetime) -> None:
    await connection.execute("UPDATE credential SET revoked_at = $1 WHERE revoked_at IS NULL", now)
    await connection.execute(
        f"{_STOPPING_WEBHOOKS}; DELETE FROM invitation WHERE accepted_at IS NULL"
    )


async def silence(connection: Any) -> None:
    await connection.execute(f"{_STOPPING_WEBHOOKS}; DELETE FROM outbox; DELETE FROM digest")
