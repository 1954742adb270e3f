"""`mercato backup` and `mercato restore`."""

import asyncio
import os
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Console

from app.cli.database import configured_database
from app.cli.private_file import private_file
from app.cli.progress import progress_bar
from app.db.backups.archive import Manifest, open_archive
from app.db.backups.restoring import Choices, check_revision, restore_backup
from app.db.backups.taking import take_backup
from app.db.embedded.cluster import Cluster
from app.errors import OperatorError
from app.settings import Settings


def run_backup(settings: Settings, path: Path, *, replace: bool) -> None:
    # Otherwise a mistyped folder would give a sound backup of nothing.
    if not settings.database_url and not os.path.lexists(Cluster(settings.data_dir).files):
        raise OperatorError(
            f"There is no database that you can open in {settings.data_dir}; "
            "check --data-dir, or set MERCATO_DATABASE_URL."
        )
    with (
        private_file(path, replace=replace) as file,
        configured_database(settings) as url,
        progress_bar(Console(stderr=True)) as progress,
    ):
        manifest = asyncio.run(take_backup(url, file, progress))
    print(f"Backed up {_contents(manifest)} to {path}.")


def run_restore(settings: Settings, path: Path, choices: Choices) -> None:
    with open_archive(path) as archive:
        check_revision(archive)
        with configured_database(settings) as url, progress_bar(Console(stderr=True)) as progress:
            restored = asyncio.run(
                restore_backup(url, archive, choices, datetime.now(UTC), progress)
            )
    print(f"Restored {_contents(archive.manifest)}.")
    if restored.was_migrated:
        print("The backup is from an older Mercato, and was migrated.")
    if restored.left_out:
        print(f"Left out, as they are not Mercato's tables: {', '.join(restored.left_out)}.")
    if choices.revoke_credentials:
        print("Every API key, session and invitation is revoked, and every webhook is off.")
    if restored.kept_access_withdrawn:
        print(
            "Passwords and tiers are today's. Keys, seats, mandates and webhooks that were ended "
            "since stay ended. Audiences and disclosures are as they were then."
        )
    elif choices.revoke_credentials:
        print("Passwords, seats and mandates are as they were then: repeat any change since.")
    else:
        print(
            "Keys, passwords, seats, mandates and webhooks are as they were then: "
            "repeat any revocation or change made since."
        )


def _contents(manifest: Manifest) -> str:
    return f"{manifest.rows:,} rows as of {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC"
