"""Runs the manual's programs, as they are today and as they were released."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from paircoder import Limits
from tests.docs.pages import ROOT, blocks, released
from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from tests.paircoder.samples import BARS, FLAG, flag
from tests.sessions.tasks import mends_odd_tasks_and_breaks_the_second, write_tasks
from tests.toolchains.helpers import run
from toolchains import NAMES, Tally


def each_example(page, having=""):
    examples = dict.fromkeys([*blocks(page, "python"), *released(page)])
    chosen = [each for each in examples if having in each]
    assert chosen
    return pytest.mark.parametrize("example", chosen, ids=range(len(chosen)))


@pytest.fixture(autouse=True)
def scripted_model(endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAIRCODER_MODEL", MODEL)
    monkeypatch.setenv("PAIRCODER_API_BASE", endpoint.url)


def names_after(example):
    exec(example, names := {})
    return names


@each_example("docs/python.md")
def test_the_api(example, endpoint):
    flag().save("logo.png")
    if "resume()" in example:
        endpoint.script(Reply("Not yet", status=401))
    endpoint.script(program(BARS), ACCEPT)
    if "acts.say" in example:
        labelled = BARS.replace("plt.show()", "plt.title('Rain')\nplt.ylabel('mm')\nplt.show()")
        endpoint.script(revise("The y axis has no label."), program(labelled), ACCEPT)
    exec(example, names := {})
    if "run" in names:
        assert names["run"].state.ending.status == "accepted"


@each_example("docs/benchmarks.md")
def test_a_batch(example, endpoint, capsys):
    write_tasks(Path("HumanEval.jsonl"), 5)
    endpoint.script(*[mends_odd_tasks_and_breaks_the_second] * 12)
    names_after(example)
    assert "Sum/2 worsened" in capsys.readouterr().out


@each_example("docs/fit.md")
def test_fit(example):
    flag().save("icon.png")
    Path("icon.svg").write_text(FLAG.replace('x="70"', 'x="66"'))
    assert 'x="70"' in names_after(example)["first_lines_only"]


@each_example("docs/toolchains.md", having="toolchains.get")
def test_a_toolchain_by_itself(example):
    assert names_after(example)["png"].startswith(b"\x89PNG")


@each_example("docs/toolchains.md", having="TOOLCHAIN")
@pytest.mark.parametrize("folder", ["mine", "toolchains"])
def test_a_new_toolchain_is_one_file(example, folder, monkeypatch):
    if folder == "toolchains":
        shutil.copytree(ROOT / folder, folder)  # a new process finds this copy first
    else:
        Path(folder).mkdir()
        monkeypatch.setenv("PAIRCODER_TOOLCHAINS", f"{folder}/awk.py")
    Path(folder, "awk.py").write_text(example)
    Path("flag.awk").write_text('BEGIN { print "P3 2 1 255  255 0 0  0 0 255" }')

    def python(*words):
        return subprocess.check_output([sys.executable, "-c", *words], text=True)

    assert python("import toolchains; print(*toolchains.all_names())").split() == [*NAMES, "awk"]
    python("from ui.cli import main; main()", "check", "flag.awk", "--out", "made")
    assert Image.open("made/render.png").getpixel((500, 250))[:3] == (0, 0, 255)


@pytest.mark.extra
@pytest.mark.parametrize(("toolchain", "language"), [("blender", "python"), ("threejs", "js")])
def test_a_scene(toolchain, language):
    [example] = blocks("docs/toolchains/scenes.md", language)
    assert run(toolchain, example, format="glb").artifacts["glb"].startswith(b"glTF")


@pytest.mark.extra
def test_the_tests_of_a_component():
    [tests] = blocks("docs/toolchains/web.md", "jsx")
    component = "export default function App({ name }) { return <h1>Hello, {name}</h1>; }"
    assert run("react", component, {"tests.jsx": tests.encode()}).tests == Tally(passed=1, total=1)


def test_the_limits_are_the_defaults():
    [example] = blocks("docs/cli.md", "json")
    assert json.loads(example) == {"limits": Limits().model_dump()}
