"""Puts the page together, and serves it."""

import asyncio
import contextlib
import errno
import os
import socket
import threading
from collections.abc import Callable

import gradio as gr
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from paircoder.acts import Conflict
from sessions.home import home
from toolchains import InputError, PairCoderError, SetupError
from ui import examples, lessons
from ui.page import (
    attachments,
    compare,
    documents,
    history,
    projects,
    seats_button,
    sets,
    sharing,
    start,
    styles,
    teach,
    uploads,
)
from ui.page.benchmarks import inspecting, origin, running
from ui.page.gate import Gate, is_loopback
from ui.page.layout import THEME, layout
from ui.page.markup import STATIC, render
from ui.page.site import Site
from ui.page.tuning import tune_process
from ui.page.workspace import (
    acts,
    adjusting,
    dialogs,
    discovering,
    editing,
    exporting,
    files,
    fitting,
    follow,
    own_files,
    run_choices,
    selecting,
    sharp,
    styling,
    values,
    view,
)

_USUAL_PORT = 7860
_LONGEST_MESSAGE = 1024  # a page only listens
VIEWS = (
    attachments,
    start,
    projects,
    seats_button,
    history,
    compare,
    teach,
    sharing,
    view,
    follow,
    acts,
    editing,
    dialogs,
    files,
    own_files,
    run_choices,
    exporting,
    selecting,
    sharp,
    adjusting,
    fitting,
    discovering,
    running,
    inspecting,
    origin,
    documents,
    values,
    styles,
    sets,
    styling,
)


def create_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.add_middleware(Gate, site=site)
    app.add_exception_handler(PairCoderError, _explain)
    app.add_exception_handler(OSError, _explain_a_full_disk)
    for module in VIEWS:
        app.include_router(module.router, prefix="/api")
    app.mount("/page", StaticFiles(directory=STATIC))
    app.mount("/examples", StaticFiles(directory=examples.FOLDER))
    app.mount("/lessons", StaticFiles(directory=lessons.FOLDER))
    return gr.mount_gradio_app(  # type: ignore[no-any-return]
        app,
        layout(site),
        "/",
        theme=THEME,
        head=render("head"),
        css_paths=STATIC / "css/loading.css",
        favicon_path=str(STATIC / "icon.svg"),
        max_file_size=0,  # files come through `attachments`
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
    )


class PageServer(uvicorn.Server):
    """Listens from its creation on. `on_start` is given the page's address once that answers."""

    def __init__(self, host: str, port: int | None, on_start: Callable[[str], object]) -> None:
        password = os.environ.get("PAIRCODER_PASSWORD")
        if not (password or is_loopback(host)):
            raise InputError(
                f"Others can reach {host}, so the page needs a password. Set PAIRCODER_PASSWORD."
            )
        tune_process()
        self.site = Site(home(), password)
        self._listener = _listen(host, port)
        self._on_start = on_start
        name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self._url = f"http://{name}:{self._listener.getsockname()[1]}"
        app = create_app(self.site)
        config = uvicorn.Config(
            app,
            log_level="warning",
            timeout_graceful_shutdown=1,
            ws="websockets-sansio",
            ws_max_size=_LONGEST_MESSAGE,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with contextlib.suppress(KeyboardInterrupt):
            super().run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.site.warm_up()
        threading.Thread(target=self._on_start, args=[self._url], daemon=True).start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.site.closing = True
        self.site.watcher.close()
        await super().shutdown(sockets)
        await asyncio.to_thread(self.site.runner.close)
        uploads.sweep(self.site.uploads)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((host, _USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise SetupError(f"Cannot listen there: {error.strerror}.") from None


def _explain_a_full_disk(request: Request, error: Exception) -> JSONResponse:
    if not (isinstance(error, OSError) and error.errno == errno.ENOSPC):
        raise error
    return _explain(request, SetupError("The disk is full. Make room, and try again."))


def _explain(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 409 if isinstance(error, Conflict) else 400)
