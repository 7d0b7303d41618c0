import gzip
import importlib
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import pytest

from paircoder import benchmarks
from paircoder.benchmarks.origins import Hub, Repository
from paircoder.benchmarks.reading import Row, beside, rows
from sessions import batches
from tests.paircoder.benchmarks.contract import Contract, write_rows
from tests.sessions.tasks import write_tasks
from toolchains import InputError, SetupError

CLEAN = '{"id": 1, "text": "é\u2028"}\n{"id": "b", "text": "", "more": 0}\n'


class Line(Row):
    id: str
    text: str


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", CLEAN.encode()),
        ("a.jsonl", CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.txt", CLEAN.strip().encode()),
        ("a.jsonl.gz", gzip.compress(CLEAN.encode(), mtime=0)),
    ],
)
def test_rows_as_people_save_them(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert list(rows(tmp_path / name, Line)) == [
        Line(id="1", text="é\u2028"),
        Line(id="b", text=""),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", CLEAN.encode("utf-16"), "not UTF-8"),
        ("a.jsonl", b'{"id": 1}', "line 1: there is no text"),
        ("a.jsonl", b'\n{"id": 1, "text": []}', "line 2: text will not do"),
        ("a.json", b'[\n{"id": 1, "text": ""}\n]', "must be JSON Lines"),
        ("a.jsonl", b"[" * 100_000, "line 1"),
        ("a.jsonl.gz", gzip.compress(CLEAN.encode(), mtime=0)[:30], "cannot be read"),
        pytest.param("a.parquet", b"PAR1", "cannot be read", marks=pytest.mark.extra),
    ],
    ids=range(7),
)
def test_a_fault_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(rows(tmp_path / name, Line))


@pytest.mark.extra
def test_a_folders_hidden_files_are_left_out(tmp_path):
    write_rows(tmp_path / "data" / "a.parquet", {"id": "a", "text": ""})
    (tmp_path / "data" / "._a.parquet").write_bytes(b"\0\5\26\7")
    assert [each.id for each in rows(tmp_path, Line)] == ["a"]


def test_a_row_cannot_name_a_file_outside_its_folder(tmp_path):
    (tmp_path / "private").write_text("mine")
    (tmp_path / "data").mkdir()
    for name in ("../private", str(tmp_path / "private")):
        with pytest.raises(InputError, match="outside"):
            beside(tmp_path / "data", name)


def test_without_data_the_hub_is_asked(tmp_path, monkeypatch):
    def download(name, repo_type, allow_patterns):
        assert (name, repo_type) == ("openai/openai_humaneval", "dataset")
        return str(write_tasks(tmp_path / "hub" / "HumanEval.jsonl", 2).parent)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert batches.bench(batches.plan("humaneval", golden=True)).tasks == 2


def test_a_hub_that_cannot_be_reached(monkeypatch):
    def download(*_, **__):
        raise OSError("No route.\nAnd more.")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    with pytest.raises(
        SetupError, match=r"a/b on Hugging Face could not be downloaded \(No route\)"
    ):
        Hub("a/b", ()).download()


def test_a_repository_is_cloned_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    origin = Repository((tmp_path / "tasks").as_uri())
    with pytest.raises(SetupError, match="could not be downloaded"):
        origin.download()
    write_tasks(tmp_path / "tasks" / "a.jsonl", 1)
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@b commit -qm a"):
        subprocess.run(["git", *command.split()], cwd=tmp_path / "tasks", check=True)
    checkout = origin.download()
    (tmp_path / "tasks").rename(tmp_path / "gone")
    assert origin.download() == checkout
    assert (checkout / "a.jsonl").is_file()


@pytest.mark.extra
def test_every_adapter_is_held_to_the_contract():
    files = Path(__file__).parent.glob("test_*.py")
    modules = (importlib.import_module(f"{__package__}.{each.stem}") for each in files)
    tests = (
        each for module in modules for name, each in vars(module).items() if name[:4] == "Test"
    )
    assert {each.name for each in tests if issubclass(each, Contract)} == set(benchmarks.NAMES)


def test_listing_the_benchmarks_needs_no_extra():
    script = (
        "import sys; from paircoder import benchmarks; [*map(benchmarks.get, benchmarks.NAMES)];"
        "print(*{'trimesh', 'pyvista', 'cadquery', 'torch', 'pyarrow', 'litellm'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "data.csv").open("wb") as file:
        file.truncate(50 * 10**9)
    with pytest.raises(InputError, match="200 MB"):
        beside(tmp_path, "data.csv")
