"""What a browser makes of an SVG, said in the plain SVG that any renderer draws.

`mending.mend` does the whole of it, inside a worker. The preview, the trace and every exported file
start from the tree that it leaves.
"""

from toolchains.svg.browser.media import applies, is_in_force
from toolchains.svg.browser.values import is_valid

__all__ = ["applies", "is_in_force", "is_valid"]
