import pytest

from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from toolchains import InputError

ROW = {
    "task_id": f"HumanEval/{SECRET}",
    "prompt": "from typing import List\n\ndef twice(n):\n    return 2 * n\n\n"
    'def doubled(xs: List[int]):\n    """Each number, doubled."""\n',
    "entry_point": "doubled",
    "canonical_solution": f"    return [x + x for x in xs]  # {SECRET}\n",
    "test": f"def check(f):  # {SECRET}\n    assert f([]) == []\n    assert f([3]) == [6]\n",
}


@pytest.mark.extra
class TestHumanEval(Contract):
    name = "humaneval"
    right = "def doubled(xs):\n    return [2 * x for x in xs]\n"
    wrong = "def doubled(xs):\n    return xs\n"

    def write(self, folder):
        write_rows(folder / "openai_humaneval/test-00000-of-00001.parquet", ROW)
        return folder

    @pytest.mark.parametrize(
        "program",
        [
            "def doubled(xs: List[int]):\n    return list(map(twice, xs))",
            f"from __future__ import annotations\n{right}",
            f"{right}if __name__ == '__main__':\n    input()",
            f"{right}print('x' * 2_000_000)",
        ],
    )
    def test_a_right_module_passes_in_any_style(self, benchmark, problem, program):
        assert benchmark.grade(program, problem, Grading()).passed

    @pytest.mark.parametrize("ending", ["raise SystemExit(0)", "import os; os._exit(0)"])
    def test_to_print_a_verdict_and_leave_is_no_pass(self, benchmark, problem, ending):
        grade = benchmark.grade(f"print('[\"\", 1]', flush=True)\n{ending}", problem, Grading())
        assert not grade.passed
        assert grade.detail

    def test_the_failing_assertion_is_quoted(self, benchmark, problem):
        assert "f([3]) == [6]" in benchmark.grade(self.wrong, problem, Grading()).detail

    def test_a_row_that_is_not_python_is_refused(self, benchmark, tmp_path):
        data = write_rows(tmp_path / "cpp.jsonl", ROW | {"prompt": "int doubled(int n) {"})
        with pytest.raises(InputError, match=r"line 1: prompt .* not Python"):
            list(benchmark.read(data, None))
