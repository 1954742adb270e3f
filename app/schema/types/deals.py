"""Deals, their legs and offers, and events."""

from datetime import date, datetime
from functools import partial
from typing import Any

from strawberry import ID

from app.domain import valuation as valuing
from app.domain.deals import CloseReason, DealStage, GateState, Route
from app.domain.events import EventType
from app.domain.finance.net import Gross
from app.domain.journal import EntryKind
from app.domain.negotiation.actions import DealAction, LegAction, OfferAction
from app.domain.negotiation.progress import DealBox, Requirement
from app.domain.offers import OfferState, RequestState
from app.domain.reviews import Capacity
from app.domain.strategy import DataType
from app.domain.talks import Step
from app.domain.term_sheet.composing import STATUSES
from app.domain.words import DealType, Leg, Side
from app.schema.fields import Info, at_now, batch_field, batched, computed, output, paged, plain
from app.schema.operations import key
from app.schema.types.agents import Agent
from app.schema.types.briefs import Brief
from app.schema.types.clubs import Club
from app.schema.types.common import Connection, Payload, UserError
from app.schema.types.finance import (
    Deduction,
    ExchangeRateInput,
    NetStatement,
    SolidarityEstimate,
    YearlyCost,
    as_rates,
)
from app.schema.types.journal import Concession, Entry, Landmark, Procedure
from app.schema.types.listings import CriterionResult, Listing
from app.schema.types.milestones import Milestone
from app.schema.types.needs import Application, Need
from app.schema.types.payments import AgreedAddOn, LedgerPayment
from app.schema.types.professionals import Professional
from app.schema.types.reviews import Review
from app.schema.types.term_sheets import TermSheet, read_term_sheets
from app.schema.types.terms import Terms, TermsChange, Valuation
from app.services.reads import (
    agents,
    applications,
    clubs,
    deals,
    dossiers,
    finance,
    headlines,
    journal,
    listings,
    milestones,
    needs,
    offers,
    payments,
    professionals,
    regulations,
    reviews,
    talks,
)


async def _changes_since(root: Any, info: Info, offer_id: ID) -> Any:
    return await offers.changes_since(info.context, root, key(offer_id))


async def _net_statement(root: Any, info: Info, of: Gross = Gross.GUARANTEED) -> Any:
    return await finance.net_statements(info.context, root, of)


async def _yearly_cost(
    root: Any, info: Info, currency: str | None = None, rates: list[ExchangeRateInput] | None = None
) -> Any:
    return await finance.yearly_costs(info.context, root, currency, as_rates(rates))


@output
class Offer:
    """One proposal on one leg."""

    id: ID = plain("Its id. Editing a draft gives it a new one.")
    deal: "Deal" = batched("Its deal.", deals.by_ids, "deal_id")
    leg: Leg = plain("Its leg.")
    number: int | None = plain("Its place in the leg, from 1. Null for a draft.")
    state: OfferState = at_now("Where it stands now.", "state_at")
    awaiting_approval: bool = plain("Whether this draft waits for one of the club's owners.")
    sent_by: Side = plain("The side that wrote it.")
    terms: Terms = plain("What it proposes.")
    valuation: Valuation = computed(
        "What it is worth.", lambda row: valuing.Valuation(row.terms, row.leg)
    )
    replaces: "Offer | None" = batched("The offer before it.", offers.by_ids, "replaces_id")
    changes: list[TermsChange] = batched("How it differs from that one.", offers.changes_in)
    changes_since: list[TermsChange] | None = batch_field(
        "How it differs from another offer of its leg. Null for any other id.", _changes_since
    )
    net_statement: NetStatement = batch_field(
        "Its value less your side's `deductions` on this leg.", _net_statement
    )
    solidarity: SolidarityEstimate | None = batched(
        "For a player's move between countries, on the club leg.", regulations.solidarity_of_offers
    )
    rule_warnings: list[UserError] = batched(
        "What the regulations say of it now, as far as you can see.", regulations.of_offers
    )
    policy_results: list[CriterionResult] = plain("How it fared against the listing's policy.")
    concessions: list[Concession] = computed(
        "What it gives up, and for what.", lambda row: row.concessions or ()
    )
    automatic: bool = plain("Whether a standing brief wrote it.")
    sent_at: datetime | None = plain("When it was sent.")
    expires_at: datetime | None = plain("From this instant it can no longer be answered.")
    seen_at: datetime | None = plain("When the receiving side marked it as seen.")
    lapsed_at: datetime | None = plain("When its acceptance stopped counting.")
    reason: str | None = plain("Why it was rejected, or why the draft was returned.")
    actions: list[OfferAction] = batched("What you can do now.", dossiers.offer_actions)


@output
class Request:
    """One leg of a deal. The side that is not part of it sees its state only."""

    id: ID = plain("Its id.")
    state: RequestState | None = at_now("Null while it holds drafts only.", "state_at")
    latest_offer: Offer | None = plain("The latest that was sent.")
    draft: Offer | None = plain("Your side's draft. A side keeps one on each leg.")
    deductions: list[Deduction] = batched("Your side's own, in order.", finance.deductions_on)
    offers: Connection[Offer] = paged("Those that were sent, oldest first.", offers.histories)
    entries: Connection[Entry] = paged(
        "What was said on it, with your side's own advice, oldest first.", journal.of_legs
    )
    concessions: Connection[Entry] = paged(
        "The ledger, oldest first.", partial(journal.of_legs, kind=EntryKind.CONCESSION)
    )
    unread_count: int = batched("What the other side said since your mark.", talks.unread_counts)
    open_questions: list[Entry] = batched("Either side's, oldest first.", talks.open_questions)
    procedure: Procedure | None = batched("What both sides agreed.", talks.procedures)
    proposed_procedure: Procedure | None = batched("What one side proposes.", talks.proposals)
    in_arbitration: bool = batched("Whether it is before its arbitrator.", talks.in_arbitration)
    verdict: Entry | None = batched("The arbitrator's.", journal.verdicts)
    brief: Brief | None = batched("Your side's, or your listing's once it counters.", talks.briefs)
    actions: list[LegAction] = batched("What you can do now.", dossiers.leg_actions)


@output
class Gate:
    """A consent that the deal needs besides accepted offers."""

    state: GateState = plain("Where it stands.")
    decided_at: datetime | None = plain("When it was granted or refused.")
    reason: str | None = plain("Why it was refused, for the sides of the refuser's leg.")


@output
class Missing:
    """Something that the deal still needs."""

    requirement: Requirement = plain("What.")
    sides: list[Side] = plain("Whose move it is. Two sides: either, as far as you can see.")


@output
class InstructionChoice:
    """Arguments that `instructionGive` takes now."""

    step: Step = plain("What the agent would do.")
    offer_id: ID | None = plain("The offer that the step names, if it names one.")


@output
class Deal:
    """A possible move, as your side may see it."""

    id: ID = plain("Its id.")
    headline: str = batched("One sentence for your side, by `Accept-Language`.", headlines.of_deals)
    route: Route = plain("How it came about.")
    season: str = plain("The season in which it was opened.")
    stage: DealStage = plain("How far it has come.")
    box: DealBox = plain("Where it sits in your inbox.")
    deal_type: DealType | None = plain("The accepted personal offer's, else the latest offer's.")
    starts_on: date | None = plain("That offer's start date.")
    loan_ends_on: date | None = plain("That offer's end date, for a loan.")
    side: Side | None = plain("Your side. Null for an admin.", name="viewerSide")
    close_reason: CloseReason | None = plain("Why it closed.")
    note: str | None = plain("The reason given for ending it, or for asking to.", name="closeNote")
    frozen: bool = plain("Whether its listing was withdrawn.")
    is_trayed: bool = plain("Whether the bid lies in the lister's tray.", name="outOfScope")
    professional: Professional = batched(
        "Who would move.", professionals.at_least_named, "professional_id", joinable=True
    )
    person_has_seat: bool | None = plain(
        "False if the deal has reached him and he has yet to be invited.",
        name="professionalHasSeat",
    )
    owning_club: Club | None = batched(
        "Who held him at the start.", clubs.by_ids, "owning_club_id", joinable=True
    )
    acquiring_club: Club = batched(
        "Who would get him.", clubs.by_ids, "acquiring_club_id", joinable=True
    )
    agent: Agent | None = batched("His agent, once he is reached.", agents.by_ids, "agent_id")
    club_leg: Request | None = batched(
        "Null until it has a sent offer or a draft of your side's.",
        partial(offers.requests, leg=Leg.CLUB),
        "id",
        joinable=True,
    )
    personal_leg: Request | None = batched(
        "Null until it has a sent offer or a draft of your side's.",
        partial(offers.requests, leg=Leg.PERSONAL),
        "id",
        joinable=True,
    )
    owning_club_gate: Gate = plain("The owning club's consent.")
    professional_gate: Gate = plain("The person's consent.")
    missing: list[Missing] = batched(
        "What it needs for agreement or registration.", dossiers.missing
    )
    disclosed: list[DataType] = computed(
        "What was disclosed to this deal. For the discloser and the acquiring club.",
        lambda row: sorted(row.disclosed or ()),
    )
    yearly_cost: YearlyCost | None = batch_field(
        "For the acquiring club, from the open or accepted offers, by default in the currency of "
        "the personal terms. Null without the contract's dates, or without a rate that it needs.",
        _yearly_cost,
    )
    has_term_sheet: bool = computed(
        "Whether there is a `termSheet`.", lambda row: row.stage in STATUSES
    )
    term_sheet: TermSheet | None = batch_field(
        "Null unless it is agreed or registered. In `language`, else by `Accept-Language`. "
        "As a PDF: `GET /deals/{id}/term-sheet.pdf`.",
        read_term_sheets,
    )
    landmarks: list[Landmark] = batched("In order.", journal.landmarks_of, "id")
    approvals: list[Entry] = batched(
        "Once agreed: the consents, and the acceptances on the legs that you read.",
        journal.approvals,
        "id",
    )
    signed_by: list[Side] = plain("Who has recorded that the contract is signed.")
    cancellation_asked_by: list[Side] = plain("Who asks to cancel the agreed deal.")
    earliest_registration_on: date | None = batched(
        "For an agreed deal, the first day on which it can be registered.", dossiers.registrable_on
    )
    filed_at: datetime | None = plain("When its registration was filed.")
    milestones: list[Milestone] = batched(
        "From agreement, those on the legs that you read, by due date.", milestones.of_deals, "id"
    )
    add_ons: list[AgreedAddOn] = batched(
        "While it is registered, those on the legs that you read.", payments.add_ons, "id"
    )
    payments: Connection[LedgerPayment] = paged(
        "From registration, those on the legs that you read, by due date.", payments.of_deals
    )
    reviewable: list[Capacity] = batched("Whom you can review now.", reviews.reviewable, "id")
    reviews: list[Review] = batched("Those by you and about you.", reviews.of_deals, "id")
    next_deadline_at: datetime | None = batched(
        "The earliest expiry of an open offer that you read.", offers.next_deadlines, "id"
    )
    actions: list[DealAction] = batched("What you can do now.", dossiers.deal_actions)
    instruction_choices: list[InstructionChoice] = batched(
        "What you can instruct your agent to do now.", dossiers.instruction_choices
    )
    updated_at: datetime = plain("The last activity that your side knows of.")


@output
class DealPayload(Payload):
    """The answer to an action on a deal."""

    warnings: list[UserError] = batched(
        "What to know about a change that was made, the regulations' warnings included.",
        regulations.with_outcomes,
    )
    deal: Deal | None = batched("The deal as it stands, also if refused.", deals.by_ids, "deal_id")


@output
class OfferPayload(DealPayload):
    """The answer to an action on an offer."""

    offer: Offer | None = batched("The new offer, else the named one.", offers.by_ids, "offer_id")


@output
class EntryPayload(DealPayload):
    """The answer to writing in a deal's journal."""

    entry: Entry | None = batched("What was written.", journal.by_ids, "id")


@output
class Event:
    """Something that your party was told."""

    cursor: str = plain("Subscribe or page after it to get what follows. It never expires.")
    type: EventType = plain("What happened.")
    at: datetime = plain("When.")
    headline: str = batched("One sentence, by `Accept-Language`.", headlines.of_events)
    professional: Professional = batched(
        "Whom it is about.", professionals.at_least_named, "professional_id"
    )
    leg: Leg | None = plain("The leg that it is about.")
    deal: Deal | None = batched("The deal as it stands now.", deals.by_ids, "deal_id")
    offer: Offer | None = batched("The offer as it stands now.", offers.by_ids, "offer_id")
    entry: Entry | None = batched("What was written.", journal.by_ids, "entry_id")
    application: Application | None = batched(
        "The application as it stands now.", applications.by_ids, "application_id"
    )
    listing: Listing | None = batched(
        "An alert's listing.", listings.by_ids, "listing_id", joinable=True
    )
    need: Need | None = batched("An alert's need.", needs.by_ids, "need_id")
