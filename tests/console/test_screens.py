"""Every screen, in a market whose every name and note is markup."""

import re

import pytest

from app.web.console.routes import STATIC
from tests.api.accounts.steps import ADDRESS, mailed_token
from tests.console.tab import MARKUP
from tests.support.market import PASSWORD, agree, bid, eur, fee, personal_offer, register

ROUTES = set(re.findall(r'^  "(/[^"]*)": ', (STATIC / "main.js").read_text(), re.MULTILINE))
SQUAD = f'Name,Born,Contract end\n"{MARKUP} Junior",2004-03-14,2030-06-30\nBad,never,\n'


@pytest.fixture
async def tours(market, admin, sql):
    """For each seat, its screens: a route, the id in it, and the button that opens a dialog."""
    club, other = await market.club(f"A {MARKUP}"), await market.club(f"B {MARKUP}", "GB-ENG")
    person = await market.person(MARKUP, club, medicalNote=MARKUP)
    agent = await market.agent(person, name=MARKUP)
    await market.window()
    listed = await club.listing_publish(professional_id=person, asking=eur(9), note=MARKUP)
    terms = fee(5, {"addOn": {"amount": "1", "trigger": MARKUP}}, conditions=[MARKUP])
    first = await bid(other, person, listing_id=listed.listing)
    offer = (await other.offer_revise(offer_id=first, terms=terms)).offer
    await other.message_send(deal_id=offer.deal, leg="CLUB", text=MARKUP)
    await other.question_ask(deal_id=offer.deal, leg="CLUB", text=MARKUP)
    await club.consent_give(deal_id=offer.deal, gate="OWNING_CLUB")
    personal = await personal_offer(other, offer.deal)
    await agent.recommendation_give(offer_id=personal, step="ACCEPT", reasons=MARKUP)
    sold = await market.person(f"C {MARKUP}", club)
    done = await register(other, sold, await agree(club, other, sold))
    need = (await club.need_create(name=MARKUP, criteria={"maxAge": 40}, note=MARKUP)).need
    await club.need_publish(id=need, deadline="2027-02-01T00:00Z")
    await other.need_apply(
        need_id=need, professional_id=await market.record("D", other), note=MARKUP
    )
    claim = {"agent": {"name": MARKUP, "licenceNumber": "1"}}
    await market.anonymous.sign_up(email=ADDRESS, claim=claim, evidence=MARKUP)
    token = await mailed_token(sql)
    await market.anonymous.sign_up_confirm(token=token, password=PASSWORD)

    def plain(paths):
        return [(path, None, None) for path in paths.split()]

    deal = offer.deal.id
    return {
        None: plain("/sign-in /key /forgot /reset /invitation /sign-up"),
        club: [
            *plain("/deals /market /squad /squad/upload /visibility /notifications /account"),
            ("/deals/:id", deal, ".leg .primary + .button"),
            ("/deals/:id", done.id, None),
            ("/players/:id", person.id, ".listing .button"),
            ("/players/:id/bids", person.id, None),
            ("/needs", None, ".heading .button"),
            ("/needs/:id", need.id, None),
        ],
        person: [("/deals/:id", deal, ".leg .primary"), *plain("/mandates")],
        admin: plain("/claims /switches /windows /audit"),
    }


@pytest.mark.parametrize(("locale", "width", "way"), [("en-GB", 1024, "ltr"), ("ar", 360, "rtl")])
async def test_no_screen_has_a_serious_fault(visit, axe, tours, locale, width, way):
    assert {route for tour in tours.values() for route, _, _ in tour} == ROUTES
    faults, with_markup = {}, 0
    for client, tour in tours.items():
        tab = await visit(client, "/nowhere", locale, width)
        assert await tab.page.evaluate("document.dir") == way
        for route, id, opener in tour:
            await tab.go(route.replace(":id", str(id)))
            if route == "/squad/upload":
                await tab.upload(SQUAD)
                await tab.sees("Junior")
            faults[route, id] = await tab.faults()
            with_markup += MARKUP in await tab.page.inner_text("main")
            if opener:
                button = tab.page.locator(opener).first
                # Nothing may cover it, though only a key is sure to hit it.
                await button.click(trial=True)
                await button.press("Enter")
                await tab.dialog.wait_for()
                faults[route, opener] = await tab.faults()
    assert {screen: found for screen, found in faults.items() if found} == {}
    assert with_markup >= 15
