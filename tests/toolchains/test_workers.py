"""The life of a warm server."""

import contextlib
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

import toolchains
from tests.toolchains.helpers import run, said
from toolchains import Options, Result, SetupError, sandbox
from toolchains.sandbox import Worker, levels, warm

NOTHING = partial(Result)


def servers(module):
    found = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [child] if module in child.cmdline() else []
    return found


def wait_until(condition):
    while not condition():
        time.sleep(0.02)


def test_programs_at_the_same_time_keep_apart(confined):
    program = "import time\nopen('f', 'w').write('{}')\ntime.sleep(0.2)\nprint(open('f').read())"
    with ThreadPoolExecutor(6) as pool:
        results = pool.map(lambda n: run("python", program.format(n)), range(6))
    assert [result.output for result in results] == [f"{n}\n" for n in range(6)]


def test_server_that_was_killed_is_started_again(confined):
    module = {"full": "toolchains.errors", "landlock": "toolchains.record"}[confined]
    worker = Worker(module)
    assert worker.run(NOTHING, {}, Options()) == Result()
    for server in servers(module):
        with contextlib.suppress(psutil.NoSuchProcess):
            server.kill()
    wait_until(lambda: not servers(module))
    assert worker.run(NOTHING, {}, Options()) == Result()


def test_idle_server_is_let_go(monkeypatch):
    worker = Worker("toolchains.limits")
    worker.prepare()
    wait_until(lambda: servers("toolchains.limits"))
    monkeypatch.setattr(warm, "IDLE_SECONDS", 0.05)
    worker.run(NOTHING, {}, Options())
    wait_until(lambda: not servers("toolchains.limits"))
    assert worker.run(NOTHING, {}, Options()) == Result()


def test_server_that_cannot_start_says_why():
    with pytest.raises(SetupError, match=r"did not start.*No module named 'toolchains\.absent'"):
        Worker("toolchains.absent").run(NOTHING, {}, Options())


def test_cancelling_says_so_at_every_level(every_level):
    options = Options()
    options.cancel.set()
    assert said(toolchains.get("python").run("while 1: pass", {}, options)) == "error: Cancelled."


def test_consent_given_in_the_process_lets_programs_run(monkeypatch):
    monkeypatch.setenv("PAIRCODER_SANDBOX", "none")
    monkeypatch.setattr(levels, "_consent", threading.Event())
    assert sandbox.needs_consent()
    sandbox.allow_unconfined()
    assert run("python", "print(1)").output == "1\n"


def test_first_process_of_a_namespace_reaps_orphans_and_is_out_of_reach(at_level):
    at_level("full")
    program = """
        import contextlib, ctypes, os, time
        for _ in range(80):
            if not os.fork():
                os.fork()
                os._exit(0)
            os.wait()
        with contextlib.suppress(PermissionError):
            os.kill(1, 9)
        time.sleep(0.2)
        attach = 16
        print(ctypes.CDLL(None).ptrace(attach, 1, 0, 0))
    """
    result = run("python", program)
    assert (said(result), result.output) == ("", "-1\n")


def sleepers():

    found = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [child] if child.name() == "sleep" else []
    return found


@pytest.mark.parametrize("generations", [0, 1], ids=["program", "supervisor"])
def test_a_job_that_is_killed_is_run_once_more(confined, generations, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "home"))
    killed = []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run, "python", "import os; os.execv('/bin/sleep', ['sleep', '600'])")
        for _ in range(2):
            wait_until(lambda: running.done() or set(sleepers()) - set(killed))
            (sleeper,) = set(sleepers()) - set(killed)
            killed.append(sleeper)
            [sleeper, *sleeper.parents()][generations].kill()
    if generations:
        with pytest.raises(SetupError, match="killed from outside"):
            running.result()
    else:
        assert "was killed, as happens when the machine runs out" in said(running.result())
    assert list((tmp_path / "home").iterdir()) == []
