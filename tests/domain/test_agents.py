from app.domain.agents import clean_tags
from tests.domain.notation import refused


def test_tags_get_one_spelling():
    assert clean_tags([" South  America", "YOUTH", "youth"]) == ("south america", "youth")


def test_an_agent_has_twenty_tags_of_fifty_characters_at_most():
    assert len(clean_tags([f"{number:050}" for number in range(20)])) == 20
    for field, tags in (("tags", ["a"] * 21), ("tags.1", ["a", " "]), ("tags.0", ["a" * 51])):
        with refused("INVALID", field):
            clean_tags(tags)
