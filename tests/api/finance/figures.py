"""Asking for figures, and reading them as plain strings."""

from contextlib import asynccontextmanager

from strawberry.utils.str_converters import to_camel_case

from tests.support.client import PROBLEM, SERVED, Answer

MONEY = "{ amount currency }"
RATE = "{ base quote rate dated source }"
POUND = {"base": "GBP", "quote": "EUR", "rate": "1.25", "dated": "2027-01-08", "source": "A bank"}
FOUR_SEASONS = {"startsOn": "2027-07-01", "endsOn": "2031-06-30"}


def sums(names):
    return " ".join(f"{name} {MONEY}" for name in names.split())


def flat(value):
    """With each sum of money as "EUR 1.00"."""
    if isinstance(value, list):
        return list(map(flat, value))
    if not isinstance(value, dict):
        return value
    if value.keys() == {"amount", "currency"}:
        return f"{value['currency']} {value['amount']}"
    return Answer({name: flat(each) for name, each in value.items()})


def rows(objects):
    return [tuple(each.values()) for each in flat(objects)]


def euros(*amounts):
    return tuple(f"EUR {amount:.2f}" for amount in amounts)


async def ask(client, name, selection="", **arguments):
    """The payload of a query that answers as a mutation would."""
    given = {to_camel_case(key): value for key, value in arguments.items()}
    types = SERVED.query_type.fields[name].args
    declared = ", ".join(f"${key}: {types[key].type}" for key in given)
    passed = ", ".join(f"{key}: ${key}" for key in given)
    head = f"query({declared}) {{ {name}({passed})" if given else f"{{ {name}"
    data = await client.query(f"{head} {{ errors {PROBLEM} {selection} }} }}", **given)
    return flat(data[name])


async def answer(client, name, selection, **arguments):
    payload = await ask(client, name, selection, **arguments)
    assert payload.errors == []
    return payload


@asynccontextmanager
async def valued_as_read(sql):
    """Meanwhile no budget relies on the flows that places store."""
    stored = await sql.fetch("SELECT flows_until, deal_id, party_id FROM deal_party")
    await sql.execute("UPDATE deal_party SET flows_until = 'epoch'")
    yield
    await sql.executemany(
        "UPDATE deal_party SET flows_until = $1 WHERE deal_id = $2 AND party_id = $3", stored
    )


async def refusal(client, name, **arguments):
    (error,) = (await ask(client, name, **arguments)).errors
    return error.code, ".".join(error.field or ())


def broken(warnings):
    return [each.rule for each in warnings if each.code == "RULE_WARNING"]


async def previewed(client, terms, **setting):
    """The rules that warn of unsent terms."""
    found = await answer(client, "valuation", f"warnings {PROBLEM}", terms=terms, **setting)
    return broken(found.warnings)


def spell(first, last, name="Academy", **more):
    return {"clubName": name, "startsOn": first, "endsOn": last, **more}


def part(label, percent, of="REMAINDER"):
    return {"label": label, "percent": percent, "of": of}


def line(kind, /, **fields):
    return {kind: {to_camel_case(name): value for name, value in fields.items()}}
