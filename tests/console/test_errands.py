"""Getting in by the links in emails, and the forms outside a deal."""

import pyotp

from tests.api.accounts.steps import ADDRESS, is_refused, mailed_token
from tests.support.client import Client
from tests.support.market import PASSWORD, bid


async def test_from_an_invitation_to_a_deal_with_a_second_factor(
    visit, market, clock, sql, seller, buyer, player
):
    deal = (await bid(buyer, player)).deal
    tab = await visit(seller, "/account")
    await tab.press("Invite someone")
    await tab.type({"Email": ADDRESS})
    await tab.choose("Seat", "Negotiator")
    await tab.confirm()
    await tab.go(f"/invitation?token={await mailed_token(sql)}")
    await tab.enter("New password", PASSWORD)
    await tab.sees("needs your answer")
    assert "token" not in tab.page.url

    await tab.go("/account")
    await tab.page.get_by_role("switch", name="Second factor").press("Space")
    await tab.enter(None, PASSWORD)
    totp = pyotp.TOTP(await tab.dialog.locator("code").inner_text())
    await tab.enter(None, totp.at(clock()))
    await tab.page.get_by_role("switch", checked=True).wait_for()
    session = await tab.page.evaluate("JSON.parse(sessionStorage.credential).token")
    await tab.press("Sign out")
    await tab.follow("Forgot your password?")
    await tab.sees("Email me a link")
    assert await is_refused(Client(market.http, session))

    await tab.enter("Email", ADDRESS)
    await tab.sees("a link is on its way")
    await tab.go(f"/reset?token={await mailed_token(sql)}")
    await tab.enter("New password", "another password")
    await tab.sees("Your password is changed.")

    await tab.go(f"/deals/{deal.id}")
    await tab.enter("Email", ADDRESS, "another password")
    await tab.sees("needs the code")
    clock.advance(minutes=1)
    await tab.enter(None, totp.at(clock()))
    await tab.sees("€10,000,000", tab.part("Club terms"))
    assert await tab.page.evaluate("localStorage.credential") is None
    # Signing out may catch a read on its way.
    tab.complaints[:] = [each for each in tab.complaints if "401" not in each]


async def test_a_reset_in_a_tab_that_is_signed_in_leads_to_one_sign_in(visit, market, sql, seller):
    email = (await seller.query("{ viewer { email } }")).viewer.email
    await market.anonymous.password_reset_request(email=email)
    tab = await visit(seller, "/reset?token=stale")
    await tab.enter("New password", "another password")
    await tab.sees("Ask for a new one.")
    await tab.go(f"/reset?token={await mailed_token(sql, email)}")
    await tab.enter("New password", "another password")
    await tab.sees("Your password is changed.")
    await tab.enter("Email", email, "another password")
    await tab.sees("No deals here")
    # That is how the page learns that its session has ended.
    tab.complaints[:] = [each for each in tab.complaints if "401" not in each]


async def test_an_admin_verifies_a_claim_and_keeps_the_market(visit, market, admin, sql):
    await market.shadow_club("Valdora")
    tab = await visit(None, "/sign-up")
    await tab.page.get_by_label("Club", exact=True).select_option(label="Valdora · Spain")
    await tab.enter("Email", ADDRESS)
    await tab.sees("Follow the link")
    await tab.go(f"/sign-up?token={await mailed_token(sql)}")
    await tab.enter("New password", PASSWORD)
    await tab.sees("An admin will check your claim.")

    await tab.go("/key")
    await tab.enter("API key", admin.token)
    await tab.take("Verify")
    assert (await market.anonymous.sign_in(email=ADDRESS, password=PASSWORD)).token

    await tab.go("/switches")
    await tab.page.get_by_role("switch", name="Agents").press("Space")
    await tab.sees("Only through listings and needs")
    await tab.go("/windows")
    await tab.press("Add a window")
    await tab.choose("Country", "Saudi Arabia")
    await tab.type({"Season": "2026/27", "Opens": "2027-01-01T00:00", "Closes": "2027-02-02T23:00"})
    await tab.confirm()
    found = await admin.query("{ windows { closesAt } directApproachSettings { actor enabled } }")
    assert found.windows[0].closes_at.startswith("2027-02-02T20:00")
    assert [each.actor for each in found.direct_approach_settings if not each.enabled] == ["AGENT"]

    await tab.go("/account")
    await tab.press("Sign out")
    await tab.sees("Forgot your password?")
    assert not await is_refused(admin)


async def test_a_club_uploads_its_squad_hides_it_and_posts_a_need(visit, seller, buyer):
    tab = await visit(seller, "/squad/upload")
    await tab.upload(
        "Name,Born,Contract end,Size,Nationality,Market value\n"
        "Al Good,2004-03-14,2030-06-30,181,Spain / England,€35m\nBad,never,,,,\n"
    )
    await tab.sees("Nothing is imported while a row is bad.")
    assert await tab.button("Import").count() == 0
    for shown in (
        "14 Mar 2004",
        "Spain and England",
        "€35,000,000",
        "Use “\u2068Columns\u2069” to say",
    ):
        await tab.sees(shown)
    await tab.page.get_by_label("Size").select_option(label="Height")
    await tab.page.get_by_label("Skip bad rows").press("Space")
    await tab.take("Import")
    people = "{ professionals { nodes { name heightCm } } }"
    found = (await buyer.query(people)).professionals.nodes
    assert found == [{"name": "Al Good", "heightCm": 181}]

    await tab.sees("Export")
    await tab.go("/visibility")
    await tab.take("Only us", within=tab.page.get_by_role("group", name="Profile"))
    assert (await buyer.query(people)).professionals.nodes == []

    await tab.go("/needs")
    await tab.press("New need")
    await tab.type({"Title": "A keeper", "Age, at most": "30"})
    await tab.dialog.get_by_label("Goalkeeper").press("Space")
    await tab.confirm()
    await tab.take("Publish", {"Deadline": "2027-02-01T12:00", "Budget": "3,000,000"})
    board = "{ needs { nodes { budget { amount } criteria { positions maxAge } } } }"
    assert (await buyer.query(board)).needs.nodes == [
        {"budget": {"amount": "3000000.00"}, "criteria": {"positions": ["GK"], "maxAge": 30}}
    ]
