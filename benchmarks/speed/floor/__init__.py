"""The floor for the counter-offer: Starlette and asyncpg alone, running Mercato's statements."""
