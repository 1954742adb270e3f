"""How long the largest squad takes to import."""
