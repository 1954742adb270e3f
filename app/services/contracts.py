"""Use cases on a contract that was signed elsewhere."""

from collections.abc import Callable
from uuid import UUID

from app.domain.dossier import Dossier
from app.domain.negotiation import recording
from app.domain.parties import Actor
from app.domain.refusals import within
from app.domain.tenures import Contract
from app.policies.authority import signed_in
from app.services import rates
from app.services.commands import About, run
from app.services.outcomes import Outcome
from app.services.reads import contracts, professionals
from app.services.sessions import Session


async def record(session: Session, professional_id: UUID, contract: Contract) -> Outcome:
    recording.check_may_record(signed_in(session.actor), contract)
    (person,) = await professionals.by_ids(session, [professional_id])
    if person and not person.is_insider:
        await rates.count_approach(session)

    def decide(dossier: Dossier, actor: Actor) -> Outcome:
        with within("contract"):
            waits = recording.record(dossier, actor, contract) is recording.Recorded.WAITS
        request = recording.request_by(dossier, contract.club_id) if waits else None
        return Outcome(professional_id, result=request.id if request else None)

    return await run(session, About.PERSON, professional_id, decide)


async def answer(
    session: Session, id: UUID, command: Callable[[Dossier, Actor, UUID], None]
) -> Outcome:
    signed_in(session.actor)
    (request,) = await contracts.by_ids(session, [id])

    def decide(dossier: Dossier, actor: Actor) -> Outcome:
        command(dossier, actor, id)
        return Outcome(dossier.person.id)

    clubs = [request.club_id] if request else []
    return await run(session, About.CONTRACT_REQUEST, id, decide, also=clubs)
