"""Examples in a pairing session, and their way to a discovery and back."""

import pytest

from paircoder import File, InputError, Settings, Task, acts, pair
from paircoder.acts.handover import hand_back, hand_over
from paircoder.records.seats import SeatSpec
from paircoder.synthesis.merging import merged
from tests.paircoder import paper
from tests.paircoder.discovery.samples import SQUARE, settle

GROW = "def grow(n):\n    return n + n\n"
OTHER = "def other():\n    return 1\n"


def pairing(code=GROW):
    task = Task(code=File("a.py", code.encode()), toolchain="python")
    return pair(task, model="human", partner="builtin", settings=Settings(switch="none"))


def test_examples_are_tests_and_a_discovery_brings_back_a_round():
    run = pairing()
    assert run.finish().ending.status == "accepted"
    acts.add_examples(run.session, "f(2) = 4\nf(3) = 9")
    state = run.finish()
    assert (state.ending, state.latest.evidence.tests.passed) == (None, 1)
    assert "example says grow(3) = 9, but it gives 6" in state.latest.review.points[0]

    discovery = hand_over(run.session, SeatSpec(model="one"))
    assert hand_back(discovery) is None
    settle(discovery, SQUARE)
    acts.resume(fork := acts.fork(discovery))
    acts.propose(fork, SQUARE.replace("n * n", "n ** 2"))
    settle(fork)
    for each in (fork, discovery, discovery):
        hand_back(each)
    state = run.finish()
    assert (state.ending.status, len(state.rounds)) == ("accepted", 3)
    assert state.result.program == "def grow(n):\n    return n * n\n"


def test_examples_are_of_one_named_python_function():
    session = pairing(f"{GROW}\n\n{OTHER}").session
    with pytest.raises(InputError, match="Add some examples"):
        hand_over(session, SeatSpec(model="one"))
    with pytest.raises(InputError, match="Name the function"):
        acts.add_examples(session, "2 -> 4")
    with pytest.raises(InputError, match="top-level function"):
        acts.add_examples(session, f"{'g' * 101}(2) = 4")
    acts.add_examples(session, "grow(2) = 4")
    with pytest.raises(InputError, match="are of grow, not of other"):
        acts.add_examples(session, "other(2) = 4")
    with pytest.raises(InputError, match="Only a Python function"):
        acts.add_examples(paper.opened(), "2 -> 4")


FOUND = "def grow(n):\n    return n * n\n"
MERGES = {
    "nothing yet": ("", SQUARE, FOUND),
    "others are kept": (
        f"{OTHER}\n\n@cache\n{GROW}\n\nprint(grow(2))\n",
        SQUARE,
        f"{OTHER}\n\n{FOUND}\n\nprint(grow(2))\n",
    ),
    "a script is kept": ("x = 1\n", SQUARE, f"x = 1\n\n\n{FOUND}"),
    "before its use": ("print(grow(2))\n", SQUARE, f"{FOUND}\n\nprint(grow(2))\n"),
    "recursion": (
        GROW,
        "def f(n):\n    return 'é f(' + f(n) + n.f() + f'{f(1)}' + max(map(f, n))\n",
        "def grow(n):\n    return 'é f(' + grow(n) + n.f() + f'{grow(1)}' + max(map(grow, n))\n",
    ),
    "a local f": (
        GROW,
        "def f(n):\n    return [f for f in n]\n",
        "def grow(n):\n    return [f for f in n]\n",
    ),
    "imports": (
        f'"""Mine."""\nimport os\n\n\n{GROW}',
        f"from __future__ import annotations\nimport os\nimport re\n\n\n{SQUARE}",
        f'"""Mine."""\nfrom __future__ import annotations\nimport re\nimport os\n\n\n{FOUND}',
    ),
    "helpers that clash": (
        f"{OTHER}\n\n{GROW}",
        "def other(n): return n\ndef grow(n): return other(n)\ndef f(n): return grow(n)\n",
        f"{OTHER}\n\ndef other_(n): return n\ndef grow_(n): return other_(n)\n"
        "def grow(n): return grow_(n)\n",
    ),
    "a helper that is there": (f"{OTHER}\n\n{GROW}", f"{OTHER}\n\n{SQUARE}", f"{OTHER}\n\n{FOUND}"),
}


@pytest.mark.parametrize(("program", "discovered", "expected"), MERGES.values(), ids=MERGES)
def test_merging(program, discovered, expected):
    assert merged(program, discovered, "grow") == expected


def test_merging_twice_changes_nothing_more():
    discovered = f"import re\n\n\n{OTHER}\n\n{SQUARE}"
    once = merged(GROW, discovered, "grow")
    assert once == f"import re\n\n\n{OTHER}\n\n{FOUND}" == merged(once, discovered, "grow")
