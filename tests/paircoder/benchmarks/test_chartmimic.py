import pytest

from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from tests.paircoder.benchmarks.figures import BARS, LINE, drawn


def row(task, shown):
    return {
        "Task": task,
        "ExampleID": f"bar_{SECRET}",
        "Instruction": "Draw the rainfall.",
        "InputFigurePreview": {"bytes": drawn(shown), "path": f"{SECRET}.png"},
        "GroundTruthFigurePreview": {"bytes": drawn(BARS), "path": None},
        "GroundTruthFigureCode": f"{BARS}# {SECRET}",
    }


@pytest.mark.extra
class TestChartMimic(Contract):
    name, right = "chartmimic", BARS
    wrong = LINE  # it copies the input figure

    def write(self, folder):
        write_rows(folder / "preview/test-00000-of-00010.parquet", row("Customized", LINE))
        write_rows(folder / "preview/test-00001-of-00010.parquet", row("Direct", BARS))
        return folder

    def test_a_ground_truth_that_is_not_the_input_is_kept_back(self, benchmark, tmp_path):
        customized, direct = benchmark.read(self.write(tmp_path), None)
        assert customized.id != direct.id
        assert (customized.group, customized.open_book) == ("Customized", False)
        assert customized.statement.target.content == drawn(LINE)
        assert (customized.statement.only_look, direct.statement.only_look) == (True, False)
        assert benchmark.portrait(customized, Grading()) == drawn(BARS)
        assert (direct.group, direct.open_book) == ("Direct", True)
        assert direct.statement.prompt == "Draw the rainfall."
