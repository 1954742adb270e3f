"""The rules. Pure: no database, no clock, no GraphQL."""
