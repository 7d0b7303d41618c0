import pytest

import toolchains
from tests.toolchains.editing.trying import new_lines
from toolchains import InputError
from toolchains.editing.handle import Handle

CADQUERY = """\
import cadquery as cq

length, wall_thickness = 40, 2.5  # é, then mm
holes = 4
offset: float = -3.0
unused = 7
depth = length / 2
result = cq.Workplane().box(length, depth, wall_thickness).translate((offset, 0, 0))
result = result.faces(">Z").workplane().polarArray(8, 0, 360, holes).hole(2)
"""
OPENSCAD = """\
// old = 1;
width = 30; // [10:5:100]
size = [4, 2.5];
$fn = 24;
module peg(r = 2) { inner = 1; cylinder(r = r, h = inner); }
cube([width, size[0], size[1]]);
"""
THREE = """\
const radius = 1.5, tint = 0xFF8800;
function make() { const inner = 2; return inner * radius; }
const paint = new THREE.MeshBasicMaterial({ color: tint });
"""
TIKZ = "\\def\\gap{1.5cm} % \\def\\old{2}\n\\definecolor{sea}{HTML}{0088CC}\n\\draw[sea] (\\gap,0);"


def whole(program, toolchain):
    return Handle(program, toolchains.get(toolchain), None, None)


def values(program, toolchain):
    return {each.label: each.value for each in whole(program, toolchain).controls}


@pytest.mark.parametrize(
    ("toolchain", "program", "expected"),
    [
        ("cadquery", CADQUERY, {"Length": 40, "Wall thickness": 2.5, "Holes": 4, "Offset": -3}),
        ("openscad", OPENSCAD, {"Width": 30, "Size 1": 4, "Size 2": 2.5, "Facets ($fn)": 24}),
        ("threejs", THREE, {"Radius": 1.5, "Tint": "#ff8800"}),
        ("tikz", TIKZ, {"Gap": 1.5, "Sea": "#0088cc"}),
        ("cadquery", "width = (", {}),
        ("verilog", "parameter WIDTH = 8;", {}),
    ],
)
def test_named_values_that_are_used_become_controls(toolchain, program, expected):
    assert values(program, toolchain) == expected
    for control in whole(program, toolchain).controls:
        value = "#123abc" if control.kind == "colour" else control.value + 2
        changed = whole(program, toolchain).set(control.key, value)
        assert values(changed, toolchain) == expected | {control.label: value}


def test_only_the_literal_changes_and_keeps_its_type():
    handle = whole(CADQUERY, "cadquery")
    assert handle.set("length", 55.0) == CADQUERY.replace("= 40,", "= 55,")
    assert handle.set("wall_thickness", 3) == CADQUERY.replace("2.5  #", "3.0  #")
    assert [each.step for each in handle.controls if each.key in ("length", "holes")] == [1, 1]
    with pytest.raises(InputError, match="whole number"):
        handle.set("holes", 4.5)
    assert handle.lines == (3, 4, 5)
    assert not handle.movable


def test_a_customizer_range_is_the_sliders():
    width = whole(OPENSCAD, "openscad").controls[0]
    assert (width.low, width.step, width.high) == (10, 5, 100)
    assert "width = 250; // [10:5:100]" in whole(OPENSCAD, "openscad").set("width", 250)


def test_a_json_model_offers_its_named_fields():
    sample = toolchains.get("cad-json").sample
    offered = {each.label: each for each in whole(sample, "cad-json").controls}
    assert offered["Part 1 depth"].value == 1
    assert not any("point" in label for label in offered)
    changed = whole(sample, "cad-json").set(offered["Part 1 face 1 loop 2 radius"].key, 0.75)
    assert new_lines(sample, changed) == [
        '"loop_2": {"circle_1": {"Center": [2, 1], "Radius": 0.75}}}},'
    ]
