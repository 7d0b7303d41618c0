"""Runs a job in a fresh process, where the machine can neither fork nor confine one."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from typing import IO

import psutil

from toolchains.sandbox import jail
from toolchains.sandbox.clock import Stopwatch
from toolchains.sandbox.job import CANCELLED, POLL_SECONDS, Job, SupervisorReport, describe_exit
from toolchains.sandbox.needs import Needs


def run_cold(
    module: str, needs: Needs, job: Job, files: list[IO[bytes]], cancel: threading.Event
) -> SupervisorReport:
    request, answer, output = files
    process = psutil.Popen(
        [needs.python, "-Pc", f"from {__name__} import main; main()"],
        env=jail.environment(module, needs, jail.cache_folder()),
        stdin=request,
        stdout=answer,
        stderr=output,
    )
    watch = Stopwatch()
    family: list[psutil.Process] = [process]
    try:
        while not cancel.is_set():
            with contextlib.suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                fault = describe_exit(process.wait(POLL_SECONDS))
                watch.look_at([])  # it may have ended as the machine woke
                return SupervisorReport(fault, watch.seconds, watch.froze, job.files_read())
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
            if overrun := job.overrun(watch, family, os.fstat(output.fileno()).st_size):
                return SupervisorReport(overrun, watch.seconds, watch.froze, job.files_read())
        return SupervisorReport(CANCELLED)
    finally:
        for member in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def main() -> None:
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    job: Job = pickle.load(sys.stdin.buffer)
    job.enter_folder()
    job.carry_out(answer, sets_alarm=True)
