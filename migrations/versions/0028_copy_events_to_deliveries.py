"""Copy each event to its deliveries, and index alerts by their section of a digest"""

from alembic import op

revision = "0028"
down_revision = "0027"

_IDS = ("professional", "deal", "offer", "listing", "need", "application", "entry")
_COPIED = {f"{name}_id": "uuid" for name in _IDS} | dict.fromkeys(
    ("type", "leg", "by_side"), "text"
)
_STATEMENTS = (
    "DROP INDEX delivery_by_webhook_id_event_at_number_id, mandate_by_agent_id_until_at",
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
    """CREATE INDEX alerts_by_section ON event (party_id, (type = 'NEED_MATCHED'), number)
        WHERE stream = 'MARKET'""",
    # With `id` in it, the planner looked for one mandate by reading all of its agent's.
    """CREATE INDEX mandate_by_agent_id_until_at ON mandate (agent_id, until_at)
        INCLUDE (professional_id, confirmed_at)""",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
