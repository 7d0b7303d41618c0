"""CadQuery scripts as people and models write them, and STEP files as targets."""

import codecs
import io
import textwrap

import pytest
import trimesh

from tests.toolchains.helpers import model, run, said
from toolchains import Options, SetupError, cadquery
from toolchains.cadquery import read_step

pytestmark = pytest.mark.extra

START = "import cadquery as cq; box = lambda x: cq.Workplane().box(x, 1, 1)\n"
RED_AND_BLUE = """\
    lid = cq.Assembly(box(1), name="lid", color=cq.Color("blue"))
    whole = cq.Assembly().add(box(1), color=cq.Color(1, 0, 0))
    whole.add(lid, loc=cq.Location((3, 0, 0)))
    """


def build(program, format="glb", **limits):
    """The program's own first line is line 2."""
    return run("cadquery", START + textwrap.dedent(program), format=format, **limits)


def colours(result):
    scene = trimesh.load_scene(io.BytesIO(result.artifacts["glb"]), "glb")
    return {name: tuple(mesh.visual.main_color[:3]) for name, mesh in scene.geometry.items()}


@pytest.mark.parametrize(
    "program",
    [
        "result = box(4)\ncutter = box(9)",
        "result = 'done'\nsolid = box(4).val()\ncutter = box(9)",
        "body = box(3)\nextra = box(9)\nbody = body.union(box(4))",
        "body = box(4)\ntop = body.faces('>Z')\npath = cq.Workplane().circle(9)",
        "parts = [{'name': 'a', 'model': box(4)}, {'name': 'b', 'model': box(1)}]\nx = box(9)",
        "parts = []\nfor size in 4, 1:\n  one = box(size)\n  parts.append(one)",
        "parts = [box(9), box(4)]\nboth = parts[0].intersect(parts[1])",
        "result = box(9)\nif 'show_object' in globals(): show_object(box(4)); show_object(box(1))",
        "from cadquery.vis import show, style\nshow(box(9))\nshow(style(box(4), color='red'))",
        "from ocp_vscode import *\nset_port(3939)\nshow(box(4), reset_camera=Camera.KEEP)",
        "cq.exporters.export(box(4), '/home/me/a.step')\nbox(9).export('a.svg')",
        "box(4).val().exportStl(fileName='out/a.stl')\ncutter = box(9)",
        "box(4).export('a.step')\nresult = cq.importers.importStep('a.step')",
        "cq.Assembly(box(4)).save('a.step')",
        "from cadquery.func import *\nshape = box(4, 1, 1)",
        "result = box(4).faces('>Z').shell(-0.1)\nraise SystemExit",
    ],
)
def test_finds_the_model_that_was_meant(program):
    result = build(program)
    assert model(result).extents == pytest.approx((4, 1, 1))
    assert (result.diagnostics, result.output) == ((), "")


def test_script_saved_on_windows_runs():
    assert run("cadquery", f"\ufeff{START}result = box(4)\r\n", format="glb").diagnostics == ()


def test_facts_give_the_source_size_solids_and_exact_volume():
    source, size, solids = build("result = cq.Workplane().cylinder(2, 10)").facts
    assert source == "The model is the variable result."
    assert "20 × 20 × 2" in size
    assert solids == "It is 1 solid, valid, with 3 faces and a volume of 628.319."
    apart = build("result = box(1).union(box(1).translate((2, 0, 0)))")
    assert "2 separate solids" in apart.facts[-1]


def test_mesh_is_closed_and_owes_nothing_to_the_programs_own_export():
    puck = "result = cq.Workplane().cylinder(2, 1).edges().fillet(0.2)\n"
    assert model(build(puck)).is_watertight
    assert build(puck + "result.export('a.stl', angularTolerance=0.05)") == build(puck)


def test_assembly_keeps_names_places_and_colours():
    result = build(RED_AND_BLUE)
    assert colours(result) == {"part 1": (255, 0, 0), "lid": (0, 0, 255)}
    assert model(result).extents == pytest.approx((4, 1, 1))


@pytest.mark.parametrize("colour", ["'red'", "(255, 0, 0)", "(1, 0, 0)", "cq.Color('red')"])
def test_shown_object_keeps_its_colour(colour):
    result = build(f"show_object(box(1), name='a', options={{'color': {colour}}})")
    assert colours(result) == {"a": (255, 0, 0)}


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("result = cq.Sketch().rect(1, 2)", "only a sketch"),
        ("result = cq.Workplane().circle(1)", "only wires"),
        ("result = cq.Workplane().lineTo(1, 0).lineTo(1, 1)", "only wires"),
        ("cutter = box(2)\nbody = box(1).cut(cutter)", "empty"),
        ("def make(): return box(1)", "Assign it to `result`"),
    ],
)
def test_what_is_no_solid_fails_and_is_named(program, words):
    assert words in build(program).errors[0].message


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("box(4).edges().chamfer(3)", "chamfer does not fit"),
        ("box(4).edges('%CIRCLE').fillet(0.1)", "matched no sharp edge"),
        ("cq.Workplane().box(1, 1, 0)", "above zero"),
        ("cq.Workplane().rect(2, 2).revolve()", "one side of the axis"),
        ("cq.Workplane().threePointArc((1, 0), (2, 0))", "not lie on one line"),
        ("cq.Workplane().lineTo(1, 0).lineTo(1, 1).extrude(1)", "close()"),
    ],
)
def test_kernels_error_gets_a_hint_and_its_line(program, words):
    (error,) = build(f"def make():\n  return {program}\nresult = make()").diagnostics
    assert words in error.message
    assert "OCP." not in error.message
    assert error.line == 3


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("result = box(4).edges().fillet(0.6)", "result is not a valid solid"),
        ("result = cq.Workplane().circle(1).circle(2).loft()", "flat or inside out"),
        ("result = box(4).faces('>Z').workplane().circle(0.2)", "unused outline"),
        ("result = {'a': box(1), 'b': cq.Sketch().rect(1, 1)}", "b is left out"),
        ("result = box(4)\nresult.edges().fillet(0.1)", "line 3: fillet() returns a new object"),
    ],
)
def test_a_faulty_or_partial_model_fails_and_is_kept(program, words):
    result = build(program)
    assert words in str(result.errors[0])
    assert "glb" in result.artifacts


@pytest.mark.parametrize(
    "program", ["result = box(4).faces('>Z')", "result = [box(1), cq.Workplane().circle(3)]"]
)
def test_a_selection_or_a_guide_beside_the_solid_is_only_a_warning(program):
    assert [each.severity for each in build(program).diagnostics] == ["warning"]


def test_crash_in_the_kernel_is_told_with_its_line():
    result = build("""\
        from OCP import BRep, TopoDS
        print("so far")
        BRep.BRep_Tool.Surface_s(TopoDS.TopoDS_Face())
        """)
    assert said(result).startswith("error, line 4: OpenCascade, the CAD kernel, crashed: Segm")
    assert result.output == "so far\n"


def test_time_limit_inside_the_kernel_is_told_with_its_line():
    result = build("\ncq.Workplane().sphere(1).val().mesh(1e-7, 1e-4)", seconds=4)
    assert said(result).startswith("error, line 3: Still running after 4 s")
    assert result.output == ""


def test_triangle_limit_holds():
    assert "over the limit of 11" in said(build("result = box(1)", triangles=11))


@pytest.fixture(scope="module")
def step():
    return build(RED_AND_BLUE, format="step").artifacts["step"]


def test_step_file_is_read_with_its_colours_and_needs_no_consent(step, monkeypatch):
    monkeypatch.setenv("PAIRCODER_SANDBOX", "none")
    result = read_step(codecs.BOM_UTF8 + step, Options())
    assert model(result).extents == pytest.approx((4, 1, 1))
    assert sorted(colours(result).values()) == [(0, 0, 255), (255, 0, 0)]


def test_step_file_in_metres_is_read_in_millimetres():
    written = build("result = box(4)", format="step")
    in_metres = written.artifacts["step"].replace(b".MILLI.", b"$")
    assert model(read_step(in_metres, Options())).extents == pytest.approx((4000, 1000, 1000))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda step: b"solid cube", "not a STEP file"),
        (lambda step: step[:3000], "cut short"),
        (lambda step: step.replace(b"DATA;", b"DATA(("), "damaged"),
        (lambda step: step.replace(b"CLOSED_SHELL", b"NOTHING"), "damaged"),
    ],
)
def test_damaged_step_file_is_told_the_cause(step, spoil, words):
    assert words in read_step(spoil(step), Options()).errors[0].message


def test_step_file_without_cadquery_is_a_matter_of_set_up(step, monkeypatch):
    monkeypatch.setattr(type(cadquery.CAD), "present", lambda self: False)
    with pytest.raises(SetupError, match="install cadquery"):
        read_step(step, Options())
