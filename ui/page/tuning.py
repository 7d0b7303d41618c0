"""Settings for a process that streams to many pages while its threads work on pictures."""

import ctypes
import platform
import sys

_SWITCH_SECONDS = 0.0005
_M_ARENA_MAX = -8  # from glibc's malloc.h


def tune_process() -> None:
    # An event loop releases the GIL at every read and write, and waits this long to get it back
    # from a busy thread. Python's default of 5 ms adds up when many pages are streaming.
    sys.setswitchinterval(_SWITCH_SECONDS)
    if platform.libc_ver()[0] == "glibc":
        # With glibc's eight arenas per core, each would grow to hold its largest pictures.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
