from tests.toolchains.samples import Samples

_GOOD = "cube([4, 2, 1]);\n"

_PEG = """\
width = 30; // [10:5:100]
size = [4, 2.5];
tilt = 20;
$fn = 24;
cube([width, size[0], size[1]]);
rotate([tilt, 0, 0]) cylinder(r = 2, h = 9);
"""

SAMPLES = Samples(
    good=_GOOD,
    broken="cube(1);\n\nsphere(r = 2;\n",
    fault="syntax error",
    line=3,
    empty="module unused() cube(1);\n",
    endless="function f(n) = n ? f(n - 1) + f(n - 1) : 1;\ncube(f(99));\n",
    reading=lambda path: f"include <{path}>\n{_GOOD}",
    secret=b'echo("dear diary");',
    editable={"peg": _PEG},
)
