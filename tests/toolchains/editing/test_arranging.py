"""Diagrams are rearranged on a real render. They are 480 by 360, so a unit is a pixel."""

import re

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import toolchains
from tests.toolchains.editing.diagrams import SYSTEM
from tests.toolchains.editing.trying import draw, new_lines
from toolchains import InputError
from toolchains.editing.arranging.held import Held
from toolchains.editing.arranging.things import Things
from toolchains.rasters import open_png

SVG = toolchains.get("svg")
BOXES = """<rect x="20" y="20" width="80" height="40" fill="#def" stroke="#000"/>
<text x="45" y="45">One</text>
<rect x="300" y="200" width="80" height="40" fill="#fed" stroke="#000"/>
<text x="325" y="225">Two</text>"""
FILLS = ("#dbeafe", "#fce7f3", "#fef3c7")
STROKE = 'fill="none" stroke="#000"'


def picture(*parts):
    root = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 360" font-size="14">'
    return "\n".join([root, *parts, "</svg>\n"])


def hold(program, *points, alone=False):
    trace = draw(program, "svg").trace
    elements = [Things(trace).at(each, trace.at(*each, 3)) for each in points]
    return Held(program, SVG, trace, elements, alone)


def drag(program, point, dx, dy, **options):
    return hold(program, point, **options).moved((dx, dy, dx, dy))[0]


def ink(program, colour):
    """The box of the pixels of a pure colour."""
    pixels = np.asarray(open_png(draw(program, "svg").png).convert("RGBA"))
    rows, columns = np.nonzero((np.abs(pixels - np.array([*colour, 255])) < 60).all(axis=2))
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


def test_a_box_takes_its_label_and_its_elbow_follows_with_head_and_label():
    program, what = hold(SYSTEM, (350, 245)).moved((30, 40, 30, 40))
    assert what == "Database moved"
    assert [re.sub(r' (width|fill)=.*"', "", each) for each in new_lines(SYSTEM, program)] == [
        '<rect x="330" y="260"/>',
        '<text x="380" y="290">Database</text>',
        '<polyline points="235,104 235,285 321,285"/>',
        '<polygon points="330,285 320,280 320,290"/>',
        '<text x="256" y="214.9">SQL</text>',
    ]


def test_a_container_carries_its_boxes_and_the_arrow_between_them():
    moved = drag(SYSTEM, (330, 35), 10, 20)
    for expected in ('<text x="225" y="60">Backend', '<rect x="360" y="80"', '<rect x="20" y="60"'):
        assert expected in moved
    assert 'x1="290" y1="102" x2="360" y2="102"' in moved
    assert 'x1="110" y1="82" x2="200" y2="102"' in moved


def test_a_curve_keeps_the_directions_of_its_ends():
    path = re.search(r'd="M65 104C65 [\d.]+ 130 [\d.]+ 130 254"', drag(SYSTEM, (90, 268), 40, 30))
    assert path


def test_alone_a_label_or_a_box_leaves_the_rest():
    for point in ((350, 245), (310, 228)):
        assert len(new_lines(SYSTEM, drag(SYSTEM, point, 9, 9, alone=True))) == 1


def test_an_arrow_changes_sides_rather_than_cross_its_box():
    moved = drag(SYSTEM, (350, 245), -330, 80)
    diagram = draw(moved, "svg").trace.diagram
    (elbow,) = (e for e in diagram.connectors if "Database" in diagram.name_of(e))
    assert diagram.name_of(elbow) == "arrow from 'Server' to 'Database'"
    assert (np.abs(np.diff(elbow.route, axis=0)).min(axis=1) < 0.5).all()
    assert elbow.route[-1] == pytest.approx((20, 300), abs=1)

    under = drag(SYSTEM, (395, 82), -160, 90)
    assert 'x1="235" y1="104" x2="235" y2="150"' in under


RED = 'fill="#f00"'
HEAD = '<path d="M300 220l-10-5v10z"'
ARROWS = {
    "relative": f'<path d="m100 40h100v180h91" {STROKE}/>\n{HEAD} {RED}/>',
    "rounded": f'<path d="M100 40H190Q200 40 200 50V210a10 10 0 0 0 10 10H291" {STROKE}/>'
    f"\n{HEAD} {RED}/>",
    "three lines": '<g stroke="#000"><line x1="100" y1="40" x2="200" y2="40"/>\n'
    '<line x1="200" y1="40" x2="200" y2="220"/><line x1="200" y1="220" x2="291" y2="220"/></g>'
    f"\n{HEAD} {RED}/>",
    "transformed": '<g transform="translate(100 40) scale(2 -2)">'
    f'<path d="M0 0H50V-90H95.5" {STROKE}/><path d="M100-90l-5-2.5v5z" {RED}/></g>',
    "barbs": f'<path d="M100 40H200V220H300" {STROKE}/>\n'
    '<path d="M290 215L300 220L290 225" fill="none" stroke="#f00" stroke-width="2"/>',
    "used head": f'<defs>{HEAD} id="h"/></defs><path d="M100 40H200V220H291" {STROKE}/>\n'
    f'<use href="#h" {RED}/>',
    "filled outline": f'<path d="M100 39H201V219H291V221H199V41H100Z"/>\n{HEAD} {RED}/>',
}


@pytest.mark.parametrize("kind", ARROWS)
def test_an_elbow_follows_however_it_is_written(kind):
    before = picture(BOXES, ARROWS[kind])
    after = drag(before, (340, 220), 40, 50)
    assert ink(after, (255, 0, 0)) - ink(before, (255, 0, 0)) == pytest.approx([40, 50] * 2, abs=1)
    (line,) = draw(after, "svg").trace.diagram.connectors
    assert [each.block for each in line.ends] in ([0, 1], [1, 0])
    assert (np.abs(np.diff(line.route, axis=0)).min(axis=1) < 4).all()


LETTER = "M0 0h3v5h4v-5h3v13h-3v-5h-4v5h-3z"
LABELS = {
    "html": '<g transform="translate(-.5 -.5)"><switch><foreignObject width="100%" height="100%">'
    '<div xmlns="http://www.w3.org/1999/xhtml" style="margin:210px 0 0 320px;color:red;'
    'font-weight:bold">HH</div></foreignObject><text x="320" y="225">HH</text></switch></g>',
    "outlines": f'<path d="{LETTER}m14 0{LETTER[4:]}" transform="translate(325 213)" {RED}/>',
    "glyphs": f'<defs><path id="g" d="{LETTER}"/></defs><g {RED}>'
    '<use href="#g" x="325" y="213"/><use href="#g" x="337" y="213"/></g>',
    "spans": f'<text {RED} font-weight="bold">'
    '<tspan><tspan x="320" y="225">HH</tspan></tspan></text>',
    "css": f'<text style="transform:translate(320px,225px)" font-weight="bold" {RED}>HH</text>',
}


@pytest.mark.parametrize("kind", LABELS)
def test_a_label_comes_along_however_it_is_written(kind):
    before = picture(BOXES.rpartition("\n")[0], LABELS[kind])
    after = drag(before, (305, 205), -60, 30)
    assert ink(after, (255, 0, 0)) - ink(before, (255, 0, 0)) == pytest.approx([-60, 30] * 2, abs=1)
    assert len(new_lines(before, after)) == 2


def test_a_group_that_moves_whole_is_the_only_tag_to_change():
    node = '<g transform="translate(200,90)"><circle r="30" fill="none" stroke="#000"/>\n'
    before = picture(node + '<text x="-12" y="5">Hub</text></g>', BOXES)
    assert drag(before, (200, 70), 5, -7) == before.replace("200,90", "205,83")


def test_the_hole_that_a_mask_leaves_for_a_label_goes_with_it():
    mask = '<mask id="m"><rect width="330" height="230" fill="#fff"/>\n'
    mask += '<rect x="180" y="120" width="40" height="20"/></mask>'
    line = (
        '<g mask="url(#m)"><path d="M100 50L300 210" fill="none" stroke="#f00" stroke-width="3"/>'
    )
    before = picture(BOXES, mask, line + "</g>", '<text x="186" y="135">uses</text>')
    after = drag(before, (340, 220), 80, 100)
    assert re.search(r'<rect x="2[12]\d[.\d]*" y="1[67]\d[.\d]*" width="40"', after)
    assert ink(after, (255, 0, 0))[2:] == pytest.approx((380, 310), abs=2)


def test_a_shape_in_a_drawing_moves_by_itself():
    face = '<circle cx="200" cy="150" r="90" fill="gold"/>\n<circle cx="170" cy="130" r="9"/>'
    before = picture(face, f'<path d="M200 240v80" {STROKE}/>')
    assert drag(before, (200, 200), 10, 0) == before.replace('cx="200"', 'cx="210"')


def test_resizing_keeps_the_label_centred_and_level_arrows_level():
    program, what = hold(SYSTEM, (235, 82)).moved((0, 0, 20, 10))
    assert what == "Server resized"
    assert '<rect x="190" y="60" width="110" height="54"' in program
    assert '<text x="245" y="92">Server' in program
    assert 'x1="300" y1="82" x2="350" y2="82"' in program and '"235,114 235,245' in program
    with pytest.raises(InputError, match="that small"):
        hold(SYSTEM, (235, 82)).moved((0, 0, -100, 0))


def test_a_boxs_controls_move_all_of_it():
    drawn = draw(SYSTEM, "svg")
    assert drawn.control("rectangle 'Database'", "x").value == 300
    assert drawn.handle("rectangle 'Database'").set("x", 330) == drag(SYSTEM, (350, 245), 30, 0)


@pytest.mark.parametrize(
    ("how", "corners"),
    [
        ("left", [(20, 60), (20, 224), (20, 220)]),
        ("middle", [(20, 146), (40, 142), (300, 143)]),
        ("across", [(20, 60), (155, 224), (300, 220)]),
    ],
)
def test_aligning(how, corners):
    program, what = hold(SYSTEM, (65, 82), (90, 250), (350, 245)).aligned(how)
    assert what.startswith("3 shapes")
    shapes = [e for e in draw(program, "svg").trace.elements if e.fill in FILLS]
    shown = sorted(each.box[:2] for each in shapes)
    assert np.abs(np.sort(shown, axis=0) - np.sort(corners, axis=0)).max() <= 1


def test_a_group_moves_as_one_until_it_is_dissolved():
    grouped, what = hold(SYSTEM, (90, 250), (350, 245)).grouped(True)
    assert what == "2 shapes grouped" and draw(grouped, "svg").looks_like(draw(SYSTEM, "svg"))
    moved = drag(grouped, (90, 250), 0, 20)
    assert 'cy="270"' in moved and '<rect x="300" y="240"' in moved
    assert hold(grouped, (350, 245)).grouped(False)[0] == SYSTEM


def test_a_marquee_takes_the_boxes_that_it_encloses():
    things = Things(draw(SYSTEM, "svg").trace)
    assert [each.name for each in things.enclosed((5, 5, 300, 290))] == [
        "Client",
        "Server",
        "Cache",
    ]
    assert [each.name for each in things.enclosed((160, 5, 475, 140))] == ["Backend"]


def test_an_arrows_end_is_dropped_on_another_box():
    program, what = hold(SYSTEM, (315, 82)).redrawn(1, 0, 134)
    assert what == "Arrow from 'Server' to 'Worker' redrawn"
    assert 'x2="350" y2="220"' in program


def test_the_page_grows_for_a_box_that_is_dropped_over_its_edge():
    program, _ = hold(SYSTEM, (350, 245)).moved((107, 0, 107, 0), grows=True)
    assert 'viewBox="0 0 520 360"' in program and '<rect width="520" height="360"' in program


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from([(65, 82), (235, 82), (90, 250), (350, 245)]), *[st.integers(-300, 300)] * 2)
def test_any_drag_writes_finite_numbers_and_adds_no_tag(point, dx, dy):
    moved = drag(SYSTEM, point, dx, dy)
    assert not re.search("nan|inf", moved) and moved.count("<") == SYSTEM.count("<")
    assert (moved == SYSTEM) == (dx == dy == 0)


def test_a_label_stays_clear_of_an_arrow_that_turns():
    drawn = draw(drag(SYSTEM, (65, 82), 0, 90), "svg")
    (arrow,) = (each for each in drawn.trace.diagram.connectors if each.route[-1][0] == 190)
    assert (
        shapely.box(*drawn.element("text 'HTTP'").box).distance(shapely.LineString(arrow.route)) > 3
    )


def test_an_exported_svg_has_no_stale_model_of_the_tool_that_drew_it():
    payload = "<metadata><!-- payload-start -->eyJ2<!-- payload-end --></metadata>"
    program = picture(payload, BOXES).replace("<svg ", '<svg content="&lt;mxfile/&gt;" ')
    exported = SVG.run(program, {}, toolchains.Options(format="svg")).artifacts["svg"]
    assert b"Two" in exported and b"mxfile" not in exported and b"eyJ2" not in exported
