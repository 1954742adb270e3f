"""Steps and readings that the stories about bargaining share."""

from app.services.accounts.credentials import create_admin_key
from tests.support.client import Client, File


async def leg_of(viewer, deal, selection, leg="clubLeg"):
    return (await viewer.deal(deal, f"{leg} {{ {selection} }}"))[leg]


async def said(viewer, deal, selection="kind text", leg="clubLeg"):
    found = await leg_of(viewer, deal, f"entries {{ nodes {{ {selection} }} }}", leg)
    return [tuple(entry.values()) for entry in found.entries.nodes]


async def landmarks(viewer, deal):
    found = await viewer.deal(deal, "landmarks { kind count }")
    return [(mark.kind, mark.count) for mark in found.landmarks]


async def values(viewer, deal, leg="clubLeg"):
    selection = "offers { nodes { valuation { guaranteed { amount } } } }"
    offers = (await leg_of(viewer, deal, selection, leg)).offers.nodes
    return [float(offer.valuation.guaranteed.amount) for offer in offers]


async def latest(viewer, deal, leg="clubLeg"):
    selection = "latestOffer { id automatic sentBy state deal { id } }"
    return (await leg_of(viewer, deal, selection, leg)).latest_offer


async def arbitrator(market, name="The Panel"):
    email = f"{name.replace(' ', '').lower()}@example.test"
    admin = Client(market.http, await create_admin_key(market.platform, email))
    admin.id = (await admin.arbitrator_set(name=name)).arbitrator.id
    return admin


async def agree_procedure(proposer, other, deal, judge, leg="CLUB", **limit):
    await proposer.procedure_propose(deal_id=deal, leg=leg, arbitrator_id=judge, **limit)
    proposed = await leg_of(other, deal, "proposedProcedure { id }", f"{leg.lower()}Leg")
    await other.procedure_agree(deal_id=deal, leg=leg, procedure_id=proposed.proposed_procedure)


async def add_document(sender, deal, leg="CLUB", name="medical.pdf", content=b"%PDF"):
    return (await sender.document_add(deal_id=deal, leg=leg, name=name, file=File(content))).entry


async def download(viewer, entry):
    headers = {"authorization": f"Bearer {viewer.token}"} if viewer.token else {}
    return await viewer.http.get(f"/documents/{entry.id}", headers=headers)


def brief(ideal, walk_away, rounds=4, **more):
    bounds = {"ideal": str(ideal), "walkAway": str(walk_away), "rounds": rounds}
    return {"dealType": "PERMANENT", "currency": "EUR", **bounds, **more}
