"""Notebooks as scripts and back, and magics as plain Python."""

import ast
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.environments import notebook
from tests.toolchains.editing.trying import draw
from tests.toolchains.helpers import BLUE, RED, picture, run, said, share
from toolchains import InputError, notebooks

CELLS = ("# Results", "%matplotlib inline\nx = 1\n", "%%bash\nls -l", "", "y = 'é'\nprint(y)")


def test_a_change_goes_back_into_its_own_cell_and_nothing_else_moves():
    saved = notebook(*CELLS)
    script = notebooks.script_of("a.ipynb", saved)
    assert "Results" not in script and "ls -l" not in script
    assert notebooks.with_script("a.ipynb", saved, script) == saved
    changed = notebooks.with_script("a.ipynb", saved, script.replace("print(y)", "y\nz = 2"))
    assert changed == notebook(*CELLS[:-1], "y = 'é'\ny\nz = 2")


@pytest.mark.parametrize(
    ("script", "sources"),
    [
        ("import os\n# %% cell 1\na\n# %% cell 2\nb\n", ["import os\na", "b"]),
        ("# %% cell 1\na\nb\n", ["a\nb", ""]),
        ("# %% cell 1\na\n# %% cell 2\nb\n# %% end of notebook\nc\n", ["a", "b\nc"]),
        ("# %% cell 1\na\n# %% cell 7\nc\n# %% cell 2\nb\n", ["a\nc", "b"]),
    ],
)
def test_no_code_is_lost_when_the_marks_of_cells_are_disturbed(script, sources):
    written = json.loads(notebooks.with_script("a.ipynb", notebook("a", "b"), script))
    assert ["".join(cell["source"]) for cell in written["cells"]] == sources


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (notebook("x")[:40], "cannot be read as a notebook"),
        ("[1]", "cannot be read as a notebook"),
        ('{"cells": [{"cell_type": "code", "source": 3}]}', "cannot be read as a notebook"),
        (notebook("# Only words"), "has no code"),
        ('{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "in R, not in Python"),
    ],
)
def test_what_is_no_python_notebook_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        notebooks.script_of("a.ipynb", text)


PIECES = {
    "%matplotlib inline": 0,
    "if True:\n    !pip install x": 0,
    "len?": 0,
    "get_ipython().run_line_magic('matplotlib', 'inline')": 0,
    "%time n += 1": 1,
    "n += (7\n% 5)": 2,
    "n += len('''\n%ab\n''')": 5,
}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*PIECES]), max_size=6))
def test_magics_are_skipped_and_all_code_keeps_its_place(pieces):
    program = "\n".join(["n = 0", *pieces])
    plain = notebooks.as_python(program)
    assert [*map(len, plain.split("\n"))] == [*map(len, program.split("\n"))]
    for text in (plain, notebooks.as_script(program)):
        exec(compile(ast.parse(text), "cell", "exec"), names := {})
        assert names["n"] == sum(map(PIECES.get, pieces))


def test_each_cell_draws_afresh_and_what_is_skipped_is_named():
    cells = [
        "%matplotlib inline\n!wget x\nimport matplotlib.pyplot as plt",
        "from IPython.core.magic import Magics\ndisplay(3)\nplt.bar([0], [1], color='#00f');",
        "pwd",
        "plt.bar([0], [1], color='#f00', width=0.4);",
    ]
    result = run("matplotlib", notebooks.script_of("a.ipynb", notebook(*cells)))
    assert (share(picture(result), RED) > 0.3, share(picture(result), BLUE)) == (True, 0)
    assert "2 figures" in said(result)
    assert "line 3: '!wget x' is skipped" in said(result)
    assert "inline" not in said(result)


def test_a_pasted_cell_has_controls_and_keeps_its_magics():
    cell = "%matplotlib inline\nimport matplotlib.pyplot as plt\n%time plt.plot([1, 3, 2]);\n"
    changed = draw(cell, "matplotlib").handle("line").set("colour", "#d01c8b")
    assert changed == cell.replace("2])", '2], color="#d01c8b")')
