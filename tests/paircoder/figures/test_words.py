import random

import pytest
from PIL import Image

from paircoder.figures.bitmap import spelling
from paircoder.figures.closeups import sheet
from paircoder.figures.finding import Finding, score_of


def finding(**fields):
    return Finding(**{"kind": "shape", "text": "", "box": (10, 10, 30, 30)} | fields)


def test_every_finding_lowers_the_score_unless_it_is_dismissed():
    draw = random.Random(0)
    for _ in range(200):
        likeness = draw.uniform(0.2, 1)
        *others, last = (
            finding(weight=draw.uniform(0.01, 0.25)) for _ in range(draw.randint(1, 8))
        )
        dismissed = last.model_copy(update={"dismissed": True})
        assert 0 < score_of(likeness, [*others, last]) < score_of(likeness, others)
        assert score_of(likeness, [*others, dismissed]) == score_of(likeness, others)


@pytest.mark.parametrize(
    ("written", "read", "alike"),
    [
        (r"$\mathdefault{10^{-6}}$", "10⁻⁶", True),
        (r"Angle $\theta$ (°)", "Angle θ(°)", True),
        ("−0.5", "-O.5", True),
        ("Café", "cafe", True),
        (r"Cost (\$)", "Cost ($)", True),
        ("−0.5", "0.5", False),
        ("Time", "time", False),
        (r"$\alpha$", "β", False),
    ],
)
def test_only_what_small_type_hides_is_forgiven(written, read, alike):
    assert (spelling.skeleton(written) == spelling.skeleton(read)) is alike


def test_a_reading_keeps_the_spelling_of_what_has_not_changed():
    assert spelling.respell("CO2 in 2020", "C02 in 2021") == "CO2 in 2021"


def test_the_sheet_of_closeups_is_bounded_and_has_the_target_on_the_left():
    target, render = Image.new("RGB", (4000, 3000), "red"), Image.new("RGB", (400, 300), "blue")
    places = finding(box=(2000, 1500, 2100, 1600), render_box=(200, 150, 210, 160))
    one = sheet(target, render, [places])
    assert [one.getpixel((x, one.height // 2)) for x in (130, 370)] == [(255, 0, 0), (0, 0, 255)]
    assert max(sheet(target, render, [places] * 8).size) <= 1000
