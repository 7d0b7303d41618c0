import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolchains
from tests.toolchains.editing.trying import AWKWARD, another_value, draw, miss, new_lines
from toolchains import InputError
from toolchains.editing.handle import Handle

PICTURE = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="-10 -10 200 100" width="40mm">
<style>.warm { fill: tomato; stroke: #333 }</style>
<defs><linearGradient id="sky"><stop stop-color="#FF0000"/>
<stop offset="1" style="stop-color:rgb(0, 0, 255)"/></linearGradient>
<path id="arrow" d="M0 0l10 0l-5 8z"/>
<clipPath id="lens"><circle cx="150" cy="60" r="10"/></clipPath></defs>
<rect class="warm" width="20" height="15" rx="2" ry="2"/>
<circle class='warm' cx='40' cy='10' r='8' style='opacity:.8'/>
<g transform="translate(60,5) rotate(30) scale(1.5)" fill="green" color="purple">
<ellipse cx="5" cy="2" rx="6" ry="3"/>
<polygon points="12,0 20,0 16-4" fill="currentColor"/>
<text x="2" y="14" font-size="6">Hi &amp; bye</text>
</g>
<rect x="120" y="10" width="30" height="10%" fill="url(#sky)"/>
<use href="#arrow" x="10" y="40" fill="orange"/>
<line x1="30" y1="40" x2="60" y2="60" stroke="blue"/>
<path d="M90 50q10-20 20 0z" transform="rotate(20 100 45)"/>
<rect x="135" y="45" width="30" height="20" clip-path="url(#lens)"/>
</svg>
"""


@pytest.fixture
def drawn():
    return draw(PICTURE, "svg")


def on_line(drawn, start):
    number = next(n for n, line in enumerate(PICTURE.splitlines(), 1) if line.startswith(start))
    return next(each.name for each in drawn.trace.elements if each.line == number)


def test_controls_change_the_picture_and_read_back(drawn):
    offered = [(e.name, c) for e in drawn.trace.elements for c in drawn.handle(e.name).controls]
    assert len(offered) > 60
    for name, control in offered:
        assert drawn.handle(name).set(control.key, control.value) == PICTURE
    visible = [each for each in offered if each[0] != on_line(drawn, '<rect x="135"')]
    for name, control in random.Random(0).sample(visible, 12):
        value = another_value(control)
        changed = drawn.set(name, control.key, value)
        again = Handle(changed.program, toolchains.get("svg"), changed.trace, drawn.index(name))
        assert {c.key: c.value for c in again.controls}[control.key] == value, (name, control)
        assert not changed.looks_like(drawn), (name, control)


@pytest.mark.parametrize(
    ("start", "key", "value", "written", "shared"),
    [
        ("<circle", "fill", "#123456", "<style>.warm { fill: #123456; stroke: #333 }", True),
        ("<circle", "opacity", 0.5, "style='opacity:0.5'", False),
        ("<circle", "stroke-width", 2, "style='opacity:.8' stroke-width='2'/>", False),
        ("<ellipse", "fill", "#123456", 'fill="#123456" color="purple">', True),
        ("<polygon", "fill", "#123456", 'fill="green" color="#123456">', True),
        ('<rect x="120"', "fill-colour-1", "#abcdef", '<stop stop-color="#ABCDEF"/>', False),
        ('<rect x="120"', "fill-colour-2", "#010203", "stop-color:rgb(1, 2, 3)", False),
        ('<rect x="120"', "height", 20, 'height="20%"', False),
        ("<rect class", "rx", 4, 'rx="4" ry="4"', False),
        ("<path d", "fill", "#123456", '45)" fill="#123456"/>', False),
    ],
)
def test_a_value_changes_where_it_is_written(drawn, start, key, value, written, shared):
    (line,) = drawn.written(on_line(drawn, start), key, value)
    assert written in line
    assert drawn.control(on_line(drawn, start), key).shared == shared


@pytest.mark.parametrize(
    "start", ["<circle", "<g", "<polygon", "<text", "<use", "<line", "<path d", '<rect x="135"']
)
def test_a_drag_lands_where_it_was_dropped(drawn, start):
    name = on_line(drawn, start)
    moved = drawn.move(name, 23, 9)
    assert miss(drawn, moved, name, 23, 9) <= 1.5
    (line,) = new_lines(PICTURE, moved.handle(name).move(-6, 5))
    assert line.count("translate") <= 1


@pytest.mark.parametrize(
    "turn", ["rotate(30)", "translate(5 6 7) scale(1.5)", "skewX(20) scale(1,.5)"]
)
def test_a_drag_follows_a_transform_as_it_is_drawn(turn):
    circle = f'<g transform="{turn}"><circle cx="50" cy="20" r="4"/></g>'
    before = draw(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99">{circle}</svg>', "svg"
    )
    pixels = (
        np.argwhere(each.trace.owner_map == each.index("circle")).mean(axis=0)
        for each in (before.move("circle", 40, 20), before)
    )
    assert np.subtract(*pixels) == pytest.approx((20, 40), abs=1.5)


def test_a_path_is_scaled_about_its_middle(drawn):
    name = on_line(drawn, "<path d")
    before, after = drawn.element(name).box, drawn.set(name, "scale", 2).element(name).box
    assert after[2] - after[0] == pytest.approx(2 * (before[2] - before[0]), abs=3)
    assert after[0] + after[2] == pytest.approx(before[0] + before[2], abs=3)


def test_typed_text_is_drawn_as_typed(drawn):
    name = on_line(drawn, "<text")
    assert drawn.set(name, "text", AWKWARD).trace.elements[drawn.index(name)].text == AWKWARD


@settings(max_examples=30)
@given(st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")) | st.just("\n"), min_size=1))
def test_any_text_reads_back(typed):
    drawn = draw(PICTURE, "svg")
    index = drawn.index(on_line(drawn, "<text"))
    program = Handle(PICTURE, toolchains.get("svg"), drawn.trace, index).set("text", typed)
    assert Handle(program, toolchains.get("svg"), drawn.trace, index).controls[0].value == typed


def test_pinning_covers_what_an_element_inherits(drawn):
    assert drawn.handle(on_line(drawn, "<ellipse")).lines == (9, 10)
    assert drawn.handle(on_line(drawn, "<circle")).lines == (2, 8)


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        ("fill", 'red" onload="x', "must be a colour"),
        ("font-size", "big", "must be a number"),
        ("font-size", float("nan"), "must be a number"),
        ("opacity", 1.5, "at most 1"),
        ("stroke-style", "wavy", "one of"),
        ("text", "a\x00b", "cannot be printed"),
        ("radius", 1, "no control"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(drawn, key, value, complaint):
    with pytest.raises(InputError, match=complaint):
        drawn.handle(on_line(drawn, "<text")).set(key, value)


@pytest.mark.parametrize("typed", ["Gold", " #FFD700", "ffd700", "rgb(255, 215, 0)"])
def test_a_colour_may_be_typed_as_people_write_it(drawn, typed):
    assert "#ffd700" in drawn.handle(on_line(drawn, "<text")).set("fill", typed)


def test_a_bad_drag_or_element_is_refused(drawn):
    with pytest.raises(InputError, match="near the picture"):
        drawn.handle(on_line(drawn, "<line")).move(float("nan"), 0)
    with pytest.raises(InputError, match="not in this render"):
        Handle(PICTURE, toolchains.get("svg"), drawn.trace, 99)
