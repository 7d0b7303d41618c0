"""What OpenSCAD says, and what it keeps quiet about, as evidence."""

import pytest

from tests.toolchains.helpers import model, run, said
from toolchains.openscad.log import Log

pytestmark = pytest.mark.extra

TETRAHEDRON = "polyhedron([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], {});"
OPEN = TETRAHEDRON.format([[0, 1, 2], [0, 3, 1], [0, 2, 3]])
INSIDE_OUT = TETRAHEDRON.format([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def build(program, **limits):
    return run("openscad", program, format="glb", **limits)


@pytest.mark.parametrize(
    ("second_line", "words"),
    [
        ("cuboid(2);", "line 2: Ignoring unknown module 'cuboid'. All that it would make is left"),
        ("cube(width);", "line 2: Ignoring unknown variable 'width'"),
        ("x = sphere(2);", "line 2: Ignoring unknown function 'sphere'. A shape is no value"),
        ("include <BOSL2/std.scad>", "line 2: Can't open include file 'BOSL2/std.scad'"),
        ("use <gears.scad>", "line 2: Can't open library 'gears.scad'"),
        ('import("a.stl");', "line 2: Can't open import file 'a.stl'"),
        ("square(3);", "line 2: Ignoring 2D child object"),
        ("translate([1, 2, 3, 4]) cube(1);", "line 2: Unable to convert translate"),
        ("module m() children(1); m() cube(1);", "Children index (1) out of bounds"),
        ("translate([1, 1, 0]) cube(1);", "Parts touch only along an edge"),
        (OPEN, "A polyhedron lacks a face"),
        ("rotate_extrude() circle(2);", "must have the same X coordinate sign"),
    ],
)
def test_what_is_dropped_is_one_error_and_the_rest_is_kept(second_line, words):
    result = build(f"cube(1);\n{second_line}")
    assert [each.severity for each in result.diagnostics] == ["error"]
    assert words in said(result)
    assert model(result, partial=True).volume >= 1


@pytest.mark.parametrize("radius", ["bore", "bores[1]"])
def test_an_unknown_variable_that_sizes_a_shape_is_an_error(radius):
    (error,) = build(f"cylinder(h = 1, r = {radius});").errors
    assert "unknown variable 'bore" in error.message


@pytest.mark.parametrize(
    "second_line",
    ["cylinder(h = 1, radius = 2);", "a = 1;\na = 2;", "module m(a, b = a) cube(b); m(1, 2);"],
)
def test_what_drops_nothing_is_a_warning(second_line):
    result = build(f"cube(1);\n{second_line}")
    assert [each.severity for each in result.diagnostics] == ["warning"]


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("circle(3);", "error: The model is only 2D"),
        ("difference() { cube(1); cube(2); }", "error: The model is empty"),
        ("cuboid(2);", "error, line 1: Ignoring unknown module"),
        ('cube(1);\nassert(false, "too thin");', "error, line 2: Assertion 'false' failed"),
        ("\nmodule m() m();\nm();", "error, line 2: Recursion detected"),
        ("module m() {\n  cube(1);\n\n", "error, line 2: Parser error"),
    ],
)
def test_failure_says_why(program, words):
    result = build(program)
    assert len(result.errors) == 1
    assert words in said(result)


@pytest.mark.parametrize(("program", "words"), [(OPEN, "not closed"), (INSIDE_OUT, "inside out")])
def test_lone_polyhedron_is_checked(program, words):
    assert words in build(program).errors[0].message


@pytest.mark.parametrize(
    ("program", "fact"),
    [
        ("\ufeffcube(2);\r\n%sphere(9);\r\n", "It is 1 solid, with a volume of 8."),
        ("cube(1); translate([2, 0, 0]) cube(1);", "It is 2 separate solids, with a volume of 2."),
        (
            "difference() { cube(4, center = true); cube(1); }",
            "It is 1 solid around 1 sealed cavity, with a volume of 63.",
        ),
    ],
)
def test_facts_count_the_solids(program, fact):
    assert fact in build(program).facts


def test_output_is_what_was_echoed_and_nothing_else():
    assert build('echo(w = 2); echo("a\\nb"); cube(1);').output == 'ECHO: w = 2\nECHO: "a\nb"\n'


def test_messages_are_bounded_and_warnings_do_not_crowd_out_the_error():
    result = build("for (i = [1:5000]) cube(str(i));\nassert(false);")
    assert result.errors[0].line == 2
    assert len(result.diagnostics) == 9


def test_text_is_drawn(every_level):
    result = build('linear_extrude(1) text("Hi");')
    assert result.diagnostics == ()
    assert "3 separate solids" in result.facts[-1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            'text("Hi", font = str("No", "pe:style=Bold"))',
            "warning: The font 'Nope' is not installed",
        ),
        ('text("Hi 你好")', "error: Liberation Sans has no glyph for '你好'"),
    ],
)
def test_missing_font_or_glyph_is_named(call, words):
    assert words in said(build(f"linear_extrude(1) {call};"))


def test_font_that_has_the_glyphs_gets_no_warning():
    assert build('linear_extrude(1) text("你好", font = "Noto Sans CJK SC");').diagnostics == ()


def test_the_words_of_a_development_build_get_their_hints():
    log = Log("include <BOSL2/std.scad>\ncube(w);")
    log.read(
        [
            "WARNING: Can't find include file 'BOSL2/std.scad'. in file program.scad, line 1",
            'WARNING: Ignoring unknown variable "w" in file program.scad, line 2',
        ]
    )
    hints = [(each.line, each.message.rpartition(". ")[2]) for each in log.losses]
    assert hints == [
        (1, "That library is not installed: write what you need of it."),
        (2, "Its value is undef."),
    ]
