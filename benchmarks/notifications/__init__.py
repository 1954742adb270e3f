"""Notifications for a party with a long log, and a burst of email."""
