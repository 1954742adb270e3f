"""Reading the regulations, and what they say of terms, from no more than the viewer sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.domain.finance import solidarity
from app.domain.finance.solidarity import SolidarityEstimate
from app.domain.lines import AgentFee
from app.domain.offers import Offer
from app.domain.refusals import Refusal
from app.domain.regulations import checks
from app.domain.regulations.book import Regulation, Rule, RuleBook
from app.domain.regulations.cases import Case, Entrant, PastMove, Player
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import Leg
from app.policies import people
from app.policies.finance import past_moves
from app.policies.market import REGULATIONS
from app.policies.views import Viewer
from app.services.outcomes import Outcome
from app.services.reads import clubs, deals, exchange, offers, professionals
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.sessions import Session


@statement(Regulation)
def _amendments() -> ClauseElement:
    return REGULATIONS.rows(Regulation)


async def book(session: Session) -> RuleBook:
    return RuleBook(await session.fetch(_amendments()))


async def by_ids(session: Session, ids: Ids) -> list[Regulation | None]:
    versions = {each.id: each for each in (await book(session)).versions if each.id}
    return [versions.get(id) if id else None for id in ids]


@statement(Player)
def _players(viewer: Viewer) -> ClauseElement:
    return rows_among(people.people(viewer), Player)


@statement(Player)
def _squads(viewer: Viewer, on_loan_only: bool) -> ClauseElement:
    view = people.squads(viewer)
    members = rows_among(view, Player, "squad_id")
    return members.where(view["loan_club_id"].is_known) if on_loan_only else members


@statement(PastMove)
def _past_moves(viewer: Viewer) -> ClauseElement:
    return rows_among(past_moves(viewer), PastMove, "professional_id")


@dataclass(frozen=True, slots=True)
class Subject:
    """Terms, and whom they are about. The person is one whom the viewer may at least name."""

    terms: Terms
    leg: Leg
    professional_id: UUID | None = None
    owning_club_id: UUID | None = None
    acquiring_club_id: UUID | None = None


async def _subjects(session: Session, rows: Sequence[Offer]) -> list[Subject]:
    found = await deals.by_ids(session, [row.deal_id for row in rows])
    return [
        Subject(
            row.terms, row.leg, deal.professional_id, deal.owning_club_id, deal.acquiring_club_id
        )
        if deal
        else Subject(row.terms, row.leg)
        for row, deal in zip(rows, found, strict=True)
    ]


async def _cases(session: Session, subjects: Sequence[Subject]) -> list[Case]:
    ids = [each.professional_id for each in subjects]
    seen = await one_each(session, _players(session.viewer), ids)
    named = await professionals.names(
        session, [None if row else id for id, row in zip(ids, seen, strict=True)]
    )
    club_ids = [id for each in subjects for id in (each.owning_club_id, each.acquiring_club_id)]
    entrants: dict[UUID | None, Entrant] = {
        row.id: Entrant(row.id, row.country, row.competition_id)
        for row in await clubs.by_ids(session, club_ids)
        if row
    }
    return [
        Case(
            each.terms,
            each.leg,
            session.now.date(),
            player or (Player(name.id, name.profile_type) if name else Player()),
            entrants.get(each.owning_club_id),
            entrants.get(each.acquiring_club_id),
        )
        for each, player, name in zip(subjects, seen, named, strict=True)
    ]


async def _add_squads(session: Session, cases: list[Case], rules: RuleBook) -> None:
    buys = [case for case in cases if checks.counts_acquirers_squad(case, rules)]
    loans = [case for case in cases if checks.counts_loans(case, rules)]
    whole = {case.acquirer.id for case in buys if case.acquirer}
    loans_only = {id for case in loans for id in case.club_ids} - whole
    # During a loan between two of the clubs, he is read twice.
    players: dict[UUID | None, Player] = {}
    for ids, on_loan_only in ((whole, False), (loans_only, True)):
        if ids:
            members = await session.fetch(_squads(session.viewer, on_loan_only), ids=ids)
            players |= {each.id: each for each in members}
    for case in (*buys, *loans):
        ours = case.club_ids
        case.squads = [
            each for each in players.values() if {each.club_id, each.loan_club_id} & ours
        ]


async def _add_history(session: Session, cases: list[Case], rules: RuleBook) -> None:
    ids, viewer = [case.person.id for case in cases], session.viewer
    moves = await many_each(session, _past_moves(viewer), ids, attrgetter("professional_id"))
    await _add_squads(session, cases, rules)
    wanted = [
        (case.terms.currency, [checks.THRESHOLD_CURRENCY] if case.terms.lines_of(AgentFee) else [])
        for case in cases
    ]
    converters = await exchange.converters(session, wanted, session.now.date())
    for case, his, converter in zip(cases, moves, converters, strict=True):
        case.past_moves, case.converter = his, converter


async def warnings(session: Session, subjects: Sequence[Subject]) -> list[list[Refusal]]:
    if not subjects:
        return []
    rules, cases = await book(session), await _cases(session, subjects)
    await _add_history(session, cases, rules)
    return [checks.warnings(case, rules) for case in cases]


async def of_offers(session: Session, rows: Sequence[Offer]) -> list[list[Refusal]]:
    return await warnings(session, await _subjects(session, rows))


async def with_outcomes(session: Session, outcomes: Sequence[Outcome]) -> list[list[Refusal]]:
    """A change's own warnings, then the rules'. Read after commit, they hold no lock."""
    answers = []
    for outcome in outcomes:
        readable = list(filter(None, await offers.by_ids(session, outcome.offers_to_check)))
        found = {each.message: each for its in await of_offers(session, readable) for each in its}
        answers.append([*outcome.warnings, *found.values()])
    return answers


async def solidarity_of(
    session: Session, subjects: Sequence[Subject]
) -> list[SolidarityEstimate | None]:
    rules = await book(session)

    def estimate(case: Case) -> SolidarityEstimate | None:
        figures, person = checks.figures_for(case, rules, Rule.SOLIDARITY), case.person
        if not (figures and case.leg is Leg.CLUB and case.is_between_countries):
            return None
        worth = Valuation(case.terms, case.leg)
        return solidarity.estimate(worth, person.born_on, person.training, figures, case.today)

    return [estimate(case) for case in await _cases(session, subjects)]


async def solidarity_of_offers(
    session: Session, rows: Sequence[Offer]
) -> list[SolidarityEstimate | None]:
    return await solidarity_of(session, await _subjects(session, rows))
