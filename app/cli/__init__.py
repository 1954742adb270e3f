"""The mercato command."""

from app.collector import collect_seldom

# Here, because a server's workers import the app before any function of ours runs in them.
collect_seldom()
