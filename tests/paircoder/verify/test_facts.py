"""Controls, offers and findings go by typed facts. No wording changes them."""

import json
import zipfile
from pathlib import Path

import pytest

import toolchains
from paircoder.figures.finding import Finding
from paircoder.figures.sentences import Issue
from paircoder.verify.offers import control_for
from tests.paircoder.fit.benches import drawn, verifier
from tests.toolchains.editing.trying import draw
from toolchains.editing.handle import Handle
from toolchains.stored_traces import read_trace

CHART = """import matplotlib.pyplot as plt
fig, (ax, other) = plt.subplots(1, 2, figsize=(6, 3))
ax.bar(['a', 'b', 'c'], [3, {}, 4], color='{}', label='sales')
ax.set_title('{}', loc='left')
ax.set_xlabel('Team')
ax.legend()
other.plot([1, 2, 4], '{}')
other.set_ylim(0, {})
other.minorticks_on()
"""
DRAFT = CHART.format(2, "#4c72b0", "Budget", "-", 5)
TRUTH = CHART.format(3, "#d01c8b", "Results", "--", 8)
DISC = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30">
<circle cx="20" cy="15" r="9" fill="#ff6347" stroke="#333333" stroke-width="3"/></svg>"""
STORED = Path(__file__).parents[2] / "sessions/fixtures/0.1.0/bundle.zip"


def renamed(trace):
    """With names that mislead whoever reads them."""
    names = (f"minor left spine of text 'x' {at}" for at in range(len(trace.elements)))
    elements = (e.model_copy(update={"name": next(names)}) for e in trace.elements)
    return trace.model_copy(update={"elements": tuple(elements)})


def controls(program, toolchain, trace):
    handles = (
        Handle(program, toolchains.get(toolchain), trace, at) for at in range(len(trace.elements))
    )
    return [(each.controls, each.movable, each.lines) for each in handles]


def colour(present, box=None):
    facts = {"present": present, "wanted": "#d01c8b", "render_box": box}
    return Finding(kind="colour", text="", box=(0, 0, 1, 1), **facts)


@pytest.mark.parametrize(("program", "toolchain"), [(DRAFT, "matplotlib"), (DISC, "svg")])
def test_other_names_give_the_same_controls(program, toolchain):
    trace = draw(program, toolchain).trace
    found = controls(program, toolchain, trace)
    assert all(each for each, _, _ in found)
    assert controls(program, toolchain, renamed(trace)) == found


def test_other_names_and_sentences_give_the_same_findings_and_offers(monkeypatch):
    trying = verifier(DRAFT, drawn(TRUTH, (600, 300)))
    before = trying.verify(DRAFT)
    facts = {(each.issue, each.axis, each.present, each.wanted) for each in before.findings}
    assert facts >= {
        ("colour", None, "#4c72b0", "#d01c8b"),
        ("text", None, "Budget", "Results"),
        ("limits", "y", "5", "8"),
        ("dashes", None, None, None),
    }
    run = trying.toolchain.run

    def renaming(*given):
        result = run(*given)
        return result.model_copy(update={"trace": result.trace and renamed(result.trace)})

    monkeypatch.setattr(trying.toolchain, "run", renaming)
    for issue in Issue:
        monkeypatch.setattr(issue, "words", "something is amiss")
    after = trying.verify(DRAFT)
    assert all(each.text.startswith("something is amiss") for each in after.findings)
    old, new = (
        [each.model_dump(exclude={"text", "element"}) for each in evidence.findings]
        for evidence in (before, after)
    )
    assert (new, after.score) == (old, before.score)


def test_bars_of_several_series_from_one_line_keep_their_own_names():
    loop = """import matplotlib.pyplot as plt
ax = plt.figure(figsize=(4, 3)).add_subplot(ylim=(0, 9))
for at, (name, last) in enumerate(zip('ab', {})):
    ax.bar([at, at + 3], [5, last], label=name)
"""
    draft = loop.format((2, 3))
    found = verifier(draft, drawn(loop.format((7, 7)), (400, 300))).verify(draft).findings
    assert [each.text for each in found] == [
        "x = 3, a: 2; the target has about 7",
        "x = 4, b: 3; the target has about 7",
    ]


def test_a_colour_goes_to_the_control_that_has_the_present_one():
    disc, chart = draw(DISC, "svg").handle("circle"), draw(DRAFT, "matplotlib")
    assert control_for(colour("#ff6347"), disc) == "fill"
    assert control_for(colour("#333333"), disc) == "stroke"
    assert control_for(colour("#333333").model_copy(update={"wanted": None}), disc) is None
    bar = chart.handle("second bar of 'sales' in the left panel")
    own = tuple(map(round, bar.element.box))
    assert control_for(colour("#4c72b0", own), bar) == "colour-of-this-bar"
    assert control_for(colour("#4c72b0", (0, 0, 480, 360)), bar) == "colour"


def test_a_text_that_looks_like_a_colour_goes_to_the_text():
    finding = Finding(kind="text", text="", box=(0, 0, 1, 1), wanted="#d01c8b")
    label = draw(DRAFT, "matplotlib").handle("x label in the left panel")
    assert control_for(finding, label) == "text"


def test_an_offer_stored_without_its_present_colour_still_finds_its_control():
    text = "circle is #333333; the target has #3b88c3"
    stored = json.dumps({"kind": "colour", "text": text, "box": [0, 0, 1, 1], "wanted": "#3b88c3"})
    finding = Finding.model_validate_json(stored)
    assert control_for(finding, draw(DISC, "svg").handle("circle")) == "stroke"


def test_traces_stored_by_the_first_release_give_the_controls_of_new_ones():
    with zipfile.ZipFile(STORED) as bundle:
        events = [each["event"] for each in json.loads(bundle.read("session.json"))["events"]]
        toolchain, compared = events[0]["brief"]["toolchain"], 0
        for event in events:
            if event["kind"] in ("wrote", "adjusted", "fitted"):
                program = event["program"]
            elif event["kind"] == "verified" and (blob := event["evidence"]["trace"]):
                old = read_trace(bundle.read(f"blobs/{blob['digest']}"))
                size = old.owner_map.shape[::-1]
                options = toolchains.Options(size=size, trace=True)
                new = toolchains.get(toolchain).run(program, {}, options).trace
                assert [each.name for each in old.elements] == [each.name for each in new.elements]
                assert controls(program, toolchain, old) == controls(program, toolchain, new)
                compared += 1
    assert compared


def test_an_old_chart_gets_its_axes_and_sides_from_its_names():
    program = DRAFT + "fig.add_axes((0.8, 0.2, 0.1, 0.2), polar=True)"
    new = draw(program, "matplotlib").trace
    stored = json.loads(new.model_dump_json(exclude={"version"}))
    added = ("shape", "axis", "side", "minor", "projection", "label", "index", "series", "cell")
    for each in stored["elements"]:
        old_roles = {"axis label": "label", "tick label": "tick", "tick marks": "tick marks"}
        if each["role"] in old_roles:
            each["role"] = f"{each['axis']} {old_roles[each['role']]}"
        for name in (*added, "plural"):
            del each[name]
    old = read_trace(json.dumps(stored).encode())
    kept = {"role", "axis", "side", "minor", "projection"}
    assert {each.projection for each in old.elements} == {"flat", "polar"}
    assert [each.model_dump(include=kept) for each in old.elements] == [
        each.model_dump(include=kept) for each in new.elements
    ]


@pytest.mark.parametrize(
    "content",
    [b"", b"7", b"[]", b"[" * 100_000, b'{"elements": [1]}', b'{"elements": [{"role": 1}]}'],
    ids=range(6),
)
def test_what_is_no_trace_is_read_as_none(content):
    assert read_trace(content) is None
