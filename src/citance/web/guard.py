"""What every request must pass: its host, its origin, its token and its size."""

import hashlib
import hmac
import ipaddress
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from citance.web.limits import MAX_JSON_BYTES, MAX_UPLOAD_BYTES, MEGABYTE

COOKIE = "citance"
_UPLOADS = ("/api/papers", "/api/check")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or ((address := _address(host)) is not None and address.is_loopback)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def session_of(token: str) -> str:
    """What a browser keeps in place of the token."""
    return hashlib.sha256(f"citance session {token}".encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Guard:
    """`hosts` are the names, beyond loopback's, by which the server may be called."""

    app: ASGIApp
    token: str = ""
    hosts: Collection[str] = ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        limit, received = MAX_UPLOAD_BYTES if scope["path"] in _UPLOADS else MAX_JSON_BYTES, 0
        too_large = 413, f"The request is over the limit of {limit // MEGABYTE} MB. Send less at once."

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(*too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope)
        declared = request.headers.get("content-length", "")
        if refused := self._refusal(request) or (
            declared.isdecimal() and int(declared) > limit and too_large
        ):
            status, cause = refused
            challenge = {"www-authenticate": "Bearer"} if status == 401 else None
            return await JSONResponse({"detail": cause}, status, challenge)(scope, receive, with_headers)
        return await self.app(scope, counted, with_headers)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        authority = request.headers.get("host", "").lower()
        name, _, port = authority.rpartition(":")
        host = name if port.isdecimal() else authority
        # A foreign name that resolves to this machine is how a web page would get at it. A number cannot be one.
        if not (is_loopback(host) or host in self.hosts or (self.token and _address(host))):
            return 400, "This server does not go by that host name. Start it with --allow-host NAME."
        if not request.scope["path"].startswith("/api/"):
            return None
        origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "none")
        if site not in ("same-origin", "none") or (
            origin and origin.lower().partition("://")[2] != authority
        ):
            return 403, "Requests from other sites are refused. Use this server's own page, or a script."
        if self.token and not self._is_signed(request):
            return 401, "This server wants its token. Send the header Authorization: Bearer TOKEN."
        return None

    def _is_signed(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        shown = session_of(given) if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        return hmac.compare_digest(shown.encode(errors="replace"), session_of(self.token).encode())
