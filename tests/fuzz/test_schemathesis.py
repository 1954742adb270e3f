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
CASES_PER_CAST = 200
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


async def spare_key(client):
    """The case may sign out with it. None once the client's own key or seat has been revoked."""
    answer = await client.post('mutation { apiKeyCreate(name: "fuzz") { token } }')
    return answer.get("data") and answer.data.api_key_create.token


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
            cast = await Cast.gather(market, tmp_path / "mail")
        while True:
            story = random.choice(cast.stories)
            token = None if role == "anonymous" else await spare_key(cast.client(role, story))
            if token or role == "anonymous":
                break
            cast = await Cast.gather(market, tmp_path / "mail")
        kind, root = case.operation.label.split(".")
        share = random.choice([0, 0.7, 0.9, 1, 1])
        query = made_plausible(case.body, partial(cast.plausible, story, root), share, random)
        query = with_outcome(query) if kind == "Mutation" else query
        headers = {"authorization": f"Bearer {token}"} if token else {}
        response = await market.http.post("/graphql", json={"query": query}, headers=headers)
        outcome = outcome_of(response, root)
        sent.add((role, query))
        outcomes[kind, outcome] += 1
        if outcome == "FAULT":
            faults.append(f"{role}: {query}\n{response.text[:500]}")
        elif outcome == "done":
            by_role[role] += 1
            done[root] += kind == "Mutation"

    print(f"\n{len(cases)} cases, {len(sent)} distinct: {sorted(outcomes.items())}")
    print(f"Done by role: {dict(by_role)}")
    print(f"Never done: {[name for name in SERVED.mutation_type.fields if not done[name]]}")
    assert not faults, "\n\n".join(sorted(faults, key=len)[:20])
    assert set(by_role) == set(ROLES)
    assert outcomes["Mutation", "done"] > len(cases) / 50, "too few got past the first checks"
