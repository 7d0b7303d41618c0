"""Chooses what to show of a simulation: which signals, and around which time."""

import re
from pathlib import Path

from toolchains.text import shorten
from toolchains.verilog import waveform
from toolchains.verilog.compiler import Compiled
from toolchains.verilog.source import HdlText
from toolchains.verilog.vcd import Dump, Signal, shown
from toolchains.verilog.verdict import Verdict

_DUMP = Path("paircoder.vcd")
_START_BYTES = 1_000_000
_MOST_SIGNALS = 22
_WIDE = 64
_ERROR_COUNTER = re.compile(r"(?:^|_)(?:err|fail|mismatch)", re.I)


class SignalRecording:
    def __init__(self, built: Compiled, program: HdlText, verdict: Verdict, *, whole: bool) -> None:
        with _DUMP.open("a+", errors="replace") as file:  # a run can end before it is made
            file.seek(0)
            self._dump = Dump(file.read(None if whole else _START_BYTES).rpartition("\n")[0] + "\n")
        self._clock = waveform.Clock(built.precision)
        self._signals = _signals_to_show(self._dump, built, program) if self._dump.times else []
        self._failure = _first_failure(verdict, self._dump) if self._signals else None
        recorded = self._failure is not None and self._failure <= self._dump.times[-1]
        self._mark = self._failure if recorded else None

    def png(self) -> bytes | None:
        if not self._signals:
            return None
        return waveform.draw(self._dump, self._signals, self._mark, self._clock)

    def facts(self) -> list[str]:
        """For a Navigator who cannot see the waveform, too."""
        if self._failure is None:
            return []
        failure = f"first failure, at {self._clock(self._failure)}"
        if self._mark is None:
            return [f"The {failure}, comes after the recorded waveform."]
        values = ", ".join(
            f"{waveform.label(each)}={shown(each, self._dump.value_before(each, self._mark))}"
            for each in self._signals
        )
        return [shorten(f"Just before the {failure}, in hex: {values}.")]


def _first_failure(verdict: Verdict, dump: Dump) -> int | None:
    """If a testbench only prints a final summary, its error counter reveals the time."""
    if not verdict.failures:
        return None
    stated = [each.time for each in verdict.failures if not each.reading.overall]
    counted = (
        dump.first_above_zero(each)
        for each in dump.signals
        if len(each.scope) == 1 and each.kind != "wire" and _ERROR_COUNTER.search(each.name)
    )
    return min((each for each in stated or counted if each is not None), default=None)


def _signals_to_show(dump: Dump, built: Compiled, program: HdlText) -> list[Signal]:
    """Clock and reset, the ports, the bench's other signals, and then the design's inner ones."""
    designs = {name for name, module in built.instances.items() if module in program.modules}
    instances = {each.scope[1] for each in dump.signals if each.scope[1:]} & designs
    ports = [port for name in sorted(instances) for port in built.ports[built.instances[name]]]
    names = [port.name for port in ports]
    widest = max([_WIDE, *(port.width for port in ports)])  # a wider one is bookkeeping

    def belongs(signal: Signal) -> bool:
        inner = signal.scope[1:2] and signal.scope[1] in instances and signal.name not in names
        return signal.width <= widest and (len(signal.scope) == 1 or bool(inner))

    def is_spare(signal: Signal) -> bool:
        """A testbench signal that never got a value would look like a fault of the design."""
        own = len(signal.scope) == 1 and signal.kind != "wire" and signal.name not in names
        return own and set(dump.value_before(signal, dump.times[-1] + 1)) == {"x"}

    def rank(signal: Signal) -> tuple[object, ...]:
        timing = (not re.search(word, signal.name, re.I) for word in ("clk|clock", "rst|reset"))
        stems = (signal.name, signal.name.rpartition("_")[0])  # q_ref goes with q
        port = min((names.index(stem) for stem in stems if stem in names), default=len(names))
        return signal.kind == "integer", len(signal.scope), *timing, port, signal.name

    wanted = (each for each in dump.signals if belongs(each) and not is_spare(each))
    return sorted(wanted, key=rank)[:_MOST_SIGNALS]
