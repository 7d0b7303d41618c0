"""Digital circuits: Icarus Verilog compiles and simulates, and a testbench judges."""

from functools import cached_property

from toolchains.base import Files, Options, Result, TestFormat, Toolchain
from toolchains.errors import InputError
from toolchains.installing import Packaged, Software
from toolchains.sandbox import Worker, deferred
from toolchains.verilog.source import HdlText


def _check_testbench(text: str) -> None:
    if not HdlText(text).modules:
        raise InputError("The tests are not a Verilog testbench: they declare no module.")


TESTBENCH = TestFormat(
    suffixes=(".v", ".sv"),
    name="a Verilog testbench",
    language="verilog",
    lead="It must pass this testbench, which is compiled beside it:",
    how_to_write=(
        "Write a short testbench for Icarus Verilog 11 that instantiates the design by the names "
        "in the task, and does not define it. Change inputs away from the active clock edge, and "
        "compare with !==. For each wrong output, print FAIL with the inputs, the expected value "
        "and the actual one. If there was none, print PASS. End with $finish."
    ),
    check=_check_testbench,
)


class Verilog(Packaged):
    name = "verilog"
    title = "Circuit (Verilog)"
    suffix = ".v"
    other_suffixes = (".sv",)
    language = "verilog"
    software = Software(programs=("iverilog", "vvp"), debian=("iverilog",))
    takes_data = True
    test_formats: tuple[TestFormat, ...] = (TESTBENCH,)
    sample = "module inverter(input a, output y);\n  assign y = ~a;\nendmodule\n"
    guidance = (
        "Write the design as one file for Icarus Verilog 11 (-g2012), with exactly the module and "
        "port names asked for, and no testbench unless the task wants one. Declare a signal "
        "before using it, and as reg or logic if an always block assigns it. Icarus lacks casts "
        "to an enum (use localparam states), unpacked structs and array ports, inside, break, "
        "continue and concurrent assertions."
    )
    rubric = (
        "Check against the task: port names and widths; the reset's polarity, and whether it is "
        "synchronous; the cycle in which each output changes; every state and transition; "
        "overflow and sign; latches, and registers left at x. Read the waveform just before a "
        "mismatch. Style is no fault."
    )

    @cached_property
    def worker(self) -> Worker:
        return Worker("toolchains.verilog.checking", self.needs())

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        files = dict(inputs)
        given = files.pop(TESTBENCH.path, None)
        testbench = None if given is None else HdlText(given.decode(errors="replace"))
        work = deferred("toolchains.verilog.checking:check", HdlText(program), testbench, options)
        return self.worker.run(work, files, options)


_verilog = Verilog()
TOOLCHAIN: Toolchain = _verilog


def compile_only(program: str, testbench: str | None, options: Options) -> Result:
    """The compiler's diagnostics. Nothing is simulated."""
    bench = None if testbench is None else HdlText(testbench)
    work = deferred("toolchains.verilog.checking:compile_only", HdlText(program), bench)
    return _verilog.worker.run(work, {}, options)
