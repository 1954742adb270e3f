"""The `mercato` command. Each command imports what it needs, so that `--help` is quick."""

import signal
import sys
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from app.errors import OperatorError

cli = typer.Typer(
    help="A GraphQL backend for a sports transfer marketplace.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
imports = typer.Typer(help="Load data from files.", no_args_is_help=True, rich_markup_mode=None)
cli.add_typer(imports, name="import")

DataDir = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", readable=False, help="Where the embedded database and the maildir are kept."
    ),
]
Host = Annotated[str | None, typer.Option(help="The address to listen on (default 127.0.0.1).")]
Port = Annotated[int | None, typer.Option(help="The port (default 8000); 0 takes a free one.")]


@cli.command()
def demo(port: Port = None, data_dir: DataDir = None) -> None:
    """Serve a fictional league, and play one transfer in it."""
    from app.cli.demo import run_demo

    run_demo(port, data_dir)


@cli.command()
def serve(
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
    workers: Annotated[int | None, typer.Option(help="Server processes (default 1).")] = None,
) -> None:
    """Migrate the database and serve the API."""
    from app.cli.serve import serve_api
    from app.settings import load_settings

    serve_api(load_settings(host=host, port=port, data_dir=data_dir, workers=workers))


@cli.command()
def migrate(data_dir: DataDir = None) -> None:
    """Bring the database's schema up to date."""
    from app.cli.database import migrated_database
    from app.settings import load_settings

    with migrated_database(load_settings(data_dir=data_dir)):
        print("The database is up to date.")


@cli.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="The file to make.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace FILE if it exists.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Copy the whole database, as of one instant, into a file."""
    from app.cli.backups import run_backup
    from app.settings import load_settings

    run_backup(load_settings(data_dir=data_dir), file, replace=replace)


@cli.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="A backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard the data that the database holds.")
    ] = False,
    revoke_credentials: Annotated[
        bool, typer.Option("--revoke-credentials", help="Revoke all keys, and stop webhooks.")
    ] = False,
    rehearsal: Annotated[
        bool, typer.Option("--rehearsal", help="Drop waiting email, and switch webhooks off.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Load a backup: all of it, or nothing."""
    from app.cli.backups import run_restore
    from app.db.backups.restoring import Choices
    from app.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    if replace and data_dir and settings.database_url:
        raise OperatorError(
            "This would replace the database of MERCATO_DATABASE_URL, not the one in --data-dir. "
            "Unset the variable, or leave the option out."
        )
    run_restore(settings, file, Choices(replace, revoke_credentials, rehearsal))


@cli.command()
def admin_key(
    email: Annotated[str, typer.Option(help="The admin's email address.")],
    data_dir: DataDir = None,
) -> None:
    """Print a new API key for an admin, who is created if need be."""
    from app.cli.admin_key import new_admin_key
    from app.settings import load_settings

    print(new_admin_key(load_settings(data_dir=data_dir), email))


@imports.command("market")
def import_market(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", readable=False, help="Where the files are.")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Load clubs, players and past transfers in the layout of transfermarkt-datasets."""
    from app.cli.import_market import run_import
    from app.settings import load_settings

    run_import(load_settings(data_dir=data_dir), folder, dry_run=dry_run)


@imports.command("squad")
def import_squad(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="CSV or xlsx.")],
    club: Annotated[UUID, typer.Option(metavar="ID", help="The club whose squad it is.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Import the good rows, instead of none.")
    ] = False,
    column: Annotated[
        list[str] | None, typer.Option(metavar="HEADER=FIELD", help="What a column holds.")
    ] = None,
    date_order: Annotated[
        str | None, typer.Option(metavar="ORDER", help="DAY_FIRST or MONTH_FIRST.")
    ] = None,
    decimal_mark: Annotated[
        str | None, typer.Option(metavar="MARK", help="POINT or COMMA.")
    ] = None,
    lookalikes: Annotated[
        str | None, typer.Option(metavar="WHO", help="SAME_PERSON or NEW_PERSON.")
    ] = None,
    currency: Annotated[str | None, typer.Option(help="Of amounts that name none.")] = None,
    contract_end_month: Annotated[
        int | None, typer.Option(help="For contract ends given as a year alone.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a CSV file, such as cp1250.")] = None,
    separator: Annotated[str | None, typer.Option(help="Of a CSV file.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook, by name.")] = None,
    header_line: Annotated[int | None, typer.Option(help="The header's line, from 1.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Add and update a club's people from its own file."""
    from app.cli.import_squad import mapped, member_of, run_import
    from app.domain.squads import DateOrder, DecimalMark, Lookalike
    from app.imports.squad.options import Options
    from app.settings import load_settings

    options = Options(
        columns=tuple(map(mapped, column or ())),
        date_order=member_of(DateOrder, date_order) if date_order else None,
        decimal_mark=member_of(DecimalMark, decimal_mark) if decimal_mark else None,
        lookalikes=member_of(Lookalike, lookalikes) if lookalikes else None,
        currency=currency,
        contract_end_month=contract_end_month,
        encoding=encoding,
        separator=separator,
        sheet=sheet,
        header_line=header_line,
        skip_bad_rows=skip_bad_rows,
    )
    run_import(load_settings(data_dir=data_dir), file, club, options, dry_run=dry_run)


@cli.command()
def schema(data_dir: DataDir = None) -> None:
    """Print the GraphQL schema."""
    from app.schema import root
    from app.settings import load_settings

    load_settings(data_dir=data_dir)
    print(root.schema.as_str())


def main() -> None:
    # SIGTERM unwinds as Ctrl-C does, so that everything open is closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        cli(prog_name="mercato")
    except OperatorError as error:
        sys.exit(str(error))
