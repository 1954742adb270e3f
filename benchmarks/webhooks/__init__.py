"""Webhooks on a real server: idle cost, delay and deliveries a second."""
