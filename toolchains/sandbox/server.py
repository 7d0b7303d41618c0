"""The warm server: imports a toolchain once, then forks a supervisor for each job. Linux only.

The server never reads a job, so no fork inherits another session's data.
"""

import contextlib
import gc
import importlib
import json
import os
import pickle
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import psutil

from toolchains.sandbox import namespaces
from toolchains.sandbox.clock import Stopwatch
from toolchains.sandbox.confine import Confinement, adopt_orphans, lower_priority
from toolchains.sandbox.job import FOLDER_BYTES, POLL_SECONDS, Job, SupervisorReport, describe_exit
from toolchains.sandbox.levels import Level

_PIDFD_OPEN = 434  # conda's Python has no os.pidfd_open


def serve(module: str, level: Level, readable: list[str]) -> None:
    """Take jobs from the socket on standard input, until the host closes it."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    confinement = Confinement(readable, namespaces=level is Level.FULL)
    if warm_up := getattr(importlib.import_module(module), "warm_up", None):
        warm_up()
    lower_priority()
    gc.freeze()  # or a child's collector would copy every page that it shares with the server
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control.send(b"!")
    while handles := socket.recv_fds(control, 1, 4)[1]:
        _fork(_supervise, control, level, confinement, *handles)
        for handle in handles:
            os.close(handle)


def _supervise(
    control: socket.socket,
    level: Level,
    confinement: Confinement,
    lifeline: int,
    request: int,
    answer: int,
    output: int,
) -> None:
    """Run one job, end all that it started, and tell the host what went wrong, if anything."""
    control.close()
    with os.fdopen(request, "rb") as file:
        job: Job = pickle.load(file)
    private = [lifeline]
    if level is Level.FULL:
        given = 2 * len(job.project.files) if job.project else 0  # with their folders
        namespaces.enter(Path(job.folder), FOLDER_BYTES + job.input_bytes, given)
        init, tether = _start_init()
        private.append(tether)
    else:
        adopt_orphans()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    child = _fork(_run_confined, job, confinement, private, answer, output)
    watch = Stopwatch()
    overrun = _watch(job, watch, child, lifeline, output)
    if level is Level.FULL:
        os.kill(init, signal.SIGKILL)  # a namespace dies with its process 1
    else:
        os.kill(child, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    read = job.files_read()
    if level is not Level.FULL:
        job.remove_folder()  # the host may have been killed
    fault = overrun or (job.timed_out if code == -signal.SIGALRM else describe_exit(code))
    with os.fdopen(lifeline, "w") as host:
        print(json.dumps(SupervisorReport(fault, watch.seconds, watch.froze, read)), file=host)


def _start_init() -> tuple[int, int]:
    """The namespace's process 1, and the end of a pipe that it lives no longer than.

    It is `cat`, since to fork and end one more copy of a large server takes a quarter of a check.
    It inherits an ignored SIGCHLD, so orphans are reaped.
    """
    waits_on, tether = os.pipe()
    init = os.posix_spawnp("cat", ["cat"], {}, file_actions=[(os.POSIX_SPAWN_DUP2, waits_on, 0)])
    os.close(waits_on)
    return init, tether


def _run_confined(
    job: Job, confinement: Confinement, private: list[int], answer: int, output: int
) -> None:
    for handle in private:
        os.close(handle)
    os.dup2(output, 1)
    os.dup2(output, 2)
    job.enter_folder()
    confinement.apply(job)
    job.carry_out(os.fdopen(answer, "wb"), sets_alarm=False)


def _watch(job: Job, watch: Stopwatch, child: int, lifeline: int, output: int) -> str | None:
    """Wait until the child exits, the host disconnects, or a limit is exceeded."""
    is_late, exited = False, namespaces.call_libc("syscall", _PIDFD_OPEN, child, 0)
    while not select.select([exited, lifeline], [], [], POLL_SECONDS)[0]:
        family = psutil.Process().children(recursive=True)
        if overrun := job.overrun(watch, family, os.fstat(output).st_size):
            return overrun
        if watch.seconds > job.limits.seconds and not is_late:
            os.kill(child, signal.SIGALRM)
            is_late = True
    watch.look_at([])  # it may have ended as the machine woke
    return None


def _fork(function: Callable[..., None], *args: object) -> int:
    if child := os.fork():
        return child
    try:
        function(*args)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    serve(sys.argv[1], Level(sys.argv[2]), sys.argv[3:])
