"""Calls a function in the sandbox, and trusts nothing that comes back."""

import contextlib
import os
import pickle
import pkgutil
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import IO

from pydantic import ValidationError

from toolchains.base import Files, Options, Result
from toolchains.errors import InputError, SetupError
from toolchains.limits import MB
from toolchains.project import Copy
from toolchains.sandbox import clock, jail, scratch
from toolchains.sandbox.cold import run_cold
from toolchains.sandbox.job import KILLED, UNABLE, Job, SupervisorReport
from toolchains.sandbox.levels import Level, level, needs_consent
from toolchains.sandbox.needs import Needs
from toolchains.sandbox.warm import ServerLost, WarmServer

_MOST_ANSWER_BYTES = 128 * MB
_OUTPUT_KEPT = 8000


class Worker:
    """Runs functions of one module. A server calls its `warm_up()`, if any, before forking.

    A `launcher` is put before the server's command, to run it inside a program that embeds Python.
    """

    def __init__(
        self, module: str, needs: Needs | None = None, launcher: Sequence[str] = ()
    ) -> None:
        self._module, self._needs = module, needs or Needs()
        confined = (Level.FULL, Level.LANDLOCK)
        self._servers = {each: WarmServer(module, self._needs, each, launcher) for each in confined}

    def prepare(self) -> None:
        if server := self._servers.get(level()):
            threading.Thread(target=server.prepare, daemon=True).start()

    def run(
        self,
        work: Callable[[], Result],
        files: Files,
        options: Options,
        also_writable: tuple[str, ...] = (),
        output_kept: int = _OUTPUT_KEPT,
    ) -> Result:
        """Call `work`, which runs a candidate, in a folder that holds only `files`.

        With a project, that folder is a copy of the program's own.
        The result's output is the last `output_kept` bytes that were printed.
        """
        if needs_consent():
            raise SetupError(
                "This machine has no sandbox, so a program would run with your own rights. "
                "To allow that, agree on the page or set PAIRCODER_UNCONFINED=1."
            )
        if not (project := options.project):
            return self.run_trusted(work, files, options, also_writable, output_kept)
        while True:
            copy = project.copy(without=files)
            result, report = self._run(work, files, options, also_writable, output_kept, copy)
            try:
                if project.note(copy, report.read, options.limits):
                    return result
            except InputError as error:
                return Result.failure(str(error))

    def run_trusted(
        self,
        work: Callable[[], Result],
        files: Files,
        options: Options,
        also_writable: tuple[str, ...] = (),
        output_kept: int = _OUTPUT_KEPT,
    ) -> Result:
        """As `run`, for work that executes nobody's code and so needs no consent or project."""
        return self._run(work, files, options, also_writable, output_kept, None)[0]

    def _run(
        self,
        work: Callable[[], Result],
        files: Files,
        options: Options,
        also_writable: tuple[str, ...],
        output_kept: int,
        project: Copy | None,
    ) -> tuple[Result, SupervisorReport]:
        reserves = self._needs.reserves_addresses

        def attempt() -> tuple[Result, SupervisorReport]:
            folder = str(jail.WORK) if level() is Level.FULL else scratch.folder_name()
            job = Job(work, dict(files), folder, options.limits, also_writable, reserves, project)
            return self._attempt(job, options.cancel, output_kept)

        started, kept = time.monotonic(), None
        with contextlib.suppress(ServerLost):
            result, report = attempt()
            # One kill or freeze is more likely the machine's doing than the program's.
            kept = None if report.fault == KILLED or report.froze else (result, report)
        result, report = kept or attempt()
        clock.excuse(time.monotonic() - started - report.seconds)
        return result, report

    def _attempt(
        self, job: Job, cancel: threading.Event, output_kept: int
    ) -> tuple[Result, SupervisorReport]:
        with scratch.files(3) as channels:
            request, answer, output = channels
            pickle.dump(job, request)
            request.seek(0)
            try:
                if server := self._servers.get(level()):
                    report = server.run(channels, cancel)
                else:
                    report = run_cold(self._module, self._needs, job, channels, cancel)
            finally:
                if level() is not Level.FULL:
                    job.remove_folder()
            printed = output.seek(0, os.SEEK_END)
            fault = job.printed_too_much if printed > job.limits.output_mb * MB else report.fault
            result = Result.failure(fault) if fault else _read_answer(answer)
            if result.errors and result.errors[0].message.startswith(UNABLE):
                raise SetupError(result.errors[0].message.removeprefix(UNABLE))
            output.seek(max(0, printed - output_kept))
            kept = output.read().decode(errors="replace")
            return result.model_copy(update={"output": kept}), report


def deferred(function: str, *arguments: object) -> Callable[..., Result]:
    """As `partial`, for a `module:function` that only the worker should have to import."""
    return partial(_call, function, *arguments)


def _call(function: str, *arguments: object) -> Result:
    result: Result = pkgutil.resolve_name(function)(*arguments)
    return result


def _read_answer(answer: IO[bytes]) -> Result:
    if answer.seek(0, os.SEEK_END) > _MOST_ANSWER_BYTES:
        return Result.failure(f"The program made more than {_MOST_ANSWER_BYTES // MB} MB.")
    answer.seek(0)
    try:
        return Result.model_validate_json(answer.read())
    except ValidationError:
        return Result.failure("The program ended its process before its work could be collected.")
