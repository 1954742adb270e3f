"""Secrets about accounts: seats, keys, invitations, claims, mandates and settings."""

import re

from tests.worlds.pivots import ADDRESS, WORDS
from tests.worlds.secret import only_when_varied, secret
from tests.worlds.viewers import ADMINS, AUDITOR, dealers, staff

# Generated operations know the viewer's password, and must not know this one.
_PASSWORD = "another long password"


async def _seat(cast, inviter, email, role, **party):
    invited = await inviter.invite_create(email=email, role=role, **party)
    await cast.anonymous.invite_accept(token=invited.token, password=_PASSWORD)


@secret(ADMINS, "suitor", "seats")
@only_when_varied
async def that_an_address_is_known(cast):
    await _seat(cast, cast.suitor, ADDRESS, "SCOUT")


@secret(ADMINS | {"seller_owner"}, "seller", "seats")
@only_when_varied
async def a_colleagues_seat(cast):
    await _seat(cast, cast.seller, "colleague@example.test", "NEGOTIATOR")


@secret(ADMINS, "close_club", "professionals")
@only_when_varied
async def that_he_has_a_seat(cast):
    await _seat(cast, cast.admin, "spare@example.test", "PROFESSIONAL", professional_id=cast.spare)


@secret(AUDITOR | {"seller_negotiator"}, "seller_negotiator", "viewer")
@only_when_varied
async def a_colleagues_key(cast):
    await cast.seller_negotiator.api_key_create(name=WORDS[1])


@secret(AUDITOR | {"seller_negotiator"}, "seller_negotiator", "notifications")
@only_when_varied
async def what_a_colleague_has_read(cast):
    await cast.seller_negotiator.notifications_mark_read()


@secret(AUDITOR | {"seller_negotiator"}, "seller_negotiator", "digest")
@only_when_varied
async def a_colleagues_digest_and_language(cast):
    await cast.seller_negotiator.query("mutation { digestSet(interval: HOURS_6) { __typename } }")
    await cast.seller_negotiator.language_set(language="ARABIC")


@secret(AUDITOR | {"rival_owner"}, "rival", "invitations")
@only_when_varied
async def a_clubs_invitation(cast):
    await cast.rival.invite_create(email=ADDRESS, role="SCOUT")


@secret(ADMINS, "admin", "invitations")
@only_when_varied
async def an_admins_invitation(cast):
    await cast.admin.invite_create(email=ADDRESS, role="OWNER", club_id=cast.outsider)


@secret(ADMINS, "admin", "claims")
@only_when_varied
async def a_claim_on_a_club(cast):
    email = "claimant@example.test"
    await cast.anonymous.sign_up(email=email, claim={"clubId": cast.seller.id}, evidence=WORDS[1])
    mail = await cast.sql.fetchval("SELECT body FROM outbox WHERE address = $1", email)
    token = re.search(r"mercato_\w+", mail)[0]
    await cast.anonymous.sign_up_confirm(token=token, password=_PASSWORD)


@secret(AUDITOR, "auditor", "auditTrail")
@only_when_varied
async def an_unconfirmed_claim(cast):
    await cast.anonymous.sign_up(email=ADDRESS, claim={"professionalId": cast.player.id})


@secret(ADMINS | dealers("rival"), "spare_agent", "viewer")
@only_when_varied
async def that_he_has_an_agent(cast):
    proposed = await cast.lent.mandate_propose(
        professional_id=cast.lent, agent_id=cast.spare_agent, ends_on="2028-06-30"
    )
    await cast.spare_agent.mandate_confirm(id=proposed.mandate)


@secret(AUDITOR | {"player", "other_agent"}, "player", "viewer")
@only_when_varied
async def that_another_agent_courts_him(cast):
    await cast.other_agent.mandate_propose(
        professional_id=cast.player, agent_id=cast.other_agent, ends_on="2028-06-30"
    )


@secret(AUDITOR | staff("rival"), "rival", "viewer")
@only_when_varied
async def a_clubs_settings(cast):
    await cast.rival.visibility_set(data_type="SALARY", audience="CLUBS")
    await cast.rival.approval_set(enabled=True)


@secret(AUDITOR | {"seller_owner"}, "seller", "webhooks")
@only_when_varied
async def a_clubs_webhook(cast):
    await cast.seller.webhook_create(url="https://hooks.example.test/seller")
