"""Makes a test file report each of its assertions, and the value that a failing one saw.

Each language's harness has a `check(number, condition)`, and a `seen(number, value)` that returns
its value. So nothing is evaluated twice, or in another order.
"""

import re
from dataclasses import dataclass

from toolchains.code.syntax import arguments, outline, reach, trimmed

_MESSAGE = re.compile(r'\s*&&\s*"_*"$')
_LOOSER_THAN_COMPARISON = re.compile(r"[&|^?,]|=>|(?<![=!<>])=(?!=)|\b(and|or|xor|yield)\b")
_EQUALITY = re.compile(r"[=!]==?")
_ORDER = re.compile(r"(?<![-<>])[<>]=?(?![<>])")
_EQUALS_METHOD = re.compile(r'!?((?:new )?(?:[\w.$"]|\( *\)|\[ *\]|\s+(?=\.))+)\.equals\( *\)')
_EQUALS_FUNCTION = re.compile(r"!?[\w.:]*(?:same|equal)\w*\s*(\() *\)", re.IGNORECASE)
_CONSTANT = re.compile(r'-?\d[\w.]*|"_*"|\{.*\}|true|false|null|nullptr|NULL|undefined|super')

Edit = tuple[slice, str]


@dataclass(frozen=True)
class Assertion:
    text: slice
    """What a failure quotes."""
    subject: slice | None
    """The expression whose value a failure shows."""
    edits: tuple[Edit, ...]
    """The changes that make it report its result. In each, `#` stands for its number."""


def around(span: slice, before: str, after: str) -> tuple[Edit, Edit]:
    return (slice(span.start, span.start), before), (slice(span.stop, span.stop), after)


def instrumented(tests: str, assertions: list[Assertion], seen: str) -> str:
    """The tests with every edit made, and line numbers unchanged. `seen` names that function."""
    edits = []
    for number, each in enumerate(assertions):
        watch = around(each.subject, f" {seen}(#, ", ")") if each.subject else ()
        edits += [(span, text.replace("#", str(number))) for span, text in (*each.edits, *watch)]
    # Where two share a place, the subject's lies inside: it opens last, and its ")" comes first.
    for span, text in sorted(edits, key=lambda edit: (edit[0].start, edit[1] != ")"))[::-1]:
        tests = tests[: span.start] + text + tests[span.stop :]
    return tests


def subject_of(code: str, condition: slice) -> slice | None:
    """The side of a comparison that is being tested, if the condition is just one comparison."""
    start = condition.start
    top = _MESSAGE.sub("", outline(code[condition]))
    if re.fullmatch(r"\( *\)", top):
        return subject_of(code, reach(code, start + 1))
    if _LOOSER_THAN_COMPARISON.search(top):
        return None
    sides: list[slice] = []
    if operators := list(_EQUALITY.finditer(top)) or list(_ORDER.finditer(top)):
        if len(operators) == 1:
            left, right = operators[0].span()
            sides = [trimmed(code, start + a, start + b) for a, b in ((0, left), (right, len(top)))]
    elif (call := _EQUALS_FUNCTION.fullmatch(top)) and (
        len(compared := arguments(code, start + call.end(1))) > 1
    ):
        sides = compared[:2]
    elif call := _EQUALS_METHOD.fullmatch(top):
        sides = [trimmed(code, start + call.start(1), start + call.end(1))]
    return next((side for side in sides if not _CONSTANT.fullmatch(outline(code[side]))), None)
