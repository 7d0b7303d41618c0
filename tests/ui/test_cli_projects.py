"""A project from the command line, and what leaves it."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from paircoder import Limits, MemoryStore, acts
from paircoder.verify.verifier import Verifier
from sessions.bundles import read_bundle, write_bundle
from sessions.runner import Runner
from tests.endpoint import MODEL, program
from tests.projects import CANARY, CHART, PAPER, contents, made
from ui.cli import main

PRYING = """import glob, os
found = [it for it in glob.glob("../**", recursive=True, include_hidden=True) if os.path.isfile(it)]
print(len(found), "files", os.environ)
for name in [*(it for it in found if "unused" not in it), "../.env", "../.git/config"]:
    print(name, os.path.exists(name) and open(name, errors="replace").read())
"""


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return made(tmp_path / "paper", PAPER)


def cli(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_projects_env_reaches_no_program_prompt_or_export(endpoint, paper, home):
    (paper / "settings.txt").symlink_to(".env")
    made(paper, {"fig/plot.py": PRYING, "fig/both.py": PRYING + CHART, "keys.pem": CANARY})
    before = contents(paper)
    endpoint.script(program(PRYING + "print(2)\n"))
    result = cli(
        "run --code paper/fig/plot.py --project paper --prompt Count. --out out --json "
        f"--mode single --model {MODEL} --api-base {endpoint.url}"
    )
    assert result.exit_code == 0, result.stderr
    session = json.loads(result.stdout)["session"]
    for name in ("bundle.zip", "replay.html"):
        assert cli(f"sessions export {session} --out out/{name}").exit_code == 0
    checked = cli("check paper/fig/both.py --project paper --size 89mm --format zip --out printed")
    assert 'shades.py GREEN = "#77b255"' in checked.stdout
    assert "../.env False" in checked.stdout

    prompts = json.dumps([each.body for each in endpoint.requests])
    assert "../.env False" in prompts
    left = [*contents(Path("out")).values(), *contents(home).values(), prompts.encode()]
    left += [*unzipped("out/bundle.zip").values(), *unzipped("printed/render.zip").values()]
    for secret in (CANARY, "never,read"):
        assert not any(secret.encode() in each for each in (*left, checked.output.encode()))
    assert contents(paper) == before

    subprocess.run(["git", "apply", "../out/changes.patch"], cwd=paper, check=True)
    assert (paper / "fig/plot.py").read_text() == Path("out/program.py").read_text()
    shutil.rmtree(paper)
    zipfile.ZipFile("printed/render.zip").extractall("again")
    subprocess.run([sys.executable, "program.py"], cwd="again/fig", check=True, capture_output=True)
    assert Path("again/fig/figure.pdf").exists()


def test_a_fork_and_an_import_run_on_the_stored_files_once_the_folder_is_gone(paper):
    made(paper, {"fig/plot.py": "print(open('../data/harvest.csv').read().split()[1])\n"})
    ran = cli("run --code paper/fig/plot.py --project paper --json")
    session = json.loads(ran.stdout)["session"]
    shutil.rmtree(paper)
    runner = Runner()
    original = runner.open(session)
    imported = read_bundle(io.BytesIO(write_bundle(original)), MemoryStore(), Limits())
    for each in (acts.fork(original, round=1), imported):
        verifier = Verifier.of(each.state, runner.toolchain(each), each.store)
        assert verifier.verify(each.state.latest.program).output == "Ayr,14\n"
        assert not verifier.verify("open('../data/unused.csv').read()").ok


def test_without_its_project_a_missing_neighbour_names_the_flag(paper):
    for name, text in {"a.py": "import shades", "b.py": "open('x.csv')", "c.py": "1 / 0"}.items():
        result = cli(f"check {made(paper, {name: text}) / name} --json")
        assert ("--project" in json.loads(result.stdout)["diagnostics"]) == (name != "c.py")


def test_a_script_that_only_lacks_its_project_costs_no_model_call(endpoint, paper):
    made(paper, {"a.py": "import shades"})
    result = cli(f"run --code paper/a.py --prompt Go. --model {MODEL} --api-base {endpoint.url}")
    assert (result.exit_code, endpoint.requests) == (2, [])
    assert "--project DIR" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("open nowhere.py", "does not exist"),
        ("open paper/paper.mplstyle", "not a script, a folder or a figure"),
        ("open paper --toolchain svg", "--toolchain goes with a script"),
        ("open /", "more than one project"),
    ],
)
def test_what_cannot_be_opened_is_refused(line, message):
    result = cli(line)
    assert (result.exit_code, message in result.stderr) == (2, True)
