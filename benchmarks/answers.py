"""Every benchmark checks what it is answered."""

from typing import Any

import httpx


class WrongAnswer(Exception):
    """Ends the run, so that a quick failure never counts as speed."""


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise WrongAnswer(f"{what}: expected {expected!r}, found {found!r}")


def only_field(answer: Any) -> Any:
    """The value of the one root field, from an answer with no error and no refusal."""
    expect("errors", answer.get("errors"), None)
    (value,) = answer["data"].values()
    if not value:
        raise WrongAnswer(f"nothing was found: {answer}")
    expect("refusals", value.get("errors", []), [])
    return value


async def ask(http: httpx.AsyncClient, token: str, query: str, /, **variables: object) -> Any:
    body, headers = {"query": query, "variables": variables}, {"authorization": f"Bearer {token}"}
    return only_field((await http.post("/graphql", json=body, headers=headers)).json())
