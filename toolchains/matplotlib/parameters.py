"""The parameters of a matplotlib script."""

import ast
from collections import defaultdict
from collections.abc import Hashable

from toolchains.base import Size
from toolchains.editing.parameters import (
    Binding,
    ColourParameter,
    IsFree,
    Parameter,
    ParameterGroup,
    SearchSpace,
)
from toolchains.editing.python.source import PythonSource
from toolchains.editing.values import Colour, Number, Role
from toolchains.matplotlib.literals.constants import Constant, constants

_TRAVEL: dict[Role, float] = {"position": 0.15, "limit": 0.3, "data": 0.5, "angle": 0.08}
"""How far a parameter may move things, in shares of the picture's side."""


def parameters_of(program: str, size: Size, is_free: IsFree) -> SearchSpace:
    """Data is among the parameters, also where it must not change: Fit says when it seems off."""
    source, space = PythonSource(program), SearchSpace(program)
    families: dict[Hashable, list[tuple[Constant, Number]]] = defaultdict(list)
    for constant in constants(source):
        value = constant.value
        if not (constant.uses and is_free(value.span)):
            continue
        if isinstance(value, Colour):
            space.colours.append(ColourParameter(value, _name(constant)))
        elif value.role != "structure" or value.key == "figsize":
            family = _family(source, constant.node) if value.is_data else value
            families[family].append((constant, value))
    for members in families.values():
        (constant, first), group = members[0], len(space.groups)
        known = _known_unit(source, constant, first, max(size))
        space.groups.append(ParameterGroup(constant.owner, first.span, is_calibrated=bool(known)))
        unit = known or 0.005 * (max(abs(number.value) for _, number in members) or 1)
        is_whole = first.is_data and all(isinstance(number.value, int) for _, number in members)
        for constant, number in members:
            travel = _TRAVEL.get(number.role, 0) * max(size)
            parameter = space.add(Parameter.of(number, unit, travel, group))
            space.bindings.append(Binding(number, _name(constant), parameter, is_whole=is_whole))
    return space


def _name(constant: Constant) -> str:
    return f"{constant.value.name} in {constant.owner or 'the script'}"


def _known_unit(source: PythonSource, constant: Constant, number: Number, side: int) -> float:
    """Or 0. Within a factor of three is close enough."""
    if number.key in ("rect", "bbox_to_anchor") or constant.uses[0].call == "subplots_adjust":
        return (4 if number.key.endswith("space") else 1) / side
    if number.role == "limit" and number.key not in ("vmin", "vmax"):
        pair = source.parents[constant.node]
        match getattr(pair, "elts", getattr(pair, "args", None)):
            case [ast.Constant(int(low) | float(low)), ast.Constant(int(high) | float(high))]:
                may_be_logarithmic = 0 < 50 * low <= high
                return 0 if may_be_logarithmic else 2 * abs(high - low) / side
    return constant.step


def _family(source: PythonSource, node: ast.AST) -> Hashable:
    """Values on one scale: those of a list or a dictionary, or a column of a list of tuples."""
    inner = source.parents[node]
    if not isinstance(inner, ast.List | ast.Tuple | ast.Dict):
        return node
    outer = source.parents[inner]
    is_row = isinstance(inner, ast.Tuple) and isinstance(outer, ast.List) and len(inner.elts) < 4
    return (outer, source.indices[node]) if is_row else inner
