"""No operation, from any seat, ends in a 500 or a masked error.

The full run: FUZZ_CASES=10000 python3 run.py test tests/fuzz -s
"""

import os
import sys
from collections import Counter
from functools import partial
from itertools import cycle
from math import ceil
from random import Random

import httpx
import pytest

from benchmarks.limits.target import capped_server
from tests.fuzz.cases import generate, made_plausible, with_outcome
from tests.fuzz.cast import ROLES, Cast, instant
from tests.support.client import SERVED
from tests.support.market import Market

CASES = int(os.environ.get("FUZZ_CASES", "180"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))
# Deals end and seats are removed as the run goes on, so the market is set up again and again.
CASES_PER_CAST = 400
OPERATIONS = len(SERVED.query_type.fields) + len(SERVED.mutation_type.fields)


@pytest.fixture
def target(tmp_path):
    if sys.platform != "linux":
        pytest.skip("Capping a server's memory needs Linux.")
    with capped_server(tmp_path) as target:
        yield target


@pytest.fixture
async def market(target):
    url = f"http://127.0.0.1:{target.server.port}"
    async with httpx.AsyncClient(base_url=url, timeout=30, trust_env=False) as http:
        market = Market(http, target.admin_key)
        await market.window(instant(-10), instant(10))
        yield market


async def send(case, role, cast, random):
    """Returns the operation as it was sent, and the response."""
    kind, root = case.operation.label.split(".")
    story, share = random.choice(cast.stories), random.choice([0, 0.7, 0.9, 1, 1])
    query = made_plausible(case.body, partial(cast.plausible, story, root), share, random)
    query = with_outcome(query) if kind == "Mutation" else query
    client = cast.client(role, story)
    token = client.token
    if token and root == "signOut":
        spare = await client.post('mutation { apiKeyCreate(name: "spare") { token } }')
        token = spare.data.api_key_create.token if "data" in spare else token
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return query, await client.http.post("/graphql", json={"query": query}, headers=headers)


def outcome_of(response, root):
    answer = response.json()
    codes = [error["extensions"]["code"] for error in answer.get("errors", ())]
    if response.status_code >= 500 or "INTERNAL" in codes:
        return "FAULT"
    field = (answer.get("data") or {}).get(root)
    refusals = field.get("outcome", ()) if isinstance(field, dict) else ()
    return next(iter(codes + [refusal["code"] for refusal in refusals]), "done")


async def test_no_operation_ends_in_a_server_error(market, tmp_path):
    random, url = Random(SEED), f"{market.http.base_url}/graphql"
    cases = list(zip(generate(url, ceil(CASES / OPERATIONS), SEED), cycle(ROLES)))
    random.shuffle(cases)
    outcomes, by_role, done, faults, sent = Counter(), Counter(), Counter(), [], set()
    for at, (case, role) in enumerate(cases):
        if at % CASES_PER_CAST == 0:
            print(f"{at} of {len(cases)}", flush=True)
            cast = await Cast.gather(market, tmp_path / "mail")
        query, response = await send(case, role, cast, random)
        if response.status_code == 401 and role != "anonymous":  # An earlier case took the seat.
            cast = await Cast.gather(market, tmp_path / "mail")
            query, response = await send(case, role, cast, random)
            assert response.status_code != 401, query
        kind, root = case.operation.label.split(".")
        outcome = outcome_of(response, root)
        sent.add((role, query))
        outcomes[kind, outcome] += 1
        if outcome == "FAULT":
            faults.append(f"{role}: {query}\n{response.text[:500]}")
            print(faults[-1], flush=True)
        elif outcome == "done":
            by_role[role] += 1
            done[root] += kind == "Mutation"

    print(f"\n{len(cases)} cases, {len(sent)} distinct: {sorted(outcomes.items())}")
    print(f"Done by role: {dict(by_role)}")
    print(f"Never done: {[name for name in SERVED.mutation_type.fields if not done[name]]}")
    assert not faults, "\n\n".join(sorted(faults, key=len)[:20])
    assert set(by_role) == set(ROLES)
    assert outcomes["Mutation", "done"] > len(cases) / 50, "too few got past the first checks"
