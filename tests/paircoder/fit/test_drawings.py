import subprocess
import sys

import numpy as np
import pytest
from PIL import ImageOps

from benchmarks.svg_literals import all_literals
from paircoder.fit import cannot_fit, fit, renderer
from paircoder.fit.record import apply
from paircoder.records.pins import complaints, pins_on
from paircoder.verify.verifier import Verifier
from tests.paircoder.fit.benches import drawn, svg, verifier
from toolchains import InputError
from toolchains.abilities import Abilities
from toolchains.rasters import on_white

SUN = '<circle cx="14" cy="14" r="8" fill="#ffcc4d"/>'
HILL = '<path d="m6 42 18-16 18 16z" style="fill:#3b88c3"/>'
OFF_SUN = '<circle cx="15.5" cy="13" r="7" fill="#ffbb66"/>'
OFF_HILL = '<path d="m7 41 16-14 18 16z" style="fill:#55acee"/>'
TRUTH, DRAFT = svg(SUN, HILL), svg(OFF_SUN, OFF_HILL)
AMPLE = 200


def numbers(program):
    values = all_literals(program)
    return [each.value for each in values if not isinstance(each.value, str)]


@pytest.fixture(scope="module")
def target():
    return drawn(TRUTH)


@pytest.fixture(scope="module")
def fitted(target):
    news = []
    return fit(verifier(DRAFT, target), DRAFT, seconds=AMPLE, on_progress=news.append), news


def test_it_finds_the_numbers_and_colours_that_drew_the_target(fitted):
    made, _ = fitted
    assert numbers(made.program) == pytest.approx(numbers(TRUTH), abs=0.2)
    assert "#ffcc4d" in made.program and "fill:#3b88c3" in made.program
    assert made.notes == ()


def test_errors_are_those_of_the_ordinary_render(fitted, target):
    made, _ = fitted
    for program, error in ((DRAFT, made.before), (made.program, made.after)):
        pair = [np.asarray(on_white(each), float) for each in (drawn(program), target)]
        assert np.abs(pair[0] - pair[1]).mean() == pytest.approx(error, abs=1e-3)
    assert made.after < made.before / 20


def test_changes_are_short_and_are_all_that_differs(fitted):
    made, _ = fitted
    assert apply(DRAFT, made.changes) == made.program
    assert all(DRAFT[each.start : each.end] == each.before != each.after for each in made.changes)
    assert max(len(each.after.partition(".")[2]) for each in made.changes) <= 2
    assert (made.changes[2].line, made.changes[2].name) == (2, "radius of the first circle")


def test_progress_only_goes_forward(fitted):
    made, news = fitted
    assert [each.share for each in news] == sorted(each.share for each in news)
    assert (news[0].error, news[-1].error, news[-1].share) == (made.before, made.after, 1)
    assert any(each.png for each in news) and news[-1].renders > 0


def test_it_can_be_repeated(fitted, target):
    assert fit(verifier(DRAFT, target), DRAFT, seconds=AMPLE) == fitted[0]


def test_a_pinned_line_stays(target):
    pins = pins_on(DRAFT, [2])
    made = fit(verifier(DRAFT, target), DRAFT, pins=pins, seconds=AMPLE)
    assert {each.line for each in made.changes} == {3}
    assert complaints(pins, made.program) == []


def test_a_spurious_shape_is_named_and_neither_shrunk_nor_painted_out(target):
    blot = '<rect x="33" y="6" width="7" height="7" fill="#dd2e44"/>'
    draft = svg(OFF_SUN, HILL, blot)
    made = fit(verifier(draft, target), draft, seconds=AMPLE)
    assert blot in made.program and made.after < made.before
    assert [note[:27] for note in made.notes] == ["Line 4: the first rectangle"]


def test_a_shape_does_not_spread_over_a_missing_one():
    stump = '<rect x="18" y="18" width="8" height="8" fill="#77b255"/>'
    target = drawn(svg('<rect x="18" y="26" width="8" height="12" fill="#5c913b"/>', stump, SUN))
    made = fit(verifier(svg(stump, OFF_SUN), target), svg(stump, OFF_SUN), seconds=AMPLE)
    assert numbers(made.program)[3] < 9.5 and made.after < made.before


def test_a_larger_jpeg_with_a_margin_does_not_move_the_drawing():
    draft = svg(SUN, HILL.replace("#3b88c3", "#55acee"))
    target = ImageOps.expand(on_white(drawn(TRUTH, (144, 144))), (30, 10, 14, 20), "white")
    made = fit(verifier(draft, target, "target.jpg"), draft, seconds=AMPLE)
    assert numbers(made.program) == pytest.approx(numbers(TRUTH), abs=0.5)
    assert made.after < made.before / 2 and "#ffcc4d" in made.program
    assert "margins" in made.notes[0]


def test_a_drawing_that_is_far_off_as_a_whole_is_carried_into_place():
    small = (
        '<circle cx="27" cy="7" r="4" fill="#ffcc4d"/>',
        HILL.replace("6 42 18-16 18 16", "23 21 9-8 9 8"),
    )
    made = fit(verifier(TRUTH, drawn(svg(*small))), TRUTH, seconds=AMPLE)
    assert numbers(made.program) == pytest.approx(numbers(svg(*small)), abs=0.25)


def test_a_match_is_left_as_it_is(target):
    made = fit(verifier(TRUTH, target), TRUTH)
    assert (made.program, made.changes, made.after) == (TRUTH, (), 0)


def test_a_fit_that_lowers_the_score_is_dropped(target, monkeypatch):
    draft, verify = svg(OFF_SUN, HILL), Verifier.verify

    def biased(self, program):
        return verify(self, program).model_copy(update={"score": 0.9 if program == draft else 0.8})

    monkeypatch.setattr(Verifier, "verify", biased)
    made = fit(verifier(draft, target), draft, seconds=AMPLE)
    assert (made.program, made.after) == (draft, made.before)
    assert "dropped" in made.notes[0]


def test_when_time_runs_out_it_gives_the_best_so_far(target, monkeypatch):
    def expire(progress):
        if progress.png:
            monkeypatch.setattr(renderer.Deadline, "is_set", lambda _: True)

    made = fit(verifier(DRAFT, target), DRAFT, seconds=AMPLE, on_progress=expire)
    assert made.after < made.before and "Time ran out" in made.notes[-1]


def test_cancelling_stops_the_renders_and_changes_nothing(target):
    where, news = verifier(DRAFT, target), []

    def cancel(progress):
        news.append(progress)
        where.cancel.set()

    made = fit(where, DRAFT, on_progress=cancel)
    assert (made.program, made.notes, news[-1].renders) == (DRAFT, ("Fit was cancelled.",), 0)


def test_what_cannot_be_fitted_says_why(target):
    where = verifier(DRAFT, target)
    assert cannot_fit(where.brief) is None
    assert "target" in cannot_fit(where.brief.model_copy(update={"target": None}))
    other = where.brief.model_copy(update={"toolchain": "tikz", "abilities": Abilities()})
    assert "tikz" in cannot_fit(other)
    with pytest.raises(InputError, match="not well formed"):
        fit(where, "<svg")


def test_importing_it_is_light():
    check = "import sys, paircoder.fit; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
