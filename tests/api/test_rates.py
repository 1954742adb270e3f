"""Past a rate limit the answer is 429, with the time to wait."""

from contextlib import AsyncExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from app.domain.rates import parse_limits
from app.services.platform import open_platform
from app.web.app import build_app
from tests.api.accounts.steps import reset_token
from tests.support.market import PASSWORD, bid, fee
from tests.support.serving import client_of

VIEWER = "{ viewer { id } }"
SIGN_IN = 'mutation {{ signIn(email: "{}", password: "{}") {{ token }} }}'


@pytest.fixture
async def server(platform, database_url, clock):
    """Starts another server on the same database, and gives a way to call it from an address."""
    async with AsyncExitStack() as stack:

        async def start(limits):
            opening = open_platform(database_url, clock, parse_limits(limits))
            app = build_app(await stack.enter_async_context(opening))

            async def call(query, token=None, address="192.0.2.1"):
                headers = {"authorization": f"Bearer {token}"} if token else {}
                async with client_of(app, address) as http:
                    return await http.post("/graphql", json={"query": query}, headers=headers)

            return call

        yield start


@pytest.fixture
def limit(platform):
    yield lambda limits: platform.limit_rates(parse_limits(limits))
    platform.limit_rates(None)


async def statuses(times, call, *arguments, **options):
    return [(await call(*arguments, **options)).status_code for _ in range(times)]


async def test_each_credential_has_its_own_allowance(server, clock, seller, buyer):
    call = await server("credential=2/minute")
    clock.set("2027-01-10T13:00:15+00:00")
    assert await statuses(2, call, VIEWER, seller.token) == [200, 200]
    refused = await call(VIEWER, seller.token)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "45")
    assert refused.json()["errors"] == [
        {
            "message": "The limit is 2 requests with one credential per minute. Try again in 45 s.",
            "extensions": {"code": "RATE_LIMITED", "retryAfter": 45},
        }
    ]
    assert await statuses(1, call, VIEWER, buyer.token) == [200]
    clock.advance(seconds=45)
    assert await statuses(1, call, VIEWER, seller.token) == [200]


async def test_anonymous_callers_and_bad_tokens_count_by_address(server, seller):
    call = await server("anonymous=2/minute")
    assert await statuses(3, call, VIEWER, "guess") == [401, 401, 429]
    assert await statuses(1, call, VIEWER) == [429]
    assert await statuses(1, call, VIEWER, seller.token) == [200]
    assert await statuses(1, call, VIEWER, address="192.0.2.2") == [200]


async def test_an_ipv6_network_is_one_address(server):
    call = await server("anonymous=1/minute")
    addresses = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "a:proxy")
    answers = [(await call(VIEWER, address=each)).status_code for each in addresses]
    assert answers == [200, 429, 200, 200, 200]


@pytest.mark.parametrize("email", ["user0@example.test", "unknown@example.test"])
async def test_guesses_at_one_account_count_across_servers_and_addresses(
    server, clock, seller, email
):
    one, other = await server("account=2/hour"), await server("account=2/hour")
    assert await statuses(1, one, SIGN_IN.format(email, "wrong")) == [200]
    guess = SIGN_IN.format(email.upper(), PASSWORD)
    assert await statuses(2, other, guess, address="192.0.2.2") == [200, 429]
    assert await statuses(1, one, VIEWER, seller.token) == [200]
    clock.advance(hours=1)
    assert await statuses(3, one, guess) == [200, 200, 429]


async def test_aliases_do_not_multiply_the_guesses_from_one_address(server):
    call = await server("sign_in=2/minute")
    tries = (f'a{n}: signIn(email: "{n}@x.test", password: "x") {{ token }}' for n in range(3))
    refused = await call(f"mutation {{ {' '.join(tries)} }}")
    assert (refused.status_code, refused.json()["errors"][0]["path"]) == (429, ["a2"])


async def test_a_flood_of_resets_is_stopped_and_locks_nobody_out(server, seller):
    call = await server("account=1/hour")
    reset = 'mutation { passwordResetRequest(email: "user0@example.test") { errors { code } } }'
    assert await statuses(2, call, reset) == [200, 429]
    assert (await call(SIGN_IN.format("user0@example.test", PASSWORD))).json()["data"]["signIn"][
        "token"
    ]


async def test_a_reset_lifts_the_lock_that_a_strangers_guesses_put_on(market, limit, seller, sql):
    limit("account=2/hour")
    signing_in = {"email": "user0@example.test", "password": PASSWORD}
    for _ in range(2):
        await market.anonymous.refused.sign_in(**signing_in | {"password": "a guess"})
    with pytest.raises(AssertionError, match="RATE_LIMITED"):
        await market.anonymous.sign_in(**signing_in)
    token = await reset_token(market, sql, signing_in["email"])
    await market.anonymous.password_reset(token=token, password=PASSWORD)
    assert (await market.anonymous.sign_in(**signing_in)).token


async def test_new_approaches_are_limited_and_deals_under_way_go_on(
    market, limit, buyer, rival, player, leaver
):
    colleague = await market.staff(buyer, "NEGOTIATOR")
    limit("approach=1/hour")
    offer = await bid(buyer.under("key"), player)
    with pytest.raises(AssertionError, match="RATE_LIMITED"):
        await bid(colleague, leaver)
    assert (await bid(buyer.under("key"), player)).id == offer.id
    await buyer.offer_revise(offer_id=offer, terms=fee(11))
    await bid(rival, leaver)
    assert await buyer.inbox() == [offer.deal.id]


async def test_a_socket_shares_its_credentials_allowance(limit, seller):
    limit("credential=1/day")
    async with seller.subscribe(after=None) as stream:
        assert (await stream.message()).payload[0].extensions.code == "RATE_LIMITED"
    with pytest.raises(ConnectionClosed, match="1013"):
        async with seller.subscribe(after=None):
            pass


async def test_limits_can_be_switched_off(server):
    assert parse_limits(" OFF ") is None
    call = await server("off")
    assert set(await statuses(35, call, SIGN_IN.format("a@x.test", "x"))) == {200}
