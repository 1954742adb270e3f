"""`mercato serve` processes that can be killed and started again."""

import asyncio
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from random import Random

from app.errors import OperatorError
from benchmarks.processes import ROOT, SERVE, clean_environment

_LOOK_SECONDS = 0.02


class Server:
    """One life of one process."""

    def __init__(self, log: Path, settings: Mapping[str, str]) -> None:
        self.log, self.port, self.is_up = log, 0, False
        with log.open("w") as output:
            self._process = subprocess.Popen(
                SERVE,
                cwd=ROOT,
                env={**clean_environment(), **settings},
                stdout=output,
                stderr=output,
            )

    async def come_up(self) -> None:
        while not (serving := re.search(r"Serving http://.*:(\d+)/", self.log.read_text())):
            if self._process.poll() is not None:
                raise OperatorError(f"A server did not start: {self.log.read_text()}")
            await asyncio.sleep(_LOOK_SECONDS)
        self.port, self.is_up = int(serving[1]), True

    def kill(self) -> None:
        self.is_up = False
        self._process.kill()
        self._process.wait()

    async def stop(self) -> int:
        """Gracefully. Returns the exit status."""
        self.is_up = False
        self._process.terminate()
        return await asyncio.to_thread(self._process.wait)


class Fleet:
    """What a load balancer would know."""

    def __init__(self, folder: Path, settings: Mapping[str, str], rng: Random) -> None:
        self._folder, self._settings, self._rng = folder, settings, rng
        self.started: list[Server] = []

    @property
    def up(self) -> list[Server]:
        """Oldest first."""
        return [server for server in self.started if server.is_up]

    async def grow_to(self, count: int) -> None:
        known = len(self.started)
        for number in range(known, known + count - len(self.up)):
            self.started.append(Server(self._folder / f"server-{number}.log", self._settings))
        for server in self.started[known:]:
            await server.come_up()

    def any(self) -> Server:
        return self._rng.choice(self.up)

    def close(self) -> None:
        for server in self.started:
            server.kill()
