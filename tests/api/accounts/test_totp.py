"""A seat's second factor, checked without the library that serves it."""

import asyncio
import hmac
from base64 import b32decode, b32encode
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.api.accounts.steps import (
    ADDRESS,
    NEW_PASSWORD,
    accept,
    join,
    mailed_token,
    opens,
    outcome,
    reset_token,
    sign_in,
    viewer_of,
)
from tests.support.market import PASSWORD

# RFC 6238, appendix B, for SHA-1: the last six of its eight digits.
RFC_SECRET = b"12345678901234567890"
RFC_CODES = {
    1111111109: "081804",
    1111111111: "050471",
    1234567890: "005924",
    2000000000: "279037",
}


def code_at(secret, seconds):
    digest = hmac.digest(secret, (int(seconds) // 30).to_bytes(8), "sha1")
    start = digest[-1] % 16
    return f"{int.from_bytes(digest[start : start + 4]) % 2**31 % 10**6:06}"


@pytest.fixture
async def code(monkeypatch, clock, scout):
    """Switches the scout's second factor on, and gives the code of so many steps from now."""
    # With a secret by chance, two steps could share a code.
    monkeypatch.setattr("pyotp.random_base32", lambda: b32encode(RFC_SECRET).decode())

    def code(steps=0):
        return code_at(RFC_SECRET, clock.now.timestamp() + 30 * steps)

    await scout.totp_begin(password=PASSWORD)
    await scout.totp_set(enabled=True, password=PASSWORD, code=code())
    clock.advance(minutes=5)
    return code


async def test_the_rfcs_own_codes_sign_in(monkeypatch, market, clock, scout):
    monkeypatch.setattr("pyotp.random_base32", lambda: b32encode(RFC_SECRET).decode())
    await scout.totp_begin(password=PASSWORD)
    clock.now = datetime.fromtimestamp(59, UTC)
    await scout.totp_set(enabled=True, password=PASSWORD, code="287082")
    for seconds, code in RFC_CODES.items():
        clock.now = datetime.fromtimestamp(seconds, UTC)
        assert code_at(RFC_SECRET, seconds) == code
        assert await opens(market, PASSWORD, code=code)


async def test_it_is_on_only_once_a_code_from_the_newest_uri_is_shown(market, clock, scout):
    uris = [urlsplit((await scout.totp_begin(password=PASSWORD)).uri) for _ in "ab"]
    first, second = [b32decode(parse_qs(uri.query)["secret"][0]) for uri in uris]
    assert (uris[1].scheme, uris[1].netloc, len(second)) == ("otpauth", "totp", 20)
    assert first != second
    assert await opens(market, PASSWORD) and not (await viewer_of(scout)).has_totp
    await scout.totp_set(
        enabled=True, password=PASSWORD, code=code_at(second, clock.now.timestamp())
    )
    assert (await viewer_of(scout)).has_totp
    refusal = await market.anonymous.refused.sign_in(email=ADDRESS, password=PASSWORD)
    assert (refusal.code, refusal.field) == ("INVALID", ["code"])


async def test_a_clock_may_drift_one_step_either_way(market, code):
    tried = [await opens(market, PASSWORD, code=code(steps)) for steps in (-2, 2, -1, 0, 1)]
    assert tried == [False, False, True, True, True]


async def test_a_code_works_once_and_no_older_one_after_it(market, code):
    tried = [await opens(market, PASSWORD, code=code(steps)) for steps in (0, 0, -1)]
    assert tried == [True, False, False]


async def test_one_code_sent_ten_times_at_once_opens_one_session(market, code):
    tries = [opens(market, PASSWORD, code=code()) for _ in range(10)]
    assert sum(await asyncio.gather(*tries)) == 1


async def test_a_code_may_hold_spaces_and_nothing_else(market, code):
    for typed in ("", " ", "٠٠٠٠٠٠", code()[:5], code() + "0"):
        assert not await opens(market, PASSWORD, code=typed)
    assert not await opens(market, "not the password", code=code())
    assert await opens(market, PASSWORD, code=f"{code()[:3]} {code()[3:]}")


async def test_switching_it_off_takes_the_password_and_a_code(market, scout, code):
    assert (await scout.refused.totp_begin(password=PASSWORD)).code == "INVALID"
    for password, steps, field in (("not the password", 0, "password"), (PASSWORD, 5, "code")):
        refusal = await scout.refused.totp_set(enabled=False, password=password, code=code(steps))
        assert refusal.field == [field]
    await scout.totp_set(enabled=False, password=PASSWORD, code=code())
    assert await opens(market, PASSWORD)
    assert (
        await outcome(scout, "totp_set", enabled=True, password=PASSWORD, code=code(1)) == "INVALID"
    )


async def test_neither_a_reset_nor_another_seat_gets_round_it(market, sql, buyer, scout, code):
    unguarded = await join(market, buyer, "SCOUT")
    await market.anonymous.password_reset(
        token=await reset_token(market, sql), password=NEW_PASSWORD
    )
    unguarded = await sign_in(market, NEW_PASSWORD, seat_id=unguarded)
    await unguarded.totp_begin(password=NEW_PASSWORD)
    await unguarded.totp_set(enabled=False, password=NEW_PASSWORD, code=code())
    assert not await opens(market, NEW_PASSWORD, seat_id=scout)
    assert await opens(market, NEW_PASSWORD, seat_id=scout, code=code())


async def test_an_owner_who_lost_his_device_is_replaced_by_himself(market, sql, admin, clock):
    club = await market.shadow_club("Newcomers")
    owner = await join(market, admin, "OWNER", club_id=club)
    (secret,) = parse_qs(urlsplit((await owner.totp_begin(password=PASSWORD)).uri).query)["secret"]
    await owner.totp_set(
        enabled=True, password=PASSWORD, code=code_at(b32decode(secret), clock.now.timestamp())
    )
    await admin.club_owner_replace(club_id=club, email=ADDRESS, reason="A lost phone.")
    await accept(market, await mailed_token(sql))
    assert (await viewer_of(await sign_in(market))).role == "OWNER"
