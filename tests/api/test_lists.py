"""Every list reads only what its answer uses, and answers as if it had read everything."""

from collections import Counter
from functools import partial
from string import Template
from uuid import UUID

import pytest
from graphql import get_named_type, is_leaf_type, is_object_type

from app.db.selections import ANY
from app.jobs.alerts import send_alerts
from app.schema.execution import USES, Schema
from app.schema.root import schema
from app.services.sessions import Caller, Session, open_session
from tests.api.accounts.steps import claim
from tests.api.after_agreement.steps import transfer
from tests.api.needs.steps import put_forward, seek
from tests.api.webhooks.receiving import URL, hook, queue
from tests.schema.operations import run_reference
from tests.support.market import TODAY, bid, eur, fee

TYPES = schema._schema.type_map
# The type of the rows, who has some, and the way to the list, with @ in place of `first`.
LISTS = [
    ("Agent", "buyer", "agents(@)"),
    ("Application", "seller", "applications(@)"),
    ("Application", "buyer", "need(id: $need) { candidates(@)"),
    ("AuditEntry", "admin", "auditTrail(@)"),
    ("AuditEntry", "admin", "auditTrail(partyId: $buyer, @)"),
    ("Claim", "admin", "claims(@)"),
    ("Club", "buyer", "clubs(@)"),
    ("Competition", "buyer", "competitions(@)"),
    ("ContractRequest", "admin", "contractRequests(@)"),
    ("Deal", "buyer", "deals(@)"),
    ("Delivery", "buyer", "webhookDeliveries(id: $webhook, @)"),
    ("Entry", "buyer", "entries(dealId: $deal, leg: CLUB, @)"),
    ("Event", "buyer", "events(@)"),
    ("Event", "buyer", 'activity(since: "2020-01-01T00:00Z", @)'),
    ("ExchangeRate", "buyer", "exchangeRates(@)"),
    ("Invitation", "buyer", "invitations(@)"),
    ("LedgerPayment", "buyer", "ledger(@)"),
    ("Listing", "buyer", "search { listings(@)"),
    ("Match", "buyer", "needMatches(needId: $need, @)"),
    ("Need", "seller", "needs(@)"),
    ("Notification", "buyer", "notifications(@)"),
    ("Offer", "buyer", "deal(id: $deal) { clubLeg { offers(@)"),
    ("PastTransfer", "buyer", "comparableTransfers(professionalId: $listed, @)"),
    ("Professional", "buyer", "professionals(criteria: {maxAge: 99}, @)"),
    ("Seat", "buyer", "seats(@)"),
    ("ShortlistEntry", "buyer", "shortlist(@)"),
    ("Template", "buyer", "templates(@)"),
]


@pytest.fixture
async def lists(market, sql, admin, seller, buyer, player):
    """For each of the lists, its type and a way to ask it."""
    await market.window()
    await market.agent()
    webhook, need = await hook(buyer, URL), await seek(buyer)
    deal = await transfer(seller, buyer, player)
    listed = await market.person("Teo Marin", seller)
    await seller.listing_publish(professional_id=listed, asking=eur(9))
    await put_forward(seller, need, listed, asking=eur(8))
    await bid(buyer, listed)
    longer = {"clubId": seller.id, "endsOn": "2032-06-30"}
    await seller.contract_record(professional_id=listed, contract=longer)
    await buyer.invite_create(email="scout@example.test", role="SCOUT")
    await buyer.shortlist_add(professional_id=listed, note="Watch him.")
    await buyer.template_create(name="Usual", terms=fee())
    await admin.competition_create(name="League")
    rate = {"base": "GBP", "quote": "EUR", "rate": "1.17", "dated": TODAY, "source": "Bank"}
    await admin.exchange_rates_load(rates=[rate])
    await claim(market, sql, clubId=seller.id)
    await sql.execute(
        """INSERT INTO past_transfer
            (id, professional_id, moved_on, season, fee_amount, value_amount, currency, source_id)
            VALUES (gen_random_uuid(), $1, '2026-07-01', '2026/27', 5, 2e7, 'EUR', '1')""",
        UUID(player.id),
    )
    await send_alerts(market.platform)
    await queue(sql, buyer)
    ids = {"need": need, "buyer": buyer, "webhook": webhook, "deal": deal, "listed": listed}
    tokens = {"admin": admin.token, "seller": seller.token, "buyer": buyer.token}

    found = []
    for kind, viewer, way in LISTS:
        session = await open_session(market.platform, Caller(tokens[viewer]))
        way = Template(way).substitute({name: f'"{each.id}"' for name, each in ids.items()})
        found.append((kind, partial(ask, session, way)))
    return found


async def ask(session, way, selection, first=1, execute=Schema.execute):
    depth = way.count("{ ")
    query = f"{{ {way.replace('@', f'first: {first}')} {{ {selection} }} {'}' * depth} }}"
    answer = await execute(schema, query, {}, session)
    assert answer.errors is None, query
    page = answer.data
    for _ in range(depth + 1):
        (page,) = page.values()
    return page


def narrowing_fields(kind):
    """Those that name what they use of a row. Any other gets all of it."""
    for name, field in kind.fields.items():
        declared = field.extensions["strawberry-definition"]
        if declared.is_basic_field or ANY not in declared.metadata.get(USES, [ANY]):
            below = get_named_type(field.type)
            # A plain field's value may be the row again, or a wrapper of it.
            parts = leaves_of(below) if declared.is_basic_field else []
            yield (
                name,
                name if is_leaf_type(below) else f"{name} {{ __typename {' '.join(parts)} }}",
            )


def leaves_of(kind):
    fields = kind.fields if is_object_type(kind) else {}
    return [n for n, f in fields.items() if is_leaf_type(get_named_type(f.type)) and not f.args]


def test_every_kind_of_list_is_tried():
    kinds = {name.removesuffix("Connection") for name in TYPES if name.endswith("Connection")}
    assert {kind for kind, *_ in LISTS} == kinds


async def test_each_field_of_a_row_answers_alone_as_it_does_from_the_whole_row(lists):
    for kind, ask_for in lists:
        fields = dict(narrowing_fields(TYPES[kind]))
        whole = await ask_for(f"nodes {{ {' '.join(fields.values())} }}", execute=run_reference)
        (row,) = whole["nodes"]
        for name, field in fields.items():
            assert await ask_for(f"nodes {{ {field} }}") == {"nodes": [{name: row[name]}]}, kind


async def test_each_part_of_a_page_answers_alone_and_a_total_reads_no_rows(lists, monkeypatch):
    parts = "edges { cursor }", "pageInfo { hasNextPage endCursor }", "totalCount"
    read, fetch = Counter(), Session.fetch

    async def noting(session, statement, **values):
        rows = await fetch(session, statement, **values)
        read.update(type(row[0] if isinstance(row, tuple) else row) for row in rows)
        return rows

    monkeypatch.setattr(Session, "fetch", noting)
    for kind, ask_for in lists:
        whole = await ask_for(" ".join(parts), execute=run_reference)
        assert [await ask_for(part) for part in parts] == [
            dict([each]) for each in whole.items()
        ], kind
        read.clear()
        rows = (await ask_for("nodes { __typename }", 200))["nodes"]
        for_rows = read.copy()
        read.clear()
        assert await ask_for("totalCount", 200) == {"totalCount": len(rows)}, kind
        # Matches are ranked outside the database.
        assert for_rows - read or kind == "Match", kind
