"""A person's examples, as more tests of a Python program in a pairing session."""

from collections.abc import Collection

from paircoder.discovery.examples import Example, picture_files, same_literal
from paircoder.evidence.record import Evidence
from paircoder.evidence.verify import Bench
from toolchains import Diagnostic, Options, Tally
from toolchains.python.calls import call_each

_MOST_FAILURES_SHOWN = 5
_LONGEST = 300


def with_examples(
    evidence: Evidence, bench: Bench, program: str, function: str, examples: Collection[Example]
) -> Evidence:
    if not examples:
        return evidence
    files = {name: bench.blobs.get(blob) for name, blob in bench.brief.inputs.items()}
    files |= picture_files(examples, bench.blobs)
    options = Options(limits=bench.limits, cancel=bench.cancel)
    outcomes = call_each(program, function, [each.args for each in examples], files, options)
    failures = [
        _failure(each.spelled(function), str(got))
        for each, got in zip(examples, outcomes, strict=True)
        if not same_literal(each.output, got.value or "")
    ]
    before = evidence.tests or Tally(passed=0, total=0)
    tests = Tally(
        passed=before.passed + len(examples) - len(failures), total=before.total + len(examples)
    )
    diagnostics = (*evidence.diagnostics, *failures[:_MOST_FAILURES_SHOWN])
    return evidence.model_copy(
        update={"ok": evidence.ok and not failures, "tests": tests, "diagnostics": diagnostics}
    )


def _failure(example: str, got: str) -> Diagnostic:
    said = f"A person's example says {example[:_LONGEST]}"
    return Diagnostic(message=f"{said}, but it gives {got[:_LONGEST]}")
