"""Steps and readings that the negotiation stories share."""

from contextlib import asynccontextmanager

from tests.support.market import agree, bid, eur, loan, register, wages

LOAN_DATES = {"dealType": "LOAN", "endsOn": "2027-06-30"}
JULY = {"startsOn": "2027-07-01"}
PERMANENT_ONLY = {"dealType": "PERMANENT", "restricted": True}
TWENTY_MILLION_OR_MORE = {"restricted": True, "criteria": {"minValue": eur(20_000_000)}}


def loan_wages(**terms):
    return wages(**{**LOAN_DATES, **terms})


def renewal(amount=1_500_000, **terms):
    return wages(amount, **{"dealType": "RENEWAL", "endsOn": "2032-06-30", **terms})


def codes(problems):
    return [problem.code for problem in problems]


@asynccontextmanager
async def listening(*parties):
    """Yields a mapping that, after the block, holds what each party was told during it."""
    known = {party: len(await party.told()) for party in parties}
    heard = {}
    yield heard
    for party, count in known.items():
        heard[party] = (await party.told())[count:]


async def knows_nothing(party, deal):
    return (await party.deal(deal), await party.inbox(), await party.told()) == (None, [], [])


async def ending(party, deal):
    seen = await party.deal(deal)
    return seen.stage, seen.close_reason


async def missing(party, deal):
    seen = await party.deal(deal, "missing { requirement sides }")
    return {need.requirement: need.sides for need in seen.missing}


async def mail_to(sql, address):
    rows = await sql.fetch("SELECT subject, body FROM outbox WHERE address = $1", address)
    return [f"{row['subject']}\n{row['body']}" for row in rows]


async def audit_of(admin, deal=None, selection="action"):
    """Oldest first."""
    query = (
        f"query($id: ID) {{ auditTrail(dealId: $id, first: 200) {{ nodes {{ {selection} }} }} }}"
    )
    return (await admin.query(query, id=deal and deal.id)).audit_trail.nodes[::-1]


async def publish(lister, person, **details):
    return (await lister.listing_publish(professional_id=person, **details)).listing


async def let_talk(seller, deal):
    return (await seller.consent_give(deal_id=deal, gate="OWNING_CLUB")).deal


async def agreed_fee(seller, buyer, player, terms=None, **options):
    """Returns the accepted club offer."""
    offer = await bid(buyer, player, terms, **options)
    await seller.offer_accept(offer_id=offer)
    return offer


async def lend(market, parent, borrower, player, *lines):
    """A registered loan from today until 30 June, to an English club."""
    await market.window()
    deal = await agree(parent, borrower, player, loan(*lines), loan_wages())
    return await register(borrower, player, deal)
