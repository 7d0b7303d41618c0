import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from paircoder.fit.renderer import Renderer
from tests.paircoder.fit.benches import drawn, svg
from ui.cli import main

DRAFT = svg('<circle cx="24" cy="24" r="12" fill="#55acee"/>')
TRUTH = DRAFT.replace("#55acee", "#3b88c3")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawn(TRUTH).save("dot.png")
    Path("dot.svg").write_text(DRAFT)
    Path("broken.svg").write_text("<svg")


def cli(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_json_and_files():
    result = cli("fit dot.svg --target dot.png --out out --json --seconds 200")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["program"], printed["after"]) == (0, TRUTH, 0)
    assert [(each["line"], each["after"]) for each in printed["changes"]] == [(2, "#3b88c3")]
    assert Path("out/program.svg").read_text() == TRUTH
    assert Image.open("out/render.png").tobytes() == Image.open("dot.png").tobytes()
    assert Path("dot.svg").read_text() == DRAFT


def test_only_the_program_goes_to_standard_output():
    result = cli("fit dot.svg --target dot.png --seconds 200")
    assert result.stdout == TRUTH + "\n"
    assert "100%" in result.stderr
    assert "line 2: fill of the first circle: #55acee → #3b88c3" in result.stderr


def test_ctrl_c_writes_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Renderer, "draw", interrupt)
    result = cli("fit dot.svg --target dot.png --out out")
    assert (result.exit_code, result.stdout, Path("out").exists()) == (1, "", False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit dot.svg", "--target"),
        ("fit dot.svg --target absent.png", "cannot be read"),
        ("fit broken.svg --target dot.png", "not well formed"),
        ("fit dot.svg --target dot.png --seconds nan", "above 0"),
    ],
)
def test_bad_input_is_one_message(line, cause):
    result = cli(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
