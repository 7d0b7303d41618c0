"""RTLLM: larger designs, each in a folder of its own."""

import re
from collections.abc import Iterator
from pathlib import Path

from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.metrics.testbench import SECONDS, Simulated, Testbench
from paircoder.benchmarks.origins import Repository
from paircoder.benchmarks.reading import beside, files_in
from paircoder.inputs.files import text_of
from toolchains import InputError
from toolchains.verilog.source import HdlText

_DESCRIPTION = "design_description.txt"
_MODULE_NAME = re.compile(r"Module name:\s*(\w+)")


class Rtllm(Simulated):
    name = "rtllm"
    title = "RTLLM"
    about = "A Verilog design, from its description"
    origin = Repository("https://github.com/hkust-zhiyao/RTLLM")
    success = re.compile("passed", re.I)
    grading = f"The hidden testbench says “passed” and reports no failure, in {SECONDS} s."
    differences = (
        "The paper takes “passed” anywhere in the output. Here the testbench must say it, not the "
        "design, and must report no failure.",
        "A design must also compile by itself, and must not call $finish.",
        "The testbench gets its data files, which in the paper it does not.",
        "A description that misnames the top module is given the name that its testbench uses.",
        "The simulator is Icarus Verilog, not VCS. A testbench that it cannot compile is a set-up "
        "failure.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[Testbench]]:
        for file in files_in(data, _DESCRIPTION):
            if file.name != _DESCRIPTION:
                raise InputError(f"{file.name} is not a task. Give a folder, or a {_DESCRIPTION}.")
            yield _problem(file.absolute().parent)


def _problem(folder: Path) -> Problem[Testbench]:
    description, testbench, golden = (
        text_of(beside(folder, name))
        for name in (_DESCRIPTION, "testbench.v", files_in(folder, "verified_*")[0].name)
    )
    bench, tops = HdlText(testbench), HdlText(golden).tops
    described = _MODULE_NAME.findall(description)
    # The description or the golden design may misname the module. The testbench never does.
    names = [*described, *(each.removeprefix("verified_") for each in tops)]
    name = next((each for each in names if re.search(rf"\b{each}\b", bench.code)), None)
    if not (name and tops):
        raise InputError(f"The testbench in {folder} does not use the design that is beside it.")
    for wrong in described:
        description = re.sub(rf"\b{wrong}\b", name, description)
    files = [each.name for each in folder.iterdir() if each.is_file() and each.name in testbench]
    return Problem(
        id=folder.name,
        statement=Statement(toolchain="verilog", prompt=description),
        key=Testbench(
            solution=re.sub(rf"\b{tops[0]}\b", name, golden),
            source=testbench,
            files={each: beside(folder, each).content for each in sorted(files)},
        ),
    )
