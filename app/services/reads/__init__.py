"""Read queries. Each starts from a view of the policy layer and serves a whole batch."""
