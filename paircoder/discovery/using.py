"""Puts a discovered function to use: on a whole file, or with tests."""

from collections.abc import Iterable

from paircoder.discovery.examples import Example, picture_files, value_of
from paircoder.discovery.reading import read_inputs
from paircoder.discovery.running import Lab
from paircoder.pairing.prompts import templates_in
from paircoder.spreadsheets import spreadsheet
from paircoder.task import File
from toolchains.python.calls import Outcome


def applied(lab: Lab, program: str, file: File) -> tuple[bytes, int]:
    """The file's rows as CSV, each with its result, and how many of them failed."""
    headings, rows, inputs = read_inputs(
        file.name, file.content, lab.now.examples, lab.limits, lab.now.input_columns
    )
    outcomes = lab.call(program, inputs)
    failed = sum(each.value is None for each in outcomes)
    table = [
        [*row, _as_cell(each), *[each.error or ""] * bool(failed)]
        for row, each in zip(rows, outcomes, strict=True)
    ]
    return spreadsheet([[*headings, "result", *["error"] * bool(failed)], *table]), failed


def _as_cell(outcome: Outcome) -> str:
    """Text without its quotes."""
    text = outcome.value or ""
    try:
        return value if isinstance(value := value_of(text), str) else text
    except ValueError:
        return text


def files_of(lab: Lab, program: str) -> dict[str, bytes]:
    """The program, a pytest file of the examples, and any pictures that those need."""
    return {
        "program.py": program.encode(),
        "test_program.py": tests_for(lab.now.examples).encode(),
        **picture_files(lab.now.examples, lab.blobs),
    }


def tests_for(examples: Iterable[Example]) -> str:
    given = list(examples)
    # Spelled anew, since a stored literal may have come from a stranger's bundle.
    cases = [(repr([*map(value_of, each.args)]), repr(value_of(each.output))) for each in given]
    template = templates_in(__package__).get_template("test_program.jinja")
    return template.render(cases=cases, pictures=any(each.picture for each in given)) + "\n"
