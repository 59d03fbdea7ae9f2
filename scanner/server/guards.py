"""What every request passes first: whose it is, where it comes from, and how large it is."""

import hmac
import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scanner.server.limits import MAX_BODY, MAX_UPLOAD
from scanner.server.settings import is_loopback

_PUBLIC = re.compile(r"/(|docs|health|openapi\.json|static/.*|swagger/.*)")
"""These hold nothing of the user's, and a browser must have them before it can send a token."""
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        b"frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"private, no-cache"),
]


def error_response(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    text = message.encode(errors="backslashreplace").decode()
    return JSONResponse({"status": "error", "message": text}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token and token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        most, received = MAX_UPLOAD if scope["method"] == "PUT" else MAX_BODY, 0

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, _too_large(most))
            return message

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        return await (self._refusal(scope, most) or self._app)(scope, bounded, headed)

    def _refusal(self, scope: Scope, most: int) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # A site can point its own name at this machine. It cannot know a token, so then any name will do.
        if not self._token and not is_loopback(_host_name(host)):
            return error_response(403, "without a token, this server answers only as localhost")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return error_response(403, "requests from other sites are refused")
        if not _PUBLIC.fullmatch(scope["path"]):
            if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
                return error_response(403, "requests from other sites are refused")
            scheme, _, token = headers.get("authorization", "").encode("latin-1").partition(b" ")
            if self._token and not (scheme.lower() == b"bearer" and hmac.compare_digest(token, self._token)):
                message = "send the server's token as `Authorization: Bearer TOKEN`"
                return error_response(401, message, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > most:
            return error_response(413, _too_large(most))
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _too_large(most: int) -> str:
    return f"this request may have at most {most >> 20} MB"
