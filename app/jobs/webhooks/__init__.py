"""Posting the committed log to webhooks."""
