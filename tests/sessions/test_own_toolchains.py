"""A session with a user's own toolchain, in processes that have never seen that object."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import toolchains
from paircoder import File, SetupError, Task, acts, pair
from sessions.runner import Runner
from tests.docs.pages import ROOT
from ui.cli import main
from ui.page.workspace.replay import replay_page

SHOUT = """
from pathlib import Path
from toolchains import Result
from toolchains.installing import Packaged

class Shout(Packaged):
    name, title, suffix, language = "loud-text", "Loud text", ".shout", "shouting"
    sample = guidance = rubric = "Shout."

    def prepare(self):
        pass

    def run(self, program, inputs, options):
        return Result(output=program.upper())

TOOLCHAIN = Shout()
Path("imported").touch()
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Its file lies in the working folder, where `import loud_text` would find it."""
    monkeypatch.chdir(tmp_path)
    Path("loud_text.py").write_text(SHOUT)
    exec(SHOUT, names := {})
    Path("imported").unlink()
    return names["TOOLCHAIN"]


@pytest.fixture
def session(own):
    task = Task(prompt="Greet.", code=File("a.shout", b"hello"), toolchain=own)
    return pair(task, model="human", store=Runner().store).session


def fresh(line, **environment):
    command = [sys.executable, "-c", "from ui.cli import main; main()", *line.split()]
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def install(name, value):
    Path("loud-1.dist-info").mkdir()
    Path("loud-1.dist-info/METADATA").write_text("Name: loud\nVersion: 1\n")
    entry = f"[paircoder.toolchains]\n{name} = {value}\n"
    Path("loud-1.dist-info/entry_points.txt").write_text(entry)


def output_of(session):
    return session.catch_up().rounds[0].evidence.output


def test_a_fork_is_played_by_a_runner_that_is_given_the_toolchain(own, session):
    runner = Runner(toolchains=[own])
    fork = acts.fork(runner.open(session.id))
    acts.resume(fork)
    runner.play(fork).result()
    assert output_of(fork) == "HELLO"


def test_it_is_resumed_once_its_file_is_named(session):
    fresh(f"sessions resume {session.id}", PAIRCODER_TOOLCHAINS="loud_text.py")
    assert output_of(session) == "HELLO"


def test_a_fork_is_resumed_once_its_package_is_installed(session):
    fork = CliRunner().invoke(main, ["sessions", "fork", session.id]).stdout.strip()
    install("loud-text", "loud_text:TOOLCHAIN")
    fresh(f"sessions resume {fork}")
    assert output_of(Runner().open(fork)) == "HELLO"


@pytest.mark.parametrize("name", ["loud_text", "loud_text:TOOLCHAIN"])
def test_a_name_in_a_session_imports_nothing(own, name):
    own.name = name
    session = pair(
        Task(prompt="Greet.", toolchain=own), model="human", store=Runner().store
    ).session
    length = len(session.log)
    refused = fresh(f"sessions resume {session.id}")
    assert refused.returncode == 2
    assert f"needs the toolchain '{name}'" in refused.stderr
    assert not Path("imported").exists()
    assert len(Runner().open(session.id).log) == length


def test_without_its_toolchain_it_is_imported_and_viewed(own, session, tmp_path, monkeypatch):
    Runner(toolchains=[own]).play(session).result()
    CliRunner().invoke(main, f"sessions export {session.id} --out shared.paircoder")
    monkeypatch.setenv("PAIRCODER_HOME", str(tmp_path / "elsewhere"))
    for line in ("import shared.paircoder", f"show {session.id} --out shown"):
        assert CliRunner().invoke(main, f"sessions {line}").exit_code == 0
    assert Path("shown/program.txt").read_text() == "hello"
    assert "HELLO" in replay_page(Runner().open(session.id))
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("half_done.py", "import no_such_library", "No module named 'no_such_library'"),
        ("misnamed.py", SHOUT, "its name must be 'misnamed'"),
        ("json.py", SHOUT, "Python already has a module json"),
        ("absent.py", None, "No such file"),
    ],
    ids=["fails", "misnamed", "taken", "absent"],
)
def test_one_that_cannot_be_loaded_says_why_and_spoils_no_other(
    own, monkeypatch, file, content, words
):
    if content:
        Path(file).write_text(content)
    monkeypatch.setenv("PAIRCODER_TOOLCHAINS", file)
    with pytest.raises(SetupError, match=words):
        toolchains.get(toolchains.all_names()[-1])
    assert [each.name for each in toolchains.every()] == list(toolchains.NAMES)
    assert toolchains.guess("chart.py", "import matplotlib") == "matplotlib"
