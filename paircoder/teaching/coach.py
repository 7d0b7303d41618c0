"""A coach asks and hints. What it says is checked in code, and one can work without a model."""

import ast
import re

from paircoder.events import Review
from paircoder.log.state import State
from paircoder.records.evidence import Evidence
from toolchains.syntax import UNREADABLE

HELD_BACK = "It was held back, because it gave the solution away. Ask or hint, with no code."

_QUOTED = re.compile(r"```\w*(.*?)(?:```|\Z)|`([^`]+)`", re.DOTALL)
_UNQUOTED = re.compile(
    r"\b[A-Za-z_][\w.]+\((?!s\))(?:[^()\n]|\([^()\n]*\))*\)"  # a call, but not "line(s)"
    r"|\b[A-Za-z_][\w.\[\]-]* ?[-+*/]?=(?!=) ?(?![-\d\s]+\b)\S+"  # not "when n = 0"
    r"|<[a-z]+ [^<>]*=[^<>]*>"
    r"|\breturn \w+ [-+*/%]+ \w+"
    r"|^ *(?:if|elif|for|while|def) .*:$",
    re.MULTILINE,
)
_SUPPOSING = re.compile(r"\b(?:when|suppose) (`?)\w+ ?==? ?(?:-?[\d.]+|\[\]|\"\"|None)\1", re.I)
# Telling the student to add some code gives it away, however short that code is.
_PRESCRIBING = re.compile(
    r"(?:^|[.!:] )(?:just |simply )?"
    r"(?:(?:replace|change|swap) [^?\n]{1,80} (?:with|to|for) `|use `[^`]+` instead)",
    re.IGNORECASE | re.MULTILINE,
)
_ONE_WORD = re.compile(r"</?\w+/?>|[\w.:-]+(\(\))?|[^\w\s]{1,3}")
_WHAT_DIFFERS = {
    "text": "Read each title and label aloud, in the target and then in your render.",
    "style": "Follow each line in the target, and then in your render. Is it drawn alike?",
    "marker": "Look closely at one of the points in each picture. Is it drawn alike?",
    "missing": "The target has something that your render lacks. What is it?",
    "extra": "Your render has something that the target lacks. Which line draws it?",
    "colour": "Look at the colours. Which one is not the target's?",
}


def gives_away(review: Review, state: State) -> bool:
    """Whether it holds code that the student has not seen. Plain words cannot be judged here."""
    if review.verdict == "accept":
        return False
    latest, brief = state.rounds[-1], state.brief
    diagnostics = latest.evidence.diagnostics if latest.evidence else ()
    seen = [latest.program, brief.prompt, brief.tests.excerpt if brief.tests else ""]
    known = "".join("".join([*seen, *map(str, diagnostics)]).split())
    text = _SUPPOSING.sub("", "\n".join([review.remark, *review.points]))
    if _PRESCRIBING.search(text):
        return True
    quoted = [line for spans in _QUOTED.findall(text) for line in "".join(spans).splitlines()]
    pieces = [*quoted, *_UNQUOTED.findall(_QUOTED.sub("", text))]
    return not all(_harmless(piece.strip(), known, latest.program) for piece in pieces)


def _harmless(code: str, known: str, program: str) -> bool:
    """The student's own code, a mere name, an example input, or their function called on one."""
    if "".join(code.split()).rstrip(".,?") in known or _ONE_WORD.fullmatch(code):
        return True
    try:
        value = ast.parse(code, mode="eval").body
        values = [value]
        if isinstance(value, ast.Call) and f"def {ast.unparse(value.func)}(" in program:
            values = [*value.args, *(keyword.value for keyword in value.keywords)]
        for each in values:
            ast.literal_eval(each)
    except UNREADABLE:
        return False
    return True


def hint(evidence: Evidence, given: int, stand_in: bool = False) -> Review:
    """From the evidence alone. The more hints have been `given`, the more specific it is."""
    ladder = _ladder(evidence)
    remark = "The coach's replies were held back, so this comes from the evidence." * stand_in
    return Review(verdict="revise", points=(ladder[min(given, len(ladder) - 1)],), remark=remark)


def _ladder(evidence: Evidence) -> list[str]:
    if evidence.errors:
        error = evidence.errors[0]
        message = error.message.partition("\n")[0]
        if "endless loop" in message:
            return [
                "The program never finishes. Which part of it could go on for ever?",
                "Look at each loop. What has to change for it to end, and does that change?",
            ]
        if re.match("(Syntax|Indentation)Error", message):
            return [
                "Python cannot read the program yet. Is every line complete, and indented alike?",
                f"Read line {error.line} a character at a time. Python says “{message}”.",
            ]
        if error.line:
            return [
                "The program stops with an error. What does the error's name tell you?",
                f"Look at line {error.line}. What does it take for granted?",
                f"Line {error.line} gives “{message}”. What would have to be true before it?",
            ]
        return [
            "It does not pass yet. Which kind of input, or which part, have you not dealt with?",
            f"Start with this one: “{message}”. What did you expect, and why?",
            f"Follow your program by hand, line by line, for “{message}”. Where does it first "
            "do something other than you meant?",
        ]
    if finding := next((each for each in evidence.findings if not each.dismissed), None):
        return [
            "Look from the target to your render and back. What is the first thing that differs?",
            _WHAT_DIFFERS.get(finding.kind, "Look at the outlines. Which is not in its place?"),
            f"Compare them: {finding.text}. Which line decides that?",
        ]
    return ["Read the task again, a sentence at a time. Which one is not yet true of your program?"]
