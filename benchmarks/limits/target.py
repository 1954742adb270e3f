"""A capped server of our own, with one large squad to ask about."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.cli.admin_key import new_admin_key
from app.db.embedded import embedded_database
from app.domain.limits import MAX_NAME_LENGTH, MAX_PAGE_SIZE, MAX_TEXT_LENGTH
from app.settings import Settings
from benchmarks.answers import only_field
from benchmarks.limits.transports import as_json, over_http, post
from benchmarks.processes import Server, mercato_serve

MEMORY_CAP = 1_000_000_000


@dataclass(frozen=True)
class Target:
    server: Server
    admin_key: str

    def ask(self, query: str, **variables: object) -> Any:
        request = post(self.admin_key, as_json({"query": query, "variables": variables}))
        return only_field(over_http(self.server.port, request).result)

    def add_squad(self) -> None:
        club = self.ask('mutation { clubCreate(name: "Valdora", country: "IT") { club { id } } }')
        for _ in range(MAX_PAGE_SIZE):
            self.ask(
                """mutation ($profile: ProfileInput!, $contract: ContractInput) {
                  professionalCreate(profile: $profile, contract: $contract) { errors { message } }
                }""",
                profile={"name": "n" * MAX_NAME_LENGTH, "medicalNote": "n" * MAX_TEXT_LENGTH},
                contract={"clubId": club["club"]["id"], "endsOn": "2199-06-30"},
            )


@contextmanager
def capped_server(data_dir: Path, rate_limits: str = "off") -> Iterator[Target]:
    # PostgreSQL is started from here, so that it does not inherit the cap.
    with embedded_database(data_dir) as url:
        admin_key = new_admin_key(Settings(database_url=url), "admin@example.test")
        with mercato_serve(data_dir, rate_limits, MEMORY_CAP) as server:
            yield Target(server, admin_key)
