"""What the Verilog benchmarks share: a testbench that the agents never see grades a design."""

import re

from paircoder.benchmarks.base import Benchmark, Key, Problem
from paircoder.benchmarks.grades import Grade, Grading, why_failed
from toolchains import SetupError, verilog
from toolchains.installing import require

SECONDS = 40


class Testbench(Key):
    solution: str
    source: str
    files: dict[str, bytes] = {}  # noqa: RUF012


class Simulated(Benchmark[Testbench]):
    key = Testbench
    evidence = "Whether the design compiles, and how it fares with the Navigator's own testbench."
    test_first = True
    success: re.Pattern[str]
    """What the benchmark looks for in the simulation's output."""

    def check_set_up(self, problem: Problem[Testbench]) -> None:
        require(verilog.TOOLCHAIN)
        built = verilog.compile_only(problem.key.solution, problem.key.source, Grading().options())
        for error in built.errors:
            if error.message.startswith("In the testbench"):
                raise SetupError(
                    "This Icarus Verilog cannot compile the testbench, even with the benchmark's "
                    f"own design. {error.message}"
                )

    def grade(self, program: str, problem: Problem[Testbench], grading: Grading) -> Grade:
        self.check_set_up(problem)
        options = grading.options(SECONDS)
        # Beside the testbench, a design could borrow its reference module or read its signals.
        if (alone := verilog.compile_only(program, None, options)).errors:
            return Grade.of_tests(False, why_failed(alone))
        inputs = problem.key.files | {verilog.TESTBENCH.path: problem.key.source.encode()}
        result = verilog.TOOLCHAIN.run(program, inputs, options)
        if result.errors:
            return Grade.of_run(result)
        passed = bool(self.success.search(result.output))
        return Grade.of_tests(passed, "The testbench ended without saying that the design passed.")
