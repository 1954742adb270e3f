"""Prints each PDF in a process of its own, which gives its memory back and can be stopped."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import orjson

from app.documents import fonts, term_sheet
from app.domain.term_sheet.sheet import TermSheet

AT_ONCE = 2
MAX_PLACES = 32
MAX_PLACES_OF_A_PARTY = 4
TIMEOUT_SECONDS = 20.0

_HERE = Path(__file__).parent


class PressBusy(Exception):
    """Carries one sentence for the client."""


class Press:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(AT_ONCE, "press")
        self._queue: list[Hashable] = []

    @contextmanager
    def place_for(self, party: Hashable) -> Iterator[None]:
        """Held from before the deal is read, so that waiting sheets are few in memory too."""
        if self._queue.count(party) >= MAX_PLACES_OF_A_PARTY:
            raise PressBusy(f"Your side has {MAX_PLACES_OF_A_PARTY} PDFs under way already.")
        if len(self._queue) >= MAX_PLACES:
            raise PressBusy("Too many PDFs are under way.")
        self._queue.append(party)
        try:
            yield
        finally:
            self._queue.remove(party)

    async def print(self, sheet: TermSheet) -> bytes:
        return await asyncio.get_running_loop().run_in_executor(self._threads, to_pdf, sheet)


def to_pdf(sheet: TermSheet) -> bytes:
    script, template = _HERE / "typesetter.py", _HERE / term_sheet.TEMPLATE
    return subprocess.run(
        [sys.executable, "-P", str(script), str(template), *fonts.folders()],
        input=orjson.dumps(term_sheet.page_data(sheet)),
        # Typst would otherwise take every core.
        env=os.environ | {"RAYON_NUM_THREADS": "1"},
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
        check=True,
    ).stdout
