"""A child process for work that needs torch. It talks over a pipe, and ends with its parent."""

import contextlib
import os
import queue
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import psutil

from toolchains.record import Record
from toolchains.text import one_line, shorten

_SECRET = re.compile(r"(?!HF_).*(KEY|TOKEN|SECRET|PASSWORD)")  # the hub's own is for downloads
_LONGEST_REASON = 300


class Child:
    """Runs a module's `main`. `hear` gets each line of its output, and None once it has ended."""

    def __init__(self, module: str, hear: Callable[[bytes | None], None]) -> None:
        environment = {name: value for name, value in os.environ.items() if not _SECRET.match(name)}
        start = f"import sys; sys.path.append(sys.argv[1]); from {module} import main; main()"
        self._process = psutil.Popen(
            [sys.executable, "-Pc", start, str(Path(__file__).parents[2])],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C is for the parent. A new session would undo `nice` on Linux
        )
        threading.Thread(target=self._listen, args=(hear,), name=module, daemon=True).start()

    def tell(self, message: Record) -> None:
        with contextlib.suppress(OSError, ValueError):  # `hear` learns that it has ended
            self._process.stdin.write(message.model_dump_json().encode() + b"\n")
            self._process.stdin.flush()

    def end(self) -> None:
        _clear_up_after(self._process)
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.kill()

    def _listen(self, hear: Callable[[bytes | None], None]) -> None:
        with contextlib.suppress(OSError), self._process:
            for line in self._process.stdout:
                if line.endswith(b"\n"):
                    hear(line)
        hear(None)


class Parent:
    """The child's side of the pipe. When the pipe closes, for any reason, this process exits."""

    def __init__(self) -> None:
        self.messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # libraries print
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, message: Record) -> None:
        self._replies.write(message.model_dump_json().encode() + b"\n")
        self._replies.flush()

    def _listen(self) -> None:
        with os.fdopen(os.dup(0), "rb") as lines:
            for line in lines:
                self.messages.put(line)
        leave()


def leave() -> NoReturn:
    """Exits without waiting for a download or a model."""
    _clear_up_after(psutil.Process())
    os._exit(0)


def _clear_up_after(process: psutil.Process) -> None:
    """Ends its children, and removes its half-downloaded files, which the hub never resumes."""
    with contextlib.suppress(psutil.Error, OSError):
        for child in process.children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                child.kill()
        for file in process.open_files():
            if file.path.endswith(".incomplete"):
                Path(file.path).unlink(missing_ok=True)


def gist(error: BaseException) -> str:
    """A library's error, cut to one short line."""
    return shorten(one_line(str(error)), _LONGEST_REASON) or type(error).__name__
