"""Use cases on who gets in: seats, credentials, invitations, claims and membership.

Locks are taken in one order: the market, resets, claims, a user, a party, seats, invitations.
"""
