"""Many idle subscribers in one process: their memory, and how soon an offer arrives."""
