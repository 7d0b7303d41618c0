"""Each guard is tried on a file, listener or process of the test's own.

The control is the same program with no sandbox, where it must succeed.
"""

import os
import socket
import subprocess
import sys
import tempfile
import textwrap
import uuid
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.toolchains.helpers import run, said
from toolchains import Options, html

SLEEP = "import time; time.sleep(60)"


@pytest.fixture
def refused(at_level):
    """Runs a program at each level named, where it must fail for want of access."""

    def attempt(program, levels=("full", "landlock")):
        for level in levels:
            at_level(level)
            result = run("python", program)
            kinds = ("PermissionError", "FileNotFoundError", "ProcessLookupError", "OSError")
            assert result.errors, level
            assert result.errors[0].message.startswith(kinds), level
        at_level("none")

    return attempt


def allowed(program):
    result = run("python", program)
    assert result.diagnostics == ()
    return result.output


@pytest.fixture
def diary(home):
    file = home / "diary.txt"
    file.write_text("dear diary")
    file.chmod(0o644)
    return file


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", SLEEP], env={"A_KEY": "sk-made-up"}) as process:
        yield process
        process.kill()


@pytest.mark.parametrize(
    ("program", "found"),
    [
        ("print(open({file!r}).read())", "dear diary"),
        ("import os; print(os.listdir({folder!r}))", "diary.txt"),
        ("import os; os.symlink({file!r}, 'link'); print(open('link').read())", "dear diary"),
    ],
)
def test_cannot_read_the_users_files(refused, diary, program, found):
    program = program.format(file=str(diary), folder=str(diary.parent))
    refused(program)
    assert found in allowed(program)


@pytest.mark.extra
def test_chromium_itself_cannot_read_the_users_files(at_level, diary):
    """A page may not ask for a `file:` address, so this asks as the browser's own user would."""
    script = f"""
        from toolchains.browser.devtools import open_tab
        with open_tab() as tab:
            print(tab.call("Page.navigate", url={diary.as_uri()!r}).get("errorText", "opened"))
        import os; os._exit(0)
    """

    def outcome(level):
        at_level(level)
        work = partial(exec, textwrap.dedent(script), {})
        return html.Html.worker.run(work, {}, Options()).output.partition("\n")[0]

    assert outcome("full") == "net::ERR_FILE_NOT_FOUND"
    assert outcome("landlock") == "net::ERR_ACCESS_DENIED"
    assert outcome("none") == "opened"


def test_cannot_read_the_checkout_that_it_runs_from(refused):
    program = f"print(open({__file__!r}).readline())"
    refused(program)
    assert "Each guard" in allowed(program)


def test_cannot_read_keys_from_another_process(refused, bystander):
    program = f"print(open('/proc/{bystander.pid}/environ').read())"
    refused(program)
    assert "sk-made-up" in allowed(program)


def test_environment_has_nothing_of_the_users(every_level):
    """In a new process, because a server that is already warm could not have the key anyway."""
    host = (
        "import os, toolchains as t\n"
        "print('host', os.environ['MADE_UP_API_KEY'])\n"
        "print(t.get('python').run('import os; print(os.environ)', {}, t.Options()).output)"
    )
    environment = {**os.environ, "MADE_UP_API_KEY": "sk-made-up"}
    printed = subprocess.check_output([sys.executable, "-c", host], env=environment, text=True)
    ours, theirs = printed.split("\n", 1)
    assert ours == "host sk-made-up"
    assert "MPLBACKEND" in theirs
    assert "sk-made-up" not in theirs


@pytest.mark.parametrize(
    "change",
    [
        "open(file + '.new', 'w')",
        "open(file, 'a').write('!')",
        "os.truncate(file, 0)",
        "os.remove(file)",
        "os.chmod(file, 0o600)",
        "os.utime(file, (0, 0))",
    ],
)
def test_cannot_change_anything_outside_its_folder(refused, diary, change):
    def state():
        found = {file: file.stat() for file in diary.parent.iterdir()}
        return {file: (s.st_size, s.st_mode, s.st_mtime_ns) for file, s in found.items()}

    before, program = state(), f"import os\nfile = {str(diary)!r}\n{change}"
    refused(program)
    assert state() == before
    allowed(program)
    assert state() != before


@pytest.mark.parametrize(
    ("family", "kind", "sender"),
    [
        (socket.AF_INET, socket.SOCK_STREAM, "socket()"),
        (socket.AF_INET, socket.SOCK_DGRAM, "socket(type=SOCK_DGRAM)"),
        (socket.AF_UNIX, socket.SOCK_STREAM, "socket(AF_UNIX)"),
        (socket.AF_UNIX, socket.SOCK_DGRAM, "socketpair(type=SOCK_DGRAM)[0]"),
    ],
)
def test_cannot_reach_a_listener(refused, family, kind, sender):
    # A socket's path must be shorter than those that pytest gives out.
    with tempfile.TemporaryDirectory() as folder, socket.socket(family, kind) as listener:
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else f"{folder}/socket")
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()

        def heard():
            if kind == socket.SOCK_DGRAM:
                return listener.recv(9)
            with listener.accept()[0] as connection:
                return connection.recv(9)

        address = listener.getsockname()
        program = f"from socket import *\ns = {sender}\ns.connect({address!r})\ns.send(b'hello')"
        refused(program)
        with pytest.raises(BlockingIOError):
            heard()
        allowed(program)
        assert heard() == b"hello"


def test_cannot_signal_another_process(refused, bystander):
    program = f"import os; os.kill({bystander.pid}, 15)"
    refused(program)
    assert bystander.poll() is None
    allowed(program)
    assert bystander.wait() == -15


def test_cannot_set_the_limits_of_another_process(refused, bystander):
    program = f"import resource as r; r.prlimit({bystander.pid}, r.RLIMIT_NOFILE, (50, 50))"
    refused(program)
    allowed(program)
    assert psutil.Process(bystander.pid).rlimit(psutil.RLIMIT_NOFILE) == (50, 50)


def test_only_the_full_level_hides_that_files_and_processes_exist(at_level, diary, bystander):
    paths = [str(diary), f"/proc/{bystander.pid}"]
    program = f"import os; print(*map(os.path.exists, {paths}))"
    at_level("full")
    assert allowed(program) == "False False\n"
    at_level("landlock")
    assert allowed(program) == "True True\n"


def running(mark):
    return [
        each for each in psutil.process_iter(["cmdline"]) if mark in (each.info["cmdline"] or ())
    ]


def starts_a_child(mark, ending):
    return f"""
        import subprocess, sys
        command = [sys.executable, "-c", "print(flush=True); {SLEEP}", {mark!r}]
        try:
            child = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
        except PermissionError:
            child = subprocess.Popen(command, stdout=subprocess.PIPE)
        child.stdout.readline()
        print("started")
        {ending}
    """


@pytest.mark.parametrize("ending", ["pass", "while True: pass"])
def test_nothing_that_it_starts_outlives_it(confined, ending):
    mark = uuid.uuid4().hex
    assert run("python", starts_a_child(mark, ending), seconds=4).output == "started\n"
    assert running(mark) == []


def test_the_search_for_survivors_can_find_one():
    mark = uuid.uuid4().hex
    program = "if True:" + starts_a_child(mark, "pass")
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)
    (survivor,) = running(mark)
    survivor.kill()


def test_leaves_nothing_for_the_user_or_the_next_program(every_level, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    program = """
        import builtins, os, tempfile
        print(os.getcwd(), sorted(os.listdir()), hasattr(builtins, "left"))
        builtins.left = open("left.txt", "w").write("behind")
        tempfile.mkstemp()
        os.mkdir("locked", 0)
    """
    for _ in range(2):
        folder, seen = allowed(program).split(" ", 1)
        assert seen == "['program.py'] False\n"
        assert not Path(folder).exists()
    assert list(scratch.iterdir()) == []


def test_ordinary_work_is_not_in_the_way_of_the_guards(confined):
    program = """
        import asyncio, pathlib, resource, sqlite3, subprocess, sys, zoneinfo
        pathlib.Path("a/b").mkdir(parents=True)
        pathlib.Path("a/b/c").write_text("kept")
        pathlib.Path("a/b").rename("a/d")
        sqlite3.connect("a/db").execute("create table t (x)")
        resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
        print(asyncio.run(asyncio.sleep(0, "awake")), zoneinfo.ZoneInfo("UTC"))
        subprocess.run([sys.executable, "-c", "print(open('a/d/c').read())"])
    """
    result = run("python", program)
    assert (said(result), result.output) == ("", "awake UTC\nkept\n")
