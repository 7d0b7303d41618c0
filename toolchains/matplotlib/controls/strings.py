"""Finds the literal behind a text that the render shows."""

import ast
import re
from collections.abc import Iterable

from toolchains.editing import control
from toolchains.editing.control import Place, Setting
from toolchains.editing.python import f_strings
from toolchains.editing.python.nodes import is_written, string_in
from toolchains.matplotlib.controls.call_site import CallSite
from toolchains.matplotlib.controls.script import Script
from toolchains.syntax import called

_MATH = re.compile(r"(?<!\\)\$")


def text(label: str, present: str, place: Place | None) -> list[Setting]:
    return [control.text(label, as_typed(present), place.through(for_matplotlib))] if place else []


def text_place(site: CallSite, names: str, present: str, item: int | None = None) -> Place | None:
    """An f-string keeps its fields. Another computed text is replaced, in a loop for one pass."""
    found = site.find(names, item)
    if not found:
        place = site.place(None, names)
        return place and place.through(site.source)
    if found.string == present and not found.is_key and _can_reword(site.script, found.value):
        return site.rewording(found.value, found.shared)
    if site.many or item is not None:
        return among(site, [found.argument], present)
    if isinstance(node := found.value, ast.JoinedStr) and not (
        site.repeats or site.in_other_figures
    ):
        return site.replacing(node, found.shared).through(
            lambda new: f_strings.reworded(node, present, new) or site.source(new)
        )
    if not site.repeats:
        return None if site.in_other_figures else site.rewording(found.argument)
    own = site.for_this_pass(found.argument)
    return own.through(site.source) if own else among(site, [found.argument], present)


def among(site: CallSite, arguments: Iterable[ast.expr], present: str) -> Place | None:
    """The one literal with these words that the arguments may hold."""
    for argument in arguments:
        resolver = site.values
        held = [*resolver.possibilities(argument), *(resolver.items(argument) or ())]
        same = {e for e in held if is_written(e) and getattr(e, "value", None) == present}
        is_key = any(map(site.script.is_key, resolver.trail))
        if len(same) == 1 and not is_key and _can_reword(site.script, node := same.pop()):
            return site.rewording(node)
    return None


def anywhere(site: CallSite, present: str) -> Place | None:
    """The only mention of these words, if that is an item of a list or the key of a dict."""
    script = site.script
    same = script.strings(present)
    is_column = any(getattr(each, "attr", None) == present for each in script.parents)
    if len(same) != 1 or reads_file(script) or is_column:
        return None
    is_item = isinstance(script.parents[same[0]], ast.List | ast.Tuple | ast.Dict)
    return site.rewording(same[0]) if is_item else None


def reads_file(script: Script) -> bool:
    return any(called(call).startswith(("read", "load")) for call in script.calls)


def _can_reword(script: Script, node: ast.expr) -> bool:
    """False for a computed string, and for a dict's key that is also written elsewhere."""
    is_key = isinstance(holder := script.parents.get(node), ast.Dict) and node in holder.keys
    return is_written(node) and not (is_key and len(script.strings(string_in(node))) > 1)


def for_matplotlib(typed: str) -> str:
    """Dollar signs stay dollar signs, unless they enclose a formula."""
    return typed if all(map(_has_sound_math, typed.split("\n"))) else _MATH.sub(r"\\$", typed)


def as_typed(value: str) -> str:
    bare = value.replace("\\$", "$")
    return bare if bare != value and for_matplotlib(bare) == value else value


def _has_sound_math(line: str) -> bool:
    pieces = _MATH.split(line)
    if len(pieces) == 1 or len(pieces) % 2 == 0:
        return True
    for formula, after in zip(pieces[1::2], pieces[2::2], strict=True):
        is_price = formula[:1].isdigit() and (after[:1].isdigit() or formula.endswith(" "))
        if is_price or (re.match(r"[\s)\]/]", formula) and not re.search(r"[\\^_]", formula)):
            return False
    from matplotlib.mathtext import MathTextParser

    try:
        MathTextParser("path").parse(line)
    except (ValueError, RecursionError):
        return False
    return True
