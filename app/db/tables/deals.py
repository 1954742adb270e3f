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

from app.db.columns import Choice, Choices, Document, TermsDocument
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.domain.applications import ApplicationKind
from app.domain.briefs import Brief
from app.domain.criteria import Result
from app.domain.deals import Clause, CloseReason, DealStage, GateState, Route, Sight
from app.domain.milestones import Milestone
from app.domain.negotiation.progress import DealBox
from app.domain.offers import OfferState
from app.domain.strategy import DataType
from app.domain.talks import Concession, Instruction, Talks
from app.domain.words import DealType, Leg, Side

deal = Table(
    "deal",
    metadata,
    key(),
    link("professional_id", "professional", index=True),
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
    Index("current_offers", "deal_id", "leg", postgresql_where="is_current"),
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
    PrimaryKeyConstraint("deal_id", "party_id"),
    Index(None, "party_id", "updated_at", "deal_id"),
    *(
        Index(name, "party_id", *box, "updated_at", "deal_id", postgresql_where=condition)
        for name, box, condition in (
            ("places_in_live_deals", ["box"], "box <> 'FINISHED'"),
            ("places_that_owe_work", [], "owes_until IS NOT NULL"),
            ("places_with_drafts", [], "has_draft"),
        )
    ),
    Index(None, "party_id", "on_record_at", "deal_id", postgresql_where="on_record_at IS NOT NULL"),
)
