"""A program runs in a copy of its project, in every toolchain and at every level of the sandbox."""

import pytest
from PIL import Image

import toolchains
from tests.tiers import using
from tests.toolchains.helpers import RED, encoded, picture, said, share
from toolchains import Limits, Options
from toolchains.project import ProjectFiles


def project_of(files, script="fig/plot.py", expected=None):
    contents = {name: it if isinstance(it, bytes) else it.encode() for name, it in files.items()}
    sizes = {name: len(content) for name, content in contents.items()}
    return ProjectFiles("paper", script, "fig", sizes, contents.__getitem__, expected)


def run(name, program, project, **limits):
    toolchain = toolchains.get(name)
    options = Options(
        format=(*toolchain.formats, "png")[0], limits=Limits(**limits), project=project
    )
    return toolchain.run(program, {}, options)


AT_HOME = """import os, sys
from pathlib import Path
import beside
here = Path(__file__)
print(here.name, here.parents[1].name, beside.WORD, open("../data/a.txt").read())
print(sorted(os.listdir(here.parent.parent / "data")), "AT_HOME" in here.read_text())
Path("../out/made/deep").mkdir(parents=True)
for name in ("old.png", "../out/new.txt", "../../above.txt"):
    Path(name).write_text("AT_HOME")
"""


def test_a_script_is_at_home_and_only_what_it_reads_counts_as_read(every_level):
    files = {"fig/beside.py": "WORD = 'hello'", "data/a.txt": "A", "data/b.txt": "B"}
    project = project_of(files | {"fig/old.png": "old", "out/": ""})
    result = run("python", AT_HOME, project)
    assert result.output == "plot.py paper hello A\n['a.txt', 'b.txt'] True\n", said(result)
    assert project.read == {"fig/beside.py": b"WORD = 'hello'", "data/a.txt": b"A"}


def test_files_are_loaded_on_demand_even_if_a_script_hides_its_failure_to_read_them(every_level):
    files = {f"data/{number}.txt": str(number) for number in range(300)}
    project = project_of(files | {"large.bin": bytes(9_000_000)}, expected=())
    program = "import glob\ntexts = [open(it).read() for it in glob.glob('../data/*')]\n"
    result = run("python", program + "print(sum(int(it) for it in texts if it.isdigit()))", project)
    assert result.output == f"{sum(range(300))}\n"
    assert set(project.read) == set(files)
    assert project.copy().files["large.bin"] is None


def test_reading_more_than_the_limit_fails_and_names_it():
    project = project_of({"large.bin": bytes(2_000_000)}, expected=())
    result = run("python", "open('../large.bin').read()", project, project_mb=1)
    assert "over the limit of 1 MB" in said(result)


PNG = encoded(Image.new("RGB", (4, 4), RED))
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">
<circle cx="6" cy="6" r="4"/>{}</svg>"""
LINKED = '<image href="{}" width="2" height="2"/>'
NEIGHBOURS = {
    "svg": (SVG.format(LINKED.format("../art/a%20logo.png")), {"art/a logo.png": PNG}),
    "openscad": ("use <../lib.scad>\npart();", {"lib.scad": "module part() cube(2);"}),
    "tikz": (
        "\\documentclass[tikz]{standalone}\\input{../styles}\\begin{document}"
        "\\begin{tikzpicture}\\fill[ours] (0,0) circle (1);\\end{tikzpicture}\\end{document}",
        {"styles.tex": "\\tikzset{ours/.style={red}}"},
    ),
    "verilog": (
        '`include "../widths.vh"\nmodule m(output [`W:0] y); assign y = 0; endmodule',
        {"widths.vh": "`define W 3\n"},
    ),
    "html": (
        '<link rel="stylesheet" href="../look.css"><h1>Hello</h1><script src="do.js"></script>',
        {"look.css": "h1 { color: red }", "fig/do.js": "document.title = 'x'"},
    ),
    "react": (
        'import Word from "../Word.jsx";\nexport default () => <Word />;',
        {"Word.jsx": "export default () => <h1>Hello</h1>;"},
    ),
    "threejs": (
        'import * as THREE from "three";\nimport { part } from "../part.js";\n'
        "export const scene = new THREE.Scene().add(part);",
        {
            "part.js": 'import * as T from "three";\nimport { side } from "./sizes.js";\n'
            "export const part = new T.Mesh(new T.BoxGeometry(side, 1, 1));",
            "sizes.js": "export const side = 2;",
        },
    ),
    "cadquery": (
        "import cadquery as cq\nfrom sizes import SIDE\nresult = cq.Workplane().box(SIDE, 1, 1)",
        {"fig/sizes.py": "SIDE = 2"},
    ),
    "blender": (
        "import bpy, os, sys\nsys.path.append(os.path.dirname(os.path.dirname(__file__)))\n"
        "from sizes import SIDE\nbpy.ops.mesh.primitive_cube_add(size=SIDE)",
        {"sizes.py": "SIDE = 2"},
    ),
    "cpp": ('#include "../zero.h"\nint main() { return ZERO; }', {"zero.h": "#define ZERO 0"}),
    "java": (
        "class Main { public static void main(String[] given) { new Helper(); } }",
        {"fig/Helper.java": "public class Helper {}"},
    ),
    "javascript": ('require("../one.js").toFixed();', {"one.js": "module.exports = 1;"}),
}


@pytest.mark.parametrize("name", [*map(using, NEIGHBOURS)])
def test_a_program_finds_its_neighbours(name):
    program, files = NEIGHBOURS[name]
    project = project_of(files | {"unread.txt": "x"}, f"fig/plot{toolchains.get(name).suffix}")
    assert said(run(name, program, project)) == ""
    assert set(project.read) == set(files)


def test_an_svg_shows_a_picture_of_its_project_and_no_other_even_without_a_sandbox(
    at_level, tmp_path
):
    at_level("none")
    (outside := tmp_path / "private.png").write_bytes(PNG)
    program = SVG.format(LINKED.format("logo.png") + f'<image href="{outside}" width="9"/>')
    result = run("svg", program, project_of({"fig/logo.png": PNG}))
    assert share(picture(result), RED) == pytest.approx(0.04, abs=0.005)
    assert "A linked picture is not loaded" in said(result)
