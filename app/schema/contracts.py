"""Putting contracts on file, and confirming them."""

from strawberry import ID

from app.domain.negotiation import recording
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection
from app.schema.types.contracts import ContractRecordPayload, ContractRequest
from app.schema.types.professionals import ProfessionalPayload
from app.schema.types.profiles import ContractInput
from app.services import contracts as service
from app.services.outcomes import Outcome
from app.services.reads import contracts as reads


@query(Connection[ContractRequest])
async def contract_requests(
    info: Info,
    professional_id: ID | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """The contracts that wait for confirmation and concern you, oldest first. Admins read all."""
    page = asked_page(info, first, after)
    return await reads.waiting(info.context, key(professional_id), page)


@mutation(ContractRecordPayload)
async def contract_record(info: Info, professional_id: ID, contract: ContractInput) -> Outcome:
    """A club corrects its contract with him, or states one that is not on file. What is left out
    stays. Taking him from another club waits for his or an admin's confirmation. If he has a seat,
    so do attaching him and moving his last day."""
    return await service.record(info.context, key(professional_id), contract.read())


@mutation(ProfessionalPayload)
async def contract_request_confirm(info: Info, id: ID) -> Outcome:
    """He or an admin confirms the contract, which ends any that he has with another club. Only an
    admin sets aside one that was agreed here."""
    return await service.answer(info.context, key(id), recording.confirm)


@mutation(ProfessionalPayload)
async def contract_request_decline(info: Info, id: ID) -> Outcome:
    """He, his club, the club that asks or an admin drops the request."""
    return await service.answer(info.context, key(id), recording.decline)
