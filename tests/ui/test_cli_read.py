import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.toolchains.reading.charts import saved
from ui.cli import main


def draw(pair):
    pair[0].bar(["north", "south"], [3.5, 5])
    pair[1].plot([1, 2, 4], [10, 30, 20], label="height")
    pair[1].legend()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sales.pdf").write_bytes(saved(draw, ncols=2))


def cli(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_json_and_a_csv_for_each_panel():
    result = cli("read sales.pdf --json --out out")
    printed = json.loads(result.stdout)
    (line,) = printed["panels"][1]["series"]
    assert (result.exit_code, printed["notes"]) == (0, [])
    wanted = {"name": "height", "kind": "line", "x": [1, 2, 4], "y": [10, 30, 20], "exact": True}
    assert {key: line[key] for key in wanted} == wanted
    assert Path("out/sales-1.csv").read_text() == "category,value\nnorth,3.5\nsouth,5\n"
    assert Path("out/sales-2.csv").read_text() == "x,height\n1,10\n2,30\n4,20\n"


def test_only_the_table_goes_to_standard_output():
    result = cli("read sales.pdf --crop 0,0,180,252")
    assert result.stdout == "category,value\nnorth,3.5\nsouth,5\n"
    assert result.stderr == "sales: 2 values in 1 series, all exact.\n"


def test_a_bitmap_has_no_values():
    Path("sales.png").write_bytes(saved(draw, "png", ncols=2))
    result = cli("read sales.png --json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, [each["series"] for each in printed["panels"]]) == (1, [[], []])
    assert printed["notes"][0].startswith("A bitmap holds no exact values")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("read gone.pdf", "cannot be read"), ("read sales.pdf --page 2", "no page 2")],
)
def test_bad_input(line, cause):
    result = cli(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
