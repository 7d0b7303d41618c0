import pytest

from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from toolchains import Options, SetupError, get

PROMPT = '''import math
def task_func(side):
    """
    The area of a square.

    >>> math.sqrt(task_func(3))
    3.0
    >>> task_func(2)
    5
    >>> task_func(unknown)
    >>> task_func(7)
    """
'''
TEST = f"""import unittest  # {SECRET}
class TestCases(unittest.TestCase):
    def test_two(self):
        self.assertEqual(task_func(2), 4)
    def test_five(self):
        self.assertEqual(task_func(5), 25)
"""
ROW = {
    "task_id": f"BigCodeBench/{SECRET}",
    "entry_point": "task_func",
    "complete_prompt": PROMPT,
    "canonical_solution": f"    return math.pow(side, 2)  # {SECRET}\n",
    "test": TEST,
    "libs": ["math"],
}


def evidence(program, problem):
    return get("python").run(program, {"tests.py": problem.statement.tests.content}, Options())


@pytest.mark.extra
class TestBigCodeBench(Contract):
    name = "bigcodebench"
    right = "def task_func(side):\n    return side * side\n"
    wrong = "def task_func(side):\n    return side + side\n"

    def write(self, folder):
        write_rows(folder / "data/v0.1.0_hf-00000-of-00001.parquet", ROW | {"test": ""})
        write_rows(folder / "data/v0.1.4-00000-of-00001.parquet", ROW)
        return folder

    def test_examples_that_differ_are_shown_and_fail_nothing(self, problem):
        result = evidence(self.right, problem)
        assert not result.errors
        wrong, broken = result.output.splitlines()
        assert wrong == "Note: task_func(2) gave '4\\n', not '5\\n'"
        assert broken.startswith("Note: task_func(unknown) raised NameError")

    def test_a_module_without_the_function_fails_its_evidence(self, problem):
        assert "task_func" in evidence("def area(side): ...", problem).errors[0].message

    def test_a_near_miss_names_its_test(self, benchmark, problem):
        grade = benchmark.grade(self.wrong, problem, Grading())
        assert grade.quality == 0.25
        assert "test_five" in grade.detail
        assert "10 != 25" in grade.detail

    def test_skipping_every_test_is_no_pass(self, benchmark, problem):
        program = "import unittest\ndef task_func(side):\n    raise unittest.SkipTest"
        assert not benchmark.grade(program, problem, Grading()).passed

    def test_a_package_that_only_the_tests_import_is_a_matter_of_set_up(self, benchmark, tmp_path):
        data = write_rows(tmp_path / "one.jsonl", ROW | {"test": f"from absent.a import b\n{TEST}"})
        (problem,) = benchmark.read(data, None)
        with pytest.raises(SetupError, match=r"-m pip install absent$"):
            benchmark.check_set_up(problem)
        with pytest.raises(SetupError):
            benchmark.grade(self.right, problem, Grading())

    def test_a_package_that_only_the_program_imports_is_its_own_failure(self, benchmark, problem):
        benchmark.check_set_up(problem)
        assert "absent" in benchmark.grade("import absent", problem, Grading()).detail
