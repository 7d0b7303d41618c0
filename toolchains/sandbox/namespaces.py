"""Gives one candidate its own users, mounts, processes and IPC, and memory for its folder.

Run as a script, it succeeds only where all of that is allowed, so it needs only the standard
library.
"""

import ctypes
import os
import sys
from pathlib import Path

_NEW_MOUNTS, _NEW_IPC, _NEW_USERS, _NEW_PIDS = 0x20000, 0x8000000, 0x10000000, 0x20000000
_NO_SUID_NO_DEV = 0x2 | 0x4
_SHARED_MEMORY_BYTES = 64_000_000
_MOST_FILES = 10_000


def call_libc(name: str, *args: object) -> int:
    result: int = getattr(ctypes.CDLL(None, use_errno=True), name)(*args)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def enter(folder: Path, size: int, given_files: int = 0) -> None:
    """The caller's next child becomes process 1. The folder's siblings are hidden."""
    user, group = os.getuid(), os.getgid()
    call_libc("unshare", _NEW_USERS | _NEW_MOUNTS | _NEW_PIDS | _NEW_IPC)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    _mount_memory(folder.parent, size, _MOST_FILES + given_files)
    _mount_memory(Path("/dev/shm"), _SHARED_MEMORY_BYTES, _MOST_FILES)


def _mount_memory(place: Path, size: int, files: int) -> None:
    options = f"size={size},nr_inodes={files}".encode()
    call_libc("mount", b"tmpfs", bytes(place), b"tmpfs", ctypes.c_ulong(_NO_SUID_NO_DEV), options)


if __name__ == "__main__":
    enter(Path(sys.argv[1]), size=4096)
