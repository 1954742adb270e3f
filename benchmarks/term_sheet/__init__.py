"""How long a term sheet and a valuation take."""
