"""How well this machine can confine a program, found by trying."""

import enum
import functools
import os
import shutil
import subprocess
import sys
import threading

from toolchains.sandbox import jail, landlock
from toolchains.sandbox.needs import Needs

_consent = threading.Event()


class Level(enum.StrEnum):
    FULL = "full"
    LANDLOCK = "landlock"
    NONE = "none"


def level() -> Level:
    """The best level on offer, unless `PAIRCODER_SANDBOX` asks for a lower one."""
    asked = os.environ.get("PAIRCODER_SANDBOX")
    if asked == Level.NONE or not landlock.version():
        return Level.NONE
    if asked == Level.LANDLOCK or not _namespaces_work():
        return Level.LANDLOCK
    return Level.FULL


def needs_consent() -> bool:
    agreed = _consent.is_set() or os.environ.get("PAIRCODER_UNCONFINED") == "1"
    return level() is Level.NONE and not agreed


def allow_unconfined() -> None:
    """Let this process run programs although it cannot confine them."""
    _consent.set()


@functools.cache
def _namespaces_work() -> bool:
    if not shutil.which("bwrap"):
        return False
    probe = [sys.executable, "-I", "-S", str(jail.NAMESPACES_SCRIPT), str(jail.WORK)]
    command = jail.bubblewrap(jail.readable(__name__, Needs())) + probe
    return subprocess.run(command, capture_output=True, env={}).returncode == 0
