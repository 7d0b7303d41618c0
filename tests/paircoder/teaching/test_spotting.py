"""Spot the fault, with real toolchains and no model."""

import pytest

from paircoder import File, InputError, Limits, MemoryStore, Task, acts
from paircoder.api import bench_for
from paircoder.records.blobs import blobs_in
from paircoder.teaching.debrief import debrief
from paircoder.teaching.planting import plant
from tests.paircoder.pairing.logs import SEATS
from tests.paircoder.paper import settle
from tests.paircoder.samples import BAR, CRASH, HELLO, SQUARE, svg

PICTURE = svg("<!-- 2 shapes -->\n", SQUARE, "\n", BAR)
CHART = """\
import matplotlib.pyplot as plt

fig, ax = plt.subplots(figsize=(4, 3))  # 4 by 3
ax.bar(["a", "b", "c"], [30, 50, 20], color="#2040c8")
ax.axhline(40, color="#c82020", linewidth=3)
ax.set_title("Sales in 2020")
"""
COUNT = """\
def count_above(values, limit):
    \"\"\"1 + 1 is 2.\"\"\"
    count = 0
    for value in values:
        if value > limit:
            count += 1
    return count
"""
TESTS = """\
from program import count_above

def test_some():
    assert count_above([1, 2, 3], 2) == 1

def test_none():
    assert count_above([], 2) == 0
"""


def planted(name, program, seed=0):
    tests = File("tests.py", TESTS.encode()) if program == COUNT else None
    task = Task(code=File(name, program.encode()), tests=tests)
    verifier = bench_for(task, Limits(), MemoryStore())
    return plant(verifier, program, MemoryStore(), student="Ada", seed=seed)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("name", "program", "places"),
    [("a.svg", PICTURE, {3, 4}), ("a.py", CHART, {4, 5}), ("a.py", COUNT, {3, 5, 6})],
    ids=["svg", "matplotlib", "python"],
)
def test_the_fault_is_on_one_line_and_shows(name, program, places, seed):
    session = planted(name, program, seed)
    state = session.state
    pairs = zip(program.splitlines(), state.latest.program.splitlines(), strict=True)
    changed = [number for number, (was, now) in enumerate(pairs, 1) if was != now]
    assert changed == [state.planted.line]
    assert state.planted.line in places
    evidence = state.latest.evidence
    assert evidence.tests.passed < 2 if program == COUNT else evidence.ok and evidence.findings
    first, last = (int(word) for word in state.planted.hints[1][:-1].split() if word.isdigit())
    assert first <= state.planted.line <= last
    assert all(map(session.store.get, blobs_in(tuple(entry.event for entry in session.log))))


@pytest.mark.parametrize(("program", "message"), [(CRASH, "that works"), (HELLO, "not show")])
def test_a_program_that_cannot_show_a_fault_is_refused(program, message):
    with pytest.raises(InputError, match=message):
        planted("a.py", program)


@pytest.mark.parametrize(
    ("tries", "status", "figures"),
    [
        (["right"], "accepted", (1, 0, 0)),
        (["wrong", "right"], "accepted", (1, 0, 1)),
        (["hint", "hint", "hint", "right"], "accepted", (1, 0, 2)),
        (["wrong", "wrong", "wrong"], "exhausted", (0, 1, 2)),
        (["accept"], "exhausted", (0, 1, 0)),
    ],
)
def test_caught_or_missed(tries, status, figures):
    session = planted("a.svg", PICTURE)
    line = session.state.planted.line
    for each in tries:
        assert session.state.ending is None
        if each == "hint":
            acts.ask_for_hint(session)
        else:
            verdict = "accept" if each == "accept" else "revise"
            acts.review(session, verdict, line=line if each == "right" else 1)
        settle(session)
    state, student = session.state, debrief(session.log)[-1]
    assert (state.ending.status, state.latest.program) == (status, PICTURE)
    assert f"on line {line}" in state.ending.reason
    assert (student.faults_caught, student.faults_missed, student.hints_used) == figures
    with pytest.raises(InputError, match="judged already"):
        acts.review(session, "revise", line=line)


def test_the_student_only_reviews():
    session = planted("a.svg", PICTURE)
    for act in (
        lambda: acts.review(session, "revise", ["Somewhere."]),
        lambda: acts.drive(session, PICTURE),
        lambda: acts.say(session, "Mend it."),
        lambda: acts.swap(session),
        lambda: acts.choose(session, 1),
        lambda: acts.configure(session, seats=SEATS),
    ):
        with pytest.raises(InputError):
            act()


@pytest.mark.extra
@pytest.mark.parametrize("complaint", ["FAIL", "Expected 5 but got another"])
def test_a_fault_is_planted_under_a_testbench_that_counts_nothing(complaint):
    adder = "module add(input [3:0] a, b, output [3:0] y);\n  assign y = a + b;\nendmodule\n"
    verifier = f"""module tb; wire [3:0] y; add dut(4'd3, 4'd2, y);
        initial #1 if (y !== 5) $display("{complaint}"); endmodule"""
    task = Task(code=File("add.v", adder.encode()), tests=File("tb.v", verifier.encode()))
    store = MemoryStore()
    state = plant(bench_for(task, Limits(), store), adder, store, seed=0).state
    assert "a - b" in state.latest.program
    assert state.brief.target is None
