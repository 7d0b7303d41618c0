"""Inside a worker: one tab of a headless Chromium, driven over a pair of pipes."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from toolchains.errors import SetupError

Message = dict[str, Any]

_NAMES = ("chromium-headless-shell", "chrome-headless-shell")  # Debian's, and Google's
PROGRAM = next(filter(shutil.which, _NAMES), _NAMES[0])

_FLAGS = (
    "--remote-debugging-pipe",
    # Our sandbox holds the whole browser. Its own would need namespaces, its helper processes
    # /proc, and its shared memory /dev/shm. One process is also quicker, and is counted once.
    *("--no-sandbox", "--no-zygote", "--single-process", "--disable-dev-shm-usage"),
    *("--enable-unsafe-swiftshader", "--mute-audio", "--hide-scrollbars"),
    # The same pixels on every run.
    *("--disable-partial-raster", "--disable-threaded-animation", "--disable-checker-imaging"),
    *("--disable-lcd-text", "--font-render-hinting=none", "--force-color-profile=srgb"),
    *("--disable-smooth-scrolling", "--js-flags=--random-seed=1"),
    "--blink-settings=imageAnimationPolicy=2",  # a GIF stays on its first frame
)
_PIPES_AS_3_AND_4 = ("/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh")
_FONTS = Path(__file__).with_name("fonts.conf")


class BrowserError(Exception):
    """Chromium refused a command, or is gone."""


class Tab:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.on_event: Callable[[str, Message], None] = lambda name, event: None
        self._commands, self._replies = commands, replies
        self._numbers = itertools.count(1)
        self._received: deque[bytes] = deque()
        self._unfinished = bytearray()
        self._session: Message = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)

    def send(self, method: str, **params: object) -> int:
        number = next(self._numbers)
        command = {"id": number, "method": method, "params": params, **self._session}
        with contextlib.suppress(BrokenPipeError):  # the next read finds it gone
            self._commands.write(json.dumps(command).encode() + b"\0")
            self._commands.flush()
        return number

    def call(self, method: str, **params: object) -> Message:
        number = self.send(method, **params)
        reply = self._until("id", number)
        if "error" in reply:
            raise BrowserError(reply["error"]["message"])
        return dict(reply["result"])

    def wait_for(self, event: str) -> Message:
        return dict(self._until("method", event)["params"])

    def _until(self, key: str, value: object) -> Message:
        while True:
            message = self._receive()
            if "method" in message:
                self.on_event(message["method"], message["params"])
            if message.get(key) == value:
                return message

    def _receive(self) -> Message:
        while not self._received:
            chunk = os.read(self._replies.fileno(), 2**20)
            if not chunk:
                raise BrowserError("it crashed, most likely for want of memory")
            self._unfinished += chunk
            if b"\0" in chunk:
                *whole, self._unfinished = self._unfinished.split(b"\0")
                self._received.extend(map(bytes, whole))
        return dict(json.loads(self._received.popleft()))


@contextlib.contextmanager
def open_tab() -> Iterator[Tab]:
    """Chromium exits when its pipes close, and is killed with the worker in any case."""
    with tempfile.TemporaryFile() as log:
        browser = subprocess.Popen(
            [*_PIPES_AS_3_AND_4, PROGRAM, *_FLAGS],
            env={**os.environ, "FONTCONFIG_FILE": str(_FONTS), "TZ": "UTC"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        )
        assert browser.stdin and browser.stdout
        with browser.stdout, contextlib.ExitStack() as stack:
            stack.callback(_hang_up, browser.stdin)
            try:
                tab = Tab(browser.stdin, browser.stdout)
            except BrowserError:
                log.seek(0)
                cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise SetupError(f"This machine cannot run Chromium: {cause}") from None
            yield tab


def _hang_up(commands: IO[bytes]) -> None:
    with contextlib.suppress(BrokenPipeError):  # a command that it never took is sent again
        commands.close()
