from tests.toolchains.samples import Samples, python_trespassers

_GOOD = """\
import matplotlib.pyplot as plt
plt.figure(figsize=(6, 3))
plt.bar([0], [1], color='#f00')
"""

_BARS = """\
import matplotlib.pyplot as plt
fig, ax = plt.subplots(figsize=(4, 3))
ax.bar(['North', 'South'], [12, 19], color=['#4c72b0', 'seagreen'], edgecolor='k', label='Sales')
ax.axhline(10, ls='--', lw=2, c='gray')
ax.set(title='Sales', ylim=(0, 25))
ax.grid(axis='y')
ax.legend(loc='upper left')
"""
_LINES = """\
import matplotlib.pyplot as plt
plt.figure(figsize=(4, 3))
plt.axis('off')
plt.plot([1, 2, 3], [3, 6, 2], 'r--o')
plt.scatter([1.5, 2.5], [2, 5], s=80, alpha=0.8)
plt.fill_between([1, 2, 3], [1, 2, 1], color='gold')
plt.annotate('peak', xy=(2, 6), xytext=(1, 5), arrowprops=dict(arrowstyle='->'))
"""
_PIE_AND_MAP = """\
import matplotlib.pyplot as plt
fig, (left, right) = plt.subplots(1, 2, figsize=(4, 3))
left.pie([3, 5], startangle=30)
right.imshow([[1, 2], [3, 5]], cmap='magma')
right.axis('off')
"""

SAMPLES = Samples(
    good=_GOOD,
    broken="import matplotlib.pyplot as plt\n\nplt.plot([1, 2], colour='red')\n",
    fault="colour",
    line=3,
    empty="import matplotlib.pyplot as plt\nplt.subplots()\nplt.show()\n",
    endless="while True:\n    pass\n",
    editable={"bars": _BARS, "lines": _LINES, "pie and map": _PIE_AND_MAP},
    **python_trespassers(_GOOD),
)
