from tests.toolchains.samples import Samples, python_trespassers

SAMPLES = Samples(
    good="print(6 * 7)\n",
    broken="import json\n\njson.loads('{')\n",
    fault="JSONDecodeError",
    line=3,
    empty="# to do\n",
    endless="while True:\n    pass\n",
    **python_trespassers(""),
)
