"""Stands before every request: checks where it comes from, and asks for the password."""

import asyncio
import ipaddress
import secrets
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ui.page.access import Visitor
from ui.page.markup import render

_COOKIE = "paircoder"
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
    def __init__(self, app: ASGIApp, password: str | None) -> None:
        self._app, self._password = app, password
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
        connection.state.visitor = visitor = self._identify(connection)
        app: ASGIApp = self._app
        if self._is_foreign(connection):
            app = PlainTextResponse("PairCoder answers only its own page.", 403)
        elif not visitor.owner:
            app = await self._sign_in(Request(scope, receive))
        return await app(scope, receive, send_with_policy)

    def _identify(self, connection: HTTPConnection) -> Visitor:
        ticket = connection.cookies.get(_COOKIE, "")
        return Visitor(owner=not self._password or _same(ticket, self._ticket))

    def _is_foreign(self, connection: HTTPConnection) -> bool:
        """Another site's page, or its name pointed at this machine, which no cookie follows."""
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
            return PlainTextResponse("You are not signed in. Reload the page.", 401)
        if request.method != "POST":
            return HTMLResponse(render("sign_in", wrong=False), 401)
        fits = 0 < int(request.headers.get("content-length", 0)) < _LONGEST_FORM
        form = parse_qs((await request.body()).decode(errors="replace")) if fits else {}
        async with self._guessing:
            if not _same(form.get("password", [""])[0], self._password or ""):
                await asyncio.sleep(_SECONDS_PER_GUESS)
                return HTMLResponse(render("sign_in", wrong=True), 401)
        response = RedirectResponse(f"/?{request.url.query}".rstrip("?"), 303)
        response.set_cookie(_COOKIE, self._ticket, httponly=True)
        return response


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
