"""The rights that a forked child drops, permanently, before it runs a program. Linux only."""

import contextlib
import errno
import os
import resource
import signal
import socket
import struct
from ctypes import c_ulong, create_string_buffer
from functools import partial
from pathlib import Path

import pyseccomp

from toolchains.sandbox import landlock
from toolchains.sandbox.job import FOLDER_BYTES, Job
from toolchains.sandbox.namespaces import call_libc

_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVILEGES = 1, 36, 38
_CAPABILITY_VERSION = 0x20080522
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
_MOST_OPEN_FILES = 256
_NICENESS = 5
_SOCKET_KIND_BITS = 0xF

_NETWORK = ("socket", "io_uring_setup")
_UNCOUNTED_MEMORY = ("memfd_create", "shmget", "shmat", "msgget", "semget", "mq_open")
_UNCOUNTED_DISK = ("fallocate",)  # it can reserve space beyond the limit on a file's size
_KERNEL = ("keyctl", "add_key", "request_key", "bpf", "unshare", "setns")
# What namespaces would otherwise contain. Landlock does not cover a file's metadata.
_DETACHING = ("setsid", "setpgid")
_FCHMODAT2, _SETXATTRAT, _REMOVEXATTRAT = 452, 463, 466  # too new to have names in libseccomp
_METADATA = (
    *("chmod", "fchmod", "fchmodat", _FCHMODAT2, "chown", "fchown", "lchown", "fchownat"),
    *("setxattr", "lsetxattr", "fsetxattr", _SETXATTRAT, "truncate"),
    *("removexattr", "lremovexattr", "fremovexattr", _REMOVEXATTRAT),
    *("utime", "utimes", "futimesat", "utimensat"),
)
_SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal")


class Confinement:
    """Prepared once in the server, and applied in each child."""

    def __init__(self, readable: list[str], *, namespaces: bool) -> None:
        self._readable = readable
        self._writable = [*_DEVICES, "/dev/shm"] if namespaces else [*_DEVICES]
        refused: list[str | int] = [*_NETWORK, *_UNCOUNTED_MEMORY, *_UNCOUNTED_DISK, *_KERNEL]
        if not namespaces:
            refused += [*_DETACHING, *_METADATA]
            refused += _SIGNALS if landlock.version() < landlock.SCOPES_SINCE else ()
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        refuse = partial(self._filter.add_rule, pyseccomp.ERRNO(errno.EPERM))
        for call in refused:
            refuse(call)
        # asyncio needs a pair of streams. A pair of datagram sockets can send to any address.
        for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
            refuse("socketpair", pyseccomp.Arg(1, pyseccomp.MASKED_EQ, _SOCKET_KIND_BITS, kind))
        refuse("prlimit64", pyseccomp.Arg(0, pyseccomp.NE, 0))  # another process's limits

    def apply(self, job: Job) -> None:
        os.setpgid(0, 0)  # a session of its own would get its own share of the cores
        os.nice(_NICENESS)
        Path("/proc/self/oom_score_adj").write_text("1000")
        addresses = {} if job.reserves_addresses else {resource.RLIMIT_AS: job.memory_bytes}
        for kind, most in {
            **addresses,
            resource.RLIMIT_FSIZE: FOLDER_BYTES,
            resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }.items():
            resource.setrlimit(kind, (most, most))
        _prctl(_SET_NO_NEW_PRIVILEGES, 1)
        landlock.restrict(self._readable, [*self._writable, job.folder, *job.also_writable])
        self._filter.load()
        _drop_capabilities()
        die_with_parent()


def lower_priority() -> None:
    """Linux may share the cores out by session, and then `nice` counts only within each."""
    with contextlib.suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(_NICENESS))


def die_with_parent() -> None:
    _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def adopt_orphans() -> None:
    """Keep every descendant in this process's family, where its memory is counted."""
    _prctl(_SET_CHILD_SUBREAPER, 1)


def _prctl(option: int, value: int) -> None:
    call_libc("prctl", option, *map(c_ulong, (value, 0, 0, 0)))


def _drop_capabilities() -> None:
    header = create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION, 0))
    call_libc("capset", header, bytes(24))
