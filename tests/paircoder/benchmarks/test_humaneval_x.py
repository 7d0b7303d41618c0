import pytest

from paircoder.benchmarks.adapters import humaneval_x
from paircoder.benchmarks.adapters.humaneval_x import HumanEvalX
from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from tests.toolchains.helpers import run
from toolchains import SetupError, Tally

pytestmark = pytest.mark.extra


def script(*checks):
    body = "".join(f"  console.assert({each})\n" for each in checks)
    return f"const testHalf = () => {{\n{body}}}\ntestHalf()\n"


def java_tests(check):
    main = f"public static void main(String[] args) {{ assert new Solution().{check}; }}"
    return f"public class Main {{ {main} }}"


JAVASCRIPT = {
    "task_id": f"JavaScript/{SECRET}",
    "prompt": "/* Halves a number. */\nconst half = (n) => {\n",
    "declaration": "const half = (n) => {\n",
    "canonical_solution": f"  return n / 2 // {SECRET}\n}}\n",
    "example_test": script("half(4) === 2"),
    "test": script("half(4) === 2", "half(3) === 1.5") + f"// {SECRET}\n",
}
CPP = {
    "task_id": "CPP/0",
    "prompt": "/* Halves a number. */\n#include<stdio.h>\ndouble half(double n){\n",
    "declaration": "#include<stdio.h>\n#include<math.h>\ndouble half(double n){\n",
    "canonical_solution": "    return ldexp(n, -1);\n}\n",
    "example_test": "",
    "test": "#include<assert.h>\nint main(){ assert(fabs(half(3) - 1.5) < 1e-6); }\n",
}
JAVA = {
    "task_id": "Java/0",
    "prompt": "class Solution {\n    /** Halves a number. */\n    double half(double n) {\n",
    "declaration": "class Solution {\n    double half(double n) {\n",
    "canonical_solution": "        return n / 2;\n    }\n}\n",
    "example_test": java_tests("half(3) == 1.5"),
    "test": java_tests("half(3) == 1.5"),
}


@pytest.fixture
def read(tmp_path):
    return lambda row, **changes: next(
        HumanEvalX().read(write_rows(tmp_path / "rows.jsonl", row | changes), None)
    )


def grade(program, problem):
    return HumanEvalX().grade(program, problem, Grading())


class TestHumanEvalX(Contract):
    name = "humaneval-x"
    right = "function half(n) { return n * 0.5; }"
    wrong = "function half(n) { return n >> 1; }"

    def write(self, folder):
        return write_rows(folder / "humaneval_js.jsonl", JAVASCRIPT)


def test_the_hubs_folder_gives_three_languages_or_the_one_chosen(tmp_path):
    go = CPP | {"task_id": "Go/0"}
    for language, row in {"cpp": CPP, "go": go, "java": JAVA, "js": JAVASCRIPT}.items():
        write_rows(tmp_path / f"data/{language}/data/humaneval.jsonl", row)
    problems = list(HumanEvalX().read(tmp_path, None))
    assert [each.group for each in problems] == ["CPP", "Java", "JavaScript"]
    assert [each.statement.toolchain for each in problems] == list(HumanEvalX().toolchains)
    assert all("Halves a number." in each.statement.prompt for each in problems)
    assert [each.id for each in HumanEvalX().read(tmp_path, "java")] == ["Java/0"]


def test_cpp_tests_and_solution_get_the_declarations_headers(read):
    problem = read(CPP)
    assert problem.statement.tests is None
    assert grade(problem.key.solution, problem).passed
    assert grade("double half(double n) { return n / 2; }", problem).passed


def test_examples_that_are_all_the_tests_make_an_open_book(read):
    problem = read(JAVA)
    assert problem.open_book
    assert not read(JAVASCRIPT).open_book
    assert grade(problem.key.solution, problem).passed


def test_a_program_that_exits_before_the_tests_fails(read):
    assert not grade("process.exit(0)", read(JAVASCRIPT)).passed


def test_a_script_calls_just_the_tests_that_it_defines(read):
    misnamed = script("half(4) === 2").replace("\ntestHalf()", "\ntestOther()")
    problem = read(JAVASCRIPT, example_test=misnamed)
    tests = problem.statement.tests
    result = run("javascript", problem.key.solution, {tests.name: tests.content})
    assert not result.errors
    assert result.tests == Tally(passed=1, total=1)


def test_random_tests_give_the_same_grade_each_time(read):
    problem = read(JAVASCRIPT, test=script("half(Math.random()) < 0"))
    first, second = (grade(problem.key.solution, problem) for _ in range(2))
    assert "is 0." in first.detail
    assert first == second


def test_a_package_that_only_the_solution_uses_does_not_keep_a_model_from_the_task(read):
    problem = read(JAVASCRIPT, canonical_solution="  return require('js-md5')(n)\n}")
    HumanEvalX().check_set_up(problem)
    assert grade(TestHumanEvalX.right, problem).passed
    with pytest.raises(SetupError, match="js-md5"):
        grade(problem.key.solution, problem)


def test_a_package_that_only_the_model_wants_is_its_own_failure(read):
    assert "js-md5" in grade("require('js-md5')", read(JAVASCRIPT)).detail


def test_a_missing_header_of_the_prompt_is_found_before_a_model_is_asked(read, monkeypatch):
    monkeypatch.setattr(humaneval_x, "_PACKAGES", {"no/such.hpp": "Run: mend"})
    problem = read(CPP, prompt="#include<no/such.hpp>\n" + CPP["prompt"])
    with pytest.raises(SetupError, match=r"no/such\.hpp, which is not installed\. Run: mend"):
        HumanEvalX().check_set_up(problem)
