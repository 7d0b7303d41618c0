from paircoder.fit import fit
from tests.paircoder.fit.benches import drawn, verifier

SIZE = (240, 180)
CHART = """import matplotlib.pyplot as plt
counts = {counts}
ax = plt.figure(figsize=({width}, 1.8)).add_subplot(xticks=[], yticks=[])
ax.bar(range(2), counts, width={bar}, color="{colour}")
ax.set(xlim=(-len(counts) / 2, len(counts)))
ax.set_ylim(top={top})
"""
TRUTH = {"counts": [12, 19], "width": 2.4, "bar": 0.6, "colour": "#3b88c3", "top": 25}


def fitted(data=False, **faults):
    draft, target = CHART.format(**TRUTH | faults), drawn(CHART.format(**TRUTH), SIZE)
    return fit(verifier(draft, target), draft, data=data, seconds=250)


def test_style_comes_back_to_its_round_values():
    made = fitted(width=2, bar=0.7, colour="teal", top=27)
    assert (made.program, made.after, made.notes) == (CHART.format(**TRUTH), 0, ())
    assert not any(each.is_data for each in made.changes)


def test_data_is_left_alone_and_named_when_it_seems_off():
    made = fitted(counts=[15, 19])
    assert made.changes == ()
    assert any("data on line 2" in note for note in made.notes)


def test_when_asked_data_changes_stays_whole_and_is_marked():
    (change,) = fitted(data=True, counts=[15, 19]).changes
    assert (change.before, change.after, change.is_data) == ("15", "12", True)
    assert change.name == "value of first bar"
