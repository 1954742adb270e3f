"""The PDF over HTTP."""

import asyncio
import subprocess
import sys

from app.documents import press
from app.domain.rates import Rate, RateLimits
from tests.support.client import Client
from tests.support.market import NEVER_EXISTED, agree, bid
from tests.term_sheets.reading import download


def failure(response):
    assert response.headers["cache-control"] == "no-store"
    (error,) = response.json()["errors"]
    return response.status_code, error["extensions"]["code"]


async def test_it_is_a_download_with_a_safe_name_in_the_chosen_language(market, seller, buyer):
    player = await market.person('Iñaki "O\'Neil"; ../x', seller)
    deal = await agree(seller, buyer, player)

    by_header = await download(buyer, deal, accept_language="fr, ar;q=0.8")
    by_query = await download(buyer, deal, "?language=EN-gb", accept_language="ar")

    assert by_header.headers["content-language"] == "ar"
    assert by_query.headers["content-type"] == "application/pdf"
    assert by_query.headers["cache-control"] == "no-store"
    name = "term-sheet-inaki-o-neil-x-en.pdf"
    assert by_query.headers["content-disposition"] == f'attachment; filename="{name}"'


async def test_a_withheld_deal_answers_as_one_that_never_existed(
    market, seller, buyer, rival, player
):
    deal = await agree(seller, buyer, player)
    scout = await market.staff(buyer, "SCOUT")

    async def answer(reader, id):
        response = await download(reader, id)
        assert failure(response) == (404, "NOT_FOUND")
        own = ("date", "x-request-id")
        return response.content, [each for each in response.headers.items() if each[0] not in own]

    never = await answer(rival, NEVER_EXISTED)
    assert await answer(rival, deal) == await answer(scout, deal) == never
    assert await answer(rival, "not-an-id") == never


async def test_each_refusal_has_its_status(market, anonymous, buyer, player):
    deal = (await bid(buyer, player)).deal

    for stranger in (anonymous, Client(market.http, "made-up")):
        response = await download(stranger, deal)
        assert failure(response) == (401, "UNAUTHENTICATED")
        assert response.headers["www-authenticate"] == "Bearer"
    assert failure(await download(buyer, deal, "?language=fr")) == (400, "BAD_REQUEST")
    assert failure(await download(buyer, deal)) == (409, "INVALID")

    market.platform.limit_rates(RateLimits(credential=Rate(1, "day")))
    try:
        await buyer.inbox()
        response = await download(buyer, deal)
    finally:
        market.platform.limit_rates(None)
    assert failure(response) == (429, "RATE_LIMITED")
    assert int(response.headers["retry-after"]) > 1


async def test_a_typesetter_that_overruns_is_stopped_and_masked(monkeypatch, seller, buyer, player):
    deal = await agree(seller, buyer, player)
    monkeypatch.setattr(press, "TIMEOUT_SECONDS", 0)

    response = await download(buyer, deal)

    assert failure(response) == (500, "INTERNAL")
    assert "typesetter" not in response.text


async def test_one_party_cannot_fill_the_press(monkeypatch, seller, buyer, player):
    deal = await agree(seller, buyer, player)
    arrived, finish = asyncio.Semaphore(0), asyncio.Event()

    async def held(self, sheet):
        arrived.release()
        await finish.wait()
        return b"%PDF"

    async def waiting(reader):
        task = asyncio.create_task(download(reader, deal))
        await asyncio.wait_for(arrived.acquire(), 20)
        return task

    monkeypatch.setattr(press.Press, "print", held)
    monkeypatch.setattr(press, "MAX_PLACES", press.MAX_PLACES_OF_A_PARTY + 1)
    try:
        tasks = [await waiting(buyer) for _ in range(press.MAX_PLACES_OF_A_PARTY)]
        one_more = await download(buyer, deal)
        tasks.append(await waiting(seller))
        when_full = await download(player, deal)
        assert (await buyer.deal(deal)).stage == "AGREED"
    finally:
        finish.set()

    assert failure(one_more) == failure(when_full) == (503, "UNAVAILABLE")
    assert one_more.headers["retry-after"] == "1"
    assert {response.status_code for response in await asyncio.gather(*tasks)} == {200}
    assert (await download(buyer, deal)).status_code == 200


def test_nothing_for_print_is_loaded_until_it_is_needed():
    check = "import sys, app.documents.press; print({'typst', 'uharfbuzz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
