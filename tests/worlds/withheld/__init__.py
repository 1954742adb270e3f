"""Every secret. They happen in this order, and none depends on another's version."""

from tests.worlds.secret import SECRETS
from tests.worlds.withheld import accounts, aftermath, data, deals, finance, needs, talks

__all__ = ["SECRETS", "accounts", "aftermath", "data", "deals", "finance", "needs", "talks"]
