from tests.toolchains.samples import Samples, python_trespassers

_GOOD = """\
import matplotlib.pyplot as plt
plt.figure(figsize=(6, 3))
plt.bar([0], [1], color='#f00')
"""

SAMPLES = Samples(
    good=_GOOD,
    broken="import matplotlib.pyplot as plt\n\nplt.plot([1, 2], colour='red')\n",
    fault="colour",
    line=3,
    empty="import matplotlib.pyplot as plt\nplt.subplots()\nplt.show()\n",
    endless="while True:\n    pass\n",
    **python_trespassers(_GOOD),
)
