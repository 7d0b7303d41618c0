import functools
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

import paircoder
import toolchains
from paircoder import File, Task
from paircoder.figures.finding import score_of
from paircoder.figures.style import judge
from toolchains import Options

LINES = "plt.plot([1, 4, 2, 5], label='a')\nplt.plot([3, 1, 4, 2], label='b')\nplt.legend()"
BARS = "plt.bar([0, 1, 2], [90, 40, 70], 0.3)\nplt.bar([0.3, 1.3, 2.3], [20, 60, 30], 0.3)"
PIE = "plt.pie([5, 3, 2, 1])"
RED_AND_CYAN = "plt.rc('axes', prop_cycle=plt.cycler(color=['#e64b35', '#4dbbd5']))"
OPEN = "plt.rc('axes.spines', top=False, right=False)"


def program(chart, look):
    return f"import matplotlib.pyplot as plt\n{look}\n{chart}\n"


@functools.cache
def draw(chart, look=""):
    options = Options((640, 480), trace=True)
    result = toolchains.get("matplotlib").run(program(chart, look), {}, options)
    return Image.open(io.BytesIO(result.artifacts["png"])).convert("RGB"), result.trace


def sheet(name):
    return f"plt.style.use({name!r})"


def saved(picture, file_format, **options):
    content = io.BytesIO()
    picture.save(content, file_format, **options)
    return content.getvalue()


def findings(reference, render):
    return judge(reference[0], *render, 1)[1]


@pytest.mark.parametrize("name", ["ggplot", "dark_background"])
def test_the_same_style_passes_with_other_data_and_the_default_does_not(name):
    reference = Image.open(io.BytesIO(saved(draw(LINES, sheet(name))[0], "JPEG", quality=70)))
    assert judge(reference, *draw(BARS, sheet(name)), 1) == (1, ())
    assert score_of(*judge(reference, *draw(BARS), 1)) < 0.6


def test_a_wrong_colour_names_its_series_its_line_and_the_colour_to_use():
    reference, render = draw(BARS, RED_AND_CYAN), draw(LINES)
    found = judge(reference[0], *render, 2)[1]
    assert {(each.element, each.line) for each in found} == {("line 'a'", 3), ("line 'b'", 4)}
    assert {each.wanted for each in found} == {"#e64b35", "#4dbbd5"}
    first = next(each for each in found if each.line == 3)
    assert first.text == "line 'a' is #1f77b4; the reference uses #e64b35, #4dbbd5"
    assert reference[0].width < first.box[2] <= 2 * reference[0].width
    assert first.render_box[2] <= render[0].width


def test_colours_are_judged_without_a_trace():
    found = judge(draw(BARS, RED_AND_CYAN)[0], draw(BARS)[0], None, 1)[1]
    assert [(each.wanted, each.line) for each in found] == [("#e64b35", None), ("#4dbbd5", None)]


def test_backgrounds_grid_and_ink_are_each_one_finding():
    found = findings(draw(LINES, sheet("ggplot")), draw(BARS))
    words = " | ".join(each.text for each in found)
    assert words.count("the plot's background is #ffffff; the reference's is #e5e5e5") == 1
    assert words.count("no grid; the reference has horizontal and vertical grid lines") == 1
    assert words.count("the axes' text is #000000") == 1
    assert "page" not in words


def test_the_frame_is_compared_side_by_side():
    (extra,) = findings(draw(LINES, OPEN), draw(BARS))
    assert extra.text == "the plot has top and right spines; the reference has none there"
    (missing,) = findings(draw(BARS), draw(LINES, OPEN))
    assert missing.text.startswith("the reference has top and right spines")


def test_the_number_of_series_and_the_kind_of_chart_are_no_matter_of_style():
    assert findings(draw(LINES), draw(PIE)) == findings(draw(PIE), draw(LINES)) == ()


def test_the_margin_of_a_screenshot_is_not_the_page():
    dark = sheet("dark_background")
    screenshot = ImageOps.expand(draw(LINES, dark)[0], 30, "white")
    assert judge(screenshot, *draw(BARS, dark), 1) == (1, ())


def test_a_table_and_a_reference_are_checked_for_style_and_for_use_of_the_data():
    reference = File("look.png", saved(draw(LINES, sheet("ggplot"))[0], "PNG"))
    table = File("sales.csv", b"region,sales\nNorth,12\nSouth,30\nEast,21\n")

    def check(values):
        chart = f"import pandas\ndf = pandas.read_csv('data.csv')\nplt.bar(df.region, {values})"
        code = File("chart.py", program(chart, sheet("ggplot")).encode())
        return paircoder.check(Task(code=code, target=reference, data=table))

    honest = check("df.sales")
    assert (honest.ok, honest.score, honest.findings) == (True, 1, ())
    assert not check("[12, 30, 21]").ok


@settings(max_examples=20)
@given(st.integers(1, 120), st.integers(1, 120), st.integers(1, 60), st.integers(0, 99))
def test_any_picture_has_its_own_style(width, height, grain, seed):
    blocks = np.random.default_rng(seed).integers(0, 256, (grain, grain, 3), np.uint8)
    picture = Image.fromarray(blocks).resize((width, height), Image.Resampling.NEAREST)
    assert judge(picture, picture, None, 1) == (1, ())
