"""A person's own libraries: their Python, their notebooks, their figures, and what is missing."""

import io
import subprocess
import sys

import pytest
from PIL import Image

import paircoder
import toolchains
from paircoder import File, InputError, Limits, MemoryStore, Settings, Task, acts
from paircoder.api import Run, bench_for
from paircoder.engine import Crew
from paircoder.export.files import figure
from paircoder.pairing.opening import open_session
from paircoder.records.seats import choose_seats
from sessions.bundles import read_bundle, write_bundle
from tests.environments import environment, notebook
from tests.projects import made
from tests.toolchains.helpers import RED, share
from toolchains import SetupError, interpreters
from toolchains.paper import paper_for

PLOT = "import matplotlib.pyplot as plt\n"
THEIRS = f"{PLOT}import theirs\nplt.plot([1, 3, 2], color=theirs.COLOUR)\n"
SEVERAL = f"""{PLOT}
for name in ("first", "second"):
    plt.bar([name], [1])
    plt.savefig(f"{{name}}.png")
    plt.savefig(f"{{name}}.svg")
    plt.clf()
plt.plot([1, 2])
plt.title("Closed unseen")
plt.close()
"""


def script(text, name="plot.py"):
    return File(name, text.encode())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = made(tmp_path_factory.mktemp("paper"), {"plot.py": THEIRS, "src/lab.py": "N = 2"})
    files = {"theirs.py": "COLOUR = '#d01c8b'", "lab.pth": str(folder / "src")}
    environment(folder / ".venv", **files)
    return folder


def test_a_missing_package_ends_the_session_before_any_call_and_the_project_can_mend_it(
    project, endpoint
):
    task = Task(code=project / "plot.py", project=project, prompt="Make it red")
    run = paircoder.pair(task, model="openai/any", api_base=endpoint.url)
    ending = run.finish().ending
    assert (ending.fault, run.state.usage.calls) == ("setup", 0)
    assert f"--python {project}/.venv/bin/python" in ending.reason

    acts.use_python(run.session, run.state.brief.own_python)
    (only,) = run.finish().rounds
    assert (only.evidence.ok, bool(only.evidence.trace), run.state.usage.calls) == (True, True, 0)
    imported = read_bundle(io.BytesIO(write_bundle(run.session)), MemoryStore(), Limits())
    assert imported.state.brief.python is None


def test_their_python_has_their_packages_and_none_of_ours(project):
    python = project / ".venv/bin/python"
    own = Task(code=script(f"import lab\n{THEIRS}"), project=project, python=python)
    verifier = bench_for(own, Limits(), MemoryStore())
    assert figure(verifier, verifier.brief.code, "pdf", paper_for("column", None, None)).content
    with pytest.raises(SetupError, match=f"{python} -m pip install scipy"):
        paircoder.check(Task(code=script(f"{PLOT}import scipy"), python=python))


def test_a_python_that_cannot_run_our_worker_only_draws_and_says_so(tmp_path):
    python = environment(tmp_path, **{"old.pth": "import sys; sys.modules['pydantic'] = None"})
    verifier = bench_for(
        Task(code=script(SEVERAL), python=python, figure=1), Limits(), MemoryStore()
    )
    assert "Pointing, controls, checks, Fit and export" in verifier.brief.notes[0]
    assert not (verifier.brief.abilities.traces or verifier.brief.abilities.fits)
    evidence = verifier.verify(SEVERAL)
    assert (evidence.ok, evidence.trace, evidence.figure, len(evidence.figures)) == (
        True,
        None,
        1,
        3,
    )
    assert verifier.verify(f"{PLOT}1 / 0").errors[0].line == 2
    with pytest.raises(SetupError, match="print size is unavailable"):
        figure(verifier, SEVERAL, "pdf", paper_for("column", None, None))


def test_their_python_is_asked_for_its_version_without_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    seen = tmp_path / "seen"
    telling = f"import os; open({str(seen)!r}, 'w').write(str(os.environ))"
    interpreters.at(str(environment(tmp_path / "theirs", **{"tell.pth": telling})))
    assert "PATH" in seen.read_text() and "made-up" not in seen.read_text()


def test_a_python_that_is_of_no_use_is_refused(tmp_path):
    with pytest.raises(SetupError, match="does not run as Python"):
        paircoder.check(Task(code=script(PLOT), python=tmp_path / "python"))
    with pytest.raises(SetupError, match="has no matplotlib"):
        paircoder.check(Task(code=script(PLOT), python=environment(tmp_path / "bare", ())))
    with pytest.raises(InputError, match="not for svg"):
        paircoder.check(Task(code=script("<svg/>", "a.svg"), python="python3"))


def test_a_package_that_a_model_chose_is_its_own_fault():
    verifier = bench_for(Task(code=script(PLOT)), Limits(), MemoryStore())
    assert "No module named 'absent'" in verifier.verify("import absent").errors[0].message


def test_each_figure_is_listed_once_and_any_can_be_picked():
    run = paircoder.pair(Task(code=script(SEVERAL)), model="builtin")
    first = run.finish().rounds[0].evidence
    listed = [(each.name, each.line) for each in first.figures]
    assert listed == [("first.png", 5), ("second.png", 5), ("Closed unseen", 10)]
    assert (first.figure, len({each.thumbnail for each in first.figures})) == (2, 3)

    acts.pick_figure(run.session, 3)
    state = run.finish()
    assert (state.result.evidence.figure, state.result.evidence.diagnostics) == (3, ())
    assert state.result.evidence.render != first.render
    with pytest.raises(InputError, match="no figure 4"):
        acts.pick_figure(run.session, 4)
    assert (
        "makes 3 figures" in paircoder.check(Task(code=script(SEVERAL), figure=4)).errors[0].message
    )


def test_a_script_gets_its_folders_settings_and_modules_and_their_errors(tmp_path):
    files = {
        "matplotlibrc": "figure.figsize: 2, 1\nfont.family: Helvetica Neue",
        "statistics.py": "import matplotlib.pyplot as plt\ndef draw(n):\n    plt.plot([1, 1 / n])",
        "plot.py": "import statistics\nstatistics.draw(2)",
    }
    task = Task(code=made(tmp_path, files) / "plot.py", project=tmp_path)
    verifier = bench_for(task, Limits(), MemoryStore())
    evidence = verifier.verify(files["plot.py"])
    assert evidence.render.width == 300
    assert not any("Liberation" in each.message for each in evidence.diagnostics)
    (error,) = verifier.verify(files["plot.py"].replace("2", "0")).errors
    assert (error.line, error.message.endswith("(in statistics.py, line 3)")) == (2, True)


def test_a_former_name_of_a_style_serves_only_a_script_that_a_person_brought():
    program = f"{PLOT}plt.style.use('seaborn-whitegrid')\nplt.plot([1, 3, 2])"
    verifier = bench_for(Task(code=script(program)), Limits(), MemoryStore())
    evidence = verifier.verify(program)
    assert evidence.ok and "'seaborn-v0_8-whitegrid'" in evidence.diagnostics[0].message
    assert verifier.toolchain.run(program, {}, toolchains.Options()).errors


def test_a_notebooks_outputs_are_no_part_of_its_size_or_its_program():
    large = notebook(f"{PLOT}plt.plot([1, 2])").replace("12 µm", "x" * 2_000_000)
    brief = bench_for(Task(code=script(large, "a.ipynb")), Limits(), MemoryStore()).brief
    assert (brief.toolchain, len(brief.code) < 200) == ("matplotlib", True)


def test_the_zip_of_a_notebooks_figure_makes_that_figure_with_plain_python(tmp_path):
    cells = [f"%matplotlib inline\n{PLOT}plt.bar([0], [1], color='#f00');", "plt.plot([1, 2]);"]
    task = Task(code=script(notebook(*cells), "a.ipynb"), figure=1)
    verifier = bench_for(task, Limits(), MemoryStore())
    paper = paper_for("column", 100, None)
    sources = verifier.toolchain.sources(verifier.brief.code, {}, paper, 1)
    made(tmp_path, {"program.py": sources.program, **sources.files})
    subprocess.run([sys.executable, "program.py"], cwd=tmp_path, check=True)
    assert share(Image.open(tmp_path / "figure.png").convert("RGB"), RED) > 0.3


def test_running_again_after_an_installation_asks_nothing_of_the_agents():
    seats = choose_seats("builtin")
    task = Task(code=script(f"{PLOT}import absent"))
    session, toolchain = open_session(task, seats, Settings(), MemoryStore(), waits=True)
    run = Run(session, Crew(toolchain))
    assert run.finish().ending.fault == "setup"
    assert run.resume().state.hold == "idle"
