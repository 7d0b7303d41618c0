"""Inside a worker: compiles a design, simulates it with its bench, and gathers the evidence."""

import re
import shutil
import sys
import time
from pathlib import Path

from PIL import Image

from toolchains.base import Diagnostic, Options, Result, warning
from toolchains.cases import MOST_FAILURES_SHOWN
from toolchains.limits import MB, Limits
from toolchains.verilog import compiler
from toolchains.verilog.compiler import Compiled, placed
from toolchains.verilog.recording import SignalRecording
from toolchains.verilog.simulator import Ending, Simulation, simulate
from toolchains.verilog.source import HdlText
from toolchains.verilog.verdict import Remark, Verdict, judge, promises, transcript
from toolchains.verilog.waveform import Clock

_SECONDS_WITHOUT_FINISH = 1


def warm_up() -> None:
    Image.preinit()


def compile_only(program: HdlText, testbench: HdlText | None) -> Result:
    return Result(diagnostics=compiler.build(program, testbench, []).diagnostics)


def check(program: HdlText, testbench: HdlText | None, options: Options) -> Result:
    started, limits = time.monotonic(), options.limits
    if not program.modules:
        return Result.failure("The program is empty, or is not Verilog: it declares no module.")
    data = [each for each in Path().iterdir() if each.stem == "data"]
    bench = testbench or program
    benches = (testbench.benches or testbench.tops) if testbench else program.benches
    built = compiler.build(program, testbench, benches)
    if not built.worked:
        return _uncompiled(program, testbench, built)
    facts = compiler.describe(program, built)
    if not facts:
        return Result.failure("The testbench instantiates none of the program's modules.")
    if not benches:
        facts.append("It compiles. The task has no testbench of its own to simulate.")
        return Result(diagnostics=built.diagnostics, facts=tuple(facts))

    _offer(data, program.strings + bench.strings)
    # Part of the time is kept for finding out why it does not end, and for the waveform.
    reserve = min(limits.seconds / 2, 4)
    seconds = limits.seconds - reserve - (time.monotonic() - started)
    if bench.never_finishes:
        seconds = min(seconds, _SECONDS_WITHOUT_FINISH)
    simulation = simulate(seconds, reserve / 4, int(limits.output_mb * MB))
    sys.stdout.write(transcript(simulation.printed)[-int(limits.output_mb * MB / 4) :])
    result = _evidence(simulation, built, program, testbench, limits)
    return result.model_copy(update={"facts": (*facts, *result.facts)})


def _uncompiled(program: HdlText, testbench: HdlText | None, built: Compiled) -> Result:
    """A program's fault, such as a missing `endmodule`, can surface in the file after it."""
    last = program.text.rstrip().count("\n") + 1
    alone = compiler.build(program, None, []) if testbench else built
    if not alone.worked and len(re.findall(r"\bendmodule\b", program.code)) < len(program.modules):
        return Result.failure("A module has no endmodule.", last)
    in_program = any(each.line for each in built.diagnostics)
    blamed = built if alone.worked or in_program else alone
    return Result(
        diagnostics=tuple(
            each.model_copy(update={"line": each.line and min(each.line, last)})
            for each in blamed.diagnostics
        ),
        facts=tuple(compiler.describe(program, alone)),
    )


def _offer(data: list[Path], strings: list[str]) -> None:
    """Offers the data file under the name that `$readmemh` asks for, since it was renamed."""
    for file in data:
        for name in strings:
            if re.fullmatch(rf"[\w-]+{re.escape(file.suffix)}", name) and not Path(name).exists():
                shutil.copyfile(file, name)


def _evidence(
    simulation: Simulation,
    built: Compiled,
    program: HdlText,
    testbench: HdlText | None,
    limits: Limits,
) -> Result:
    clock, bench = Clock(built.precision), testbench or program
    verdict = judge(simulation.printed, 10 ** (built.unit - built.precision))
    errors = _failures(verdict, clock)
    warnings = [placed(*each, "warning") for each in verdict.warnings[:MOST_FAILURES_SHOWN]]
    facts = []
    ended = simulation.ending is Ending.BY_ITSELF
    if not ended:
        errors.insert(0, Diagnostic(message=_unended(simulation, bench, clock, limits)))
    elif not errors:
        doubt, fact = _without_failure(verdict, bench, given=testbench is not None)
        errors += [doubt] if doubt else []
        facts += [fact] if fact else []

    # A dump can be long. Only its start is shown of a pass, or of a run that had to be stopped.
    recording = SignalRecording(built, program, verdict, whole=ended and bool(verdict.failures))
    png = recording.png()
    return Result(
        diagnostics=(*errors, *warnings, *built.diagnostics),
        artifacts={"png": png} if png else {},
        facts=(*facts, *recording.facts()),
        tests=verdict.tally if ended else None,
    )


def _failures(verdict: Verdict, clock: Clock) -> list[Diagnostic]:
    """The first few failures, and the testbench's summary."""

    def told(remark: Remark) -> Diagnostic:
        timed = remark.time is not None and not remark.reading.overall
        when = f" at {clock(remark.time or 0)}" if timed else ""
        if remark.place:
            return placed(f"Error{when}: {remark.text}", *remark.place, "error")
        return Diagnostic(message=f"The testbench reports{when}: {remark.text}")

    checks = [each for each in verdict.failures if not each.reading.overall]
    summary = [each for each in verdict.failures if each.reading.overall][-1:]
    first = sorted(checks, key=lambda each: each.time or 0)[:MOST_FAILURES_SHOWN]
    return list(dict.fromkeys(map(told, first + summary)))


def _unended(simulation: Simulation, bench: HdlText, clock: Clock, limits: Limits) -> str:
    reached = "" if simulation.stopped_at is None else clock(simulation.stopped_at)
    limit = f"It would not end within {limits.seconds:g} s, the time limit."
    if simulation.ending is Ending.CRASHED:
        return "The simulator crashed. Does a function or task call itself without end?"
    if simulation.ending is Ending.STUCK:
        return (
            f"Simulated time never advances{reached and f' past {reached}'}. Look for signals that "
            "change each other with no delay, or for a loop whose counter is too narrow to reach "
            f"its bound. {limit}"
        )
    if bench.never_finishes:
        return "The testbench's clock runs for ever, because the testbench has no $finish."
    if simulation.ending is Ending.FLOODED:
        return f"The simulation printed more than {limits.output_mb:g} MB, the output limit."
    return (
        f"The clock was still running at {reached}, and $finish was not reached. Is it slow, or "
        f"waiting for a signal that the design never gives? {limit}"
    )


def _without_failure(
    verdict: Verdict, bench: HdlText, *, given: bool
) -> tuple[Diagnostic | None, str | None]:
    """Silence is a pass only if the testbench can report failures, and ran to its end."""
    summed_up = any(each.reading.overall for each in verdict.remarks)
    can_say = promises(bench)
    has_finish = re.search(r"\$(finish|stop)\s*[;(]", bench.code)
    if can_say and has_finish and not (summed_up or verdict.finished):
        stalled = "The simulation ran out of events before the testbench reached its $finish."
        return Diagnostic(message=f"{stalled} Is it waiting for a signal that never comes?"), None
    if verdict.remarks:
        return None, f"The testbench reports: {verdict.remarks[-1].text}"
    if True in can_say:
        return Diagnostic(message="The testbench ended without printing its verdict."), None
    if can_say:
        return None, "The testbench ran to its end, and none of its checks failed."
    unchecked = "The testbench gives no verdict, so nothing was checked. Judge by the waveform."
    return (warning(unchecked), None) if given else (None, unchecked)
