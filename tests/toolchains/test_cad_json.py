"""The minimal JSON format: its geometry, its quirks, and where its faults are said to be."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolchains
from tests.toolchains.helpers import model, run, said
from tests.toolchains.samples.cad_json import OBLONG, SAMPLES, circle, document, part, polygon
from toolchains.cad_json.document import JsonError, JsonNode, parse

pytestmark = pytest.mark.extra

SQUARE = polygon((1, 0.5), (2, 0.5), (2, 1.5), (1, 1.5))
SAMPLE = toolchains.get("cad-json").sample


def build(*parts):
    return run("cad-json", document(*parts), format="glb")


def test_sample_in_the_guidance_is_half_a_disc_with_a_hole():
    assert SAMPLE in toolchains.get("cad-json").guidance
    volume = model(run("cad-json", "\ufeff" + SAMPLE, format="glb")).volume
    assert volume == pytest.approx(math.pi * (2 - 0.25), rel=0.005)


@pytest.mark.parametrize(
    ("angles", "low", "high"),
    [
        ((0, 0, 0), (10, 0, 0), (14, 2, 1)),
        ((0, 0, -90), (10, -1, 0), (14, 0, 2)),
        ((-90, 0, -90), (10, 0, 0), (11, 4, 2)),
    ],
)
def test_planes_are_as_the_guidance_says(angles, low, high):
    bounds = model(build(part(OBLONG, angles=angles, at=(10, 0, 0)))).bounds
    assert bounds.ravel() == pytest.approx((*low, *high), abs=1e-6)


@pytest.mark.parametrize(
    ("operation", "volume"), [("NewBody", 10), ("Join", 9), ("Cut", 7), ("Intersect", 1)]
)
def test_operations(operation, volume):
    result = build(part(OBLONG), part(SQUARE, forward=2, operation=operation))
    assert model(result).volume == pytest.approx(volume)
    assert (result.diagnostics, result.output) == ((), "")


@pytest.mark.parametrize(
    ("parts", "volume", "words"),
    [
        ([part(OBLONG, forward=1, backward=2)], 48, "goes 3 each way"),
        ([part(OBLONG, SQUARE, forward=1, backward=2)], 47, "loop_2 does not go through"),
        ([part(OBLONG, SQUARE, forward=0, backward=1)], 8, "loop_2 does not go through"),
        ([part(SQUARE, circle(9, 9, 1))], 1, "loop_2 cuts nothing"),
        ([part(OBLONG, circle(1, 1, 0))], 8, "This hole is skipped"),
        ([part(OBLONG, operation="Cut")], 8, "has no body to act on"),
        ([part(OBLONG), part(SQUARE, operation="Subtract")], 9, "is none of JoinFeature"),
        (
            [part(OBLONG), part(SQUARE, at=(9, 0, 0)), part(SQUARE, operation="Cut")],
            9,
            "line 4: part_3 changes nothing in part_2",
        ),
        (
            [part({**OBLONG, "line_2": {"Start Point": [9, 9], "End Point": [4, 2]}})],
            8,
            "line_2 is drawn from (4.0, 0.0)",
        ),
        (
            [
                part(SQUARE),
                part(OBLONG, operation="Cut"),
                part(SQUARE, at=(9, 0, 0), operation="Join"),
            ],
            2,
            "part_2 leaves nothing of part_1",
        ),
        ([part({**OBLONG, "spline_1": {}})], 8, "spline_1 is ignored"),
        (
            [part(OBLONG), part(SQUARE, forward=0)],
            8,
            "line 3: part_2 > extrusion needs a depth above zero. The whole part is skipped.",
        ),
    ],
)
def test_quirk_is_followed_and_fails_if_it_loses_something(parts, volume, words):
    result = build(*parts)
    loses = words not in ("goes 3 each way", "line_2 is drawn from (4.0, 0.0)")
    assert model(result, partial=loses).volume == pytest.approx(volume)
    assert words in said(result)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("[2, 2]", "[2, 0]", 6, "part_1 > face_1 > loop_1 > arc_1 is no arc"),
        ('"Mid Point"', '"Middle"', 6, 'arc_1 lacks "Mid Point"'),
        ('"End Point": [4, 0]', '"End Point": [0, 0]', 5, "line_1 has no length"),
        ('"End Point": [4, 0]', '"End Point": [4, 0, 0]', 5, "End Point must be a list of 2"),
        ('normal": 1', 'normal": "1"', 8, "extrude_depth_towards_normal must be a plain number"),
        ('normal": 1', 'normal": NaN', 8, "must be a plain number"),
        ("0.5", "1 / 2", 7, "not JSON"),
        ('"parts"', '"features"', 1, 'The JSON lacks "parts"'),
    ],
)
def test_fault_is_named_with_its_line(old, new, line, words):
    (error,) = run("cad-json", SAMPLE.replace(old, new), format="glb").errors
    assert words in error.message
    assert error.line == line


def test_hole_that_comes_before_its_outline_is_named():
    model = json.loads(SAMPLE)
    face = model["parts"]["part_1"]["sketch"]["face_1"]
    face["loop_1"] = face.pop("loop_1")
    assert "loop_1 leaves nothing" in said(run("cad-json", json.dumps(model), format="glb"))


def test_name_used_twice_is_an_error():
    result = run("cad-json", SAMPLES.good.replace("line_2", "line_1"), format="glb")
    assert "line_1 is ignored, because its name is used again" in result.errors[0].message


def test_time_limit_names_the_part_in_progress():
    result = run("cad-json", SAMPLES.endless, format="glb", seconds=4)
    assert said(result).startswith("error, line 2: part_1: Still running")


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=12,
)


def plain(value):
    value = value.value if isinstance(value, JsonNode) else value
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    return [plain(each) for each in value] if isinstance(value, list) else value


@given(st.dictionaries(st.text(), values), st.sampled_from([None, 0, 2]), st.booleans())
def test_parser_agrees_with_json_and_knows_each_names_line(value, indent, escaped):
    text = json.dumps(value, indent=indent, ensure_ascii=escaped)
    root = parse(text)
    assert plain(root) == value
    for name, node in root.members().items():
        assert json.dumps(name, ensure_ascii=escaped) in text.split("\n")[node.line - 1]


@given(st.integers(0, len(SAMPLE)), st.integers(0, 9), st.text('{}[]",:\\\n 1e-', max_size=4))
def test_parser_refuses_just_what_is_not_json(start, length, typed):
    text = SAMPLE[:start] + typed + SAMPLE[start + length :]
    try:
        expected = json.loads(text)
    except json.JSONDecodeError:
        with pytest.raises(JsonError):
            parse(text)
    else:
        assert plain(parse(text)) == expected


@pytest.mark.parametrize("text", ["[" * 100_000, "1" * 100_000], ids=["deep", "long"])
def test_parser_refuses_the_outsized(text):
    with pytest.raises(JsonError):
        parse(text)


@settings(max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 5), min_size=2, max_size=8), values)
def test_any_value_in_any_place_gives_a_model_or_a_named_fault(route, value):
    whole = inner = json.loads(SAMPLE)
    for turn in route:
        if isinstance(inner, dict | list):
            keys = list(inner) if isinstance(inner, dict) else range(len(inner))
            outer, key = inner, keys[turn % len(keys)]
            inner = outer[key]
    outer[key] = value
    result = run("cad-json", json.dumps(whole), format="glb")
    assert "glb" in result.artifacts or result.errors[0].message.startswith(("part_1", "The model"))
    assert "exited with status" not in said(result)
