import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.svg_literals import all_literals
from paircoder.fit.record import Change, after, apply
from paircoder.fit.tidy import shortest, tidy
from tests.paircoder.fit.benches import svg
from toolchains.editing.parameters import Variant
from toolchains.svg.parameters import parameters_of


def space(*shapes):
    return parameters_of(svg(*shapes), (480, 480), lambda _: True)


def test_a_point_of_a_relative_path_moves_alone():
    made = space('<path d="m1 1 4 0v4h-4"/>')
    assert 'd="m1 1 5 0v4h-5"' in made.write(made.draft.shifted(2, 1))


def test_an_outline_that_returns_to_its_start_stays_closed():
    made = space('<path d="M1 1L5 1Q5 5 1 1"/>')
    assert 'd="M2 1L5 1Q5 5 2 1"' in made.write(made.draft.shifted(0, 1))


def test_a_rotation_stays_about_its_shape():
    made = space('<ellipse transform="rotate(30 8 9)" cx="8" cy="9" rx="4" ry="2"/>')
    assert 'rotate(30 10 9)" cx="10"' in made.write(made.draft.shifted(0, 2))


def test_units_and_boxes_follow_transforms():
    made = space('<g transform="translate(24) scale(.1)"><rect width="120" height="240"/></g>')
    assert made.parameters[-1].unit == pytest.approx(1)
    assert made.parameters[-1].box == pytest.approx((0.5, 0, 0.75, 0.5), abs=0.01)


def test_a_shape_that_is_drawn_elsewhere_may_act_anywhere():
    made = space('<circle id="dot" r="2"/>', '<use href="#dot" x="9"/>')
    assert [parameter.box for parameter in made.parameters] == [None, None]


def test_a_background_and_a_gradients_direction_have_no_parameters():
    backgrounds = '<rect width="48" height="48"/>', '<rect width="100%" height="100%"/>'
    assert space(*backgrounds, '<linearGradient x2="0" y2="1"/>').parameters == []


def test_carrying_moves_shapes_inside_a_transform_as_it_does_those_outside():
    made = space('<circle cx="8" r="2" transform="matrix(0 2 -2 0 40 0)"/>')
    made.start_within((0.25, 0.25, 0.75, 0.75))
    assert 'cx="10" r="1"' in made.write(made.start)  # its centre's y goes from 16 to 20


@pytest.mark.parametrize(("value", "tidied"), [(11.97, 12), (11.73, 11.7), (-0.04, 0)])
def test_the_shortest_number_within_the_slack(value, tidied):
    assert shortest(value, 0.05) == tidied


@settings(max_examples=30)
@given(st.lists(st.floats(-3, 3), min_size=12, max_size=12))
def test_tidying_a_relative_path_does_not_add_up_its_rounding(changes):
    made = space('<path d="m1.5.5 2 3-1 4 .25.5 6 1 2 2"/>')
    tidied = tidy(made, Variant(np.array(changes), ()), slack=0.06, idle=0.1)
    assert np.abs(tidied.changes - changes).max() <= 0.012
    written = all_literals(made.write(tidied))
    assert all(round(each.value, 2) == each.value for each in written)


def test_only_what_shows_is_tuned():
    css = "rect { fill: #111 } .unused { fill: #222 } @media print { rect { stroke: #333 } }"
    made = space(f"<style>{css}</style>", *['<rect width="4" height="4" fill="#444"/>'] * 2)
    assert [(each.name, each.colour.value) for each in made.colours] == [
        ("fill of the rule for rect", "#111111")
    ]


def test_a_parameter_is_named_after_its_element():
    made = space('<g/><g opacity=".5"><circle id="sun" r="2"/></g>')
    names = ["opacity of the second group", "radius of the circle 'sun'"]
    assert [each.name for each in made.bindings] == names


def test_a_box_follows_a_transform_in_css():
    made = space('<rect width="12" height="12" style="transform: translateX(50%)"/>')
    assert made.parameters[-1].box == pytest.approx((0.5, 0, 0.75, 0.25), abs=0.03)


def test_changes_to_a_revision_are_told_as_changes_of_the_original():
    def change(start, end, text):
        return Change(
            line=1, name=text, before="?" * (end - start), after=text, start=start, end=end
        )

    program = "a = 1\nb = 22\n"
    first = after(program, [], [change(4, 5, "100"), change(13, 13, "f(x=1)\n")])
    revised = apply(program, first)
    at = revised.index(")")
    both = after(program, first, [change(at, at, ", y=2"), change(12, 14, "3")])
    assert apply(program, both) == "a = 100\nb = 3\nf(x=1, y=2)\n"
    assert [(each.before, each.after) for each in both][:2] == [("1", "100"), ("22", "3")]
