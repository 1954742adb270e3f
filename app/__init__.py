"""Mercato: a GraphQL backend for a sports transfer marketplace."""
