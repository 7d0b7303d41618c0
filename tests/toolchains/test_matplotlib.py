import subprocess
import sys

import pypdfium2
import pytest

from tests.toolchains.helpers import BLUE, RED, chequers, picture, run, said, share

RED_BAR, BLUE_BAR = "plt.bar([0], [1], color='#f00')", "plt.bar([0], [1], color='#00f')"
PASTE = f"""
import base64, io
pixels = plt.imread(io.BytesIO(base64.b64decode({chequers()!r})))
"""


def chart(*lines, **options):
    return run("matplotlib", "\n".join(["import matplotlib.pyplot as plt", *lines]), **options)


@pytest.mark.parametrize(
    "lines",
    [
        [RED_BAR],
        [RED_BAR, "plt.show()"],
        [RED_BAR, "plt.gcf().show()"],
        [RED_BAR, "plt.show()", "plt.savefig('late.png')"],
        [RED_BAR, "plt.savefig('chart.png')", "plt.close()"],
        [RED_BAR, "plt.savefig('chart.pdf', dpi=2000)", "plt.clf()"],
        [RED_BAR, "plt.savefig('/Users/ann/figures/chart.png')"],
        [RED_BAR, "import io", "plt.savefig(io.BytesIO())", "plt.close('all')"],
        [RED_BAR, "plt.close()"],
        [RED_BAR, "plt.figure()"],
        [RED_BAR, "raise SystemExit"],
        [RED_BAR, "plt.ion()", "plt.pause(0.01)"],
        ["import matplotlib", "matplotlib.use('TkAgg')", RED_BAR, "plt.show()"],
        ["plt.switch_backend('QtAgg')", RED_BAR, "plt.show()"],
        ["if __name__ == '__main__':", f"    {RED_BAR}"],
        ["f = plt.Figure()", "f.subplots().bar([0], [1], color='#f00')", "f.savefig('f.png')"],
    ],
    ids=lambda lines: "; ".join(lines).replace(RED_BAR, "bar"),
)
def test_finds_the_figure_however_the_script_ends(lines):
    result = chart(*lines, size=(320, 240))
    assert said(result) == ""
    assert picture(result).size == (320, 240)
    assert share(picture(result), RED) > 0.3


@pytest.mark.parametrize(
    "lines",
    [
        [BLUE_BAR, "plt.figure()", RED_BAR, "plt.show()"],
        [BLUE_BAR, "plt.show()", RED_BAR, "plt.show()"],
        [RED_BAR, "plt.show()", BLUE_BAR],
        [RED_BAR, "plt.savefig('chart.png')", "plt.figure()", BLUE_BAR, "plt.show()"],
    ],
)
def test_of_two_figures_takes_the_last_saved_or_else_the_last_shown(lines):
    result = chart(*lines)
    assert "2 figures" in said(result)
    assert (share(picture(result), RED) > 0.3, share(picture(result), BLUE)) == (True, 0)


@pytest.mark.parametrize("line", ["pass", "plt.figure()", "plt.subplots(); plt.savefig('a.png')"])
def test_nothing_drawn_fails_as_blank(line):
    assert said(chart(line)) == "error: The render is blank: the program drew nothing."


@pytest.mark.parametrize("line", ["plt.xlabel('Time')", "plt.subplot(projection='mollweide')"])
def test_axes_that_are_the_whole_picture_are_drawn_with_a_warning(line):
    result = chart(line, "plt.show()")
    assert said(result) == "warning: The axes are empty: nothing is plotted in them."
    assert "png" in result.artifacts


def test_labelled_axes_never_win_over_a_chart():
    result = chart(RED_BAR, "plt.show()", "plt.title('Too late')", "plt.savefig('a.png')")
    assert (said(result), share(picture(result), RED) > 0.3) == ("", True)


def test_animation_that_starts_empty_shows_its_first_frame():
    result = chart(
        "from matplotlib.animation import FuncAnimation",
        "figure, axes = plt.subplots()",
        "film = FuncAnimation(figure, lambda c: axes.bar([0], [1], color=c), ['#f00', '#00f'])",
        "plt.show()",
    )
    assert share(picture(result), RED) > 0.3


@pytest.mark.extra
def test_usetex_works_wherever_it_does_without_the_sandbox(tmp_path):
    program = "import matplotlib.pyplot as plt\nplt.figtext(0, 0, '$x$', usetex=True)\n"
    program += "plt.savefig('chart.png')"
    bare = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    result = run("matplotlib", program)
    assert bool(result.errors) == bool(bare.returncode)
    assert "PermissionError" not in said(result)


@pytest.mark.parametrize(
    "look",
    [
        "bbox_inches='tight'",
        "bbox_inches='tight', pad_inches=1",
        "bbox_inches='tight', pad_inches=0",
        "bbox_inches=plt.matplotlib.transforms.Bbox([[0, 0], [3, 2]])",
    ],
)
def test_cropped_figure_still_fits_the_size(look):
    result = chart(RED_BAR, f"plt.savefig('a.png', {look})", size=(600, 900))
    assert picture(result).width == pytest.approx(600, abs=6)


def test_huge_figure_is_drawn_at_a_bounded_size():
    assert picture(chart("plt.figure(figsize=(400, 10))", RED_BAR)).width == 4096


def test_fault_that_shows_only_when_drawn_is_reported():
    result = chart(RED_BAR, r"plt.title(r'$\nosuch$')")
    assert "nosuch" in result.errors[0].message


def test_reads_the_data_file_beside_it(confined):
    program = "import pandas as pd\nt = pd.read_csv('data.csv')\nt.plot()\nprint(t.y.sum())"
    result = chart(program, inputs={"data.csv": b"x,y\n1,20\n2,22\n"})
    assert (said(result), result.output) == ("", "42\n")


def test_unseeded_randomness_repeats():
    program = "import numpy as np\nplt.plot(np.random.rand(9), np.random.default_rng().random(9))"
    assert chart(program).artifacts == chart(program).artifacts


@pytest.mark.parametrize("format", ["png", "pdf"])
@pytest.mark.parametrize("font", ["pass", "plt.rcParams['font.sans-serif'] = ['SimHei']"])
def test_chinese_labels_have_real_glyphs(font, format):
    """Boxes would look the same for any two letters."""
    one, other = (chart(font, f"plt.figtext(0, 0, '{x}', size=200)", format=format) for x in "一國")
    assert share(picture(other), (0, 0, 0)) > 3 * share(picture(one), (0, 0, 0)) > 0
    assert ("SimHei" in said(one)) == ("SimHei" in font)
    assert "boxes" not in said(one)


@pytest.mark.parametrize("format", ["pdf", "eps"])
@pytest.mark.parametrize("habit", ["pass", "plt.rc('pdf', fonttype=42); plt.rc('ps', fonttype=42)"])
def test_chinese_tick_labels_are_exported(format, habit):
    result = chart(habit, "plt.bar(['北京', '上海'], [1, 2])", format=format, seconds=20)
    assert said(result) == ""
    assert b"NotoSansCJK" in result.artifacts[format]
    assert len(result.artifacts[format]) < 200_000


def test_pdf_has_real_text():
    made = chart(RED_BAR, "plt.title('Yield')", format="pdf").artifacts["pdf"]
    assert b"/Type3" not in made
    assert "Yield" in pypdfium2.PdfDocument(made)[0].get_textpage().get_text_range()


@pytest.mark.parametrize(
    "line",
    [
        "plt.title('A', fontname='No Such Sans')",
        "plt.rc('font', family='No Such Sans'); plt.title('A')",
    ],
)
def test_missing_font_is_named(line):
    assert said(chart(line, RED_BAR)) == (
        "warning: The font 'No Such Sans' is not installed, so DejaVu Sans stands in for it. "
        "To use it, install it or drop its file on the page."
    )


def test_letter_that_no_font_has_is_named():
    assert "no glyph for '\U00030001'" in said(chart(RED_BAR, "plt.title('\U00030001')"))


def test_chinese_beside_mathematics_is_drawn_or_named():
    assert "lacks '面'" in said(chart(RED_BAR, "plt.title('面 $m^2$')"))


@pytest.mark.parametrize(
    ("lines", "pasted"),
    [
        ([PASTE, "plt.imshow(pixels)", "plt.axis('off')"], True),
        ([PASTE, "plt.imshow(pixels)", "plt.savefig('a.png', bbox_inches='tight')"], True),
        ([PASTE, "plt.figure().figimage(pixels, resize=True)"], True),
        ([PASTE, "plt.plot([1, 3, 2])", "plt.axes([0.8, 0.8, 0.05, 0.05]).imshow(pixels)"], False),
        (["plt.imshow([[1, 2], [3, 4]])", "plt.axis('off')"], False),
        (["#" * 30_000, "import numpy", "plt.imshow(numpy.random.rand(40, 40))"], False),
    ],
    ids=["imshow", "tight", "figimage", "small logo", "heat map", "long program's heat map"],
)
def test_tells_a_pasted_picture_from_a_drawn_one(lines, pasted):
    result = chart(*lines)
    assert (result.errors, result.pasted) == ((), pasted)
