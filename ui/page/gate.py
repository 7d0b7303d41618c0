"""Checks every request: where it comes from, and whether it has the password or a link."""

import asyncio
import ipaddress
import re
import secrets
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from toolchains.limits import MB
from ui.page.access import Visitor
from ui.page.markup import render
from ui.page.site import Site

_COOKIE = "paircoder"
_JOIN = re.compile(r"/join/([\w-]+)(/.*)?")
_PUBLIC = re.compile(r"/(page|static/fonts)(/\w[\w.-]*)+")
_GUEST_BYTES = 8 * MB
_LONGEST_FORM = 4096
_SECONDS_PER_GUESS = 1
_HEADERS = {
    # Whatever a model or a file says, the browser asks no other host for anything.
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
        "frame-ancestors 'none'; form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._password, self._links = app, site.password, site.runner.links
        self._ticket = secrets.token_urlsafe()
        self._guessing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        connection = HTTPConnection(scope)
        # Trusted from any proxy: a false claim of TLS harms only the sender's links and cookie.
        if connection.headers.get("x-forwarded-proto", "").startswith(("https", "wss")):
            scope["scheme"] = "https" if scope["type"] == "http" else "wss"
        owner = not self._password or _same(connection.cookies.get(_COOKIE, ""), self._ticket)
        connection.state.visitor = Visitor(owner=owner)
        app: ASGIApp = self._app
        if self._is_foreign(connection):
            app = PlainTextResponse("PairCoder answers only its own page.", 403)
        elif joining := _JOIN.fullmatch(scope["path"]):
            app = self._as_guest(connection, *joining.groups(""))
        elif not owner and scope["type"] == "websocket":
            app = _signed_out()
        elif not (owner or _PUBLIC.fullmatch(scope["path"])):
            app = await self._sign_in(Request(scope, receive))
        return await app(scope, receive, send_with_policy)

    def _as_guest(self, connection: HTTPConnection, token: str, rest: str) -> ASGIApp:
        """A guest gets the workspace alone, and reaches its routes beneath their link."""
        link, headers = self._links.find(token), connection.headers
        if link is None:
            return _refusal("This link has been revoked, or is mistyped.", 403, rest)
        if not rest.startswith("/api/"):
            if rest == "/" and "session" in connection.query_params:
                return HTMLResponse(render("guest"))
            return RedirectResponse(f"/join/{token}/?session={link.session}")
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _GUEST_BYTES:
            return _refusal(f"A guest can send at most {_GUEST_BYTES // MB} MB.", 413, rest)
        connection.state.visitor = Visitor(token=token)
        connection.scope["path"] = rest
        return self._app

    def _is_foreign(self, connection: HTTPConnection) -> bool:
        """Whether it comes from another site's page, or by DNS rebinding (which has no cookie)."""
        headers = connection.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        embedded = headers.get("sec-fetch-mode") != "navigate"
        try:
            return (
                not (self._password or is_loopback(urlsplit(f"//{host}").hostname))
                or (origin is not None and urlsplit(origin).netloc != host)
                or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and embedded)
            )
        except ValueError:
            return True

    async def _sign_in(self, request: Request) -> Response:
        if request.url.path != "/":
            return _signed_out()
        if request.method != "POST":
            return HTMLResponse(render("sign_in", wrong=False), 401)
        fits = 0 < int(request.headers.get("content-length", 0)) < _LONGEST_FORM
        form = parse_qs((await request.body()).decode(errors="replace")) if fits else {}
        async with self._guessing:
            if not _same(form.get("password", [""])[0], self._password or ""):
                await asyncio.sleep(_SECONDS_PER_GUESS)
                return HTMLResponse(render("sign_in", wrong=True), 401)
        response = RedirectResponse(f"/?{request.url.query}".rstrip("?"), 303)
        response.set_cookie(_COOKIE, self._ticket, httponly=True, secure=request.url.is_secure)
        return response


def _signed_out() -> Response:
    return PlainTextResponse("You are not signed in. Reload the page.", 401)


def _refusal(reason: str, status: int, path: str) -> Response:
    if path.startswith("/api/"):
        return JSONResponse({"detail": reason}, status)
    return PlainTextResponse(reason, status)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
