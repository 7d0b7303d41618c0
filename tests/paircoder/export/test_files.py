"""Files at a size from the command line, and the zip that runs on its own."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from paircoder import Limits, MemoryStore, Task
from paircoder.api import bench_for
from paircoder.export.archive import figure_or_zip
from toolchains.paper import paper_for
from toolchains.svg import Svg
from ui.cli import main

CHART = '''"""Noise around a table's values."""
from __future__ import annotations
import csv
import matplotlib.pyplot as plt
import numpy as np
plt.rc("font", family="Arial")
rows = list(csv.DictReader(open("data.csv")))
plt.bar([row["name"] for row in rows], [float(row["value"]) for row in rows])
plt.plot(np.random.default_rng().random(2), "ko")
plt.savefig("nowhere/chart.png", bbox_inches="tight")
plt.close()
'''
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">
<text x="100" y="50" font-size="3">Note</text>
</svg>"""
WITHOUT_PAIRCODER = (
    "import runpy, sys; sys.modules.update(toolchains=None, paircoder=None); "
    "sys.argv = ['program.py']; runpy.run_path('program.py', run_name='__main__')"
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("chart.py").write_text(CHART)
    Path("note.svg").write_text(DRAWING)
    Path("hello.py").write_text("print('hello')")
    Path("table.csv").write_text("name,value\nRain,2\nSnow,3\n")


def cli(line):
    return CliRunner().invoke(main, line.split())


def test_the_zip_makes_the_same_figure_without_paircoder():
    result = cli("check chart.py --data table.csv --size 89x60mm --format zip --out out")
    assert result.exit_code == 0, result.output
    archive = zipfile.ZipFile("out/render.zip")
    figures = {f"figure.{each}" for each in ("png", "pdf", "svg", "eps")}
    assert figures | {"README.md", "data.csv"} <= set(archive.namelist())
    pins = archive.read("requirements.txt").decode()
    assert re.fullmatch(r"([\w-]+==[\w.]+\n)+", pins) and "matplotlib==" in pins

    archive.extractall("clean", set(archive.namelist()) - figures)
    subprocess.run([sys.executable, "-c", WITHOUT_PAIRCODER], cwd="clean", check=True)
    assert {each.name for each in Path("clean").glob("figure.*")} == figures
    ours, theirs = (
        Image.open(io.BytesIO(archive.read("figure.png"))),
        Image.open("clean/figure.png"),
    )
    assert ours.size == theirs.size == (1051, 709)
    assert ours.tobytes() == theirs.tobytes()


def test_the_zip_takes_the_figure_that_paircoder_took():
    Path("rule.py").write_text(
        "import matplotlib.pyplot as plt\n"
        "plt.figure().lines.append(plt.Line2D([40, 400], [40, 300]))\n"
        "plt.show()\n"
    )
    assert cli("check rule.py --size column --format zip --out out").exit_code == 0
    archive = zipfile.ZipFile("out/render.zip")
    archive.extractall("clean", [each for each in archive.namelist() if each != "figure.png"])
    subprocess.run([sys.executable, "-c", WITHOUT_PAIRCODER], cwd="clean", check=True)
    assert Image.open("clean/figure.png").tobytes() == Image.open("out/render.png").tobytes()


def test_checks_are_reported_in_the_pixels_of_the_png():
    report = json.loads(cli("check note.svg --size column --dpi 600 --out out --json").stdout)
    png = Image.open("out/render.png")
    assert (png.size, round(png.info["dpi"][0])) == ((2102, 1051), 600)
    assert (report["paper"]["width_mm"], report["paper"]["height_mm"]) == (89, 44.5)
    (found,) = report["checks"]
    assert (found["kind"], found["line"]) == ("tiny", 2)
    assert found["box"] == pytest.approx(png.getbbox(), abs=4)
    assert report["findings"] == [found]
    assert "None was found." in cli("check note.svg --size double-column").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("note.svg --size a9", "'a9' is not a size"),
        ("note.svg --dpi 300", "Give --size"),
        ("note.svg --size column --type-size 8", "scaled as a whole"),
        ("note.svg --size column --format stl --out out", "make no stl"),
        ("hello.py --size column", "not python"),
    ],
)
def test_what_cannot_be_done_is_refused(line, words):
    result = cli(f"check {line}")
    assert result.exit_code == 2
    assert words in result.output


def test_a_toolchain_under_another_name_keeps_its_print_formats_and_zip():
    class Logo(Svg):
        name = "logo"

    task = Task(code="note.svg", toolchain=Logo())
    verifier = bench_for(task, Limits(), MemoryStore())
    made = figure_or_zip(verifier, DRAWING, "zip", paper_for("60mm"))
    archive = zipfile.ZipFile(io.BytesIO(made.content))
    figures = {f"figure.{each}" for each in ("png", "pdf", "svg", "eps")}
    assert set(archive.namelist()) == figures | {"README.md", "program.svg"}
    assert b'width="60mm"' in archive.read("figure.svg")
    assert b"vector editor" in archive.read("README.md")
