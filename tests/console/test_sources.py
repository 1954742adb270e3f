"""The console's operations and words, held to the schema without a browser."""

import json
import re

from graphql import is_enum_type, parse, validate

from app.web.console.routes import STATIC
from tests.support.client import SERVED

SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js"))
ARABIC, ENUMS = (
    json.loads((STATIC / "words" / name).read_text(encoding="utf-8"))
    for name in ("arabic.json", "enums.json")
)


def slots(text):
    return sorted(re.findall(r"\{\w+\}", text))


def is_arabic(text):
    return bool(re.search("[\u0621-\u064a]", text))


def test_every_operation_is_valid_and_every_fragment_is_used():
    document = parse("\n".join(re.findall(r"gql`([^`]*)`", SOURCE)))
    assert len(document.definitions) > 100
    assert [error.message for error in validate(SERVED, document)] == []


def test_every_sentence_has_its_arabic_and_no_other_is_kept():
    assert set(re.findall(r'\bt\(\s*"([^"]+)"', SOURCE)) == set(ARABIC)
    assert not re.findall(r'\bt\(\s*[^"\s)].*', SOURCE.replace("function t(", ""))
    for english, arabic in ARABIC.items():
        assert slots(arabic) == slots(english), english
        assert is_arabic(arabic) or not re.search("[a-z]", re.sub(r"\{\w+\}", "", english)), english


def test_every_value_that_it_names_has_both_languages():
    assert set(re.findall(r'\b(?:word|choices)\(\s*"(\w+)"', SOURCE)) == set(ENUMS)
    for name, words in ENUMS.items():
        if is_enum_type(served := SERVED.get_type(name)):
            assert set(words) == set(served.values), name
        for english, arabic in words.values():
            assert english and not is_arabic(english) and is_arabic(arabic), name


async def test_it_names_every_position_and_association(anonymous):
    found = await anonymous.query("{ positions { code } countries { code } }")
    assert {each.code for each in found.positions} == set(ENUMS["Position"])
    assert {each.code for each in found.countries if "-" in each.code} == set(ENUMS["Association"])
