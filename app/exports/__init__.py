"""What a club takes away, as its seat may read it."""
