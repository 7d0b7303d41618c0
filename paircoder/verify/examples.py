"""A person's examples, as more tests of a Python program in a pairing session."""

from collections.abc import Collection

from paircoder.records.evidence import Evidence
from paircoder.synthesis.examples import Example, picture_files, same_literal
from paircoder.verify.verifier import Verifier
from toolchains import Diagnostic, Options, Tally
from toolchains.cases import MOST_FAILURES_SHOWN
from toolchains.python.calls import CallResult, call_each

_LONGEST = 300


def with_examples(
    evidence: Evidence,
    verifier: Verifier,
    program: str,
    function: str,
    examples: Collection[Example],
) -> Evidence:
    if not examples:
        return evidence
    files = verifier.inputs() | picture_files(examples, verifier.blobs)
    options = Options(limits=verifier.limits, cancel=verifier.cancel, project=verifier.project)
    outcomes = call_each(program, function, [each.args for each in examples], files, options)
    failures = [
        (each, got)
        for each, got in zip(examples, outcomes, strict=True)
        if not same_literal(each.output, got.value or "")
    ]
    before = evidence.tests or Tally(passed=0, total=0)
    tests = Tally(
        passed=before.passed + len(examples) - len(failures), total=before.total + len(examples)
    )
    # An error that many examples share, such as a syntax error, is told once.
    told: dict[str, Diagnostic] = {}
    for each, got in failures:
        told.setdefault(got.error or each.key, _failure(each.spelled(function), got))
    diagnostics = (*evidence.diagnostics, *list(told.values())[:MOST_FAILURES_SHOWN])
    return evidence.model_copy(
        update={"ok": evidence.ok and not failures, "tests": tests, "diagnostics": diagnostics}
    )


def _failure(example: str, got: CallResult) -> Diagnostic:
    said = f"A person's example says {example[:_LONGEST]}"
    verb = "fails:" if got.value is None else "gives"
    return Diagnostic(message=f"{said}, but it {verb} {str(got)[:_LONGEST]}")
