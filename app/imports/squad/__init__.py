"""A club's own file of its people."""
