"""Queries and mutations on people and their contracts."""

from datetime import date
from functools import partial

from strawberry import ID, Maybe

from app.domain.negotiation import clauses, contracts, permissions
from app.policies.search import MarketSort
from app.schema.fields import Info, asked_page, searching, selected
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection, MoneyInput, as_money
from app.schema.types.listings import CriteriaInput, as_criteria
from app.schema.types.professionals import PermissionPayload, Professional, ProfessionalPayload
from app.schema.types.profiles import ContractInput, ProfileChangesInput, ProfileInput
from app.services import professionals as service
from app.services.commands import About, run_on
from app.services.outcomes import Outcome
from app.services.reads import professionals as reads
from app.services.reads.searching import Search


@query(Professional | None)
async def professional(info: Info, id: ID) -> object:
    """One person."""
    return (await reads.by_ids(info.context, [key(id)], selected(info)))[0]


@searching
@query(Connection[Professional])
async def professionals(
    info: Info,
    text: str | None = None,
    criteria: CriteriaInput | None = None,
    sort: MarketSort | None = None,
    descending: bool | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """People by name and criteria. A name matches whatever its case, accents and word order, and
    despite one slipped letter. Without `sort`: the best matches, or else the newest, first."""
    search = Search(text, as_criteria(criteria), sort, descending)
    return await reads.search(info.context, search, asked_page(info, first, after))


@mutation(ProfessionalPayload)
async def professional_create(
    info: Info, profile: ProfileInput, contract: ContractInput | None = None
) -> Outcome:
    """An admin adds anyone, a club its own people. With no contract he is unattached."""
    return await service.create(info.context, profile.read(), contract.read() if contract else None)


@mutation(ProfessionalPayload)
async def professional_update(
    info: Info, professional_id: ID, changes: ProfileChangesInput
) -> Outcome:
    """His club edits his record, or he does while unattached, or an admin if neither has a seat.
    He can always change his own email and phone."""
    return await service.update(info.context, key(professional_id), changes.read())


@mutation(ProfessionalPayload)
async def professional_confirm(
    info: Info, professional_id: ID, contract: ContractInput | None = None
) -> Outcome:
    """Says where an unconfirmed person stands: under this contract, or with none unattached."""
    signed = contract.read() if contract else None
    command = partial(contracts.confirm_standing, contract=signed)
    clubs = [signed.club_id] if signed else []
    return await run_on(info.context, About.PERSON, key(professional_id), command, clubs)


@mutation(ProfessionalPayload)
async def contract_pay_set(
    info: Info,
    professional_id: ID,
    yearly_salary: Maybe[MoneyInput | None] = None,
    release_clause: Maybe[MoneyInput | None] = None,
) -> Outcome:
    """His club records the pay in a contract that was imported or put on file. What is given
    changes, and null clears it."""
    given = {"yearlySalary": yearly_salary, "releaseClause": release_clause}
    changes = {field: as_money(some.value) for field, some in given.items() if some}
    command = partial(contracts.restate_pay, changes=changes)
    return await run_on(info.context, About.PERSON, key(professional_id), command)


@mutation(ProfessionalPayload)
async def contract_end_propose(info: Info, professional_id: ID) -> Outcome:
    """His club asks to end his contract now. He or an admin must confirm."""
    return await run_on(
        info.context, About.PERSON, key(professional_id), contracts.propose_contract_end
    )


@mutation(ProfessionalPayload)
async def contract_end_confirm(info: Info, professional_id: ID) -> Outcome:
    """He or an admin confirms the early end, and he is unattached."""
    return await run_on(
        info.context, About.PERSON, key(professional_id), contracts.confirm_contract_end
    )


@mutation(ProfessionalPayload)
async def contract_end_decline(info: Info, professional_id: ID) -> Outcome:
    """He, his club or an admin drops the proposal, and the contract runs on."""
    return await run_on(
        info.context, About.PERSON, key(professional_id), contracts.decline_contract_end
    )


@mutation(ProfessionalPayload)
async def release_clause_disclose(
    info: Info, professional_id: ID, club_id: ID, disclosed: bool = True
) -> Outcome:
    """The person shows his own release clause to one club, or takes that back."""
    command = partial(clauses.disclose_release_clause, club_id=key(club_id), shown=disclosed)
    return await run_on(info.context, About.PERSON, key(professional_id), command, [key(club_id)])


@mutation(PermissionPayload)
async def permission_grant(
    info: Info, professional_id: ID, club_ids: list[ID] | None = None, ends_on: date | None = None
) -> Outcome:
    """His club consents in advance to talks with any club, or with those named."""
    clubs = None if club_ids is None else frozenset(key(id) for id in club_ids)
    command = partial(permissions.grant, club_ids=clubs, ends_on=ends_on)
    return await run_on(info.context, About.PERSON, key(professional_id), command, clubs or ())


@mutation(PermissionPayload)
async def permission_revoke(info: Info, id: ID) -> Outcome:
    """His club revokes a permission. Gates that it has granted stay granted."""
    command = partial(permissions.revoke, permission_id=key(id))
    return await run_on(info.context, About.PERMISSION, key(id), command)
