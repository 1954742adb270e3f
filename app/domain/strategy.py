"""A club's choice of who sees each type of data about its people."""

from enum import auto

from app.domain.parties import Tier
from app.domain.words import Word


class DataType(Word):
    """A group of facts about a person that is shown or withheld together."""

    PROFILE = auto()
    LISTING = auto()
    CONTRACT = auto()
    VALUATION = auto()
    CONTACT = auto()
    SALARY = auto()
    MEDICAL = auto()


class Audience(Word):
    """The widest circle that sees a type of data. Each includes those after it."""

    PUBLIC = auto()
    CLUBS = auto()
    COUNTERPARTY = auto()
    NOBODY = auto()


DEFAULT_AUDIENCE = {
    DataType.PROFILE: Audience.PUBLIC,
    DataType.LISTING: Audience.CLUBS,
    DataType.CONTRACT: Audience.CLUBS,
    DataType.VALUATION: Audience.CLUBS,
    DataType.CONTACT: Audience.COUNTERPARTY,
    DataType.SALARY: Audience.NOBODY,
    DataType.MEDICAL: Audience.NOBODY,
}

LEAST_TIER = {
    DataType.PROFILE: Tier.BASIC,
    DataType.LISTING: Tier.SPORTING,
    DataType.CONTRACT: Tier.SPORTING,
    DataType.VALUATION: Tier.SPORTING,
    DataType.CONTACT: Tier.FULL,
    DataType.SALARY: Tier.FULL,
    DataType.MEDICAL: Tier.FULL,
}
