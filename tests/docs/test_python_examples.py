"""Runs the manual's programs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from paircoder import Limits
from tests.docs.pages import blocks
from tests.endpoint import ACCEPT, MODEL, Reply, program, revise
from tests.paircoder.samples import BARS, FLAG, flag
from tests.sessions.tasks import mends_odd_tasks_and_breaks_the_second, write_tasks
from tests.toolchains.helpers import run
from toolchains import NAMES, Tally

EXAMPLES = blocks("docs/python.md", "python")


@pytest.fixture(autouse=True)
def scripted_model(endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAIRCODER_MODEL", MODEL)
    monkeypatch.setenv("PAIRCODER_API_BASE", endpoint.url)


def names_after(page):
    [example] = blocks(page, "python")
    exec(example, names := {})
    return names


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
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


def test_a_batch(endpoint, capsys):
    write_tasks(Path("HumanEval.jsonl"), 5)
    endpoint.script(*[mends_odd_tasks_and_breaks_the_second] * 12)
    names_after("docs/benchmarks.md")
    assert "Sum/2 worsened" in capsys.readouterr().out


def test_fit():
    flag().save("icon.png")
    Path("icon.svg").write_text(FLAG.replace('x="70"', 'x="66"'))
    assert 'x="70"' in names_after("docs/fit.md")["first_lines_only"]


def test_a_toolchain_by_itself():
    exec(blocks("docs/toolchains.md", "python")[0], names := {})
    assert names["png"].startswith(b"\x89PNG")


def test_a_new_toolchain_is_one_file(monkeypatch):
    Path("mine").mkdir()
    monkeypatch.setenv("PAIRCODER_TOOLCHAINS", "mine/awk.py")
    Path("mine/awk.py").write_text(blocks("docs/toolchains.md", "python")[1])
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
