import functools
import random

import pytest

import toolchains
from toolchains import Options, svg
from toolchains.paper import Paper

START = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 150">'
DRAWING = f"""\
{START}
<style>
.wall {{ fill: teal !important }}
g > .roof {{ stroke: red; stroke-dasharray: 4 2 }}
</style>
<defs><linearGradient id="sky"><stop stop-color="red"/>
<stop offset="1" stop-color="blue"/></linearGradient>
<circle id="dot" r="5"/>
<symbol id="tree" viewBox="0 0 10 10"><path d="M0 0h2v9z"/><circle cx="5" cy="4" r="3"/></symbol>
<clipPath id="round"><circle cx="160" cy="40" r="20"/></clipPath>
<mask id="hole"><circle r="300" fill="grey"/><circle cx="100" cy="120" r="8"/></mask></defs>
<rect
   x="5" y="5" width="60" height="40" fill="url(#sky)"/>
<g id="house" transform="translate(70 10)" fill="orange" opacity="0.5">
<!-- roof -->
<path d="M0 20Q20-20 40 20z" class="roof"/>
<rect y="10" width="40" height="30" class="wall" style="fill: pink" fill-opacity="0.2"/>
</g>
<use href="#dot" x="20" y="70" fill="purple"/>
<use href="#dot" x="40" y="70"/>
<use href="#tree" x="50" y="60" width="40" height="40"/>
<rect x="130" y="10" width="60" height="40" clip-path="url(#round)"/>
<rect x="80" y="105" width="40" height="30" mask="url(#hole)"/>
<line x1="5" y1="140.1" x2="70" y2="140.1" stroke="black" stroke-width="0.05"/>
<text x="150" y="90" font-size="10" fill="navy">Hello <tspan>wide, wide</tspan> world</text>
<text transform="rotate(-30 130 130)" font-size="6"><tspan x="130" y="130">one</tspan>
<tspan x="130" dy="8">two</tspan></text>
<rect width="200" height="150" opacity="0"/><rect width="200" height="150" display="none"/>
<rect width="200" height="150" visibility="hidden"/>
</svg>"""
SCALE = 3


@functools.cache
def run(source, trace=True, paper=None):
    size = 200 * SCALE, 150 * SCALE
    result = toolchains.get("svg").run(source, {}, Options(size, trace=trace, paper=paper))
    assert not result.errors, result.errors
    return result


def named(source=DRAWING):
    return {each.name: each for each in run(source).trace.elements}


def clicked(x, y, source=DRAWING):
    trace = run(source).trace
    index = trace.at(x * SCALE, y * SCALE)
    return None if index is None else trace.elements[index]


def test_tracing_changes_nothing_else():
    assert run(DRAWING).model_copy(update={"trace": None}) == run(DRAWING, trace=False)


@pytest.mark.parametrize(
    ("x", "y", "name", "line"),
    [
        (30, 20, "first rectangle", 12),
        (90, 15, "path 'roof'", 16),
        (90, 25, "rectangle in 'house'", 17),
        (20, 70, "first circle 'dot'", 19),
        (40, 70, "second circle 'dot'", 20),
        (70, 76, "circle in 'tree'", 21),
        (160, 40, "second rectangle", 22),
        (85, 110, "third rectangle", 23),
        (30, 140.1, "line", 24),
        (160, 87, "text 'Hello wide, wide world'", 25),
    ],
)
def test_a_click_names_its_tag(x, y, name, line):
    assert (clicked(x, y).name, clicked(x, y).line) == (name, line)


def test_what_is_clipped_masked_or_hidden_is_not_there():
    assert clicked(133, 13) is clicked(100, 120) is clicked(195, 145) is None
    assert max(each.line for each in named().values()) == 27


def test_styles_are_the_computed_ones():
    elements = named()
    roof, wall = elements["path 'roof'"], elements["rectangle in 'house'"]
    assert (roof.fill, roof.stroke, roof.dashes) == ("#ffa500", "#ff0000", "dashed")
    assert (roof.stroke_width, set(roof.styled_on)) == (SCALE, {4, 14})
    assert (wall.fill, wall.opacity) == ("#008080", 0.1)
    assert (elements["first circle 'dot'"].fill, elements["first circle 'dot'"].styled_on) == (
        "#800080",
        (8,),
    )
    sky = elements["first rectangle"]
    assert (sky.fill, sky.last_line, sky.styled_on) == (None, 13, (6, 7))


def test_boxes_include_what_is_covered_or_past_the_edge():
    elements = named()
    assert elements["path 'roof'"].box == pytest.approx(
        [SCALE * n for n in (70, 10, 110, 30)], abs=4
    )
    assert elements["text 'Hello wide, wide world'"].box[2] > 220 * SCALE


def test_each_line_of_a_text_is_a_text():
    two = named()["text 'two'"]
    assert (two.text, two.line, two.angle, two.font_size) == ("two", 27, 30, 6 * SCALE)


def test_a_line_lights_up_its_group():
    trace = run(DRAWING).trace
    house = [trace.elements.index(named()["group 'house'"])]
    assert trace.mask(house)[15 * SCALE, 90 * SCALE] and trace.mask(house)[45 * SCALE, 90 * SCALE]
    assert not trace.mask(house)[20 * SCALE, 30 * SCALE]


def test_on_one_line_the_ordinal_tells_the_tag():
    source = f'{START}<!-- a --><g><rect width="9" height="9"/></g><circle cx="50" r="9"/></svg>'
    assert [(each.line, each.ordinal) for each in named(source).values()] == [
        (1, 1),
        (1, 2),
        (1, 3),
    ]


def test_paper_of_another_shape_adds_no_element():
    trace = run(DRAWING, paper=Paper(width_mm=50, height_mm=50, dpi=254)).trace
    assert trace.owner_map.shape == (500, 500)
    assert [(each.name, each.ordinal) for each in trace.elements] == [
        (name, each.ordinal) for name, each in named().items()
    ]


def test_seeded_transforms_give_the_boxes_that_resvg_draws():
    seeded = random.Random(0)
    steps = [
        "rotate({0} 2 1)",
        "skewX({0})",
        "scale(1.2 .7)",
        "matrix(1 .2 0 1 1 2)",
        "translate(3)",
    ]
    shapes = ['rect width="8" height="5"', 'ellipse rx="6" ry="3"', 'path d="M-5 0a5 4 0 119 2z"']
    tags = [
        f'<g transform="translate({25 + 50 * x},{25 + 50 * y})"><{seeded.choice(shapes)} transform='
        f'"{" ".join(seeded.sample(steps, 3)).format(seeded.randint(-40, 40))}"/></g>'
        for x in range(4)
        for y in range(3)
    ]
    trace = run(f"{START}{''.join(tags)}</svg>").trace
    assert len(trace.elements) == 24
    for index, each in enumerate(trace.elements):
        rows, columns = trace.mask([index]).nonzero()
        drawn = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
        assert each.box == pytest.approx(drawn, abs=2)


def test_a_crowd_is_merged():
    dots = "".join(
        f'<circle cx="{n % 50 * 4 + 2}" cy="{n // 50 * 3 + 2}" r="1"/>' for n in range(2100)
    )
    source = f"{START}{dots}</svg>"
    assert len(named(source)) < 2100
    assert clicked(198, 125, source).name == "remaining shapes"


def test_a_failure_while_tracing_costs_only_the_trace():
    too_long = START + "\n" * 10**6 + '<circle r="50"/></svg>'
    assert run(too_long).trace is None
    assert run(too_long).artifacts == run(too_long, trace=False).artifacts


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_file_is_traced_in_its_own_encoding(encoding):
    file = '<svg xmlns="http://www.w3.org/2000/svg">\n<text y="20">é</text></svg>'.encode(encoding)
    (text,) = svg.rasterise(file, Options(size=(50, 50), trace=True)).trace.elements
    assert (text.text, text.line) == ("é", 2)
