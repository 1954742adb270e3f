"""Deals, their offers, and each party's place in them."""

from sqlalchemy import (
    Column,
    Date,
    Index,
    Integer,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    text,
)
from sqlalchemy.dialects.postgresql import ExcludeConstraint

from app.db.columns import Choice, Choices, Document, FlowsText, TermsDocument
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.domain.applications import ApplicationKind
from app.domain.briefs import Brief
from app.domain.criteria import Result
from app.domain.deals import Clause, CloseReason, DealStage, GateState, Route, Sight
from app.domain.milestones import Milestone
from app.domain.negotiation.progress import DealBox
from app.domain.offers import OfferState
from app.domain.parties import ADMINS
from app.domain.strategy import DataType
from app.domain.talks import Concession, Instruction, Talks
from app.domain.words import DealType, Leg, Side

deal = Table(
    "deal",
    metadata,
    key(),
    link("professional_id", "professional"),
    link("owning_club_id", "club", optional=True, index=True),
    link("acquiring_club_id", "club", index=True),
    required("opened_by", Choice(Side)),
    required("route", Choice(Route)),
    required("season", Text),
    link("listing_id", "listing", optional=True),
    Column("lister", Choice(Side)),
    link("need_id", "need", optional=True),
    Column("taken_up_from", Choice(ApplicationKind)),
    Column("clause", Choice(Clause)),
    required("stage", Choice(DealStage)),
    required("reached", Choices(Side)),
    Column("approached_at", Instant),
    required("active_at", Instant),
    flag("reminded"),
    Column("invitation_email", Text),
    link("invited_club_id", "club", optional=True),
    flag("frozen"),
    flag("out_of_scope"),
    flag("lister_answered"),
    flag("free_notice_given"),
    required("owner_consent", Choice(GateState)),
    Column("owner_decided_at", Instant),
    required("person_consent", Choice(GateState)),
    Column("person_decided_at", Instant),
    flag("committed"),
    Column("club_signed_at", Instant),
    Column("person_signed_at", Instant),
    Column("filed_at", Instant),
    Column("takes_effect_at", Instant),
    link("agent_of_record_id", "agent", optional=True),
    required("club_milestones", Document(tuple[Milestone, ...]), server_default="[]"),
    required("personal_milestones", Document(tuple[Milestone, ...]), server_default="[]"),
    required("cancellation_by", Choices(Side)),
    required("referred_legs", Choices(Leg)),
    required("disclosed", Choices(DataType), server_default="{}"),
    Column("close_reason", Choice(CloseReason)),
    Column("note", Text),
    Column("note_leg", Choice(Leg)),
    Column("latest_leg", Choice(Leg)),
    Column("club_talks", Document(Talks)),
    Column("personal_talks", Document(Talks)),
    Column("instruction", Document(Instruction)),
    Column("briefs", Document(dict[str, Brief])),
    Column("unanswered_since", Instant),
    required("follow_up_prompts", SmallInteger, server_default="0"),
    Column("warned_of_closing", Instant),
    Column("due_at", Instant),
    # The aggregate derives these. They are stored for reads and for the constraint below.
    Column("deal_type", Choice(DealType)),
    Column("starts_on", Date),
    Column("ends_on", Date),
    required("owner_gate", Choice(GateState)),
    Column("counterparty_until", Instant),
    Index(None, "due_at", postgresql_where="due_at IS NOT NULL"),
    Index(None, "invited_club_id", postgresql_where="invited_club_id IS NOT NULL"),
    Index(None, "need_id", postgresql_where="need_id IS NOT NULL"),
    Index(
        "deals_that_fill_needs",
        *("acquiring_club_id", "need_id"),
        postgresql_where="need_id IS NOT NULL AND stage = 'REGISTERED'",
    ),
    Index(None, "professional_id", "acquiring_club_id"),
    Index("agreed_deals", "acquiring_club_id", postgresql_where="stage = 'AGREED'"),
    Index("disclosing_deals", "professional_id", postgresql_where="disclosed <> '{}'"),
    ExcludeConstraint(
        ("professional_id", "="),
        (text("daterange(starts_on, ends_on, '[]')"), "&&"),
        name="committed_once",
        where="committed",
        deferrable=True,
        initially="DEFERRED",
    ),
)

offer = Table(
    "offer",
    metadata,
    key(),
    link("deal_id", "deal"),
    required("leg", Choice(Leg)),
    Column("number", Integer),
    required("state", Choice(OfferState)),
    required("sent_by", Choice(Side)),
    required("terms", TermsDocument),
    flag("is_current"),
    flag("countering"),
    flag("awaiting_approval"),
    link("replaces_id", "offer", optional=True),
    Column("sent_at", Instant),
    Column("expires_at", Instant),
    Column("seen_at", Instant),
    Column("lapsed_at", Instant),
    Column("answered_at", Instant),
    Column("reason", Text),
    required("policy_results", Document(tuple[Result, ...])),
    Column("concessions", Document(tuple[Concession, ...])),
    flag("automatic"),
    flag("reminded"),
    UniqueConstraint("deal_id", "leg", "number"),
    Index("current_offers", "deal_id", "leg", "number", postgresql_where="is_current"),
    Index("one_open_offer", "deal_id", "leg", unique=True, postgresql_where="state = 'SENT'"),
)

place = Table(
    "deal_party",
    metadata,
    link("deal_id", "deal"),
    required("party_id", Uuid),
    Column("side", Choice(Side)),
    link("mandate_id", "mandate", optional=True),
    required("club_sight", Choice(Sight)),
    required("personal_sight", Choice(Sight)),
    required("box", Choice(DealBox)),
    Column("owes_until", Instant),
    flag("has_draft"),
    Column("on_record_at", Instant),
    required("updated_at", Instant),
    Column("club_arbitrator_id", Uuid),
    Column("personal_arbitrator_id", Uuid),
    required("professional_id", Uuid),
    # His, kept by triggers.
    Column("position", Text),
    flag("on_market"),
    Column("filed_at", Instant),
    Column("flows", FlowsText),
    Column("flows_until", Instant),
    Column("seller_id", Uuid),
    # His, kept by triggers, and only in the admins' places.
    Column("born_on", Date),
    PrimaryKeyConstraint("deal_id", "party_id"),
    Index(None, "party_id", "updated_at", "deal_id"),
    Index(
        "places_in_live_deals",
        *("party_id", "box", "updated_at", "deal_id"),
        postgresql_include=["owes_until"],
        postgresql_where="box <> 'FINISHED'",
    ),
    Index(
        "places_that_owe_work",
        *("party_id", "updated_at", "deal_id"),
        postgresql_where="owes_until IS NOT NULL",
    ),
    # For an agent's totals. Only they name the side, which keeps every other plan off it.
    Index(
        "agents_places",
        "party_id",
        postgresql_include=["mandate_id", "deal_id", "box", "owes_until"],
        postgresql_where="mandate_id IS NOT NULL AND side = 'PROFESSIONAL'",
    ),
    Index("places_with_drafts", "party_id", "updated_at", "deal_id", postgresql_where="has_draft"),
    Index(
        "places_on_the_market",
        *("party_id", "position", "updated_at"),
        postgresql_include=["filed_at", "professional_id", "seller_id"],
        postgresql_where="on_market",
    ),
    Index(
        "places_registered_on_the_market",
        *("party_id", "position", "filed_at"),
        postgresql_include=["updated_at", "born_on", "professional_id"],
        postgresql_where="on_market AND filed_at IS NOT NULL",
    ),
    # By month, so that old deals are passed over and the rest are read in the table's order.
    *(
        Index(
            name,
            *(first, text("date_trunc('month', timezone('UTC', updated_at))")),
            postgresql_include=["updated_at", "born_on", "position", "filed_at", "professional_id"],
            postgresql_where=f"party_id = '{ADMINS}' AND on_market",
        )
        for name, first in (
            ("market_by_seller", "seller_id"),
            ("market_by_birth_year", text("date_part('year', born_on)")),
        )
    ),
    Index(
        "places_in_budgets",
        "party_id",
        postgresql_include=["professional_id", "flows_until", "flows"],
        postgresql_where="flows_until IS NOT NULL",
    ),
)
