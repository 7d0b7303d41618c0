"""Linux's Landlock: from here on, this process and its children touch only the listed paths."""

import functools
import os
import struct
import sys
from collections.abc import Iterable
from ctypes import c_long
from pathlib import Path

from toolchains.sandbox.namespaces import call_libc

SCOPES_SINCE = 6
"""The first version that keeps signals inside the sandbox."""

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_RIGHTS_IN_LATER_VERSIONS = 16
_SIGNALS_AND_ABSTRACT_SOCKETS = 0b11


@functools.cache
def version() -> int:
    """The kernel's Landlock version, or 0 where it has none."""
    if sys.platform != "linux":
        return 0
    try:
        return _syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(readable: Iterable[str], writable: Iterable[str]) -> None:
    every_right = (1 << _RIGHTS_IN_VERSION.get(version(), _RIGHTS_IN_LATER_VERSIONS)) - 1
    scopes = _SIGNALS_AND_ABSTRACT_SOCKETS if version() >= SCOPES_SINCE else 0
    handled = struct.pack("=QQQ", every_right, 0, scopes)
    ruleset = _syscall(_CREATE_RULESET, handled, len(handled), 0)
    for path in readable:
        _allow(ruleset, path, _READ)
    for path in writable:
        _allow(ruleset, path, every_right)
    _syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    if not Path(path).is_dir():
        rights &= _FILE_RIGHTS
    handle = os.open(path, os.O_PATH)
    _syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    os.close(handle)


def _syscall(*args: int | bytes | None) -> int:
    return call_libc("syscall", *(c_long(arg) if isinstance(arg, int) else arg for arg in args))
