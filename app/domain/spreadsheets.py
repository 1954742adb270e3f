"""Keeping text that looks like a formula as text, on the way into a CSV file and back."""

import re

_LOOKS_LIKE_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def escaped(text: str) -> str:
    return "'" + text if _LOOKS_LIKE_FORMULA.match(text) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _LOOKS_LIKE_FORMULA.match(text) else text
