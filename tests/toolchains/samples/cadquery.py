from tests.toolchains.samples import Samples, python_trespassers

_GOOD = "import cadquery as cq\nresult = cq.Workplane().box(4, 2, 1)\n"

_PLATE = """\
import cadquery as cq
length, thickness = 40, 2.5
holes = 4
offset = -3.0
result = cq.Workplane().box(length, 30, thickness).translate((offset, 0, 0))
result = result.faces(">Z").workplane().polarArray(8, 0, 360, holes).hole(2)
"""

SAMPLES = Samples(
    good=_GOOD,
    broken=_GOOD + "result = result.edges().fillet(3)\n",
    fault="fillet does not fit",
    line=3,
    empty="import cadquery as cq\nresult = cq.Workplane()\n",
    endless="while True:\n    pass\n",
    editable={"plate": _PLATE},
    **python_trespassers(_GOOD),
)
