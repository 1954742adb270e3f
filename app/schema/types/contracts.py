"""Contracts that wait for confirmation."""

from datetime import date, datetime

from strawberry import ID

from app.domain.negotiation.recording import ContractRequestAction
from app.schema.fields import batched, output, plain
from app.schema.types.clubs import Club
from app.schema.types.common import Money, Payload
from app.schema.types.professionals import Professional
from app.services.reads import clubs, contracts, dossiers, professionals


@output
class ContractRequest:
    """A contract that a club has stated, and that he or an admin must confirm. It lapses when he
    leaves the contract that he has now, or gets one."""

    id: ID = plain("Its id. Other terms make a new request.")
    professional: Professional = batched(
        "Whom it is about.", professionals.at_least_named, "professional_id"
    )
    club: Club = batched("The club that states it.", clubs.by_ids, "club_id")
    is_own_club: bool = plain("Whether that club holds him already, so that only `endsOn` moves.")
    asked_at: datetime = plain("When it was stated.")
    starts_on: date | None = plain("Its first day. Not for a club that would lose him.")
    ends_on: date | None = plain("Its last day. Not for a club that would lose him.")
    yearly_salary: Money | None = plain("Gross pay for a year. For his side and that club.")
    release_clause: Money | None = plain("Its release clause. For his side and that club.")
    actions: list[ContractRequestAction] = batched(
        "What is yours to do.", dossiers.contract_request_actions
    )


@output
class ContractRecordPayload(Payload):
    """The answer to putting a contract on file."""

    professional: Professional | None = batched("The person.", professionals.by_ids, "id")
    request: ContractRequest | None = batched(
        "What waits for confirmation, if anything.", contracts.by_ids, "result"
    )
