"""Serves the domain's own enumerations, described by their docstrings."""

import strawberry

from app.domain import (
    applications,
    criteria,
    deals,
    journal,
    landmarks,
    lines,
    needs,
    parties,
    people,
    squads,
    strategy,
    talks,
    webhooks,
    words,
)
from app.domain.agents import Availability
from app.domain.claims import ClaimAction, ClaimState
from app.domain.events import EventType
from app.domain.finance.flows import BudgetStage
from app.domain.finance.net import DeductionBase, Gross
from app.domain.language import Language
from app.domain.ledger import Direction, PaymentState
from app.domain.milestones import MilestoneState
from app.domain.negotiation import actions, applying, listing, progress
from app.domain.negotiation.fulfilling import MilestoneAction
from app.domain.negotiation.paying import PaymentAction
from app.domain.negotiation.recording import ContractRequestAction
from app.domain.negotiation.representation import MandateAction
from app.domain.offers import OfferState, RequestState
from app.domain.payments import PayPeriod
from app.domain.refusals import ErrorCode
from app.domain.regulations.book import Rule
from app.domain.reviews import Capacity
from app.domain.terms import Solidarity
from app.policies.search import MarketSort
from app.policies.seat_actions import SeatAction
from app.policies.sections import Section

_SERVED = (
    *(ClaimState, ErrorCode, EventType, MarketSort, OfferState, PayPeriod, RequestState),
    *(actions.DealAction, actions.OfferAction, listing.ListingAction),
    *(applications.ApplicationKind, applications.ApplicationState, needs.NeedState),
    *(applying.ApplicationAction, applying.NeedAction),
    *(actions.LegAction, journal.EntryKind, landmarks.LandmarkKind, talks.NextStep, talks.Step),
    *(criteria.Criterion, criteria.Verdict),
    *(deals.CloseReason, deals.DealStage, deals.GateKind, deals.GateState, deals.Route),
    *(BudgetStage, DeductionBase, Gross, Rule, Solidarity),
    *(Availability, Capacity, Direction),
    *(MilestoneAction, MilestoneState, PaymentAction, PaymentState),
    Language,
    *(lines.PurchaseKind, lines.SellOnBasis),
    *(parties.ActorType, parties.Role, parties.Tier),
    *(people.Fitness, people.Foot, people.ProfileType, people.Standing),
    *(progress.DealBox, progress.Requirement),
    *(squads.DateOrder, squads.DecimalMark, squads.Lookalike),
    *(squads.SquadAction, squads.SquadField),
    *(strategy.Audience, strategy.DataType),
    *(SeatAction, listing.ProfessionalAction, ContractRequestAction, MandateAction),
    *(ClaimAction, Section),
    *(webhooks.DeliveryFault, webhooks.DeliveryState, webhooks.WebhookStop),
    *(words.DealType, words.Leg, words.Side),
)

for _each in _SERVED:
    strawberry.enum(_each, description=_each.__doc__)
