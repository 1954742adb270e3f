"""Index open invitations, the alerts of a digest, and a seat's actions"""

from alembic import op

revision = "0026"
down_revision = "0025"

_STATEMENTS = (
    "DROP INDEX admins_invitations",
    """CREATE INDEX admins_invitations ON invitation (expires_at, id)
        WHERE by_admin AND accepted_at IS NULL""",
    # The section comes first, so that only digests use it.
    """CREATE INDEX alerts_by_section ON event ((type = 'NEED_MATCHED'), party_id, number)
        WHERE stream = 'MARKET'""",
    "CREATE INDEX audit_by_seat_id_action_at_number ON audit (seat_id, action, at, number)",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
