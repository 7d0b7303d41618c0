"""Puts a discovered function to use: on a whole file, or with tests."""

from paircoder.discovery.running import Evaluator
from paircoder.inputs.examples import read_inputs
from paircoder.inputs.files import File
from paircoder.prompting import templates_in
from paircoder.synthesis.examples import picture_files, value_of
from paircoder.tables.writing import spreadsheet
from toolchains.python.calls import CallResult


def applied(evaluator: Evaluator, program: str, file: File) -> tuple[bytes, tuple[str, ...]]:
    """The file's rows as CSV, each with its result; and what failed or was skipped."""
    now = evaluator.now
    given = read_inputs(file.name, file.content, now.examples, evaluator.limits, now.input_columns)
    called = iter(
        evaluator.call(program, [each for each in given.inputs if isinstance(each, tuple)])
    )
    outcomes = [
        next(called) if isinstance(each, tuple) else CallResult(error=str(each))
        for each in given.inputs
    ]
    failed = sum(each.value is None for each in outcomes)
    table = [
        [*row, _as_cell(each, given.decimal_mark), *[each.error or ""] * bool(failed)]
        for row, each in zip(given.rows, outcomes, strict=True)
    ]
    headings = [*given.headings, "result", *["error"] * bool(failed)]
    failures = [f"It failed on {failed} of the rows. The last column says why."] * bool(failed)
    return spreadsheet([headings, *table], given.separator), (*failures, *given.notes)


def _as_cell(outcome: CallResult, decimal_mark: str) -> str:
    """Text without its quotes, and a float to the 15 digits that a spreadsheet keeps."""
    text = outcome.value or ""
    try:
        value = value_of(text)
    except ValueError:
        return text
    if isinstance(value, float):
        return f"{value:.15g}".replace(".", decimal_mark)
    return value if isinstance(value, str) else text


def files_of(evaluator: Evaluator, program: str) -> dict[str, bytes]:
    """The program, a pytest file of the examples, and any pictures that those need."""
    given = evaluator.now.examples
    pictures = picture_files(given, evaluator.blobs)
    # Parsed and written again, since a stored literal may come from an untrusted bundle.
    cases = [(repr([*map(value_of, each.args)]), repr(value_of(each.output))) for each in given]
    template = templates_in(__package__).get_template("test_program.jinja")
    tests = template.render(cases=cases, pictures=bool(pictures)) + "\n"
    return {"program.py": program.encode(), "test_program.py": tests.encode(), **pictures}
