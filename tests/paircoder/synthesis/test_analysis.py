import pytest

from paircoder.synthesis.analysis import RUNGS, complexity, hard_coding, rung, score
from paircoder.synthesis.examples import Example

EXAMPLES = [Example.of([12], [2, 2, 3]), Example.of([-30], {"sign": -1})]


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("return []", "constant"),
        ("'Doc.'; return 4", "constant"),
        ("return n + 1", "variable"),
        ("m = n + 1; return m", "statements"),
        ("return 1 if n else 0", "conditional"),
        ("return [n] if n else []", "collection"),
        ("return [d for d in n]", "loop"),
        ("return n and f(n - 1)", "recursion"),
        ("return g(n)\ndef g(n): return f(n)", "recursion"),
        ("return n.f()", "variable"),
    ],
)
def test_rungs(body, name):
    assert RUNGS[rung(f"def f(n: list[int]) -> tuple[int, int]: {body}")] == name


def test_complexity_counts_branches_loops_functions_and_length():
    program = "def g(n): return n\ndef f(n):\n while n:\n  if n: return [d for d in n if d]\n"
    assert complexity(program) == pytest.approx(2 * 0.03 + 2 * 0.04 + 0.02)
    assert complexity("#" * 1200) == 0.5
    assert complexity(program + "#" * 3000) == 1


def test_hard_coding_is_the_share_of_constants_found_in_the_examples():
    assert hard_coding("def f(n): return n * 2 or True", EXAMPLES) == 0
    assert hard_coding("def f(n): return n == -30 or 30", EXAMPLES) == 1 / 4
    assert hard_coding("def f(n): return 12, 12, 3, 'sign', 7, 8", EXAMPLES) == 3 / 5


def test_the_score_takes_off_both_penalties_and_stops_at_zero():
    program = "def f(n): return 1 if n == 12 else 0"
    assert score(1, program, EXAMPLES) == pytest.approx(1 - 0.003 - 0.025)
    assert score(0, program, EXAMPLES) == 0


@pytest.mark.parametrize(
    "text", ["", "def f(:", "\0", "\ud800", "(" * 999, "1+" * 50_000 + "1"], ids=len
)
def test_any_text_is_taken(text):
    assert rung(text) == 0
    assert 0.9 <= score(1, text, EXAMPLES) <= 1
