"""Reads one line that a testbench printed. There is no standard, only conventions."""

import re
from dataclasses import dataclass

_THINGS = r"(?:(?:test ?cases?|tests?|checks?|cases?|vectors?|samples?) )"
_FAULTS = r"(?:errors?|failures?|fails|mismatch(?:es)?)"
_OF = r" ?(?:/|of|out of) ?"
# Not the 3 of "test 3 failed", "t=3 errors" or "8'd3".
_NUMBER = r"(?:^|(?<=[^\w\s=#'./])|(?<=[^\w\s#] )|(?<=with )|(?<=found )|(?<=all ))(?P<{}>\d+)"
_ENDS = r"(?= ?(?:$|[,.;!|)*]|[=-]{2}|(?:and|out of|of|in|found|detected|total|pass\w*|fail\w*)\b))"
_FAILED, _PASSED = _NUMBER.format("failed"), _NUMBER.format("passed")
_TOTAL = r"(?: (?:in|of|out of) (?P<total>\d+))?"
_COUNTS = (
    rf"\b(?P<failed>\d+){_OF}(?P<total>\d+) {_THINGS}?(?:{_FAULTS}|failed)\b{_ENDS}",
    rf"\b(?P<passed>\d+){_OF}(?P<total>\d+) {_THINGS}?(?:passed|correct)\b{_ENDS}",
    rf"\b(?:passed|pass):? (?P<passed>\d+){_OF}(?P<total>\d+)\b",
    rf"\b(?:failed|mismatched):? {_THINGS}?(?:is )?(?P<failed>\d+){_OF}(?P<total>\d+)\b",
    r"\b(?:errors|failures|fails|mismatches|failed|(?:error|fail|mismatch)[ _]count"
    rf"|(?<=, )fail|(?<=\d )fail) ?[:=] ?(?P<failed>\d+){_ENDS}{_TOTAL}",
    rf"\b(?:passed|passes|pass[ _]count|pass(?=.*\bfail)) ?[:=] ?(?P<passed>\d+){_ENDS}",
    rf"\b(?P<failed>\d+) (?:errors|failures|mismatches|error\(s\))(?! ?[:=] ?\d){_TOTAL}",
    rf"{_FAILED} {_THINGS}?(?:failed|{_FAULTS}){_ENDS}{_TOTAL}",
    rf"{_PASSED} {_THINGS}?passed{_ENDS}",
)
_NO_FAULTS = re.compile(rf"(?i)\b(?:no|zero|without(?: any)?) {_FAULTS}\b")
# `error=0` and `error: 1` show a signal.
_SIGNAL = re.compile(
    r"(?i)\b\w*(?:error|fail|pass|timeout|mismatch|ok)\w* ?"
    r"(?:= ?[0-9a-fxz]+\b|: ?[01xz](?= ?(?:$|[,|]|\w+ ?[:=])))"
)
_FORECAST = re.compile(
    r"(?i)\b(?:should|must|will|to|expect\w*) (?:not )?(?:fail|pass)\w*"
    r"|pass/fail|pass.?through|(?:low|high|band).pass"
)
_FAILURE = re.compile(
    r"(?i:(?<![a-z])(?:fail(?:ed|s|ure)?|mismatch(?:ed)?|timed out)(?![a-z])|\bnot (?:ok\b|pass))"
    r"|(?<![A-Za-z])(?:ERROR|TIMEOUT|WRONG|INCORRECT|FATAL)(?![A-Za-z_])|[✗✘❌]"
    r"|(?i:\bexpected\b.*\bbut (?:got|was|found|received|saw)\b)"
    # In lower case, these also occur in headings such as "Testing error detection".
    r"|(?i:(?:^[\W\d]*(?:[munp]?s\b\W*)?|\b(?:is|was) )(?:error|timeout|wrong|incorrect)\b"
    r"|\b(?:error|timeout)(?:[:!]| at\b|\W*$))"
)
_SUCCESS = re.compile(
    r"(?i:(?<![a-z])(?:pass(?:ed)?|success(?:ful(?:ly)?)?|succeeded)(?![a-z])|^ok\b"
    r"|\ball\b.*\b(?:correct|ok|match(?:ed)?|good)\b)|\b(?:OK|CORRECT)\b|[✓✔✅]"
)
_OVERALL = re.compile(r"(?i)\b(?:all|some|design|simulation|testbench|overall|tests|result)\b")
_DETAIL = re.compile(r"(?i)\d|expect|\bgot\b")


@dataclass(frozen=True)
class Ruling:
    good: bool
    overall: bool
    """It is about the whole run, not one check."""
    passed: int | None = None
    failed: int | None = None
    total: int | None = None


def read(line: str) -> Ruling | None:
    """None for a line that passes no judgement."""
    rest = " ".join(line.split())
    counts: dict[str, int] = {}
    for pattern in _COUNTS:
        if found := re.search(pattern, rest, re.I):
            counts = {k: int(v[:18]) for k, v in found.groupdict().items() if v} | counts
            rest = f"{rest[: found.start()]}, {rest[found.end() :]}"
    rest, cleared = _NO_FAULTS.subn("passed", _FORECAST.sub("", _SIGNAL.sub("", rest)))
    failure, success = _FAILURE.search(rest), _SUCCESS.search(rest)
    if failure and success and success.start() < failure.start():  # "PASS: ERROR flag is set"
        failure = failure if failure[0].lower().startswith("fail") else None
    if counts:
        short = counts.get("passed", 0) < counts.get("total", 0) and "passed" in counts
        good = not (failure or counts.get("failed") or short or counts.get("total") == 0)
        return Ruling(good, True, counts.get("passed"), counts.get("failed"), counts.get("total"))
    if not failure and not success:
        return None
    bare = not re.search(r"(?i)[a-z]{2}", re.sub(r"(?i)test|(pass|fail)\w*|error", "", rest))
    banner = bare and re.search(r"[=*]{3}", rest)
    sweeping = (bare or _OVERALL.search(rest)) and not _DETAIL.search(rest)
    return Ruling(not failure, overall=bool(cleared or banner or sweeping))
