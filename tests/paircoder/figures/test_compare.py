import io
import subprocess
import sys
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image, ImageChops, ImageDraw, ImageOps
from skimage import data

from paircoder.figures.compare import compare

BLUE, RED, YELLOW = "#3b88c3", "#dd2e44", "#ffcc4d"
COLOURS = "black red lime blue magenta cyan teal olive purple maroon".split()  # noqa: SIM905


@cache
def chart(kind, seed=0, series=3, error=0.0, first="C0", theme="default"):
    random, x, png = np.random.default_rng(seed), np.arange(6), io.BytesIO()
    with style.context(theme):
        axes = Figure(figsize=(6.4, 4.8)).subplots()
        for index, colour in enumerate([first, "C1", "C2"][:series]):
            y = random.uniform(2, 8, 6) + error * (-1) ** x
            if kind == "bar":
                axes.bar(x + (index - 1) / 4, y, 0.25, color=colour)
            else:
                axes.plot(x, y, color=colour)
        axes.set(xlim=(-0.5, 5.5), ylim=(0, 10), title="Sales", xlabel="month", ylabel="units")
        axes.figure.savefig(png, dpi=80)
    return Image.open(png).convert("RGB")


def icon(square=BLUE, disc=RED, dot=YELLOW, paper="white", side=300):
    image = Image.new("RGB", (300, 300), paper)
    pen = ImageDraw.Draw(image)
    pen.polygon([(190, 260), (260, 260), (260, 190)], fill="#5c913b")
    pen.rectangle((20, 20, 89, 89), fill=square or paper)
    pen.ellipse((100, 100, 199, 199), fill=disc or paper)
    if disc and dot:
        pen.ellipse((135, 135, 164, 164), fill=dot)
    return image.resize((side, side))


def photo(name="astronaut"):
    return Image.fromarray(getattr(data, name)()).convert("RGB").reduce(2)


def jpeg(image, quality=50):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def shifted(image):
    moved = Image.new("RGB", image.size, image.getpixel((0, 0)))
    moved.paste(image, (2, 2))
    return moved


def cropped(image):
    paper = Image.new("RGB", image.size, image.getpixel((0, 0)))
    return image.crop(ImageChops.difference(image, paper).getbbox())


def padded(image):
    return ImageOps.expand(image, image.width // 8, "white")


PICTURES = {
    "lines": lambda: chart("line"),
    "dark": lambda: chart("bar", theme="dark_background"),
    "photo": photo,
    "tiny": lambda: icon(side=16),
}
HARMLESS = {
    "jpeg": lambda image: (jpeg(image), image),
    "palette": lambda image: (image.quantize(256).convert("RGB"), image),
    "shift": lambda image: (image, shifted(image)),
    "margin": lambda image: (image, ImageOps.pad(padded(image), image.size, color="white")),
    "padded target": lambda image: (padded(image), image),
    "cropped target": lambda image: (cropped(image), image),
}


def test_a_perfect_render_is_left_alone():
    render = icon()
    result = compare(icon(), render)
    assert (result.score, result.ssim) == pytest.approx((1, 1))
    assert result.findings == ()
    assert result.aligned is render


@pytest.mark.parametrize(
    ("picture", "change"),
    [
        *product(["lines", "tiny"], HARMLESS),
        *product(["dark", "photo"], ["jpeg", "palette", "padded target"]),
    ],
)
def test_harmless_changes_cost_little(picture, change):
    target, render = HARMLESS[change](PICTURES[picture]())
    result = compare(target, render)
    assert result.score > (0.9 if picture == "tiny" else 0.95)
    if (picture, change) != ("photo", "palette"):  # which really does lose a photo's rare colours
        assert result.findings == ()
    assert result.aligned.size == target.size


def test_a_shift_is_undone_exactly():
    target = chart("line")
    assert compare(target, shifted(target)).aligned.tobytes() == target.tobytes()


@pytest.mark.parametrize("kind", ["line", "bar"])
def test_sharing_axes_and_a_palette_is_no_match(kind):
    assert compare(chart(kind), chart(kind, seed=1)).score < 0.6


@pytest.mark.parametrize("names", [("astronaut", "coffee"), ("grass", "gravel")])
def test_unrelated_photos_score_low(names):
    assert compare(*map(photo, names)).score < 0.2


@pytest.mark.parametrize(
    "faults",
    [
        [{"first": "C4"}, {"series": 2}, {"series": 1}, {"series": 0}],
        [{"error": 0.3}, {"error": 0.8}, {"error": 2}],
    ],
)
def test_the_score_falls_as_a_draft_gets_worse(faults):
    scores = [1, *(compare(chart("bar"), chart("bar", **fault)).score for fault in faults)]
    assert all(better > worse + 0.03 for better, worse in pairwise(scores))


def test_a_blank_is_far_below_a_draft_on_the_wrong_background():
    assert compare(icon(), Image.new("RGB", (300, 300), "white")).score < 0.02
    assert 0.35 < compare(icon(), icon(paper="black")).score < 0.6


def test_flat_colours_match_only_themselves():
    red, white = Image.new("RGB", (50, 50), RED), Image.new("RGB", (50, 50), "white")
    assert compare(red, red).score == 1
    assert compare(red, white).score == 0


def test_ink_outside_the_frame_counts():
    render = ImageOps.expand(icon(), (0, 0, 100, 0), "white")
    ImageDraw.Draw(render).rectangle((330, 120, 380, 180), fill=BLUE)
    result = compare(icon(), render)
    assert result.aligned.tobytes() == icon().tobytes()
    assert result.score < 0.9
    assert [(finding.kind, finding.box[2]) for finding in result.findings] == [("extra", 300)]


@pytest.mark.parametrize(
    ("target", "render", "kind", "text"),
    [
        (
            {},
            {"square": "#55acee"},
            "colour",
            f"the shape at the top left is #55acee; the target has {BLUE}",
        ),
        (
            {},
            {"disc": None},
            "missing",
            f"the target has a shape in {RED} in the middle that the render lacks",
        ),
        (
            {},
            {"dot": None},
            "missing",
            f"the target has a shape in {YELLOW} in the middle that the render lacks",
        ),
        (
            {"square": None},
            {},
            "extra",
            "the shape at the top left is not in the target",
        ),
        (
            {},
            {"paper": "#dddddd"},
            "colour",
            "background is #dddddd; the target has #ffffff",
        ),
    ],
)
def test_findings_say_what_and_where(target, render, kind, text):
    findings = compare(icon(**target), icon(**render)).findings
    assert [(finding.kind, finding.text) for finding in findings] == [(kind, text)]


def test_findings_are_few_and_largest_first():
    target = icon(side=600)
    for index, colour in enumerate(COLOURS):
        left = 10 + 58 * index
        ImageDraw.Draw(target).rectangle((left, 550, left + 10 + 4 * index, 580), fill=colour)
    lefts = [finding.box[0] for finding in compare(target, icon(side=600)).findings]
    assert lefts == pytest.approx([532, 474, 416, 358, 300, 242, 184, 126], abs=4)


def test_a_large_target_gets_boxes_in_its_own_pixels_and_a_bounded_view():
    result = compare(icon(side=1500), icon(square=None))
    assert result.findings[0].box == pytest.approx((100, 100, 450, 450), abs=12)
    assert result.aligned.size == (1500, 1500)
    assert result.difference.size == (1280, 1280)
    assert result.difference.getpixel((180, 180)) == (230, 0, 126)
    assert result.difference.getpixel((1150, 130)) == (255, 255, 255)
    assert 196 < min(result.difference.getpixel((510, 640))) < 240


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # which earlier tests may cause
@pytest.mark.parametrize("target_size", [(1, 1), (4096, 1), (3, 50)])
@pytest.mark.parametrize("render_size", [(1, 1), (1, 4096), (40, 30)])
def test_any_two_sizes_compare(target_size, render_size):
    result = compare(photo().resize(target_size), icon().resize(render_size))
    assert 0 <= result.score <= 1
    assert -1 <= result.ssim <= 1
    assert result.aligned.size == target_size


def test_a_finding_loads_no_numerical_library():
    check = "import sys, paircoder.figures.finding; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
