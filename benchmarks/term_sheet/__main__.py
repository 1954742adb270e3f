"""Times term sheets and valuations, and what printing does to other requests."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import httpx
import uvloop

from app.cli.demo.client import Seat
from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.documents.press import MAX_PLACES_OF_A_PARTY
from app.domain import calendar, payments
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import Leg
from app.errors import OperatorError
from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from benchmarks.answers import ask, expect
from benchmarks.command import run_command
from benchmarks.processes import HOST, Server, mercato_serve, require_linux
from benchmarks.term_sheet import offers
from benchmarks.term_sheet.deals import Clubs

_SHEET = """query($id: ID!) { deal(id: $id) { termSheet { title parts { title sections {
    title note rows { label text countsAs amount { amount currency } } } } } } }"""
_VALUATION = """query($terms: TermsInput!) { valuation(terms: $terms) { errors { message }
    valuation { guaranteed { amount } contingent { amount } inKind { amount } maximum { amount }
    schedule { dueOn amount { amount } } seasons { season amount { amount } } } } }"""
_LOOK_UP = "query($id: ID!) { deal(id: $id) { stage } }"
_LOOK_UPS_IN_A_ROUND = 20
_PAUSE_SECONDS = 0.005

Request = Callable[[], Awaitable[object]]


def _report(what: str, seconds: list[float], cpu_seconds: float | None = None) -> None:
    ms = sorted(1000 * each for each in seconds)
    cpu = "" if cpu_seconds is None else f"{1000 * cpu_seconds / len(ms):.1f}"
    print(f"| {what} | {len(ms)} | {median(ms):.1f} | {ms[-1]:.1f} | {cpu} |", flush=True)


def _value(terms: Terms, leg: Leg, *, cold: bool) -> float:
    if cold:
        for module in (calendar, payments):
            for each in vars(module).values():
                if hasattr(each, "cache_clear"):
                    each.cache_clear()
    started = perf_counter()
    valuation = Valuation(terms, leg)
    for part in ("guaranteed", "contingent", "in_kind", "maximum", "schedule", "seasons"):
        getattr(valuation, part)
    return perf_counter() - started


async def _timed(request: Request, times: int, pause: float = 0) -> list[float]:
    seconds = []
    for _ in range(times):
        started = perf_counter()
        await request()
        seconds.append(perf_counter() - started)
        await asyncio.sleep(pause)
    return seconds


async def _query(seat: Seat, query: str, **variables: Any) -> None:
    found = await ask(seat.http, seat.token, query, **variables)
    expect("whether it found anything", any(found.values()), True)


async def _pdf(seat: Seat, deal: str, language: str) -> bytes:
    url = f"/deals/{deal}/term-sheet.pdf?language={language}"
    response = await seat.http.get(url, headers={"authorization": f"Bearer {seat.token}"})
    if not response.content.startswith(b"%PDF"):
        raise OperatorError(f"Wrong answer: {response.text}")
    return response.content


async def _meanwhile(request: Request, load: Request, times: int) -> list[float]:
    """The request's times while one party keeps all its places at the press filled."""
    loads = asyncio.gather(*(_timed(load, times) for _ in range(MAX_PLACES_OF_A_PARTY)))
    seconds: list[float] = []
    while not loads.done():
        seconds += await _timed(request, 1, _PAUSE_SECONDS)
    await loads
    return seconds


async def _over_http(
    server: Server, admin: Seat, starts_on: date, rounds: int, keep: Path | None
) -> None:
    async def measure(what: str, request: Request, times: int = rounds) -> None:
        cpu = server.cpu_seconds_with_ended_children()
        _report(what, await _timed(request, times), server.cpu_seconds_with_ended_children() - cpu)

    clubs = await Clubs.found(admin)
    buyer, hundred = clubs.buyer, offers.hundred_lines(starts_on)
    value = partial(_query, buyer, _VALUATION, terms=offers.as_input(hundred[0]))
    await value()
    await measure("value 100 club lines over HTTP", value, 10 * rounds)
    deals = {
        "small": await clubs.agree(*offers.small(starts_on)),
        "100 lines": await clubs.agree(*hundred),
        "most payments": await clubs.agree(*offers.largest(starts_on, 0)),
        "most text": await clubs.agree(*offers.largest(starts_on, offers.MOST_LONG_TEXTS)),
    }
    before = server.resident_bytes()
    await measure("the first PDF", partial(_pdf, buyer, deals["small"], "en"), 1)
    after_first = server.resident_bytes()
    for name, deal in deals.items():
        await measure(f"JSON, {name}", partial(_query, buyer, _SHEET, id=deal))
        for language in ("en", "ar"):
            download = partial(_pdf, buyer, deal, language)
            await measure(f"PDF, {name}, {language}", download)
            if keep:
                (keep / f"{name.replace(' ', '-')}-{language}.pdf").write_bytes(await download())
    look_up = partial(_query, clubs.seller, _LOOK_UP, id=deals["small"])
    await look_up()
    alone = await _timed(look_up, _LOOK_UPS_IN_A_ROUND * rounds, _PAUSE_SECONDS)
    _report("look-up, alone", alone)
    for name, deal in deals.items():
        beside = await _meanwhile(look_up, partial(_pdf, buyer, deal, "ar"), 1 + rounds // 4)
        _report(f"look-up beside PDFs, {name}", beside)
    print(
        f"\nServer RSS: {before / 1e6:.0f} MB before the first PDF, {after_first / 1e6:.0f} MB "
        f"after it, {server.resident_bytes() / 1e6:.0f} MB at the end"
    )


async def _measure(url: str, server: Server, rounds: int, keep: Path | None) -> None:
    starts_on = date(datetime.now(UTC).year + 1, 7, 1)
    print(
        "| What | Times | Median ms | Slowest ms | Mean CPU ms |\n| --- | --- | --- | --- | --- |"
    )
    for leg, terms in (
        (Leg.CLUB, offers.hundred_lines(starts_on)[0]),
        (Leg.PERSONAL, offers.hundred_personal_lines(starts_on)),
    ):
        for caches in ("cold", "warm"):
            cpu = process_time()
            seconds = [_value(terms, leg, cold=caches == "cold") for _ in range(10 * rounds)]
            what = f"value 100 {leg.spoken} lines in the domain, {caches}"
            _report(what, seconds, process_time() - cpu)
    async with open_platform(url) as platform:
        key = await create_admin_key(platform, "admin@example.test")
    address = f"http://{HOST}:{server.port}"
    async with httpx.AsyncClient(base_url=address, timeout=120, trust_env=False) as http:
        await _over_http(server, Seat(http, key), starts_on, rounds, keep)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.term_sheet", description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="of each request (default 9)")
    parser.add_argument("--keep", type=Path, help="a folder to save the PDFs in")
    arguments = parser.parse_args(argv)
    if arguments.rounds < 1:
        parser.error("--rounds must be above 0")
    require_linux()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder, embedded_database(Path(folder)) as url:
        migrate(url)
        with mercato_serve(Path(folder)) as server:
            uvloop.run(_measure(url, server, arguments.rounds, arguments.keep))


if __name__ == "__main__":
    run_command(main)
