import base64

import pytest

from paircoder import Approach, MemoryStore, Run, Settings
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.opening import open_task
from paircoder.engine import Crew
from paircoder.records.seats import choose_seats
from tests.endpoint import ACCEPT, MODEL, program
from tests.paircoder.benchmarks.contract import SECRET, Contract, write_rows
from tests.paircoder.benchmarks.figures import BARS, drawn
from toolchains import get

TABLE = "side,rain\nnorth,3\neast,7\nsouth,5\n"
LOAD = 'import pandas as pd\ndf = pd.read_csv("data.csv")'
PLOT = BARS.replace('["north", "east", "south"], [3, 7, 5]', "df.iloc[:, 0], df.iloc[:, 1]")


def write(folder, table=TABLE):
    row = {
        "id": 4,
        "data_csv": table,
        "task__plot_description": "Bars of the second column.",
        "task__plot_style": "In teal.",
        "plots_gt": [base64.b64encode(drawn(f"{LOAD}\n{PLOT}", table=table)).decode()],
        "code_data": f"{LOAD}  # {SECRET}",
        "code_plot": f"{PLOT}# {SECRET}",
    }
    write_rows(folder / "data/test-00000-of-00001.parquet", row)
    return folder


@pytest.mark.extra
class TestPandasPlotBench(Contract):
    name = "pandasplotbench"
    right = f"{LOAD}\n{PLOT}"
    wrong = right.replace("plt.bar", "plt.plot").replace("teal", "red")

    def write(self, folder):
        return write(folder)

    @pytest.mark.parametrize(
        ("table", "path"),
        [
            (TABLE, "data.csv"),
            ("0.5,1.5\n1,3\n2,7\n3,5\n", "data.txt"),  # a session would refuse this header
            ('side,rain\n"1,200",3\n"2,400",7\n"3,600",5\n', "data.txt"),  # and respell these
        ],
    )
    def test_a_right_program_matches_in_its_session(
        self, benchmark, tmp_path, endpoint, table, path
    ):
        problem = next(benchmark.read(write(tmp_path, table), None))
        endpoint.script(program(problem.key.solution), ACCEPT)
        seats, store = choose_seats(MODEL, api_base=endpoint.url), MemoryStore()
        session = open_task(problem.statement, seats, Settings(), Approach(), store)
        state = Run(session, Crew(get("matplotlib"))).finish()

        assert f'pd.read_csv("{path}")' in endpoint.requests[0].text
        assert "# Target" in endpoint.requests[0].text
        assert store.get(state.brief.inputs[path]) == table.encode()
        assert state.rounds[0].evidence.ok
        assert state.rounds[0].evidence.score > 0.95

    def test_values_that_are_typed_in_count_as_having_run(self, benchmark, problem):
        assert benchmark.grade(BARS, problem, Grading()).passed
