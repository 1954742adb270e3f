"""The steps that stories about accounts share."""

import asyncio
import re
from collections import defaultdict

from tests.support.client import Answer, Client
from tests.support.market import PASSWORD

ADDRESS = "someone@example.test"
NEW_PASSWORD = "a newer password"
_VIEWER = """{ viewer { id role email hasTotp club { name } professional { name } agent { id name }
    seats { id } apiKeys { name readOnly expiresAt } } }"""


async def viewer_of(client):
    return (await client.query(_VIEWER)).viewer


async def is_refused(client):
    answer = await client.post("{ viewer { id } }")
    return "errors" in answer and answer.errors[0].extensions.code == "UNAUTHENTICATED"


async def holder_of(market, payload):
    """A client with the payload's token, whose id is its seat's."""
    client = Client(market.http, payload.token)
    client.id = (await client.query("{ viewer { id } }")).viewer.id
    return client


async def accept(market, token, password=PASSWORD):
    return await holder_of(
        market, await market.anonymous.invite_accept(token=token, password=password)
    )


async def join(market, inviter, role, password=PASSWORD, email=ADDRESS, **party):
    invited = await inviter.invite_create(email=email, role=role, **party)
    return await accept(market, invited.token, password)


async def sign_in(market, password=PASSWORD, email=ADDRESS, **more):
    return await holder_of(
        market, await market.anonymous.sign_in(email=email, password=password, **more)
    )


async def opens(market, password, email=ADDRESS, **more):
    answer = await market.anonymous.attempt("sign_in", email=email, password=password, **more)
    return answer.token is not None


async def is_void(market, token):
    answer = await market.anonymous.attempt("invite_accept", token=token, password=PASSWORD)
    return [error.code for error in answer.errors] == ["NOT_FOUND"]


async def listed(client, root, selection="email"):
    answer = await client.query(f"{{ found: {root} {{ nodes {{ {selection} }} }} }}")
    return answer.found.nodes


async def emails(client, root):
    return [node.email for node in await listed(client, root)]


async def last_mail(sql, address=ADDRESS, saying=""):
    """Mails that one change sends have no order, so `saying` must tell them apart."""
    query = """SELECT body FROM outbox WHERE address = $1 AND strpos(body, $2) > 0
        ORDER BY due_at DESC FETCH FIRST ROW WITH TIES"""
    (mail,) = await sql.fetch(query, address, saying)
    return mail["body"]


async def mailed_token(sql, address=ADDRESS):
    return re.search(r"mercato_\S+", await last_mail(sql, address, saying="mercato_"))[0]


async def reset_token(market, sql, email=ADDRESS):
    await market.anonymous.password_reset_request(email=email)
    return await mailed_token(sql, email)


async def claim(market, sql, email=ADDRESS, password=PASSWORD, **claimed):
    """Signs up and confirms, and returns the pending claim."""
    await market.anonymous.sign_up(email=email, claim=claimed, evidence="Ring the office.")
    await market.anonymous.sign_up_confirm(token=await mailed_token(sql, email), password=password)
    return (await listed(market.admin, "claims(state: PENDING)", "id"))[-1]


class _Outcomes(Client):
    async def query(self, query, /, **variables):
        answer = await self.post(query, variables)
        if "errors" in answer:
            return defaultdict(lambda: Answer(errors=[answer.errors[0].extensions]))
        return answer.data


async def outcome(client, mutation, **arguments):
    """OK, or the code of the refusal, be it in the payload or at the top."""
    errors = (await _Outcomes(client.http, client.token).attempt(mutation, **arguments)).errors
    return errors[0].code if errors else "OK"


async def in_a_queue(sql, table, id, *calls):
    """Holds a row until every call has begun and either waits or is done, then lets them go."""
    waiting, tasks = "SELECT count(*) FROM pg_locks WHERE NOT granted", []
    async with asyncio.timeout(20), sql.transaction():
        await sql.execute(f"SELECT FROM {table} WHERE id = $1 FOR NO KEY UPDATE", id)
        for call in calls:
            tasks.append(asyncio.create_task(call))
            while await sql.fetchval(waiting) < sum(not task.done() for task in tasks):
                await asyncio.sleep(0.002)
    return await asyncio.gather(*tasks)
