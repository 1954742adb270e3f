"""Use cases on who gets in: seats, credentials, invitations, claims and membership."""
