"""Faults that the person running Mercato can mend."""


class OperatorError(Exception):
    """Carries one sentence that names the cause. The command line prints it without a traceback."""


class DatabaseUnavailable(OperatorError):
    """The database cannot be reached just now."""
