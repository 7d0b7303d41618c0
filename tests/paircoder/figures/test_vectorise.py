import io
import re

import numpy as np
import pytest
import resvg_py
from lxml import etree
from PIL import Image

from paircoder.figures.vectorise import RECIPES, trace

LIMIT = 1_000_000
CLEANEST = RECIPES[0]
ICON = """
<rect width="128" height="128" fill="#f6e3c5"/>
<circle cx="36" cy="36" r="24" fill="#d65f40"/>
<rect x="72" y="14" width="44" height="40" rx="10" fill="#22384a"/>
<ellipse cx="36" cy="96" rx="28" ry="16" fill="#3f8587"/>
<path d="M74 116L96 70L120 110Z" fill="#5b3430"/>
"""


def render(svg):
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def drawing(body, side=128):
    return render(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'viewBox="0 0 128 128">{body}</svg>'
    )


def noise(width, height):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 4), np.uint8))


def shapes(picture):
    return list(etree.fromstring(trace(picture, CLEANEST, LIMIT)))


def tag(shape):
    return etree.QName(shape).localname


def numbers(shape, names):
    return [float(shape.get(name)) for name in names.split()]


def error(svg, picture):
    return abs(np.asarray(render(svg), float) - np.asarray(picture))[..., :3].mean()


@pytest.fixture(scope="module")
def icon():
    return {shape.get("fill"): shape for shape in shapes(drawing(ICON))}


def test_an_icon_comes_back_as_its_own_shapes_and_colours(icon):
    assert {fill: tag(shape) for fill, shape in icon.items()} == {
        "#f6e3c5": "rect",
        "#d65f40": "circle",
        "#22384a": "rect",
        "#3f8587": "ellipse",
        "#5b3430": "path",
    }


@pytest.mark.parametrize(
    ("fill", "names", "expected"),
    [
        ("#d65f40", "cx cy r", [36, 36, 24]),
        ("#22384a", "x y width height rx", [72, 14, 44, 40, 10]),
        ("#3f8587", "cx cy rx ry", [36, 96, 28, 16]),
    ],
)
def test_primitives_keep_their_measurements(icon, fill, names, expected):
    assert numbers(icon[fill], names) == pytest.approx(expected, abs=0.4)


def test_a_triangle_is_three_sharp_corners(icon):
    corners = sorted(
        (float(x), float(y)) for x, y in re.findall(r"([\d.]+) ([\d.]+)", icon["#5b3430"].get("d"))
    )
    assert np.array(corners) == pytest.approx(np.array([(74, 116), (96, 70), (120, 110)]), abs=0.7)


def test_a_curved_outline_is_a_few_close_curves():
    picture = drawing(
        '<rect width="128" height="128"/><path d="M9 99C9 9 70 9 119 99Z" fill="red"/>'
    )
    svg = trace(picture, CLEANEST, LIMIT)
    assert 1 <= svg.count("C") <= 4
    assert error(svg, picture) < 0.25


def test_jpeg_artefacts_add_no_shapes():
    jpeg = io.BytesIO()
    drawing(ICON, 256).convert("RGB").save(jpeg, "JPEG", quality=80)
    assert len(shapes(Image.open(jpeg).convert("RGBA"))) == 5


def test_a_small_icon_keeps_its_true_colours():
    fills = [shape.get("fill") for shape in shapes(drawing(ICON, 48))]
    assert sorted(fills) == sorted(re.findall(r"#\w{6}", ICON))


def test_hairlines_keep_their_ink():
    body = '<rect width="128" height="128" fill="#fff"/><path d="M9 64.5H119" stroke="#c00"/>'
    _, line = shapes(drawing(body))
    assert line.get("fill") == "#cc0000"
    assert numbers(line, "y height") == pytest.approx([64, 1], abs=0.2)


def test_clear_areas_stay_clear_whatever_lies_under_them():
    ring = '<circle cx="64" cy="64" r="40" fill="none" stroke="#fff" stroke-width="20"/>'
    pixels = np.array(drawing(ring))
    clear = pixels[..., 3] == 0
    pixels[clear, :3] = np.asarray(noise(128, 128))[clear, :3]
    result = render(trace(Image.fromarray(pixels), CLEANEST, LIMIT))
    assert result.getpixel((2, 2))[3] == result.getpixel((64, 64))[3] == 0
    assert result.getpixel((64, 24)) == (255, 255, 255, 255)


def test_translucent_fills_take_their_colour_on_white():
    (shape,) = shapes(Image.new("RGBA", (8, 8), (0, 0, 255, 51)))
    assert shape.get("fill") == "#ccccff"


def test_an_invisible_picture_has_no_shapes():
    assert shapes(Image.new("RGBA", (20, 20))) == []


def test_neighbours_leave_no_seam():
    body = '<circle cx="64" cy="64" r="60" fill="red"/><path d="M64 4A60 60 0 0 1 100 112Z"/>'
    alpha = np.asarray(render(trace(drawing(body), CLEANEST, LIMIT)))[..., 3]
    assert alpha[30:98, 30:98].min() == 255


def test_each_recipe_gets_closer_to_a_gradient():
    y, x = np.mgrid[:24, :24] * 4
    picture = Image.fromarray(np.dstack([x, y, 255 - x]).astype(np.uint8)).convert("RGBA")
    errors = [error(trace(picture, recipe, LIMIT), picture) for recipe in RECIPES]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 0.7 * errors[0]


@pytest.mark.parametrize("recipe", [RECIPES[0], RECIPES[-1]], ids=["first", "last"])
@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1, 4000), (4096, 2)], ids=str)
def test_odd_sizes_give_an_svg_of_that_size(size, recipe):
    svg = trace(noise(*size), recipe, LIMIT)
    assert render(svg).size == size
    assert etree.fromstring(svg).get("viewBox") == "0 0 {} {}".format(*size)


@pytest.mark.parametrize("max_bytes", [100, 800])
def test_the_byte_limit_holds(max_bytes):
    picture = noise(16, 16).convert("RGB").convert("RGBA")
    svg = trace(picture, CLEANEST, max_bytes)
    assert len(svg.encode()) <= max_bytes < len(trace(picture, CLEANEST, LIMIT))
    assert render(svg).size == (16, 16)


def test_the_result_repeats_with_one_shape_per_line():
    svg = trace(drawing(ICON, 48), CLEANEST, LIMIT)
    assert [line.count("<") for line in svg.splitlines()] == [1] * 7
    assert svg == trace(drawing(ICON, 48), CLEANEST, LIMIT)
