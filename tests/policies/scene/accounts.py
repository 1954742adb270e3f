"""Keys, seats, invitations and claims in each state, at the academy and the hidden club."""

import pyotp

from tests.api.accounts.steps import claim
from tests.support.market import PASSWORD

SHARED = "shared@example.test"


async def add_to(stage):
    for add in (_keys, _seats, _agents, _invitations, _claims):
        await add(stage)


async def _keys(stage):
    owner = stage["academy"]
    await owner.api_key_create(name="lasting")
    await owner.api_key_create(name="brief", read_only=True, expires_at="2027-01-12T00:00Z")
    await owner.api_key_revoke(id=(await owner.api_key_create(name="revoked")).api_key)


async def _seats(stage):
    """One address has four seats. An inviter took one of them up with a password of his own."""
    await stage.add_staff("dismissed", "academy", "OWNER", email=SHARED)
    await stage["dismissed"].invite_create(email="orphaned@example.test", role="SCOUT")
    await stage["academy"].seat_remove(seat_id=stage.seat_id("dismissed"))
    await stage.add_staff("first_seat", "academy", "SCOUT", email=SHARED)
    await stage.add_staff("second_seat", "hidden", "NEGOTIATOR", email=SHARED)
    await stage.add_staff("planted_seat", "rival", "SCOUT", email=SHARED, password="the inviter's")
    uri = (await stage["second_seat"].totp_begin(password=PASSWORD)).uri
    code = pyotp.parse_uri(uri).at(stage.platform.clock.now)
    await stage["second_seat"].totp_set(enabled=True, password=PASSWORD, code=code)


async def _agents(stage):
    stage.keep("uninvited", (await stage.admin.agent_create(name="uninvited")).agent)
    await stage.add_agent("struck_off")
    removal = "UPDATE seat SET removed_at = created_at WHERE id = $1"
    await stage.sql.execute(removal, stage.seat_id("struck_off"))


async def _invitations(stage):
    academy = stage["academy"]
    await academy.invite_create(email="revoked@example.test", role="SCOUT")
    (revoked,) = (await academy.query("{ invitations { nodes { id } } }")).invitations.nodes
    await academy.invite_revoke(id=revoked)
    await stage["hidden"].invite_create(email="elsewhere@example.test", role="SCOUT")
    # As one that is older than the column.
    await stage.sql.execute("UPDATE invitation SET invited_by = NULL WHERE email ^@ 'elsewhere'")
    await stage.admin.club_owner_replace(
        club_id=academy, email="successor@example.test", reason="Sold."
    )
    await academy.invite_create(email="invited@example.test", role="NEGOTIATOR")


async def _claims(stage):
    club_id = stage["outside"].id
    await stage.anonymous.sign_up(email="unconfirmed@example.test", claim={"clubId": club_id})
    rejected = await claim(stage, stage.sql, "rejected@example.test", clubId=club_id)
    await stage.admin.claim_reject(id=rejected, reason="No proof.")
    await claim(stage, stage.sql, "pending@example.test", clubId=club_id)
