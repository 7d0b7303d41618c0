from tests.toolchains.samples import Samples, python_trespassers

_GOOD = """\
import bpy
bpy.ops.object.select_all(action='SELECT')
bpy.ops.object.delete()
bpy.ops.mesh.primitive_cube_add(size=1)
bpy.context.object.scale = (4, 2, 1)
"""

_COLUMN = """\
import bpy
radius, height = 0.5, 4
sides = 8
bpy.ops.mesh.primitive_cylinder_add(vertices=sides, radius=radius, depth=height)
"""

SAMPLES = Samples(
    good=_GOOD,
    broken="import bpy\n\nbpy.ops.mesh.primitive_cube_add(radius=2)\n",
    fault="radius",
    line=3,
    empty="import bpy\nbpy.ops.object.light_add()\n",
    endless="while True:\n    pass\n",
    editable={"column": _COLUMN},
    **python_trespassers(_GOOD),
)
