"""Term sheets, exports and documents, over plain HTTP."""

import re
from collections.abc import Awaitable, Callable, Iterator
from typing import IO
from urllib.parse import quote

from anyascii import anyascii
from graphql import GraphQLError
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from app.documents.press import Press, PressBusy
from app.domain.language import Language
from app.domain.parties import Actor
from app.domain.refusals import ErrorCode, invalid, not_found
from app.domain.term_sheet.sheet import TermSheet
from app.exports.files import MEDIA_TYPES, export
from app.schema.execution.errors import BadOperation, ErrorReporter, Fault, coded_error
from app.schema.operations import key
from app.services.reads import deals, journal, term_sheets
from app.services.sessions import BadCredential, Caller, Session
from app.web.headers import network_address, read_caller
from app.web.messages import encode

_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_STATUSES: dict[str, int] = {
    Fault.BAD_REQUEST: 400,
    Fault.UNAUTHENTICATED: 401,
    ErrorCode.FORBIDDEN: 403,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.INVALID: 409,
    Fault.RATE_LIMITED: 429,
    Fault.UNAVAILABLE: 503,
}
_MAX_NAME_IN_FILE_NAME = 60
_CHUNK_BYTES = 256 * 1024


class TermSheetDownload:
    def __init__(self, authenticate: Callable[[Caller], Awaitable[Session]]) -> None:
        self._authenticate = authenticate
        self._press = Press()

    async def respond(self, request: Request) -> Response:
        try:
            return await self._download(request)
        except PressBusy as busy:
            return _failure(coded_error(Fault.UNAVAILABLE, f"{busy} Try again in a moment."))
        except Exception as error:
            return _failure(ErrorReporter().report(error, "the term sheet's PDF")[0])

    async def _download(self, request: Request) -> Response:
        session, actor = await _signed_in(self._authenticate, request, "A term sheet")
        language = _language(request.query_params.get("language"))
        with self._press.place_for(actor.party_id):
            sheet = await _read(session, request.path_params["id"], language)
            pdf = await self._press.print(sheet)
        headers = {
            "content-disposition": f'attachment; filename="{_file_name(sheet)}"',
            "content-language": sheet.language,
        }
        return Response(pdf, 200, _HEADERS | headers, "application/pdf")


class ExportDownload:
    def __init__(self, authenticate: Callable[[Caller], Awaitable[Session]]) -> None:
        self._authenticate = authenticate

    async def respond(self, request: Request) -> Response:
        name = request.path_params["name"]
        try:
            session, _ = await _signed_in(self._authenticate, request, "An export")
            file = await export(session, name)
        except Exception as error:
            return _failure(ErrorReporter().report(error, "an export")[0])
        headers = {
            "content-disposition": f'attachment; filename="{name}"',
            "content-length": str(file.tell()),
        }
        media_type = MEDIA_TYPES[name.rpartition(".")[2]]
        return StreamingResponse(_chunks(file), 200, _HEADERS | headers, media_type)


class DocumentDownload:
    """Never shown in a browser, whatever the file holds."""

    def __init__(self, authenticate: Callable[[Caller], Awaitable[Session]]) -> None:
        self._authenticate = authenticate

    async def respond(self, request: Request) -> Response:
        try:
            session, _ = await _signed_in(self._authenticate, request, "A document")
            name, content = await journal.document(session, key(request.path_params["id"]))
        except Exception as error:
            return _failure(ErrorReporter().report(error, "a document")[0])
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
        return Response(content, 200, _HEADERS | headers, "application/octet-stream")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


async def _signed_in(
    authenticate: Callable[[Caller], Awaitable[Session]], request: Request, what: str
) -> tuple[Session, Actor]:
    session = await authenticate(read_caller(request.headers, network_address(request.scope)))
    if session.actor is None:
        raise BadCredential(f"{what} needs a bearer token in the Authorization header.")
    return session, session.actor


def _language(tag: str | None) -> Language | None:
    try:
        return Language(tag.lower().partition("-")[0]) if tag else None
    except ValueError:
        raise BadOperation.because(f"`language` must be {' or '.join(Language)}.") from None


async def _read(session: Session, deal_id: str, language: Language | None) -> TermSheet:
    (deal,) = await deals.by_ids(session, [key(deal_id)])
    if deal is None:
        raise not_found("deal")
    (sheet,) = await term_sheets.of_deals(session, [deal], language)
    if sheet is None:
        raise invalid("Only an agreed or registered deal has a term sheet.")
    return sheet


def _file_name(sheet: TermSheet) -> str:
    name = anyascii(sheet.person).lower()[:_MAX_NAME_IN_FILE_NAME]
    return "-".join(["term-sheet", *re.findall("[a-z0-9]+", name), f"{sheet.language}.pdf"])


def _failure(error: GraphQLError) -> Response:
    details = error.extensions or {}
    status, headers = _STATUSES.get(details["code"], 500), dict(_HEADERS)
    if status == 401:
        headers["www-authenticate"] = "Bearer"
    elif status in (429, 503):
        headers["retry-after"] = str(details.get("retryAfter", 1))
    body = encode({"errors": [error.formatted]})
    return Response(body, status, headers, "application/json; charset=utf-8")
