"""TikZ and web pages have no trace, and still get findings in the right place."""

import pytest

import toolchains
from paircoder import File, Task, check

pytestmark = pytest.mark.extra

TIKZ = r"""\begin{tikzpicture}
\draw (0,0) rectangle (8,4);
\fill[blue] (1,1) rectangle (3,3);
\fill[orange] (6,2) circle (1);
\end{tikzpicture}
"""
PAGE = """<body style="margin: 0">
<div style="position: absolute; inset: 25% 62% 25% 12%; background: blue"></div>
<div style="position: absolute; inset: 25% 12% 25% 62%; background: orange"></div>
"""


@pytest.mark.parametrize(
    ("name", "suffix", "program"),
    [("tikz", "tex", TIKZ), ("html", "html", PAGE)],
    ids=["tikz", "html"],
)
def test_a_wrong_colour_is_located(name, suffix, program):
    png = toolchains.get(name).run(program, {}, toolchains.Options((800, 400))).artifacts["png"]
    draft = File(f"draft.{suffix}", program.replace("orange", "green").encode())
    (finding,) = check(Task(code=draft, target=File("target.png", png))).findings
    assert (finding.kind, finding.line) == ("colour", None)
    assert finding.box == pytest.approx((500, 100, 700, 300), abs=20)
