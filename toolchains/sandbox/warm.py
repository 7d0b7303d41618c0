"""The host's end of a warm server: started on demand, and stopped when idle."""

import contextlib
import json
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from typing import IO

from toolchains.errors import SetupError
from toolchains.sandbox import jail
from toolchains.sandbox.job import CANCELLED, POLL_SECONDS, SupervisorReport
from toolchains.sandbox.levels import Level
from toolchains.sandbox.needs import Needs

IDLE_SECONDS = 600
_START_SECONDS = 120


class ServerLost(SetupError):
    """The server or a job's supervisor has died, which no program can cause."""


class WarmServer:
    def __init__(self, module: str, needs: Needs, level: Level, launcher: Sequence[str]) -> None:
        self._module, self._needs, self._level, self._launcher = module, needs, level, launcher
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._users = 0
        self._idle_timer: threading.Timer | None = None

    def prepare(self) -> None:
        # A failure to start is reported to the first job instead.
        with contextlib.suppress(SetupError), self._in_use():
            pass

    def run(self, files: list[IO[bytes]], cancel: threading.Event) -> SupervisorReport:
        """Hand over the request, answer and output files."""
        ours, theirs = socket.socketpair()
        with ours, theirs, self._in_use() as control:
            with theirs, contextlib.suppress(ConnectionError):  # then no report comes
                handles = [theirs.fileno(), *(file.fileno() for file in files)]
                socket.send_fds(control, [b"!"], handles)
            ours.settimeout(POLL_SECONDS)
            report = b""
            while not report.endswith(b"\n"):
                if cancel.is_set():
                    ours.shutdown(socket.SHUT_WR)
                with contextlib.suppress(TimeoutError):
                    if not (more := ours.recv(65536)):
                        break
                    report += more
        if cancel.is_set():
            return SupervisorReport(CANCELLED)
        if not report.endswith(b"\n"):
            raise ServerLost("The sandbox's worker was killed from outside. Try again.")
        return SupervisorReport(*json.loads(report))

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[socket.socket]:
        with self._lock:
            if self._running is None or self._running[0].poll() is not None:
                self._stop()
                self._running = self._start()
            control = self._running[1]
            self._users += 1
        try:
            yield control
        finally:
            with self._lock:
                self._users -= 1
                self._restart_idle_timer()

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        readable = jail.readable(self._module, self._needs)
        server = [self._needs.python, "-Pm", "toolchains.sandbox.server", self._module, self._level]
        command = [*self._launcher, *server]
        jailed = self._level is Level.FULL
        control, theirs = socket.socketpair()
        with tempfile.TemporaryFile() as log:
            with theirs:
                process = subprocess.Popen(
                    (jail.bubblewrap(readable) if jailed else []) + command + readable,
                    env=jail.environment(
                        self._module, self._needs, jail.CACHE if jailed else jail.cache_folder()
                    ),
                    stdin=theirs.fileno(),
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    start_new_session=True,
                )
            control.settimeout(_START_SECONDS)
            with contextlib.suppress(TimeoutError):
                if control.recv(1):
                    return process, control
            control.close()
            process.kill()
            process.wait()
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise SetupError(f"The sandbox for {self._module} did not start: {cause}")

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = threading.Timer(IDLE_SECONDS, self._stop_if_idle)
        self._idle_timer.daemon = True
        self._idle_timer.start()

    def _stop_if_idle(self) -> None:
        with self._lock:
            if not self._users:
                self._stop()

    def _stop(self) -> None:
        if self._running:
            process, control = self._running
            self._running = None
            control.close()
            process.wait()
