"""Copy each event to its deliveries"""

from alembic import op

revision = "0028"
down_revision = "0027"

_IDS = ("professional", "deal", "offer", "listing", "need", "application", "entry")
_COPIED = {f"{name}_id": "uuid" for name in _IDS} | dict.fromkeys(
    ("type", "leg", "by_side"), "text"
)
_STATEMENTS = (
    "DROP INDEX delivery_by_webhook_id_event_at_number_id",
    f"ALTER TABLE delivery {', '.join(f'ADD {name} {kind}' for name, kind in _COPIED.items())}",
    f"""UPDATE delivery SET {", ".join(f"{name} = event.{name}" for name in _COPIED)}
        FROM webhook JOIN event USING (party_id) WHERE webhook.id = webhook_id
            AND (event.stream, event.number) = (delivery.stream, delivery.number)""",
    "ALTER TABLE delivery ALTER type SET NOT NULL, ALTER professional_id SET NOT NULL",
    """CREATE INDEX delivery_by_webhook_id_event_at_number_id
        ON delivery (webhook_id, event_at, number, id)""",
    # As for a party's events: one plan serves every webhook, and must suit a long log.
    "ALTER TABLE delivery ALTER webhook_id SET (n_distinct = 50)",
    "DO $$ BEGIN IF EXISTS (TABLE delivery) THEN ANALYZE delivery; END IF; END $$",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
