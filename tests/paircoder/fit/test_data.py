"""Fitting a chart's data to a target that differs in more than its data."""

import pytest

from paircoder import File, Task, pair
from paircoder.fit import fit
from tests.paircoder.figures.test_findings import run
from tests.paircoder.fit.benches import drawn, verifier

SIZE = (400, 300)
PYPLOT = "import matplotlib.pyplot as plt\n"
LINE = PYPLOT + "plt.plot([12.0, 30.0, 22.0, 41.0, 35.0, 18.0, 27.0, 47.0], 'o-')\n"
MARGINS = "plt.subplots_adjust(left=0.14, bottom=0.15, top=0.92)\n"
CELLS = PYPLOT + "plt.imshow([[76.0, 99.0, 113.0], [130.0, 88.0, 158.0]], cmap='YlGnBu')\n"


def fitted(draft, truth):
    return fit(verifier(draft, drawn(truth, SIZE)), draft, data=True, seconds=600)


@pytest.mark.parametrize(
    ("draft", "truth"),
    [(LINE, LINE + MARGINS), (CELLS, CELLS.replace("cmap=", "norm='log', cmap="))],
    ids=["margins", "colour map"],
)
def test_right_data_is_not_bent_to_make_up_for_something_else(draft, truth):
    made = fitted(draft, truth)
    assert not any(each.is_data for each in made.changes)
    assert not any("Time ran out" in note for note in made.notes)


def test_one_wrong_value_is_mended_through_other_margins():
    made = fitted(LINE.replace("22.0", "28.0"), LINE + MARGINS)
    (change,) = (each for each in made.changes if each.is_data)
    assert made.after < 0.1 * made.before
    assert (change.before, float(change.after)) == ("28.0", pytest.approx(22, abs=0.3))


def test_the_built_in_driver_copies_a_wrong_value():
    chart = "import matplotlib.pyplot as plt\nplt.bar(list('abcd'), [30, {}, 20, 45])\n"
    target = File("target.png", run(chart.format(36), (640, 480)).artifacts["png"])
    state = pair(Task(code=File("chart.py", chart.format(42).encode()), target=target)).finish()
    assert (state.ending.status, state.usage.calls) == ("accepted", 0)
    assert state.result.program == chart.format(36)
