"""Runs `transformers serve` on loopback, pinned to one model and behind a key."""

import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import psutil
import torch
import uvicorn
from fastapi import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from transformers import AutoProcessor
from transformers.cli.serve import Serve

from paircoder.providers.local.messages import Address, News


def serve(folder: str, key: str, tell: Callable[[News], None]) -> None:
    if not any(Path(folder).glob("*.safetensors")):
        raise ValueError("It has no weights in safetensors files.")
    processor = AutoProcessor.from_pretrained(folder, trust_remote_code=False)
    if not getattr(processor, "chat_template", None):
        raise ValueError("It has no chat template. Choose an instruction-tuned model.")
    # The server would drop a text-only model's pictures without a word.
    sees = hasattr(processor, "image_processor")

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            self.config.loaded_app = _behind(key, self.config.loaded_app)
            self.config.timeout_notify = 0  # so that it ends at once if its model's process does
            await super().startup(sockets)
            url = f"http://127.0.0.1:{self.servers[0].sockets[0].getsockname()[1]}/v1"
            tell(
                News(progress="Ready.", address=Address(url=url, model=folder, key=key, sees=sees))
            )

    # It has no option for a key, and does not say which port it got.
    with mock.patch.object(uvicorn, "Server", Server):
        Serve(force_model=folder, host="127.0.0.1", port=0, dtype=_precision(Path(folder)))


def _behind(key: str, app: ASGIApp) -> ASGIApp:
    """Requires the key, since other users and any web page can reach a port on loopback."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        given = dict(scope.get("headers", ())).get(b"authorization", b"")
        allowed = scope["type"] == "lifespan" or secrets.compare_digest(
            given, f"Bearer {key}".encode()
        )
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    return guarded


def _precision(folder: Path) -> str:
    """Many CPUs read a prompt far more slowly at 16 bits than at 32, which take more memory."""
    if torch.accelerator.is_available():
        return "auto"
    size = sum(each.stat().st_size for each in folder.glob("*.safetensors"))
    return "float32" if 2.5 * size < psutil.virtual_memory().available else "auto"
