"""Mutation testing: break the rules in one small way at a time, and see whether a test notices."""
