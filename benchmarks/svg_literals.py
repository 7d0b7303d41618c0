"""Every number and colour that the controls and Fit can find in an SVG."""

from toolchains.editing.values import Value
from toolchains.svg.drawing import Drawing


def all_literals(program: str) -> list[Value]:
    """In the order of the text."""
    drawing = Drawing(program)
    nodes = map(drawing.node, drawing.elements)
    found = {value for node in nodes for value, _ in drawing.literals(node)}
    return sorted(found, key=lambda value: value.span)
