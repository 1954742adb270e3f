"""What arrives at a real SMTP server: its language, its links and users' text."""

import re

import pytest

from tests.api.accounts.steps import ADDRESS, NEW_PASSWORD, join, listed
from tests.support.client import Client
from tests.support.market import PASSWORD, bid
from tests.support.post import PUBLIC_URL, text_of


class Speaking(Client):
    def __init__(self, client, tag):
        super().__init__(client.http, client.token, client.id)
        self.tag = tag

    async def post(self, query, variables=None):
        return await super().post(query, variables, accept_language=self.tag)


def token_in(message, page, tag):
    assert message["Content-Language"] == tag
    assert ("ميركاتو" if tag == "ar" else "Mercato") in message["Subject"]
    lines = text_of(message).strip().split("\n")
    link = f"{PUBLIC_URL}/#/{page}?token={lines[-1]}"
    assert link in lines
    if tag == "ar":
        assert lines[0].startswith("\u200f")
        assert '<div lang="ar" dir="rtl"' in text_of(message, "html")
        assert f'href="{link}"' in text_of(message, "html")
    return lines[-1]


async def language_of(seat):
    return (await seat.query("{ viewer { language } }")).viewer.language


@pytest.mark.parametrize(("tag", "other"), [("en", "ar"), ("ar", "en")])
async def test_an_invitation_and_a_reset_arrive_in_the_readers_language(
    anonymous, seller, delivered, tag, other
):
    await Speaking(seller, tag).invite_create(email=ADDRESS, role="SCOUT")
    (invitation,) = await delivered(ADDRESS)
    token = token_in(invitation, "invitation", tag)
    await Speaking(anonymous, tag).invite_accept(token=token, password=PASSWORD)

    await Speaking(anonymous, other).password_reset_request(email=ADDRESS)
    (reset,) = await delivered(ADDRESS)
    await anonymous.password_reset(token=token_in(reset, "reset", tag), password=NEW_PASSWORD)
    assert [each["Content-Language"] for each in await delivered(ADDRESS)] == [tag]


async def test_a_claimant_is_written_in_the_language_that_he_signed_up_in(market, delivered):
    club = await market.shadow_club("Puerto Alto")
    await Speaking(market.anonymous, "ar-SA").sign_up(email=ADDRESS, claim={"clubId": club.id})
    (message,) = await delivered(ADDRESS)
    token = token_in(message, "sign-up", "ar")
    await market.anonymous.sign_up_confirm(token=token, password=PASSWORD)
    await market.admin.claim_verify(id=(await listed(market.admin, "claims", "id"))[0])
    assert [each["Subject"] for each in await delivered(ADDRESS)] == ["تم توثيق طلبكم"]

    await market.admin.verification_revoke(party_id=club, reason="<b>Forged</b> & late")
    (message,) = await delivered(ADDRESS)
    assert "<b>Forged</b> & late" in text_of(message)
    assert "&lt;b&gt;Forged&lt;/b&gt; &amp; late" in text_of(message, "html")


async def test_a_club_with_no_account_is_written_by_its_country_or_as_the_admin_says(
    market, buyer, delivered
):
    club = await market.shadow_club("Al Sahil", "SA", contact_email=ADDRESS)
    await bid(buyer, await market.record("Fahad Amin", club))
    await market.admin.invite_create(email=ADDRESS, role="OWNER", club_id=club)
    assert [each["Content-Language"] for each in await delivered(ADDRESS)] == ["ar", "ar"]
    await market.admin.invite_create(email=ADDRESS, role="OWNER", club_id=club, language="ENGLISH")
    assert [each["Content-Language"] for each in await delivered(ADDRESS)] == ["en"]


async def test_a_language_belongs_to_a_password_so_an_inviter_neither_reads_nor_changes_it(
    market, seller, buyer, rival, delivered
):
    first = await join(market, seller, "SCOUT")
    await first.language_set(language="ARABIC")
    second = await join(market, buyer, "SCOUT")
    impostor = await join(market, rival, "SCOUT", password=NEW_PASSWORD)
    assert (await language_of(second), await language_of(impostor)) == ("ARABIC", "ENGLISH")
    await impostor.language_set(language="ENGLISH")
    await delivered(ADDRESS)
    await market.anonymous.password_reset_request(email=ADDRESS)
    assert [each["Content-Language"] for each in await delivered(ADDRESS)] == ["ar"]

    await second.language_set(language="ENGLISH")
    assert await language_of(first) == "ENGLISH"


@pytest.mark.parametrize("country", ["ES", "SA"])
@pytest.mark.parametrize(
    "name", ["=?utf-8?q?x=0D=0ABcc:_thief@example.test?=", '<a href="x">{club}</a> ' + "é" * 150]
)
async def test_a_name_stays_text_in_the_subject_and_the_body(
    market, buyer, office, delivered, country, name
):
    club = await market.shadow_club(name, country, contact_email=ADDRESS)
    await bid(buyer, await market.record("Fahad Amin", club))
    (letter,) = await delivered(ADDRESS)
    assert name in letter["Subject"]
    assert name in text_of(letter)
    assert "Bcc" not in letter
    assert all(each.content.isascii() for each in office.received)
    if country == "SA":
        assert re.findall('href="(.*?)"', text_of(letter, "html")) == [f"{PUBLIC_URL}/#/"]
