"""What every adapter is tested for. Each has a subclass, with small files of our own."""

import json

import pytest

from paircoder import Approach, MemoryStore, Run, Settings, benchmarks
from paircoder.benchmarks.base import Statement
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.opening import open_task
from paircoder.engine import Crew
from paircoder.records.seats import choose_seats
from tests.endpoint import MODEL, program, revise
from toolchains import InputError, get

SECRET = "KEPT_FOR_GRADING"
"""Goes into every part of a sample that is for grading only: tests, solutions and ids."""


def write_rows(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(rows)), path)
    else:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


class Contract:
    name: str
    right: str
    """A program for the sample's first task."""
    wrong: str
    """One that runs, and is mistaken."""
    toolchain = None

    def write(self, folder):
        """Writes the sample in the benchmark's layout. Returns what a user would give as data."""
        raise NotImplementedError

    @pytest.fixture
    def benchmark(self):
        return benchmarks.get(self.name)

    @pytest.fixture
    def problem(self, benchmark, tmp_path):
        (tmp_path / "data").mkdir()
        return next(benchmark.read(self.write(tmp_path / "data"), self.toolchain))

    def test_a_wrong_program_is_graded_below_a_right_one(self, benchmark, problem):
        right, wrong, empty = (
            benchmark.grade(each, problem, Grading()) for each in (self.right, self.wrong, "")
        )
        assert right.good, right
        assert not wrong.good
        assert not empty.passed
        assert empty.detail
        assert empty.quality <= wrong.quality < right.quality
        declared = {each.name for each in benchmark.metrics}
        assert set() < empty.metrics.keys() <= right.metrics.keys() <= declared
        if problem.key.solution:
            assert benchmark.grade(problem.key.solution, problem, Grading()).good

    def test_nothing_for_grading_reaches_a_prompt_or_the_session(
        self, benchmark, problem, endpoint
    ):
        assert SECRET in problem.id + problem.key.model_dump_json()
        toolchain, store = get(problem.statement.toolchain), MemoryStore()

        def reply(request):
            driving = request.system.startswith("You are the Driver")
            return program(self.wrong, toolchain.language) if driving else revise("Line 1 is off.")

        endpoint.script(*[reply] * 30)
        seats = choose_seats(MODEL, api_base=endpoint.url)
        session = open_task(
            problem.statement, seats, Settings(rounds=2), Approach(rivals=False), store
        )
        state = Run(session, Crew(toolchain)).finish()

        assert state.ending.fault is None, state.ending
        assert len(endpoint.requests) >= 2
        assert not any(SECRET in json.dumps(each.body) for each in endpoint.requests)
        # A program could print any file that lies beside it, and its output is evidence.
        assert not any(SECRET.encode() in store.get(each) for each in state.brief.inputs.values())
        assert not any(SECRET in entry.event.model_dump_json() for entry in session.log)

    def test_a_problem_is_stored_whole(self, benchmark, problem):
        statement = Statement.model_validate_json(problem.statement.model_dump_json())
        assert statement == problem.statement
        assert benchmark.key.model_validate_json(problem.key.model_dump_json()) == problem.key

    def test_other_files_are_refused(self, benchmark, tmp_path):
        (tmp_path / "empty").mkdir()
        for data in (tmp_path / "empty", write_rows(tmp_path / "other.jsonl", {"colour": "red"})):
            with pytest.raises(InputError):
                list(benchmark.read(data, None))
