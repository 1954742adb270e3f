"""Queries and mutations on the sport's regulations and its competitions."""

from datetime import date
from decimal import Decimal

from strawberry import ID

from app.domain.regulations import book
from app.domain.regulations.book import Rule
from app.schema.fields import Info, asked_page, batched, computed, input_type, output, plain
from app.schema.operations import key, mutation, query
from app.schema.types.clubs import ClubPayload, Competition
from app.schema.types.common import Connection, EmptyPayload, Payload
from app.services import finance
from app.services.outcomes import Outcome
from app.services.reads import clubs
from app.services.reads import regulations as reads


@input_type
class FigureInput:
    """A number in a regulation."""

    name: str = plain("One of the names that `regulations` lists for the rule.")
    value: Decimal = plain("The number.")


@output
class Figure:
    """A number in a regulation."""

    name: str = computed("What it stands for.", lambda pair: pair[0])
    value: Decimal = computed("The number.", lambda pair: pair[1])


@output
class Regulation:
    """One version of a rule. It is not legal advice."""

    id: ID | None = plain("Null for a version that Mercato ships.")
    rule: Rule = plain("The rule, as warnings name it.")
    competition: Competition | None = batched(
        "If it holds only for acquiring clubs in one.", clubs.competitions_by_ids, "competition_id"
    )
    starts_on: date | None = plain("It holds for moves that start on this day or later.")
    enabled: bool = plain("Whether the rule is checked.")
    figures: list[Figure] = computed("Its numbers.", lambda row: sorted(row.figures.items()))


@output
class RegulationPayload(Payload):
    """The answer to setting a regulation."""

    regulation: Regulation | None = batched("The new version.", reads.by_ids, "id")


@output
class CompetitionPayload(Payload):
    """The answer to adding a competition."""

    competition: Competition | None = batched("The competition.", clubs.competitions_by_ids, "id")


@query(list[Regulation])
async def regulations(info: Info) -> object:
    """Every version of every rule."""
    return (await reads.book(info.context)).versions


@query(Connection[Competition])
async def competitions(info: Info, first: int | None = None, after: str | None = None) -> object:
    """By name."""
    return await clubs.competitions(info.context, asked_page(info, first, after))


@mutation(RegulationPayload)
async def regulation_set(
    info: Info,
    rule: Rule,
    enabled: bool = True,
    figures: list[FigureInput] | None = None,
    starts_on: date | None = None,
    competition_id: ID | None = None,
) -> Outcome:
    """An admin sets a rule from a day on, by default today. Figures left out stay as they are."""
    given = {figure.name: figure.value for figure in figures or ()}
    wanted = book.Regulation(None, rule, key(competition_id), starts_on, enabled, given)
    return await finance.set_regulation(info.context, wanted)


@mutation(EmptyPayload)
async def regulation_delete(info: Info, id: ID) -> Outcome:
    """An admin removes a version, and the one before it holds again."""
    return await finance.delete_regulation(info.context, key(id))


@mutation(CompetitionPayload)
async def competition_create(info: Info, name: str, country: str | None = None) -> Outcome:
    """An admin adds a competition."""
    return await finance.create_competition(info.context, name, country)


@mutation(ClubPayload)
async def club_competition_set(
    info: Info, club_id: ID, competition_id: ID | None = None
) -> Outcome:
    """An admin says which competition a club plays in, if any."""
    return await finance.set_competition(info.context, key(club_id), key(competition_id))
