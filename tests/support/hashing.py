"""Argon2id at its lowest cost, for tests that try hundreds of passwords."""

from unittest.mock import patch

from argon2 import PasswordHasher


def cheap_hashing():
    cheap = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    return patch("app.services.secrets._ARGON2ID", cheap)
