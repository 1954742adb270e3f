"""Finding agents."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Text, bindparam, func

from app.db.columns import Texts
from app.db.statements import Condition
from app.domain.agents import Availability, clean_tags
from app.policies.mandates import agents
from app.policies.names import TextQuery, matching, near_rank
from app.policies.views import Viewer
from app.services.reads.agents import AgentRow
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

_FILTERS: dict[str, Callable[[ColumnElement[Any]], Condition]] = {
    "licence_number": lambda licence: (
        func.upper(licence) == func.upper(bindparam("licence_number", type_=Text))
    ),
    "tags": lambda tags: tags.bool_op("@>")(bindparam("tags", type_=Texts)),
    "availability": lambda availability: availability == bindparam("availability", type_=Text),
}


@lru_cache(256)
def _pager(
    viewer: Viewer, word_count: int | None, given: tuple[str, ...], verified: bool | None
) -> Pager[AgentRow]:
    view = agents(viewer)
    filters = [view[name].where(_FILTERS[name]) for name in given]
    if verified is not None:
        filters.append(view.value("verified") if verified else ~view.value("verified"))
    if word_count is None:
        return Pager(view, AgentRow, "NAME", [view["sort_name"], view["id"]], filters=filters)
    keys = [near_rank(view, word_count), view["id"]]
    return Pager(view, AgentRow, "BEST", keys, filters=[*filters, matching(view)])


async def search(
    session: Session,
    request: PageRequest,
    *,
    text: str | None,
    licence_number: str | None,
    verified: bool | None,
    tags: list[str] | None,
    availability: Availability | None,
) -> Page[AgentRow]:
    words = TextQuery.parse(text)
    wanted = {
        "licence_number": " ".join((licence_number or "").split()),
        "tags": clean_tags(tags or ()),
        "availability": availability,
    }
    given = tuple(name for name, value in wanted.items() if value)
    pager = _pager(session.viewer, len(words.words) if words else None, given, verified)
    return await pager.page(session, request, **wanted, **(words.values() if words else {}))
