"""The ranges and choices that several kinds of element have."""

from toolchains.editing.control import Range

FAMILIES = ("sans-serif", "serif", "monospace")
FONT_SIZE = Range(4, 36, 0.5, least=1, most=1000)
LINE_WIDTH = Range(0, 8, 0.1, least=0, most=1000)
LENGTH = Range(0, 20, 0.5, least=0, most=1000)
