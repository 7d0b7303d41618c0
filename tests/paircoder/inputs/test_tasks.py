"""A task is checked before anything is spent."""

import pytest

from paircoder import File, InputError, Limits, MemoryStore, Task, check, pair
from paircoder.inputs.task import prepare
from tests.paircoder.samples import BARS, DRAW, FLAG, HELLO

PLAIN = File("a.py", HELLO.encode())
CASES = File("cases.jsonl", b'{"stdin": "", "stdout": "hello"}\n')


def brief_of(limits=None, **task):
    return prepare(Task(**task), MemoryStore(), limits or Limits(), "matplotlib")[0]


@pytest.mark.parametrize(
    ("field", "name", "megabytes", "setting"),
    [
        ("target", "a.png", 50, "picture_mb"),
        ("code", "a.py", 1, "program_mb"),
        ("data", "a.csv", 200, "data_mb"),
        ("tests", "a.py", 1, "program_mb"),
    ],
)
def test_a_file_over_its_limit_is_refused_unread(
    tmp_path, monkeypatch, field, name, megabytes, setting
):
    with (path := tmp_path / name).open("wb") as file:
        file.truncate(megabytes * 1_000_000 + 1)
    read = type(path).read_bytes  # a toolchain that is first imported now reads its own files
    monkeypatch.setattr(
        type(path), "read_bytes", lambda it: pytest.fail("It was read.") if it == path else read(it)
    )
    with pytest.raises(InputError, match=f"limit of {megabytes} MB.*{setting}"):
        brief_of(prompt="Anything.", **{field: path})


def test_a_limit_can_be_raised():
    long = File("a.py", b"x = 1\n" * 200_000)
    assert len(brief_of(Limits(program_mb=2), code=long).code) == 1_200_000


@pytest.mark.parametrize(
    ("task", "toolchain"),
    [
        ({"code": PLAIN}, "python"),
        ({"code": File("a.py", BARS.encode())}, "matplotlib"),
        ({"code": PLAIN, "target": DRAW.target}, "matplotlib"),
        ({"code": File("A.SVG", FLAG.encode())}, "svg"),
        ({"code": File("a.txt", FLAG.encode()), "toolchain": "svg"}, "svg"),
        ({"tests": CASES}, "python"),
        ({"prompt": "Bars."}, "matplotlib"),
    ],
)
def test_the_toolchain_is_inferred(task, toolchain):
    assert brief_of(**task).toolchain == toolchain


@pytest.mark.parametrize(
    ("task", "reason"),
    [
        ({"prompt": " \n"}, "Give a picture"),
        ({"prompt": "x" * 100_001}, "100,000 characters"),
        ({"target": "no/such.png"}, "cannot be read"),
        ({"code": File("a.py", "é = 1".encode("utf-16"))}, "not UTF-8"),
        ({"code": File("a.rs", b"")}, "which toolchain"),
        ({"target": DRAW.target, "toolchain": "python"}, "takes no target"),
        ({"tests": CASES, "toolchain": "svg"}, "takes no tests"),
        ({"tests": File("t.txt", b"")}, "pytest file"),
        ({"tests": File("t.py", b"def (")}, "not valid Python"),
        ({"tests": File("t.jsonl", CASES.content + b"[1]")}, "Line 2"),
    ],
)
def test_a_bad_task_is_refused_with_its_cause(task, reason):
    with pytest.raises(InputError, match=reason):
        brief_of(**task)


def test_a_refused_task_leaves_nothing_in_the_store():
    store = MemoryStore()
    store.put = store.append = lambda *_: pytest.fail("Something was stored.")
    with pytest.raises(InputError):
        pair(Task(target=DRAW.target, toolchain="matplotlib"), store=store)


def test_files_saved_on_windows_are_the_same():
    def windows(file):
        return File(file.name, b"\xef\xbb\xbf" + file.content.replace(b"\n", b"\r\n"))

    saved = brief_of(code=windows(PLAIN), tests=windows(CASES))
    plain = brief_of(code=PLAIN, tests=CASES)
    assert saved.model_copy(update={"origin": plain.origin}) == plain  # that keeps their bytes


def test_a_spreadsheets_csv_reaches_the_program_tidy_with_the_original_beside_it():
    code = b"print(open('data.csv').read() + open('original.csv').read())"
    evidence = check(Task(code=File("a.py", code), data=File("Mine.CSV", b"a;b\n1,5;2\n")))
    assert evidence.output == "a,b\n1.5,2\na;b\n1,5;2\n\n"


def test_the_end_of_a_long_table_is_shown_to_the_agents_without_its_total():
    rows = "".join(f"day {n},1\n" for n in range(30))
    table = File("a.csv", f"day,sold\n{rows}Total,30\n".encode())
    data = brief_of(prompt="Bars.", data=table).data
    assert (data.head.splitlines()[-1], data.tail) == ("day 4,1", "day 28,1\nday 29,1")


def test_a_tests_file_that_never_names_the_program_is_refused():
    tests = File("test_it.py", b"from solution import f\n\ndef test_it():\n    assert f()\n")
    with pytest.raises(InputError, match="program"):
        check(Task(code=File("a.py", b"def f(): return 1"), tests=tests))
