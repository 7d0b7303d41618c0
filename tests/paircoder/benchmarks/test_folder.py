import pytest

from paircoder import benchmarks
from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract
from tests.paircoder.benchmarks.figures import DISC, STRIPE, drawn
from toolchains import InputError

FOLDER = benchmarks.get("folder")
DOUBLE = "def double(n):\n    return 2 * n\n"
SHOWN = "from program import double\n\ndef test_two():\n    assert double(2) == 4\n"
HIDDEN = f"from program import double\n\ndef test_{SECRET}():\n    assert double(5) == 10\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read(data, toolchain=None):
    return {each.id: each for each in FOLDER.read(data, toolchain)}


class TestFolder(Contract):
    name, right = "folder", DOUBLE
    wrong = DOUBLE.replace("2 * n", "n * n")  # it passes the test that is shown

    def write(self, folder):
        files = {
            "prompt.md": "Write double(n).",
            "tests.py": SHOWN,
            "hidden_tests.py": HIDDEN,
            "solution.py": f"{DOUBLE}# {SECRET}",
            "README.md": SECRET,
        }
        write(folder / SECRET, files)
        return folder

    def test_shown_tests_grade_too(self, benchmark, problem):
        assert not problem.open_book
        assert not benchmark.grade("def double(n):\n    return 10", problem, Grading()).passed


def test_tasks_are_folders_or_share_one(tmp_path):
    files = {
        "cat.PNG": b"picture",
        "gear.v2.stl": b"mesh",
        "logo.target.png": b"picture",
        "logo.svg": DISC,
        "sum.prompt.txt": "\ufeffAdd them.\r\n",
        "sum.hidden.tests.cpp": "int main() {}",
        "easy/rain/Prompt.md": "Chart it.",
        "easy/rain/data.csv": "a\n1\n",
        "easy/sort/tests.js": "console.assert(sorted([]).length === 0)",
        "easy/sort/__pycache__/x.pyc": "",
        ".DS_Store": "",
        "LICENSE": "",
    }
    found = read(write(tmp_path, files))
    assert {name: (each.statement.toolchain, each.open_book) for name, each in found.items()} == {
        "cat": ("matplotlib", True),
        "gear.v2": ("cadquery", True),
        "logo": ("svg", True),
        "sum": ("cpp", False),
        "easy/rain": ("matplotlib", False),
        "easy/sort": ("javascript", True),
    }
    assert found["logo"].statement.code.content == DISC.encode()
    assert (found["sum"].statement.prompt, found["sum"].statement.tests) == ("Add them.\n", None)
    assert (found["easy/rain"].group, found["cat"].group) == ("easy", "")
    assert read(tmp_path / "cat.PNG", "tikz")["cat"].statement.toolchain == "tikz"


def test_one_task_can_be_given_alone(tmp_path):
    files = {"a.target.png": "", "a.svg": DISC, "b.png": "", "b.py": "", "poem.txt": "Draw."}
    write(tmp_path, files | {"rain/prompt.txt": "Chart it.", "rain/data.csv": "a\n1\n"})
    assert read(tmp_path / "a.target.png")["a"].statement.code.name == "a.svg"
    assert read(tmp_path / "b.png")["b"].statement.code is None
    assert read(tmp_path / "poem.txt")["poem"].statement.prompt == "Draw."
    assert read(tmp_path / "rain") == read(tmp_path / "rain/prompt.txt")
    assert list(read(tmp_path / "rain")) == ["rain"]


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ("a/prompt.txt a/answers.txt", "answers.txt is for"),
        ("a/prompt.txt a/secret/tests.py", "secret is for"),
        ("a/prompt.docx", "prompt.docx is for"),
        ("a.png a.py", r"a\.py is for"),
        ("a.png z/notes.txt", "notes.txt is for"),
        ("a.png a.svg", "both the target"),
        ("a.png a/prompt.txt", "two tasks called a"),
        ("a/hidden_tests.py a/solution.py", "no prompt, target, tests or start"),
    ],
)
def test_what_the_layout_does_not_explain_is_named_before_any_task(tmp_path, files, complaint):
    with pytest.raises(InputError, match=complaint):
        next(FOLDER.read(write(tmp_path, dict.fromkeys(files.split(), "")), None))


def test_a_bad_file_is_named_with_its_task(tmp_path):
    with pytest.raises(InputError, match=r"The task a: prompt\.txt: this is not UTF-8"):
        read(write(tmp_path, {"a/prompt.txt": "Draw.".encode("utf-16")}))
    with pytest.raises(InputError, match="cannot be read"):
        read(tmp_path / "absent.png")


@pytest.mark.parametrize(
    ("name", "tests", "toolchain", "complaint"),
    [
        ("hidden.py", "def test(:", None, "hidden.py: .* not valid Python"),
        ("hidden.py", "from program import f\nassert f(2) == 4", None, "hidden.py has no test"),
        ("tests.py", "from solution import f", None, "tests.py: .* does not import the program"),
        ("hidden.jsonl", '{"input": "2", "output": "4"}', None, "hidden.jsonl: Line 1"),
        ("hidden.py", SHOWN, "svg", "The svg toolchain cannot run"),
    ],
)
def test_tests_that_cannot_pass_are_refused_when_read(name, tests, toolchain, complaint, tmp_path):
    write(tmp_path, {"a/prompt.txt": "Add.", f"a/{name}": tests, "a/Icon\r": ""})
    with pytest.raises(InputError, match=f"The task a: {complaint}"):
        read(tmp_path, toolchain)


def test_a_prompt_alone_is_graded_on_running(tmp_path):
    problem = read(write(tmp_path, {"a.prompt.txt": "Greet."}), "python")["a"]
    ran, failed = (FOLDER.grade(each, problem, Grading()) for each in ("print('hi')", "1 / 0"))
    assert (ran.quality, ran.metrics) == (1, {"run": 1})
    assert (failed.quality, failed.metrics) == (0, {"run": 0})


def test_a_picture_is_graded_by_likeness(tmp_path):
    problem = read(write(tmp_path, {"a.png": drawn(DISC, "svg")}), "svg")["a"]
    right, wrong = (FOLDER.grade(each, problem, Grading()) for each in (DISC, STRIPE))
    assert right.metrics == pytest.approx({"run": 1, "score": 1, "ssim": 1})
    assert wrong.passed
    assert not wrong.good


@pytest.mark.extra
def test_a_mesh_is_graded_by_the_sessions_score(tmp_path):
    import trimesh

    box = trimesh.creation.box((10, 20, 30)).export(file_type="stl")
    problem = read(write(tmp_path, {"box.stl": box}), "openscad")["box"]
    right, wrong = (
        FOLDER.grade(each, problem, Grading())
        for each in ("cube([10, 20, 30], center=true);", "sphere(5);")
    )
    assert right.metrics == pytest.approx({"run": 1, "score": 1}, abs=0.01)
    assert wrong.passed
    assert not wrong.good
