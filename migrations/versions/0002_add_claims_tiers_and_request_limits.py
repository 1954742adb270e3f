"""Add claims, tiers and request limits"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "claim",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("party_id", sa.Uuid(), nullable=True),
        sa.Column("agent_name", sa.Text(), nullable=True),
        sa.Column("licence_number", sa.Text(), nullable=True),
        sa.Column("evidence", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("decided_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("claim_pkey")),
        sa.UniqueConstraint("token_hash", name=op.f("claim_unique_token_hash")),
    )
    op.create_index(op.f("claim_by_expires_at"), "claim", ["expires_at"], unique=False)
    op.create_index(
        op.f("claim_by_state_created_at_id"), "claim", ["state", "created_at", "id"], unique=False
    )
    op.create_table(
        "idempotency_key",
        sa.Column("key_hash", sa.LargeBinary(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("request_hash", sa.LargeBinary(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key_hash", "step", name=op.f("idempotency_key_pkey")),
    )
    op.create_index(
        op.f("idempotency_key_by_expires_at"), "idempotency_key", ["expires_at"], unique=False
    )
    op.create_table(
        "password_reset",
        sa.Column("token_hash", sa.LargeBinary(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("password_reset_pkey")),
    )
    op.create_index(op.f("password_reset_by_email"), "password_reset", ["email"], unique=False)
    op.create_index(
        op.f("password_reset_by_expires_at"), "password_reset", ["expires_at"], unique=False
    )
    op.create_table(
        "rate_counter",
        sa.Column("key_hash", sa.LargeBinary(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key_hash", name=op.f("rate_counter_pkey")),
    )
    op.create_index(
        op.f("rate_counter_by_expires_at"), "rate_counter", ["expires_at"], unique=False
    )
    op.create_index(op.f("audit_by_seat_id_number"), "audit", ["seat_id", "number"], unique=False)
    op.create_index(op.f("audit_by_subject_id"), "audit", ["subject_id"], unique=False)
    op.add_column("club", sa.Column("merged_into", sa.Uuid(), nullable=True))
    op.create_foreign_key(op.f("club_merged_into_fkey"), "club", "club", ["merged_into"], ["id"])
    op.add_column(
        "credential",
        sa.Column("read_only", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.add_column(
        "deal", sa.Column("disclosed", sa.ARRAY(sa.Text()), server_default="{}", nullable=False)
    )
    op.create_index(
        "disclosing_deals",
        "deal",
        ["professional_id"],
        unique=False,
        postgresql_where="disclosed <> '{}'",
    )
    op.add_column("invitation", sa.Column("invited_by", sa.Uuid(), nullable=True))
    op.add_column(
        "invitation",
        sa.Column("replaces_owners", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.create_index(op.f("invitation_by_party_id"), "invitation", ["party_id"], unique=False)
    op.create_foreign_key(
        op.f("invitation_invited_by_fkey"), "invitation", "seat", ["invited_by"], ["id"]
    )
    op.add_column("professional", sa.Column("phone", sa.Text(), nullable=True))
    op.add_column("professional", sa.Column("fitness", sa.Text(), nullable=True))
    op.add_column("professional", sa.Column("medical_note", sa.Text(), nullable=True))
    op.create_index(op.f("credential_by_expires_at"), "credential", ["expires_at"])
    op.create_index(op.f("invitation_by_expires_at"), "invitation", ["expires_at"])
    op.create_index("loans", "tenure", ["professional_id"], postgresql_where="is_loan")
    op.add_column("seat", sa.Column("tier", sa.Text(), server_default="FULL", nullable=False))
    op.execute("UPDATE seat SET tier = 'SPORTING' WHERE role = 'SCOUT'")
    op.add_column("seat", sa.Column("totp_secret", sa.Text(), nullable=True))
    op.add_column("seat", sa.Column("totp_step", sa.BigInteger(), nullable=True))
    op.add_column("seat", sa.Column("removed_at", sa.DateTime(timezone=True), nullable=True))
    op.drop_constraint(op.f("seat_unique_user_id_party_id"), "seat", type_="unique")
    op.create_index(
        "one_seat",
        "seat",
        ["user_id", "party_id"],
        unique=True,
        postgresql_where="removed_at IS NULL",
    )
