"""Creates the cluster: all of it, or nothing."""

import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

from app.db.embedded.cluster import ROLE, Cluster
from app.db.embedded.unprivileged import give_to_server, owner_of, reachable
from app.errors import OperatorError

OPTIONS = [
    f"--username={ROLE}",
    "--encoding=UTF8",
    # Under plain C, PostgreSQL takes no character beyond ASCII for a letter.
    "--locale=C.UTF-8",
    # Only the owner can reach the socket, and there is no other way in.
    "--auth-local=trust",
    "--auth-host=reject",
    "--data-checksums",
]


def create_cluster(cluster: Cluster, binaries: Path) -> None:
    for abandoned in cluster.home.glob("unfinished-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix="unfinished-", dir=cluster.home))
    if os.geteuid() == 0:
        # Unlike the server, initdb insists on a user id that has a name.
        nobody = pwd.getpwnam("nobody")
        os.chown(draft, nobody.pw_uid, nobody.pw_gid)
    with reachable(draft) as (name, descriptor):
        result = subprocess.run(
            [binaries / "initdb", "--pgdata", name, *OPTIONS],
            cwd="/",
            env={"PATH": os.defpath, "TZ": "UTC"},
            pass_fds=[descriptor],
            capture_output=True,
            text=True,
            **owner_of(draft),
        )
    if result.returncode != 0:
        reason = result.stderr.strip().partition("\n")[0]
        raise OperatorError(f"Cannot create the database in {cluster.data_dir}: {reason}")
    if os.geteuid() == 0:
        give_to_server(draft)
    draft.rename(cluster.files)
