"""Use cases, one transaction each, and the read queries."""
