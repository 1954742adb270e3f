"""Uploading a squad."""

from app.domain.squads import Upload
from app.imports.squad.importing import import_squad
from app.imports.squad.options import Options
from app.schema.fields import Info
from app.schema.operations import mutation, preview
from app.schema.types.squads import SquadOptionsInput, SquadPayload
from app.services.outcomes import Outcome


@preview(SquadPayload)
async def squad_preview(
    info: Info, file: Upload, options: SquadOptionsInput | None = None
) -> Outcome:
    """What `squadImport` would answer. Nothing changes, so a read-only key will do."""
    given = options.read() if options else Options()
    return await import_squad(info.context, file, given, is_preview=True)


@mutation(SquadPayload)
async def squad_import(
    info: Info, file: Upload, options: SquadOptionsInput | None = None
) -> Outcome:
    """Adds and updates your club's people from a CSV or xlsx file: all rows, or none. An empty
    cell, and anyone who is not in the file, is left alone. Contracts follow `contractRecord`."""
    return await import_squad(info.context, file, options.read() if options else Options())
