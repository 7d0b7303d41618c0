"""What a testbench reported: whether the design passed, by how much, and when it first failed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolchains.base import Tally
from toolchains.verilog.messages import Ruling, read
from toolchains.verilog.source import MARK, PROGRAM, TESTS, HdlText

_LONGEST_LINE = 300
_CHATTER = re.compile(r"^(?:VCD \w+:|WARNING: Dump file limit).*\n", re.M)
_REPORT = re.compile(
    rf"(?P<kind>ERROR|FATAL|WARNING|INFO): (?P<file>{PROGRAM}|{TESTS}):(?P<line>\d+): ?(?P<text>.*)"
    r"(?:\n +Time: (?P<time>\d+) .*)?"
)
_LINE_OR_REPORT = re.compile(rf"{_REPORT.pattern}|(?:(?!(?:ERROR|FATAL): {PROGRAM}).)+")
_STATED_TIME = re.compile(r"first (?:mismatch|error|failure)\D*\btime\W*(\d{1,18})", re.I)


@dataclass(frozen=True)
class Remark:
    text: str
    reading: Ruling
    time: int | None
    """In ticks."""
    place: tuple[str, int] | None = None
    """The file and line of an `$error`, a `$fatal` or an assertion."""


@dataclass(frozen=True)
class Verdict:
    remarks: tuple[Remark, ...]
    warnings: tuple[tuple[str, str, int], ...]
    """Each with its file and line."""
    finished: bool
    """The bench reached a `$finish`."""

    @property
    def failures(self) -> list[Remark]:
        return [each for each in self.remarks if not each.reading.good]

    @property
    def tally(self) -> Tally | None:
        """By the bench's own count, or else by its lines, if it has one for each check."""
        readings = [each.reading for each in self.remarks]
        passed, failed, total = (
            next((n for each in reversed(readings) if (n := getattr(each, key)) is not None), None)
            for key in ("passed", "failed", "total")
        )
        if total is None and passed is not None:
            total = passed + (failed or 0)
        elif total is None:
            checks = [each.good for each in readings if not each.overall]
            passed, total = sum(checks), len(checks) if any(checks) else 0
        elif passed is None:
            passed = total - (failed or 0)
        if not 0 <= passed <= total or not total or (self.failures and passed == total):
            return None
        return Tally(passed=passed, total=total)


def transcript(printed: str) -> str:
    """As the simulation would have printed it by itself."""
    return MARK.sub("", _CHATTER.sub("", printed))


def judge(printed: str, unit: int) -> Verdict:
    """`unit` is the number of ticks in the bench's unit of time."""
    remarks, warnings = [], []
    for found, time in _lines(_CHATTER.sub("", printed)):
        text = " ".join(MARK.sub("", found["text"] if found["kind"] else found[0]).split())
        text = text[:_LONGEST_LINE]
        time = int(found["time"][:18]) if found["time"] else time
        if found["kind"] in ("ERROR", "FATAL"):
            place = (found["file"], int(found["line"]))
            remarks.append(Remark(text or "A check failed.", Ruling(False, False), time, place))
        elif found["kind"] == "WARNING":
            warnings.append((text, found["file"], int(found["line"])))
        elif time is None:
            continue
        elif stated := _STATED_TIME.search(text):
            # `%t` prints ticks, and `%d` prints units.
            ticks = int(stated[1]) * unit
            remarks.append(
                Remark(text, Ruling(False, False), ticks if ticks <= time else int(stated[1]))
            )
        elif reading := read(text):
            remarks.append(Remark(text, reading, time))
    return Verdict(
        tuple(remarks), tuple(dict.fromkeys(warnings)), "finish" in MARK.findall(printed)
    )


def promises(bench: HdlText) -> set[bool]:
    """Which outcomes the testbench is able to print."""
    readings = [
        read(re.sub(r"%[\d.]*\w", "1", re.sub(r"\\[nt]", " ", each))) for each in bench.strings
    ]
    asserts = re.search(r"\$(error|fatal)\b|\bassert\b", bench.code)
    return {each.good for each in readings if each} | ({False} if asserts else set())


def _lines(printed: str) -> Iterator[tuple[re.Match[str], int | None]]:
    """Each line with its time, or with None if the testbench did not print it."""
    time: int | None = 0
    for found in _LINE_OR_REPORT.finditer(printed):
        for mark in MARK.findall(found[0]):
            if mark != "finish":
                time = None if mark == "muted" else int(mark[:18])
        yield found, time
