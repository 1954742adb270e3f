"""Use cases on exchange rates, regulations, competitions and deductions."""

from dataclasses import asdict
from uuid import UUID, uuid4

from app.db import tables
from app.db.database import Transaction
from app.db.dossiers import entry_rows
from app.db.rows import delete_row, insert_row, row_exists, update_row, upsert_rows
from app.domain.countries import clean_country
from app.domain.finance.exchange import ExchangeRate, checked_rates, pair_of
from app.domain.finance.net import Deduction, checked_deductions
from app.domain.inputs import clean_name
from app.domain.journal import Entry, EntryKind
from app.domain.parties import Actor, Role
from app.domain.refusals import not_found
from app.domain.regulations.book import Regulation
from app.domain.words import Leg
from app.policies.authority import check_admin, side_for_deductions, signed_in
from app.services.accounts.membership import lock_party
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.reads import deals, regulations
from app.services.sessions import Session


async def load_rates(session: Session, rates: list[ExchangeRate]) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        rows = [
            asdict(each) | {"pair": pair_of(each.base, each.quote)} for each in checked_rates(rates)
        ]
        # In one order, two loads at once cannot deadlock.
        rows.sort(key=lambda row: (row["pair"], row["dated"]))
        await upsert_rows(tx, tables.exchange_rate, ("pair", "dated"), rows)
        return Outcome(result=len(rows), detail=f"{len(rows)} rates")

    return await change(session, work)


async def _check_competition(tx: Transaction, id: UUID | None) -> None:
    if id and not await row_exists(tx, tables.competition, id):
        raise not_found("competition", "competitionId")


async def set_regulation(session: Session, wanted: Regulation) -> Outcome:
    check_admin(signed_in(session.actor))
    book = await regulations.book(session)

    async def work(tx: Transaction, _: Actor) -> Outcome:
        await _check_competition(tx, wanted.competition_id)
        version = book.amended(wanted, wanted.starts_on or session.now.date())
        row = asdict(version) | {"id": (id := uuid4())}
        await upsert_rows(tx, tables.regulation, ("rule", "competition_id", "starts_on"), [row])
        figures = "".join(f", {name} {value}" for name, value in wanted.figures.items())
        state = "on" if version.enabled else "off"
        return Outcome(id, detail=f"{version.rule} {state} from {version.starts_on}{figures}")

    return await change(session, work)


async def delete_regulation(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        if not await delete_row(tx, tables.regulation, id):
            raise not_found("regulation", "id")
        return Outcome(id)

    return await change(session, work)


async def create_competition(session: Session, name: str, country: str | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        code = clean_country(country, "country") if country else None
        competition = {"id": (id := uuid4()), "name": clean_name(name), "country": code}
        await insert_row(tx, tables.competition, competition)
        return Outcome(id)

    return await change(session, work)


async def set_competition(session: Session, club_id: UUID, competition_id: UUID | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        await lock_party(tx, Role.OWNER, club_id, "clubId")
        await _check_competition(tx, competition_id)
        await update_row(tx, tables.club, club_id, {"competition_id": competition_id})
        return Outcome(club_id)

    return await change(session, work)


async def set_deductions(
    session: Session, deal_id: UUID, leg: Leg, deductions: list[Deduction]
) -> Outcome:
    """It tells nobody, and is no activity on the deal."""
    signed_in(session.actor)
    (deal,) = await deals.by_ids(session, [deal_id])
    if deal is None:
        raise not_found("deal", "dealId")

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        row = {"deal_id": deal_id, "leg": leg, "side": side_for_deductions(actor, deal.side, leg)}
        entries = {"entries": checked_deductions(deductions)}
        await upsert_rows(tx, tables.deductions, tuple(row), [row | entries])
        if deductions:
            worked_out = Entry(
                id=uuid4(),
                deal_id=deal_id,
                leg=leg,
                kind=EntryKind.NET_STATEMENT,
                by_side=deal.side,
                by_role=actor.role,
                at=session.now,
            )
            await tx.write(*entry_rows([worked_out]))
        return Outcome(deal_id=deal_id)

    return await change(session, work)
