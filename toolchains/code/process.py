"""Inside a worker: runs a command, and at the time limit asks it for a stack trace."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from toolchains.sandbox import OutOfTime

_MOST_BYTES_KEPT = 200_000
_SECONDS_TO_ANSWER = 0.3


class ProcessTimeout(OutOfTime):
    trace = ""
    """What the command wrote to standard error when it was interrupted."""


def execute(command: Sequence[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Keeps the start of standard error, where a compiler's first errors are, and its end."""
    # A real file in the folder, so that it can be opened again as /dev/stdin.
    Path(".stdin").write_bytes(stdin.encode(errors="replace"))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or a child may inherit "ignore"
    with Path(".stdin").open("rb") as file:
        child = subprocess.Popen(command, stdin=file, stderr=subprocess.PIPE)
    assert child.stderr
    kept = bytearray()
    try:
        while chunk := os.read(child.stderr.fileno(), _MOST_BYTES_KEPT):
            kept += chunk
            del kept[_MOST_BYTES_KEPT:-_MOST_BYTES_KEPT]
        stderr = without_folder(kept.decode(errors="replace"))
        return subprocess.CompletedProcess(command, child.wait(), stderr=stderr)
    except OutOfTime as late:
        interrupted = ProcessTimeout(*late.args)
        with contextlib.suppress(PermissionError):  # older versions of Landlock allow no signals
            child.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                last_words = child.communicate(timeout=_SECONDS_TO_ANSWER)[1]
                interrupted.trace = last_words.decode(errors="replace")
            child.kill()
        raise interrupted from None


def without_folder(text: str) -> str:
    folder = Path.cwd()
    return text.replace(f"{folder.as_uri()}/", "").replace(f"{folder}{os.sep}", "")
