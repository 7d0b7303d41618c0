"""Real programs with one thing changed, against the render of the unchanged one."""

import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from PIL import Image, ImageOps

import toolchains
from paircoder.figures.compare import compare
from toolchains import Options
from toolchains.rasters import on_white

SIZE = 520, 390
CHART = """\
import matplotlib.pyplot as plt
fig, ax = plt.subplots(figsize=(5.2, 3.9))
ax.bar([1, 2, 3, 4], [3, 4, 5, 2], color="#3b88c3", label="sales")
ax.plot([1, 2, 3, 4], [6, 7.5, 6.5, 8], "s--", color="#dd2e44", label="goal")
ax.errorbar([5, 6], [3, 4], 1, fmt="none", color="k", capsize=5)
ax.set_xlabel("Time (s)")
ax.set_title("Results", color="black")
ax.set_ylim(0, 12)
ax.set_xlim(0, 7)
ax.grid(axis="y", alpha=0.25)
ax.legend(loc="upper left")
ax.spines[["top", "right"]].set_visible(False)
"""
ICON = """\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">
<rect x="40" y="60" width="200" height="180" fill="#ffe8b6"/>
<circle cx="120" cy="140" r="30" fill="#3b88c3"/>
<path d="M280 60Q380 150 280 240" fill="none" stroke="#66757f" stroke-width="14"/>
<text x="40" y="280" font-size="22" font-family="DejaVu Sans">Open daily</text>
</svg>"""


@cache
def run(program, size=SIZE):
    toolchain = toolchains.get("svg" if program.startswith("<") else "matplotlib")
    return toolchain.run(program, {}, Options(size, trace=True))


def picture(program, size=SIZE):
    return on_white(Image.open(io.BytesIO(run(program, size).artifacts["png"])))


def check(draft, target):
    size = target.size
    trace = run(draft, size).trace
    return compare(target, picture(draft, size), trace)


def changed(program, old, new):
    assert old in program
    return check(program.replace(old, new), picture(program))


def jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=60)
    return Image.open(file).convert("RGB")


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "words", "wanted"),
    [
        (
            "Time (s)",
            "Time",
            "text",
            6,
            "x label reads 'Time'; the target has 'Time (s)'",
            "Time (s)",
        ),
        (
            "Results",
            "",
            "missing",
            2,
            "the target has a title 'Results' that the render lacks",
            None,
        ),
        (
            "#3b88c3",
            "#55acee",
            "colour",
            3,
            "the bars of 'sales' are #55acee; the target has #3b88c3",
            "#3b88c3",
        ),
        ("black", "green", "colour", 7, "title is #008000; the target has #000000", "#000000"),
        ("4, 5, 2]", "4, 4.4, 2]", "shape", 3, "x = 3, sales: 4.4; the target has about 5", "5"),
        ("s--", "s-", "style", 4, "line 'goal' is solid; the target's is dashed", None),
        ("s--", "o--", "marker", 4, "markers of 'goal' are circles; the target has squares", None),
        (
            "capsize=5",
            "capsize=0",
            "missing",
            5,
            "error bars have no caps; the target's have",
            None,
        ),
        (
            "alpha=0.25",
            "alpha=0",
            "missing",
            2,
            "the target has horizontal grid lines that the render lacks",
            None,
        ),
        ("upper left", "upper right", "position", 11, "legend is too far right", None),
        (
            "0, 12",
            "0, 14",
            "position",
            8,
            "y axis runs from about 0 to 14; the target's from 0 to 12",
            "12",
        ),
    ],
)
def test_one_fault_in_a_chart_is_one_finding(old, new, kind, line, words, wanted):
    result = changed(CHART, old, new)
    assert [(each.kind, each.line, each.text, each.wanted) for each in result.findings] == [
        (kind, line, words, wanted)
    ]
    assert result.score < 0.97


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('cx="120"', 'cx="140"', 3, "circle is too far right"),
        ('r="30"', 'r="20"', 3, "circle is too small"),
        ("#3b88c3", "#55acee", 3, "circle is #55acee; the target has #3b88c3"),
        (
            'r="30"',
            'r="0"',
            None,
            "the target has a shape in #3b88c3 on the left that the render lacks",
        ),
        (
            "</svg>",
            '<circle cx="350" cy="30" r="9"/></svg>',
            6,
            "second circle is not in the target",
        ),
        ('"14"', '"24"', 4, "path is too thick; the target's is 0.6 times as wide"),
        ("daily", "weekly", 5, "text reads 'Open weekly'; the target has 'Open daily'"),
    ],
)
def test_one_fault_in_a_drawing_is_one_finding(old, new, line, words):
    assert [(each.line, each.text) for each in changed(ICON, old, new).findings] == [(line, words)]


@pytest.mark.parametrize(
    "change",
    [
        lambda image: ImageOps.expand(image, (30, 4, 11, 25), "white"),
        lambda image: jpeg(image.resize((416, 312), Image.Resampling.LANCZOS)),
    ],
    ids=["padded", "shrunk and compressed"],
)
def test_what_is_harmless_is_no_finding(change):
    result = check(CHART, change(picture(CHART)))
    assert result.findings == ()
    assert result.score > 0.98


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("3.9))", "3.2), layout='tight')", "layout"),
        ("fig, ax", "plt.rc('font', size=8); fig, ax", "font"),
    ],
)
def test_other_margins_or_type_are_one_light_finding(old, new, kind):
    result = changed(CHART, old, new)
    assert [each.kind for each in result.findings] == [kind]
    assert result.score > 0.95


def test_a_fault_shows_through_other_margins_and_ranges_and_has_a_box_in_both_pictures():
    draft = CHART.replace("4, 5, 2]", "4, 3, 2]").replace("0, 12", "0, 9")
    draft += "fig.set_size_inches(4, 3.9); fig.savefig('a.png', bbox_inches='tight')"
    found = {each.kind: each for each in check(draft, picture(CHART)).findings}
    assert found["shape"].text == "x = 3, sales: 3; the target has about 5"
    assert found["position"].text.startswith("y axis runs from about 0 to 9;")
    wanted, drawn = (
        next(
            each.box for each in run(program).trace.elements if each.name == found["shape"].element
        )
        for program in (CHART, draft)
    )
    assert found["shape"].box[:3] == pytest.approx(wanted[:3], abs=8)
    left, _, right, bottom = found["shape"].render_box
    assert (left, bottom, right) == pytest.approx(drawn[:3], abs=8)


def test_dashes_that_fall_elsewhere_on_the_same_course_are_no_finding():
    wave = (
        "import matplotlib.pyplot as plt, numpy as np\n"
        "x = np.linspace(0, 6, 200)\n"
        "plt.subplots(figsize=(5.2, 3.9))[1].plot(x, np.sin(x), 'r', lw=2, ls=(0, (4, 3)))\n"
    )
    assert changed(wave, "ls=(0,", "ls=(2,").findings == ()
    dented = changed(wave, "np.sin(x)", "np.sin(x) * (1 - 0.3 * np.exp(-4 * (x - 3.6) ** 2))")
    assert [each.issue for each in dented.findings] == ["values"]


def test_swapped_labels_are_one_finding():
    draft = CHART.replace("sales", "?").replace("goal", "sales").replace("?", "goal")
    (finding,) = check(draft, picture(CHART)).findings
    assert finding.text == "legend entry 'sales' and legend entry 'goal' are swapped"


def test_text_that_cannot_be_read_is_compared_by_its_pixels():
    chart = CHART.replace("Results", "Продажи за год")
    assert check(chart, jpeg(picture(chart))).findings == ()
    (finding,) = changed(chart, "Продажи", "Закупки").findings
    assert (finding.element, finding.wanted) == ("title", None)


def test_text_is_read_without_a_trace_and_from_several_threads():
    target, render = picture(CHART), picture(CHART.replace("Time (s)", "Time"))
    with ThreadPoolExecutor(2) as pool:
        for result in pool.map(compare, [target] * 2, [render] * 2):
            assert [(each.text, each.line) for each in result.findings] == [
                ("text reads 'Time'; the target has 'Time (s)'", None)
            ]


def test_an_error_bar_that_moves_with_its_bar_is_no_finding_of_its_own():
    chart = CHART.replace('color="#3b88c3"', 'yerr=1.5, capsize=4, color="#3b88c3"')
    (finding,) = changed(chart, "[3, 4, 5, 2]", "[3, 3, 5, 2]").findings
    assert finding.text == "x = 2, sales: 3; the target has about 4"


def test_an_open_side_is_found_where_a_spine_ends_that_has_moved():
    bars = (
        "import matplotlib.pyplot as plt\n"
        "fig, (ax, _) = plt.subplots(2, figsize=(5.2, 3.9), gridspec_kw={'hspace': 0.3})\n"
        "ax.bar(list('abcdefgh'), [5, 6, 4, 7, 5, 6, 7, 8])\n"
        "ax.spines[['top', 'right']].set_visible(False)\n"
        "ax.set_yticks([0, 4, 8]); _.set_yticks([0, 0.5, 1])\n"
    )
    assert [each.kind for each in changed(bars, "0.3", "0.9").findings] == ["layout"]


def test_spines_that_only_one_picture_has_are_one_finding():
    framed = CHART.replace("set_visible(False)", "set_visible(True)")
    (missing,) = check(CHART, jpeg(picture(framed))).findings
    assert missing.text == "the target has top and right spines that the render lacks"
    (extra,) = check(framed, picture(CHART)).findings
    assert extra.text == "the render has top and right spines that the target lacks"
    assert extra.element == "top spine"


def test_a_pale_axis_under_bars_is_a_spine_too():
    bars = CHART.replace("[1, 2, 3, 4], [3, 4, 5, 2]", "range(8), [3, 4] * 4")
    assert check(bars, picture(bars + "ax.spines['bottom'].set_color('0.7')")).findings == ()


@pytest.mark.parametrize(
    "added",
    [
        "ax.add_patch(plt.Rectangle((2.8, 1), 0.4, 2, color='m'))",
        "ax.text(2.7, 2, 'n = 48')",
    ],
)
def test_what_is_drawn_over_a_bar_is_found_in_a_compressed_target(added):
    assert [each.kind for each in check(CHART + added, jpeg(picture(CHART))).findings] == ["extra"]


def test_a_mark_on_a_bar_that_only_the_target_has_is_found_by_its_pixels():
    (finding,) = check(CHART, picture(CHART + "ax.plot(3, 2, 'k*', ms=14)")).findings
    assert finding.kind == "missing"
