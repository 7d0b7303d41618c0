"""`PAIRCODER_PYTHON`, with an environment that has a library that ours lacks."""

import functools
import sysconfig
from pathlib import Path

import pytest

from paircoder.benchmarks.metrics import python as grader
from tests import environments
from toolchains import Options, SetupError, Tally, get

TESTS = b"""from program import f
def test_one():
    print("heard")
    assert f(1) == 2
def test_zero(): f(0)
def test_nothing(): pass
"""


environment = functools.partial(environments.environment, distributions=())


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    files = {"theirs.py": "ONE = 1", "for_pytest.pth": sysconfig.get_path("purelib")}
    return environment(tmp_path_factory.mktemp("theirs"), **files)


@pytest.fixture(autouse=True)
def chosen(home, monkeypatch, theirs):
    monkeypatch.setenv("PAIRCODER_PYTHON", theirs)


def run(program, files=None):
    return get("python").run(program, files or {}, Options())


def said(result):
    return [(each.line, each.message.splitlines()[0]) for each in result.errors]


def test_its_libraries_are_there_only_while_it_is_chosen(monkeypatch):
    assert run("import theirs; print(theirs.ONE)").output == "1\n"
    assert "any library that the task names" in get("python").guidance
    monkeypatch.delenv("PAIRCODER_PYTHON")
    assert run("import theirs").errors


def test_it_runs_in_the_sandbox(theirs):
    notes = Path(theirs).parents[1] / "notes.txt"
    notes.write_text("private")
    result = run(f"print(open({str(notes)!r}).read())")
    assert result.errors
    assert "private" not in result.output


@pytest.mark.parametrize(
    ("program", "error"),
    [
        ("x = 1\n1 / 0", (2, "ZeroDivisionError: division by zero")),
        ("def (", (1, "SyntaxError: invalid syntax")),
        ("raise SystemExit(3)", (None, "The program exited with status 3.")),
    ],
)
def test_an_error_has_its_line(program, error):
    assert said(run(program)) == [error]


def test_cases_are_judged_by_standard_output():
    program = "import sys, theirs\nprint(input() * 2)\nprint('noise', file=sys.stderr)"
    result = run(program, {"tests.jsonl": b'{"stdin": "a", "stdout": "aa"}'})
    assert result.tests == Tally(passed=1, total=1)


def test_pytest_failures_are_counted_and_placed():
    result = run("from theirs import ONE\ndef f(x):\n    return ONE / x", {"tests.py": TESTS})
    assert result.tests == Tally(passed=1, total=3)
    assert result.output.strip() == "heard"
    assert said(result) == [
        (None, "test_one: AssertionError: assert 1.0 == 2"),
        (3, "test_zero: ZeroDivisionError: division by zero"),
    ]


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("import absent", "No module named 'absent'"),
        ("import os; os._exit(0)", "ended its process"),
    ],
)
def test_a_program_that_cannot_be_imported_fails_its_tests(program, cause):
    assert cause in run(program, {"tests.py": TESTS}).errors[0].message


def test_it_also_grades():
    grader.require_modules(["theirs"])
    assert grader.grade_by_tests("import theirs", "x = theirs.ONE", "assert x", Options()).passed


def test_a_scikit_learn_that_the_sandbox_would_break_is_a_matter_of_set_up(monkeypatch, tmp_path):
    files = {"sklearn.py": "", "threadpoolctl.py": "def threadpool_info(): raise PermissionError"}
    monkeypatch.setenv("PAIRCODER_PYTHON", environment(tmp_path / "learning", **files))
    with pytest.raises(SetupError, match="pip install threadpoolctl=="):
        grader.require_modules(["sklearn"])


def test_one_without_pytest_is_a_matter_of_set_up(monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRCODER_PYTHON", environment(tmp_path / "bare"))
    with pytest.raises(SetupError, match="bare/bin/python -m pip install pytest"):
        run("f = 1", {"tests.py": TESTS})


@pytest.mark.parametrize("name", ["absent/python", "true", "."])
def test_what_is_no_python_is_refused(monkeypatch, name):
    monkeypatch.setenv("PAIRCODER_PYTHON", name)
    with pytest.raises(SetupError, match="PAIRCODER_PYTHON is"):
        run("x = 1")
