"""Where the embedded database keeps its files."""

from dataclasses import dataclass
from pathlib import Path

ROLE = "mercato"
# Nothing listens on TCP: the number only names the socket file.
PORT = 5432
SOCKET_NAME = f".s.PGSQL.{PORT}"


@dataclass(frozen=True)
class Cluster:
    data_dir: Path

    @property
    def home(self) -> Path:
        return self.data_dir / "postgres"

    @property
    def files(self) -> Path:
        """PostgreSQL's own folder. It holds the socket too, so its mode 0700 guards both."""
        return self.home / "cluster"

    @property
    def pid_file(self) -> Path:
        return self.files / "postmaster.pid"

    @property
    def log(self) -> Path:
        return self.home / "server.log"

    @property
    def door_lock(self) -> Path:
        """Held to create, start, join or leave the database, so that these never interleave."""
        return self.home / "door.lock"

    @property
    def users_lock(self) -> Path:
        """Shared by every command that is using the database."""
        return self.home / "users.lock"

    @property
    def server_lock(self) -> Path:
        """Inherited by every PostgreSQL process, so it is free only when the last has ended."""
        return self.home / "server.lock"

    def major_version(self) -> int | None:
        """The version that made the cluster, or None if there is no cluster yet."""
        if not self.files.exists():
            return None
        return int((self.files / "PG_VERSION").read_text())
