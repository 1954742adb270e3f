"""Documents to download."""

import re
from collections.abc import Awaitable, Callable

from anyascii import anyascii
from graphql import GraphQLError
from starlette.requests import Request
from starlette.responses import Response

from app.documents.press import Press, PressBusy
from app.domain.language import Language
from app.domain.refusals import ErrorCode, invalid, not_found
from app.domain.term_sheet.sheet import TermSheet
from app.schema.execution.errors import BadOperation, ErrorReporter, Fault, coded_error
from app.schema.operations import key
from app.services.reads import deals, term_sheets
from app.services.sessions import BadCredential, Caller, Session
from app.web.headers import network_address, read_caller
from app.web.messages import encode

_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_STATUSES: dict[str, int] = {
    Fault.BAD_REQUEST: 400,
    Fault.UNAUTHENTICATED: 401,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.INVALID: 409,
    Fault.RATE_LIMITED: 429,
    Fault.UNAVAILABLE: 503,
}
_MAX_NAME_IN_FILE_NAME = 60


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
        caller = read_caller(request.headers, network_address(request.scope))
        session = await self._authenticate(caller)
        if session.actor is None:
            raise BadCredential("A term sheet needs a bearer token in the Authorization header.")
        language = _language(request.query_params.get("language"))
        with self._press.place_for(session.actor.party_id):
            sheet = await _read(session, request.path_params["id"], language)
            pdf = await self._press.print(sheet)
        headers = {
            "content-disposition": f'attachment; filename="{_file_name(sheet)}"',
            "content-language": sheet.language,
        }
        return Response(pdf, 200, _HEADERS | headers, "application/pdf")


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
