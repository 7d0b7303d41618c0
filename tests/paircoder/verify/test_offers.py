"""What findings offer to change, and what becomes of a round when they fail."""

import numpy as np
import pytest

import paircoder
from paircoder.figures.findings.drawing import colours
from paircoder.figures.pixels import commonest
from paircoder.verify import matching
from tests.paircoder.fit.benches import drawn, svg, verifier

SIZE = (320, 240)
CHART = """import matplotlib.pyplot as plt, numpy as np
ax = plt.figure(figsize=(3.2, 2.4)).add_subplot()
{}
"""
CLOUD = "ax.scatter(*np.random.default_rng(0).normal(size=(2, 8000)), s=9, alpha=0.3, color='{}')"
DISC = '<circle cx="{}" cy="24" r="7" {}/>'


def checked(draft, truth, size=SIZE):
    return verifier(draft, drawn(truth, size)).verify(draft)


def discs(*fills, style=""):
    shapes = (DISC.format(8 + 16 * at, each) for at, each in enumerate(fills))
    return svg(f"<style>{style}</style>", *shapes)


def test_translucent_marks_that_pile_up_are_offered_the_targets_colour():
    draft, truth = (CHART.format(CLOUD.format(each)) for each in ("#d62728", "#1f77b4"))
    (finding,) = checked(draft, truth).findings
    assert finding.text == f"markers are #d62728; the target has {finding.wanted}"
    assert list(bytes.fromhex(finding.wanted[1:])) == pytest.approx([0x1F, 0x77, 0xB4], abs=3)


def test_a_colour_that_would_be_worse_is_neither_offered_nor_quoted(monkeypatch):
    fill = colours._fill

    def misjudged(scene, index):
        pair = fill(scene, index)
        return (pair[0], np.float32([0, 255, 0])) if pair and pair[0][0] > 200 else pair

    monkeypatch.setattr(colours, "_fill", misjudged)
    draft, truth = discs('fill="#ee2222"', 'fill="#222222"'), discs(*['fill="#aa2266"'] * 2)
    found = {each.element: each for each in checked(draft, truth).findings if each.kind == "colour"}
    assert found["second circle"].wanted == "#aa2266"
    assert found["first circle"].wanted is None
    assert found["first circle"].text == "first circle differs from the target in colour"


def test_a_change_that_spoils_more_than_it_mends_is_not_offered():
    bars = "c = '#1f77b4'\nax.bar([0], [1], color={})\nax.bar([1, 2, 3], [4, 5, 6], color=c)"
    (finding,) = checked(CHART.format(bars.format("c")), CHART.format(bars.format("'r'"))).findings
    assert (finding.kind, finding.wanted) == ("colour", None)


def test_a_text_that_another_shares_is_not_offered():
    both = (
        "name = 'Sales'\nax.plot([1, 2])\nax.set_ylabel(name)\nax.set_title({})\nplt.tight_layout()"
    )
    draft, truth = (CHART.format(both.format(each)) for each in ("name", "'Budget'"))
    (finding,) = checked(draft, truth).findings
    assert (finding.text, finding.wanted) == ("title reads 'Sales'; the target has 'Budget'", None)


def test_several_colours_are_tried_in_one_render(monkeypatch):
    draft = discs('fill="#ee2222"', 'fill="#222222"', 'fill="#22aa22"')
    wanted = ["#1f77b4", "#ff7f0e", "#9467bd"]
    trying, runs = verifier(draft, drawn(discs(*(f'fill="{each}"' for each in wanted)))), []
    run = trying.toolchain.run
    monkeypatch.setattr(trying.toolchain, "run", lambda *given: runs.append(1) or run(*given))
    assert {each.wanted for each in trying.verify(draft).findings} == {*wanted}
    assert len(runs) == 2


def test_pixels_without_any_vote_still_have_a_commonest_colour():
    pixels = np.uint8([[200, 10, 10]] * 3 + [[90, 90, 250]])
    assert commonest(pixels, np.zeros(4)).tolist() == [200, 10, 10]


def test_a_faint_noisy_picture_has_findings():
    field = "ax.imshow(np.random.default_rng(0).normal(size=(300, 300)), alpha={})"
    evidence = checked(CHART.format(field.format(0.3)), CHART.format(field.format(1)))
    assert (evidence.findings[0].kind, evidence.findings[0].element) == ("colour", "picture")


@pytest.mark.parametrize("has_target", [True, False])
def test_a_fault_of_ours_leaves_the_round_standing_without_a_score(monkeypatch, has_target):
    def broken(*_):
        raise IndexError

    monkeypatch.setattr(matching, "compare", broken)
    monkeypatch.setattr("paircoder.figures.checks.check", broken)
    draft = discs('fill="#ee2222"')
    alone = paircoder.Task(code=paircoder.File("a.svg", draft.encode()))
    evidence = checked(draft, draft) if has_target else paircoder.check(alone)
    assert (evidence.ok, evidence.score, evidence.summary) == (True, None, "passes, unchecked")
    assert evidence.render
    (said,) = evidence.diagnostics
    assert said.severity == "warning" and "a fault of its own" in said.message
