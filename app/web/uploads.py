"""Operations that come with a file, by the GraphQL multipart request specification."""

import asyncio
import hashlib
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from typing import Any

from python_multipart.exceptions import FormParserError
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from app.domain.limits import MAX_UPLOAD_BYTES
from app.domain.squads import Upload
from app.web.messages import MAX_MESSAGE_BYTES, MalformedMessage, decode

# A form on another site can send this type, but none of these headers.
PREFLIGHT_HEADERS = ("authorization", "apollo-require-preflight", "graphql-require-preflight")
_MAX_PATHS = 50
_SHAPE = "A multipart request has the fields `operations` and `map`, and one file at most."


class TooLarge(Exception):
    """Carries one sentence for the client."""


async def read_multipart(
    headers: Headers, body: AsyncGenerator[bytes, None], cleanup: AsyncExitStack
) -> object:
    """The operation, with the file in its variables. The file lasts as long as `cleanup`."""
    parser = MultiPartParser(
        headers, body, max_files=1, max_fields=2, max_part_size=MAX_MESSAGE_BYTES
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        if "maximum size" in error.message:
            raise TooLarge("The request is larger than 1 MB, apart from its file.") from None
        raise MalformedMessage(f"{_SHAPE} {error.message}") from None
    except (FormParserError, LookupError, UnicodeError):
        raise MalformedMessage("The multipart request is malformed.") from None
    cleanup.push_async_callback(form.close)
    operations, places = form.get("operations"), form.get("map")
    if not (isinstance(operations, str) and isinstance(places, str)):
        raise MalformedMessage(_SHAPE)
    if len((operations + places).encode()) > MAX_MESSAGE_BYTES:
        raise TooLarge("The request is larger than 1 MB, apart from its file.")
    operation, paths_of = decode(operations), decode(places)
    if not isinstance(paths_of, dict) or len(paths_of) > 1:
        raise MalformedMessage("`map` must be a JSON object that names the file.")
    for name, paths in paths_of.items():
        file = form.get(name)
        if not (isinstance(file, UploadFile) and isinstance(paths, list)):
            raise MalformedMessage("`map` must give a list of paths for a file of the request.")
        upload = await _as_upload(file)
        for path in paths[:_MAX_PATHS]:
            _place(operation, path, upload)
    return operation


async def _as_upload(file: UploadFile) -> Upload:
    if (file.size or 0) > MAX_UPLOAD_BYTES:
        raise TooLarge(f"The file is larger than {MAX_UPLOAD_BYTES >> 20} MB.")
    digest = await asyncio.to_thread(hashlib.file_digest, file.file, "sha256")  # type: ignore[arg-type]
    return Upload(digest.hexdigest(), file.file)


def _place(operation: Any, path: object, upload: Upload) -> None:
    """No input object or list takes a file, so it is always a variable of its own."""
    root, _, name = str(path).partition(".")
    variables = operation.get(root) if root == "variables" and isinstance(operation, dict) else None
    if not isinstance(variables, dict) or "." in name:
        raise MalformedMessage("A path in `map` must name a variable, such as variables.file.")
    variables[name] = upload
