"""The languages that headlines are written in."""

from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    ARABIC = "ar"
