"""Create the market"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


POSITIONS = {
    "GK": "Goalkeeper",
    "CB": "Centre-back",
    "LB": "Left-back",
    "RB": "Right-back",
    "DM": "Defensive midfield",
    "CM": "Central midfield",
    "AM": "Attacking midfield",
    "LM": "Left midfield",
    "RM": "Right midfield",
    "LW": "Left winger",
    "RW": "Right winger",
    "SS": "Second striker",
    "CF": "Centre-forward",
    "DF": "Defender",
    "MF": "Midfielder",
    "FW": "Forward",
}

GUARDS = (
    """CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0] USING ERRCODE = 'integrity_constraint_violation'; END $$""",
    """CREATE TRIGGER sent_terms_never_change BEFORE UPDATE ON offer FOR EACH ROW
    WHEN (OLD.number IS NOT NULL AND
        (OLD.terms, OLD.deal_id, OLD.leg, OLD.number, OLD.sent_by, OLD.sent_at, OLD.expires_at)
        IS DISTINCT FROM
        (NEW.terms, NEW.deal_id, NEW.leg, NEW.number, NEW.sent_by, NEW.sent_at, NEW.expires_at))
    EXECUTE FUNCTION refuse('The terms of a sent offer never change.')""",
    """CREATE TRIGGER offers_are_kept BEFORE DELETE OR TRUNCATE ON offer
    EXECUTE FUNCTION refuse('Offers are never deleted.')""",
    """CREATE TRIGGER route_never_changes BEFORE UPDATE OF route ON deal
    EXECUTE FUNCTION refuse('The route of a deal never changes.')""",
    """CREATE TRIGGER audit_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit
    EXECUTE FUNCTION refuse('The audit trail is append-only.')""",
)


def upgrade() -> None:
    op.execute("CREATE EXTENSION IF NOT EXISTS btree_gist")
    create_tables()
    for guard in GUARDS:
        op.execute(guard)
    op.execute("INSERT INTO market_settings (id) VALUES (gen_random_uuid())")
    positions = sa.table("playing_position", sa.column("code", sa.Text), sa.column("name", sa.Text))
    op.bulk_insert(positions, [{"code": code, "name": name} for code, name in POSITIONS.items()])


def create_tables() -> None:
    op.create_table(
        "agent",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("licence_number", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("agent_pkey")),
    )
    op.create_table(
        "app_user",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("salt", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("app_user_pkey")),
        sa.UniqueConstraint("email", name=op.f("app_user_unique_email")),
    )
    op.create_table(
        "audit",
        sa.Column("number", sa.BigInteger(), sa.Identity(always=True), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("seat_id", sa.Uuid(), nullable=True),
        sa.Column("deal_id", sa.Uuid(), nullable=True),
        sa.Column("subject_id", sa.Uuid(), nullable=True),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("number", name=op.f("audit_pkey")),
    )
    op.create_index(
        op.f("audit_by_deal_id_number"),
        "audit",
        ["deal_id", "number"],
        unique=False,
        postgresql_where="deal_id IS NOT NULL",
    )
    op.create_table(
        "competition",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("country", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.Column("source_id", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("competition_pkey")),
        sa.UniqueConstraint("source_id", name=op.f("competition_unique_source_id")),
    )
    op.create_table(
        "event",
        sa.Column("party_id", sa.Uuid(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("deal_id", sa.Uuid(), nullable=True),
        sa.Column("offer_id", sa.Uuid(), nullable=True),
        sa.Column("leg", sa.Text(), nullable=True),
        sa.Column("by_side", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("party_id", "number", name=op.f("event_pkey")),
    )
    op.create_table(
        "event_counter",
        sa.Column("party_id", sa.Uuid(), nullable=False),
        sa.Column("head", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("party_id", name=op.f("event_counter_pkey")),
    )
    op.create_table(
        "invitation",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("party_id", sa.Uuid(), nullable=False),
        sa.Column("by_admin", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("accepted_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("invitation_pkey")),
        sa.UniqueConstraint("token_hash", name=op.f("invitation_unique_token_hash")),
    )
    op.create_table(
        "market_settings",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column(
            "barred_from_approaching", sa.ARRAY(sa.Text()), server_default="{}", nullable=False
        ),
        sa.Column("offer_days", sa.SmallInteger(), server_default="7", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("market_settings_pkey")),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("attempts", sa.SmallInteger(), server_default="0", nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("outbox_pkey")),
    )
    op.create_index(op.f("outbox_by_due_at"), "outbox", ["due_at"], unique=False)
    op.create_table(
        "playing_position",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code", name=op.f("playing_position_pkey")),
    )
    op.create_table(
        "registration_window",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("opens_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("registration_window_pkey")),
    )
    op.create_index(
        op.f("registration_window_by_country"), "registration_window", ["country"], unique=False
    )
    op.create_table(
        "club",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sort_name", sa.Text(collation="C"), nullable=False),
        sa.Column("search_keys", postgresql.TSVECTOR(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("competition_id", sa.Uuid(), nullable=True),
        sa.Column("contact_email", sa.Text(), nullable=True),
        sa.Column("is_member", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "approval_required", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.Column("profile_audience", sa.Text(), server_default="PUBLIC", nullable=False),
        sa.Column("listing_audience", sa.Text(), server_default="CLUBS", nullable=False),
        sa.Column("contract_audience", sa.Text(), server_default="CLUBS", nullable=False),
        sa.Column("valuation_audience", sa.Text(), server_default="CLUBS", nullable=False),
        sa.Column("contact_audience", sa.Text(), server_default="COUNTERPARTY", nullable=False),
        sa.Column("salary_audience", sa.Text(), server_default="NOBODY", nullable=False),
        sa.Column("medical_audience", sa.Text(), server_default="NOBODY", nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["competition_id"], ["competition.id"], name=op.f("club_competition_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("club_pkey")),
        sa.UniqueConstraint("source_id", name=op.f("club_unique_source_id")),
    )
    op.create_index(
        op.f("club_by_search_keys"), "club", ["search_keys"], unique=False, postgresql_using="gin"
    )
    op.create_index(op.f("club_by_sort_name_id"), "club", ["sort_name", "id"], unique=False)
    op.create_table(
        "professional",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sort_name", sa.Text(collation="C"), nullable=False),
        sa.Column("search_keys", postgresql.TSVECTOR(), nullable=False),
        sa.Column("profile_type", sa.Text(), nullable=False),
        sa.Column("born_on", sa.Date(), nullable=True),
        sa.Column("position", sa.Text(), nullable=True),
        sa.Column("nationalities", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("foot", sa.Text(), nullable=True),
        sa.Column("height_cm", sa.SmallInteger(), nullable=True),
        sa.Column("value_amount", sa.Numeric(), nullable=True),
        sa.Column("value_currency", sa.Text(), nullable=True),
        sa.Column("email", sa.Text(), nullable=True),
        sa.Column("vouched", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("has_seat", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("profile_audience", sa.Text(), server_default="PUBLIC", nullable=False),
        sa.Column("listing_audience", sa.Text(), server_default="CLUBS", nullable=False),
        sa.Column("contract_audience", sa.Text(), server_default="CLUBS", nullable=False),
        sa.Column("valuation_audience", sa.Text(), server_default="CLUBS", nullable=False),
        sa.Column("contact_audience", sa.Text(), server_default="COUNTERPARTY", nullable=False),
        sa.Column("salary_audience", sa.Text(), server_default="NOBODY", nullable=False),
        sa.Column("medical_audience", sa.Text(), server_default="NOBODY", nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("source_id", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["position"], ["playing_position.code"], name=op.f("professional_position_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("professional_pkey")),
        sa.UniqueConstraint("source_id", name=op.f("professional_unique_source_id")),
    )
    op.create_index(
        op.f("professional_by_born_on_id"), "professional", ["born_on", "id"], unique=False
    )
    op.create_index(
        op.f("professional_by_created_at_id"), "professional", ["created_at", "id"], unique=False
    )
    op.create_index(
        op.f("professional_by_search_keys"),
        "professional",
        ["search_keys"],
        unique=False,
        postgresql_using="gin",
    )
    op.create_index(
        op.f("professional_by_sort_name_id"), "professional", ["sort_name", "id"], unique=False
    )
    op.create_index(
        op.f("professional_by_value_currency_value_amount_id"),
        "professional",
        ["value_currency", "value_amount", "id"],
        unique=False,
    )
    op.create_table(
        "seat",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Uuid(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("party_id", sa.Uuid(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["app_user.id"], name=op.f("seat_user_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("seat_pkey")),
        sa.UniqueConstraint("user_id", "party_id", name=op.f("seat_unique_user_id_party_id")),
    )
    op.create_index(op.f("seat_by_party_id"), "seat", ["party_id"], unique=False)
    op.create_table(
        "credential",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("seat_id", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"], name=op.f("credential_seat_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("credential_pkey")),
        sa.UniqueConstraint("token_hash", name=op.f("credential_unique_token_hash")),
    )
    op.create_index(op.f("credential_by_seat_id"), "credential", ["seat_id"], unique=False)
    op.create_table(
        "listing",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), nullable=True),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("asking_amount", sa.Numeric(), nullable=True),
        sa.Column("asking_currency", sa.Text(), nullable=True),
        sa.Column("policy", postgresql.JSONB(), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("withdrawn_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["club_id"], ["club.id"], name=op.f("listing_club_id_fkey")),
        sa.ForeignKeyConstraint(
            ["professional_id"], ["professional.id"], name=op.f("listing_professional_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("listing_pkey")),
    )
    op.create_index(
        op.f("listing_by_asking_currency_asking_amount_id"),
        "listing",
        ["asking_currency", "asking_amount", "id"],
        unique=False,
        postgresql_where="withdrawn_at IS NULL",
    )
    op.create_index(
        op.f("listing_by_professional_id"), "listing", ["professional_id"], unique=False
    )
    op.create_index(
        op.f("listing_by_published_at_id"),
        "listing",
        ["published_at", "id"],
        unique=False,
        postgresql_where="withdrawn_at IS NULL",
    )
    op.create_index(
        "one_active_listing",
        "listing",
        ["professional_id", "club_id"],
        unique=True,
        postgresql_nulls_not_distinct=True,
        postgresql_where="withdrawn_at IS NULL",
    )
    op.create_table(
        "mandate",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("agent_id", sa.Uuid(), nullable=False),
        sa.Column(
            "proposed_by_agent", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.Column("ends_on", sa.Date(), nullable=False),
        sa.Column("may_answer", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("may_consent", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("confirmed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("until_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["agent_id"], ["agent.id"], name=op.f("mandate_agent_id_fkey")),
        sa.ForeignKeyConstraint(
            ["professional_id"], ["professional.id"], name=op.f("mandate_professional_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("mandate_pkey")),
    )
    op.create_index(op.f("mandate_by_agent_id"), "mandate", ["agent_id"], unique=False)
    op.create_index(
        op.f("mandate_by_professional_id"), "mandate", ["professional_id"], unique=False
    )
    op.create_table(
        "past_transfer",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("moved_on", sa.Date(), nullable=False),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("from_club_id", sa.Uuid(), nullable=True),
        sa.Column("to_club_id", sa.Uuid(), nullable=True),
        sa.Column("from_club_name", sa.Text(), nullable=True),
        sa.Column("to_club_name", sa.Text(), nullable=True),
        sa.Column("fee_amount", sa.Numeric(), nullable=True),
        sa.Column("value_amount", sa.Numeric(), nullable=True),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["from_club_id"], ["club.id"], name=op.f("past_transfer_from_club_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["professional_id"],
            ["professional.id"],
            name=op.f("past_transfer_professional_id_fkey"),
        ),
        sa.ForeignKeyConstraint(
            ["to_club_id"], ["club.id"], name=op.f("past_transfer_to_club_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("past_transfer_pkey")),
        sa.UniqueConstraint("source_id", name=op.f("past_transfer_unique_source_id")),
    )
    op.create_index(
        op.f("past_transfer_by_professional_id"), "past_transfer", ["professional_id"], unique=False
    )
    op.create_table(
        "permission",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), nullable=False),
        sa.Column("club_ids", sa.ARRAY(sa.Uuid()), nullable=False),
        sa.Column("ends_on", sa.Date(), nullable=True),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["club_id"], ["club.id"], name=op.f("permission_club_id_fkey")),
        sa.ForeignKeyConstraint(
            ["professional_id"], ["professional.id"], name=op.f("permission_professional_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("permission_pkey")),
    )
    op.create_index(
        op.f("permission_by_professional_id"), "permission", ["professional_id"], unique=False
    )
    op.create_table(
        "deal",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("owning_club_id", sa.Uuid(), nullable=True),
        sa.Column("acquiring_club_id", sa.Uuid(), nullable=False),
        sa.Column("opened_by", sa.Text(), nullable=False),
        sa.Column("route", sa.Text(), nullable=False),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("listing_id", sa.Uuid(), nullable=True),
        sa.Column("lister", sa.Text(), nullable=True),
        sa.Column("clause", sa.Text(), nullable=True),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("reached", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("approached_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("active_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("reminded", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("invitation_email", sa.Text(), nullable=True),
        sa.Column("invited_club_id", sa.Uuid(), nullable=True),
        sa.Column("frozen", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("out_of_scope", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("lister_answered", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "free_notice_given", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.Column("owner_consent", sa.Text(), nullable=False),
        sa.Column("owner_decided_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("person_consent", sa.Text(), nullable=False),
        sa.Column("person_decided_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("committed", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("club_signed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("person_signed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("filed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("takes_effect_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("cancellation_by", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("referred_legs", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("close_reason", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("note_leg", sa.Text(), nullable=True),
        sa.Column("latest_leg", sa.Text(), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("deal_type", sa.Text(), nullable=True),
        sa.Column("starts_on", sa.Date(), nullable=True),
        sa.Column("ends_on", sa.Date(), nullable=True),
        sa.Column("owner_gate", sa.Text(), nullable=False),
        sa.Column("counterparty_until", sa.DateTime(timezone=True), nullable=True),
        postgresql.ExcludeConstraint(
            (sa.column("professional_id"), "="),
            (sa.text("daterange(starts_on, ends_on, '[]')"), "&&"),
            where=sa.text("committed"),
            deferrable=True,
            initially="DEFERRED",
            using="gist",
            name="committed_once",
        ),
        sa.ForeignKeyConstraint(
            ["acquiring_club_id"], ["club.id"], name=op.f("deal_acquiring_club_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["invited_club_id"], ["club.id"], name=op.f("deal_invited_club_id_fkey")
        ),
        sa.ForeignKeyConstraint(["listing_id"], ["listing.id"], name=op.f("deal_listing_id_fkey")),
        sa.ForeignKeyConstraint(
            ["owning_club_id"], ["club.id"], name=op.f("deal_owning_club_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["professional_id"], ["professional.id"], name=op.f("deal_professional_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("deal_pkey")),
    )
    op.create_index(
        op.f("deal_by_due_at"),
        "deal",
        ["due_at"],
        unique=False,
        postgresql_where="due_at IS NOT NULL",
    )
    op.create_index(
        op.f("deal_by_invited_club_id"),
        "deal",
        ["invited_club_id"],
        unique=False,
        postgresql_where="invited_club_id IS NOT NULL",
    )
    op.create_index(op.f("deal_by_professional_id"), "deal", ["professional_id"], unique=False)
    op.create_table(
        "deal_party",
        sa.Column("deal_id", sa.Uuid(), nullable=False),
        sa.Column("party_id", sa.Uuid(), nullable=False),
        sa.Column("side", sa.Text(), nullable=True),
        sa.Column("mandate_id", sa.Uuid(), nullable=True),
        sa.Column("club_sight", sa.Text(), nullable=False),
        sa.Column("personal_sight", sa.Text(), nullable=False),
        sa.Column("box", sa.Text(), nullable=False),
        sa.Column("owes_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("has_draft", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["deal_id"], ["deal.id"], name=op.f("deal_party_deal_id_fkey")),
        sa.ForeignKeyConstraint(
            ["mandate_id"], ["mandate.id"], name=op.f("deal_party_mandate_id_fkey")
        ),
        sa.PrimaryKeyConstraint("deal_id", "party_id", name=op.f("deal_party_pkey")),
    )
    op.create_index(
        op.f("deal_party_by_party_id_updated_at_deal_id"),
        "deal_party",
        ["party_id", "updated_at", "deal_id"],
        unique=False,
    )
    op.create_table(
        "offer",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("deal_id", sa.Uuid(), nullable=False),
        sa.Column("leg", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("sent_by", sa.Text(), nullable=False),
        sa.Column("terms", postgresql.JSONB(), nullable=False),
        sa.Column("is_current", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("countering", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column(
            "awaiting_approval", sa.Boolean(), server_default=sa.text("false"), nullable=False
        ),
        sa.Column("replaces_id", sa.Uuid(), nullable=True),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("lapsed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("policy_results", postgresql.JSONB(), nullable=False),
        sa.ForeignKeyConstraint(["deal_id"], ["deal.id"], name=op.f("offer_deal_id_fkey")),
        sa.ForeignKeyConstraint(["replaces_id"], ["offer.id"], name=op.f("offer_replaces_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("offer_pkey")),
        sa.UniqueConstraint(
            "deal_id", "leg", "number", name=op.f("offer_unique_deal_id_leg_number")
        ),
    )
    op.create_index(
        "current_offers", "offer", ["deal_id", "leg"], unique=False, postgresql_where="is_current"
    )
    op.create_index(
        "one_open_offer",
        "offer",
        ["deal_id", "leg"],
        unique=True,
        postgresql_where="state = 'SENT'",
    )
    op.create_table(
        "tenure",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("professional_id", sa.Uuid(), nullable=False),
        sa.Column("club_id", sa.Uuid(), nullable=False),
        sa.Column("is_loan", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("starts_on", sa.Date(), nullable=True),
        sa.Column("ends_on", sa.Date(), nullable=True),
        sa.Column("from_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("until_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("deal_id", sa.Uuid(), nullable=True),
        sa.Column("salary_amount", sa.Numeric(), nullable=True),
        sa.Column("salary_currency", sa.Text(), nullable=True),
        sa.Column("release_amount", sa.Numeric(), nullable=True),
        sa.Column("release_currency", sa.Text(), nullable=True),
        sa.Column("release_from", sa.Date(), nullable=True),
        sa.Column("release_until", sa.Date(), nullable=True),
        sa.Column("release_disclosed_to", sa.ARRAY(sa.Uuid()), server_default="{}", nullable=False),
        sa.Column("followed_by", sa.Uuid(), nullable=True),
        sa.Column("signed_ends_on", sa.Date(), nullable=True),
        sa.Column("end_asked_by", sa.ARRAY(sa.Text()), server_default="{}", nullable=False),
        postgresql.ExcludeConstraint(
            (sa.column("professional_id"), "="),
            (sa.column("is_loan"), "="),
            (sa.text("tstzrange(from_at, until_at)"), "&&"),
            deferrable=True,
            initially="DEFERRED",
            using="gist",
            name="one_holder_at_a_time",
        ),
        sa.ForeignKeyConstraint(["club_id"], ["club.id"], name=op.f("tenure_club_id_fkey")),
        sa.ForeignKeyConstraint(["deal_id"], ["deal.id"], name=op.f("tenure_deal_id_fkey")),
        sa.ForeignKeyConstraint(["followed_by"], ["deal.id"], name=op.f("tenure_followed_by_fkey")),
        sa.ForeignKeyConstraint(
            ["professional_id"], ["professional.id"], name=op.f("tenure_professional_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tenure_pkey")),
    )
    op.create_index(op.f("tenure_by_club_id"), "tenure", ["club_id"], unique=False)
    op.create_index(
        op.f("tenure_by_ends_on_professional_id"),
        "tenure",
        ["ends_on", "professional_id"],
        unique=False,
    )
    op.create_index(op.f("tenure_by_professional_id"), "tenure", ["professional_id"], unique=False)
