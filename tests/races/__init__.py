"""Races between two servers. A package, so that the servers stop when its last test has run."""
