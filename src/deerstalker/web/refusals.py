"""Turning an error into a response."""

from __future__ import annotations

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import Scope

from deerstalker.errors import DeerstalkerError, NotYours, Refused
from deerstalker.referee.errors import BadToken, NotFound, Unavailable
from deerstalker.web.answers import Answer
from deerstalker.web.limits import TooLarge, TooMany

# The first that fits is used. Any other mistake is a 422.
STATUSES = {
    BadToken: 401,
    NotYours: 403,
    NotFound: 404,
    Refused: 409,
    TooLarge: 413,
    TooMany: 429,
    Unavailable: 503,
}


def own_path(scope: Scope) -> str:
    """A request's path, less any that the public URL puts before it."""
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))


def status_of(error: DeerstalkerError) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 422)


async def refuse(request: Request, error: Exception) -> Response:
    """JSON for the API. Elsewhere `app.state.error_page(request, status, message)` answers, if it is set."""
    status, headers, mistake = _explain(request, error)
    error_page = getattr(request.app.state, "error_page", None)
    if error_page and not own_path(request.scope).startswith(("/api/", "/healthz")):
        response: Response = error_page(request, status, mistake.message)
    else:
        response = Answer(mistake.to_dict(), status)
    response.headers.update(headers)
    return response


def _explain(request: Request, error: Exception) -> tuple[int, dict[str, str], DeerstalkerError]:
    if isinstance(error, DeerstalkerError):
        status = status_of(error)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        if status in (429, 503):
            headers["Retry-After"] = str(getattr(error, "seconds", 5))
        return status, headers, error
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return 422, {}, DeerstalkerError(f"{fault['loc'][-1]}: {fault['msg'].removeprefix('Input ')}.")
    if isinstance(error, HTTPException):
        plain = {
            404: "There is nothing at this address.",
            405: f"This address does not take {request.method}.",
        }
        message = plain.get(error.status_code, error.detail)
        return error.status_code, dict(error.headers or {}), DeerstalkerError(message)
    return 500, {}, DeerstalkerError("Something went wrong on our side. The server's log says what.")
