"""A mesh as a target, and what the agents are shown of a model."""

import io
import json

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner

import paircoder
import toolchains
from paircoder import InputError, Limits, MemoryStore, Task, check
from paircoder.export import rounds
from paircoder.inputs.files import File
from paircoder.inputs.storing import store_target
from tests.endpoint import ACCEPT, MODEL, program, revise
from toolchains import Options
from ui.cli import main

pytestmark = pytest.mark.extra

SLAB = "import cadquery as cq\nresult = cq.Workplane().box(40, 20, 10)\n"
DRILLED = SLAB + "result = result.faces('>Z').hole(12)\n"
Y_UP = trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))


def saved(kind):
    """The slab, as software saves each kind of file."""
    if kind == "step":
        return toolchains.get("cadquery").run(SLAB, {}, Options(format="step")).artifacts["step"]
    slab = trimesh.creation.box((40, 20, 10))
    content = (slab if "stl" in kind else slab.apply_transform(Y_UP)).export(file_type=kind)
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("slab.stl", lambda: saved("stl")),
        ("SLAB.STL", lambda: b"solid".ljust(80) + saved("stl")[80:]),
        ("text.stl", lambda: saved("stl_ascii").replace(b"\n", b"\r\n")),
        ("slab.obj", lambda: b"mtllib missing.mtl\nusemtl St\xe5l\n" + saved("obj")),
        ("notepad.obj", lambda: b"\xef\xbb\xbf" + saved("obj").partition(b"\n")[2]),
        ("slab.glb", lambda: saved("glb")),
        ("slab.step", lambda: saved("step")),
    ],
)
def test_every_kind_of_mesh_stands_the_same_way_up(name, content):
    target, _ = store_target(File(name, content()), MemoryStore(), Limits())
    assert "40 × 20 × 10 around (0, 0, 0)" in target.facts[0]


def test_a_glb_keeps_its_nodes_places_and_its_colours():
    cube = trimesh.creation.box()
    cube.visual = trimesh.visual.TextureVisuals(
        material=trimesh.visual.material.PBRMaterial(baseColorFactor=(255, 0, 0, 255))
    )
    scene, store = trimesh.Scene(cube), MemoryStore()
    scene.add_geometry(cube, transform=trimesh.transformations.translation_matrix((0, 4, 0)))
    target, _ = store_target(File("cubes.glb", scene.export(file_type="glb")), store, Limits())
    assert "1 × 1 × 5" in target.facts[0]
    kept = trimesh.load_mesh(io.BytesIO(store.get(target.mesh.glb)), "glb")
    assert np.unique(kept.visual.vertex_colors, axis=0).tolist() == [[255, 0, 0, 255]]


@pytest.mark.parametrize(
    ("name", "content", "limits", "words"),
    [
        ("a.stl", lambda: b"", {}, "holds no triangles"),
        ("a.stl", lambda: saved("stl")[:300], {}, "cut short"),
        ("a.obj", lambda: b"v 0 0 0\nv 1 0 0\nv 0 1 0\n", {}, "holds no triangles"),
        ("a.obj", lambda: b"v 0 0 0\nv 1 0 0\nf 1 2 9\n", {}, "damaged"),
        ("a.glb", lambda: saved("stl"), {}, "not GLB"),
        ("a.step", lambda: b"ISO-10303-21;\nnonsense", {}, "a.step cannot be used"),
        ("a.obj", lambda: saved("obj"), {"triangles": 10}, "over the limit of 10"),
        ("a.stl", lambda: saved("stl"), {"triangles": 10}, "over the limit of 10"),
    ],
)
def test_a_bad_mesh_is_refused_with_its_cause(name, content, limits, words):
    with pytest.raises(InputError, match=words):
        store_target(File(name, content()), MemoryStore(), Limits(**limits))


def test_a_mesh_is_no_target_for_a_flat_picture():
    with pytest.raises(InputError, match="Choose cadquery"):
        check(Task(code=File("a.svg", b"<svg/>"), target=File("slab.stl", saved("stl"))))


def test_the_agents_see_matching_views_and_where_the_model_strays(endpoint):
    endpoint.script(program(DRILLED), revise("It has no hole."), program(SLAB), ACCEPT)
    task = Task(target=File("slab.stl", saved("stl")))
    run = paircoder.pair(task, model=MODEL, api_base=endpoint.url)
    state = run.finish()

    first, second = (each.evidence for each in state.rounds)
    assert (state.brief.toolchain, state.ending.status) == ("cadquery", "accepted")
    assert first.score < second.score == 1
    assert [len(each.pictures) for each in endpoint.requests] == [1, 3, 3, 2]
    assert "40 × 20 × 10" in endpoint.requests[0].text
    hole = "a hole or pocket that the target lacks, about 12 × 12 × 10 around (0, 0, 0)"
    assert f"F1. the model has {hole}\n" in endpoint.requests[1].text
    assert endpoint.requests[3].pictures[0] != endpoint.requests[1].pictures[1]

    names = rounds.names(state, state.result, run.crew.toolchain)
    assert names == ["program.py", "render.png", "mesh.glb", "mesh.stl", "mesh.step"]
    stl = rounds.export("mesh.stl", state, state.result, run.crew.toolchain, run.session.store)
    assert trimesh.load_mesh(io.BytesIO(stl.content), "stl").volume == pytest.approx(8000)


def test_the_built_in_navigator_names_a_small_hole():
    code = File("a.py", DRILLED.replace("12", "4").encode())
    run = paircoder.pair(Task(code=code, target=File("slab.stl", saved("stl"))), model="builtin")
    (only,) = run.finish().rounds
    assert only.evidence.score < 0.9
    assert only.review.points == (only.evidence.findings[0].text,)
    assert "4 × 4 × 10 around (0, 0, 0)" in only.review.points[0]


def test_check_writes_the_formats_that_are_asked_for(tmp_path):
    (tmp_path / "slab.py").write_text(SLAB)

    def checked(*formats):
        given = [str(tmp_path / "slab.py"), "--out", str(tmp_path / "out")]
        return CliRunner().invoke(
            main, ["check", *given, *(f"--format={each}" for each in formats)]
        )

    assert "make no pdf" in checked("pdf").output
    assert checked("step", "png").exit_code == 0
    names = {each.name for each in (tmp_path / "out").iterdir()}
    assert names == {"program.py", "render.png", "mesh.glb", "mesh.step"}


SHEET = "cube([80, 50, 4]);"
HOLES = [(8, 8), (8, 42), (40, 25), (72, 8), (72, 42)]
DRILLS = (
    f"for (at = {[[*each, -1] for each in HOLES]}) translate(at) cylinder(d = 6, h = 6, $fn = 24);"
)


@pytest.fixture(scope="module")
def plate(tmp_path_factory):
    source, path = f"difference() {{ {SHEET} {DRILLS} }}", tmp_path_factory.mktemp("a") / "a.stl"
    made = toolchains.get("openscad").run(source, {}, Options(format="stl"))
    path.write_bytes(made.artifacts["stl"])
    return path


def reported(source, target, folder):
    (folder / "plate.scad").write_text(source)
    given = ["check", str(folder / "plate.scad"), "--target", str(target), "--json"]
    return json.loads(CliRunner().invoke(main, given).stdout)


def test_a_plate_whose_holes_are_an_unknown_module_fails(plate, tmp_path):
    report = reported(f"difference() {{ {SHEET} drills(); }}", plate, tmp_path)
    assert (report["ok"], report["score"]) == (False, 0)
    assert "error, line 1: Ignoring unknown module 'drills'" in report["diagnostics"]


def test_a_plate_without_its_holes_has_a_finding_at_each(plate, tmp_path):
    report = reported(SHEET, plate, tmp_path)
    assert report["ok"] and report["score"] < 0.9
    assert sorted(each["text"] for each in report["findings"]) == sorted(
        f"the model lacks a hole or pocket, about 6 × 6 × 4 around ({x}, {y}, 2)" for x, y in HOLES
    )
    (middle,) = (each["box"] for each in report["findings"] if "(40, 25" in each["text"])
    assert np.reshape(middle, (2, 2)).mean(axis=0) == pytest.approx([256, 256], abs=2)


def test_a_plate_in_the_wrong_unit_is_told_by_how_much(plate, tmp_path):
    report = reported(f"scale(25.4) difference() {{ {SHEET} {DRILLS} }}", plate, tmp_path)
    assert report["score"] < 0.9
    assert [each["text"] for each in report["findings"]] == [
        "the model is 25.4 times the size of the target: it is 2032 × 1270 × 101.6, "
        "and the target 80 × 50 × 4"
    ]


def test_a_glb_in_metres_is_matched_in_millimetres():
    slab = trimesh.creation.box((0.04, 0.02, 0.01)).apply_transform(Y_UP)
    target = File("slab.glb", slab.export(file_type="glb"))
    evidence = check(Task(code=File("a.py", SLAB.encode()), target=target))
    assert (evidence.score, evidence.findings) == (1, ())


def test_a_mesh_is_no_program():
    with pytest.raises(InputError, match="Give it as the target"):
        check(Task(code=File("slab.STL", saved("stl"))))


def test_a_broken_model_scores_nothing():
    code = File("a.py", (SLAB + "result.edges().fillet(30)").encode())
    evidence = check(Task(code=code, target=File("slab.stl", saved("stl"))))
    assert (evidence.ok, evidence.score, evidence.mesh) == (False, 0, None)
