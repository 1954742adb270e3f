"""Reading applications, and what the viewer can do with them and with needs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import among, as_tuple, statement
from app.domain.applications import Application, ApplicationState
from app.domain.criteria import Criterion, Facts
from app.domain.dossier import Dossier
from app.domain.matching import misses_required
from app.domain.needs import Need
from app.domain.negotiation import applying
from app.domain.negotiation.applying import ApplicationAction, Candidate, NeedAction
from app.policies.deals import deals as deals_view
from app.policies.needs import applications
from app.policies.views import Viewer
from app.services.reads import deals, exchange, facts, needs, own_people
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.reads.deals import DealRow
from app.services.reads.dossiers import settled, unless_read_only
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@statement(Application)
def _among(viewer: Viewer, field: str) -> ClauseElement:
    return rows_among(applications(viewer), Application, field)


async def by_ids(session: Session, ids: Ids) -> list[Application | None]:
    return await one_each(session, _among(session.viewer, "id"), ids)


@cache
def _ranking(viewer: Viewer) -> Pager[Application]:
    view = applications(viewer)
    keys = [view["shortfall"], view["applied_at"], view["id"]]
    filters = [view.value("is_candidate"), view.value("state") != ApplicationState.WITHDRAWN.value]
    return Pager(view, Application, "RANK", keys, filters=filters, parent="need_id")


async def candidates(
    session: Session, rows: Sequence[Need], request: PageRequest
) -> list[Page[Application]]:
    return await _ranking(session.viewer).page_each(session, [row.id for row in rows], request)


@cache
def _own(viewer: Viewer) -> Pager[Application]:
    view = applications(viewer, own_only=True)
    keys = [view["applied_at"], view["id"]]
    return Pager(view, Application, "APPLICATIONS", keys, descending=True)


async def own(session: Session, request: PageRequest) -> Page[Application]:
    return await _own(session.viewer).page(session, request)


@statement(as_tuple)
def _taken_up(viewer: Viewer) -> ClauseElement:
    view = deals_view(viewer)
    person, need = view.value("professional_id"), view.value("need_id")
    found = view.select(need, person, view.value("taken_up_from"), view.value("id"))
    return found.where(among(person), need.is_not(None)).order_by(view.value("updated_at"))


async def deals_of(session: Session, rows: Sequence[Application]) -> list[DealRow | None]:
    found = await session.fetch(_taken_up(session.viewer), ids={r.professional_id for r in rows})
    latest = {tuple(origin): id for *origin, id in found}
    ids = [latest.get((row.need_id, row.professional_id, row.kind)) for row in rows]
    return await deals.by_ids(session, ids)


async def seen_by_clubs(
    session: Session, ids: Collection[UUID], tested: Iterable[Criterion] = Criterion
) -> dict[UUID, Facts]:
    rows = await facts.of_people(facts.as_any_club(session), ids, tested)
    seen = {row.id: facts.facts_of(row) for row in rows}
    return {id: seen.get(id, {}) for id in ids}


async def as_candidates(
    session: Session, dossiers: Collection[Dossier], seen: Mapping[UUID, Facts]
) -> list[Candidate]:
    ids = [dossier.person.id for dossier in dossiers]
    reading = _among(session.viewer, "professional_id")
    earlier = await many_each(session, reading, ids, attrgetter("professional_id"))
    return [
        Candidate(dossier, seen[dossier.person.id], his)
        for dossier, his in zip(dossiers, earlier, strict=True)
    ]


@unless_read_only
async def need_actions(session: Session, rows: Sequence[Need]) -> list[list[NeedAction]]:
    actor = session.actor
    clients = await own_people.nominable(session)
    rates = await exchange.rates_for(session, *(row.criteria for row in rows)) if clients else []
    asked = [list(row.criteria.tests(rates)) for row in rows] if clients else []
    required = {test.criterion for tests in asked for test in tests if test.required}
    seen = await seen_by_clubs(session, clients, required)
    fitting = [[id for id in seen if not misses_required(tests, seen[id])] for tests in asked]
    represented: list[Candidate] = []

    async def actions_with(ids: set[UUID]) -> list[list[NeedAction]]:
        dossiers = await settled(session, ids, set()) if ids else {}
        represented.extend(await as_candidates(session, dossiers.values(), seen))
        return [
            applying.need_actions(row, actor, represented, rates) if actor else [] for row in rows
        ]

    # A dossier is costly, and the first who fits a need usually decides it.
    found = await actions_with(first := {id for ids in fitting for id in ids[:1]})
    undecided = (
        ids for ids, its in zip(fitting, found, strict=False) if NeedAction.NOMINATE not in its
    )
    others = {id for ids in undecided for id in ids} - first
    return await actions_with(others) if others else found


@unless_read_only
async def actions(session: Session, rows: Sequence[Application]) -> list[list[ApplicationAction]]:
    actor = session.actor
    dossiers = await settled(session, [row.professional_id for row in rows], set())
    answered = await needs.by_ids(session, [row.need_id for row in rows])
    return [
        applying.application_actions(dossiers[row.professional_id], actor, row, need)
        if actor
        else []
        for row, need in zip(rows, answered, strict=True)
    ]
