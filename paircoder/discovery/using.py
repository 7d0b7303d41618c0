"""A discovered function as files to keep."""

from paircoder.discovery.running import Evaluator
from paircoder.prompting import templates_in
from paircoder.synthesis.examples import picture_files, value_of


def files_of(evaluator: Evaluator, program: str) -> dict[str, bytes]:
    """The program, a pytest file of the examples, and any pictures that those need."""
    given = evaluator.now.examples
    pictures = picture_files(given, evaluator.blobs)
    # Parsed and written again, since a stored literal may come from an untrusted bundle.
    cases = [(repr([*map(value_of, each.args)]), repr(value_of(each.output))) for each in given]
    template = templates_in(__package__).get_template("test_program.jinja")
    tests = template.render(cases=cases, pictures=bool(pictures)) + "\n"
    return {"program.py": program.encode(), "test_program.py": tests.encode(), **pictures}
