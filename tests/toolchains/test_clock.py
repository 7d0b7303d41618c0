"""A job's time limit on a machine that freezes, or that has other work."""

import contextlib
import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from tests.toolchains.helpers import run, said
from toolchains.sandbox import Worker

NAP = """
    import time
    for _ in range(30):
        time.sleep(0.05)
    print("done")
"""


@pytest.fixture
def worker(monkeypatch):
    """One of its own, so that all new processes are its."""
    before = set(psutil.Process().children(recursive=True))
    monkeypatch.setattr("toolchains.python._worker", Worker("toolchains.python"))
    return lambda: [p for p in psutil.Process().children(recursive=True) if p not in before]


@pytest.mark.parametrize(
    ("level", "frozen"), [("full", slice(None)), ("full", slice(-1, None)), ("none", slice(None))]
)
def test_a_freeze_past_the_limit_is_not_the_programs_fault(at_level, worker, level, frozen):
    at_level(level)
    run("python", "pass")
    resting, stopped = worker(), []

    def freeze():
        while not {*worker()} - {*resting}:
            time.sleep(0.01)
        time.sleep(0.7)
        stopped.extend(sorted(worker(), key=lambda each: each.pid)[frozen])
        for each in stopped:
            each.suspend()
        time.sleep(3.2)
        for each in filter(psutil.Process.is_running, stopped):
            each.resume()

    freezing = threading.Thread(target=freeze, daemon=True)
    freezing.start()
    result = run("python", NAP, seconds=3)
    freezing.join(30)
    assert stopped
    assert (said(result), result.output) == ("", "done\n")


def test_waiting_for_a_core_is_not_counted_but_an_endless_loop_still_ends(worker):
    run("python", "pass")
    core = {min(os.sched_getaffinity(0))}
    busy = "import time\nwhile time.process_time() < 20: pass"
    rival = subprocess.Popen([sys.executable, "-c", busy], start_new_session=True)
    try:
        for each in worker():
            with contextlib.suppress(ProcessLookupError):  # the last job's, which is ending
                os.sched_setaffinity(each.pid, core)
        work = "import time\nwhile time.process_time() < 0.3: pass\nprint('done')"
        assert run("python", work, seconds=0.5).output == "done\n"
    finally:
        rival.kill()
        rival.wait()
    assert "Still running after 0.2 s" in said(run("python", "while True: pass", seconds=0.2))
