"""VerilogEval, from specification to RTL."""

import re
from collections.abc import Iterator
from pathlib import Path

from paircoder.benchmarks.base import Problem, Statement
from paircoder.benchmarks.metrics.testbench import SECONDS, Simulated, Testbench
from paircoder.benchmarks.origins import Repository
from paircoder.benchmarks.reading import beside, files_in
from paircoder.inputs.files import text_of
from toolchains import InputError

_PROMPT = "_prompt.txt"


class VerilogEval(Simulated):
    name = "verilogeval"
    title = "VerilogEval"
    about = "A Verilog module, from its specification"
    origin = Repository("https://github.com/NVlabs/verilog-eval")
    success = re.compile(r"^Mismatches: 0 in [1-9]\d* samples", re.M)
    grading = f"The hidden testbench finds no mismatch and prints no TIMEOUT, in {SECONDS} s."
    differences = (
        "A design must also compile by itself, and must not call $finish.",
        "What a design itself prints is not judged.",
        "A task whose testbench this Icarus Verilog cannot compile is a set-up failure.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[Testbench]]:
        for file in files_in(data, f"dataset_spec-to-rtl/*{_PROMPT}", f"*{_PROMPT}"):
            if not file.name.endswith(_PROMPT):
                raise InputError(f"{file.name} is not a task. Give a folder, or a NAME{_PROMPT}.")
            task = file.name.removesuffix(_PROMPT)
            prompt, reference, test = (
                text_of(beside(file.parent, task + part))
                for part in (_PROMPT, "_ref.sv", "_test.sv")
            )
            yield Problem(
                id=task,
                statement=Statement(toolchain="verilog", prompt=prompt),
                key=Testbench(
                    solution=reference.replace("RefModule", "TopModule"),
                    source=f"{test}\n{reference}",
                ),
            )
