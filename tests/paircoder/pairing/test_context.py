"""What the Driver is told of the tables, the project, the fonts and the size in print."""

import pytest

from paircoder import File, Task
from paircoder.tables.summary import summarise
from tests.endpoint import ACCEPT, edit
from tests.paircoder.samples import run_at


@pytest.mark.parametrize(
    ("cells", "phrase"),
    [
        (["9", "-1.5", "", "10"], "numbers from -1.5 to 10; 1 gap"),
        (["2", "1", "2"], "only 1, 2"),
        (["2021-03-01", "2020-12-31"], "dates from 2020-12-31 to 2021-03-01"),
        (["North", "South", "North", "7"], "'North', 'South', '7'"),
        ([f"p{n}" for n in range(30)], "30 different texts, such as 'p0', 'p1', 'p2', 'p3', 'p4'"),
        (["", "NaN"], "empty"),
    ],
)
def test_a_column_is_described_by_its_range_or_its_categories(cells, phrase):
    table = "".join(f"{cell},x\n" for cell in ["a", *cells])
    assert summarise(table.encode()).columns[0] == f"'a': {phrase}"


def test_the_driver_knows_what_the_script_works_with(endpoint, tmp_path):
    rows = "".join(f"{'East' if n == 20 else 'West'},{n}\n" for n in range(50))
    long_helper = "".join(f"def step_{n}(ax, lw=1):\n    {'ax.grid();' * 30}\n" for n in range(20))
    files = {
        "fig/plot.py": "import matplotlib.pyplot as plt, helper, steps\n"
        "plt.style.use('../paper.mplstyle')\nopen('../cells.csv').read()\n"
        "plt.figure(figsize=(3.5, 2))\nplt.plot([1, 2], color=helper.INK)\n",
        "fig/helper.py": "INK = 'navy'\n",
        "fig/steps.py": long_helper,
        "paper.mplstyle": "font.size: 7\n",
        "cells.csv": f"side,count\n{rows}",
        "notes.txt": "Never read.",
        ".env": "TOKEN=1",
    }
    for name, text in files.items():
        (path := tmp_path / "paper" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    endpoint.script("helper.py\n" + edit("INK", "RED"), edit("helper.INK", "'red'"), ACCEPT)
    task = Task(prompt="Red", code=tmp_path / "paper/fig/plot.py", project=tmp_path / "paper")
    assert run_at(endpoint, task).finish().result.number == 2
    first, again, _ = endpoint.requests
    for told in (
        "`helper.py`, which it reads:\n```\nINK = 'navy'",
        "def step_19(ax, lw=1): ...",
        "font.size: 7",
        "- 'side': 'West', 'East'\n- 'count': numbers from 0 to 49",
        "../notes.txt",
        "In print it is 89 × 51 mm, with type of mostly 7 pt",
    ):
        assert told in first.text
    assert "Never read" not in first.text and ".env" not in first.text
    assert "Installed fonts: " in first.system and "DejaVu Serif" in first.system
    assert "for helper.py, which cannot be changed" in again.text


def test_a_category_in_the_middle_of_a_given_table_is_named(endpoint):
    rows = "".join(f"{'Ost' if n == 20 else 'West'};{n},5\n" for n in range(50))
    task = Task(prompt="Chart it", data=File("t.csv", f"Seite;Wert\n{rows}".encode()))
    run_at(endpoint, task).finish()
    assert (
        "- 'Seite': 'West', 'Ost'\n- 'Wert': numbers from 0.5 to 49.5" in endpoint.requests[0].text
    )
