"""One pair of axes in a script: its name, the calls on it, and where a new call belongs."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from toolchains.editing.control import Edits, Place
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import keyword, start
from toolchains.matplotlib.controls.call_site import AddKeywords, CallSite, adding_to
from toolchains.matplotlib.controls.script import Script, pandas_kind
from toolchains.syntax import called

ENDINGS = ("savefig", "show", "close")
_SWITCHES = ("figure", "subplot", "subplots", "subplot2grid", "axes", "sca", "twinx", "twiny")
_OF_AXES = re.compile(
    r"plot|semilog[xy]|loglog|step|errorbar|scatter|barh?|hist(2d)?|fill(_betweenx?)?|stackplot|pie"
    r"|(box|violin|event)plot|stem|stairs|ax[hv]?(line|span)|[hv]lines|(im|mat)show|pcolor(mesh)?"
    r"|(tri)?contourf?|hexbin|quiver|text|annotate|legend|grid|tick_params|bar_label|broken_barh"
    r"|(set_)?(title|[xy](label|lim|ticks|ticklabels|scale))|plot_surface|streamplot"
)
_CREATORS = ("add_subplot", "subplot", "add_axes", "axes", "gca", "twinx", "twiny", "inset_axes")
_GRIDS = re.compile(r"(cat|rel|dis|lm|joint|pair)plot|clustermap|\w+Grid")
# Calls for the whole figure, and the drags that come after its layout.
_NOT_ITS_OWN = re.compile(
    r"(tight_layout|subplots_adjust|suptitle|figtext|colorbar|title\.set_y|get_legend\(\)\.set"
    r"|texts\[\d+\]\.set_position)$|gcf\(\)"
)
_AS_PYPLOT = re.compile(r"set_(title|[xy](label|lim|scale))|(grid|tick_params|legend)")


class PanelCalls:
    def __init__(self, script: Script, drawing: Iterable[ast.Call], is_alone: bool) -> None:
        """`drawing` are the calls that drew its elements. `is_alone`: no other axes exist."""
        self._script, self._is_alone = script, is_alone
        named = [(name, call) for call in drawing if (name := _receiver(script, call))]
        named.sort(key=lambda each: each[0] == script.pyplot)
        self.name = named[0][0] if named else None
        self.calls: list[ast.Call] = []
        """The calls on these axes, in order."""
        self.repeats = False
        """The same calls serve other axes too."""
        self._last = self._gather(*named[0]) if named else script.tree.body[-1]
        self.add: Callable[[str], Edits] = lambda new: writing.after(script, self._last, new)

    def precedes(self, call: ast.Call) -> bool:
        """Whether a new statement would come before the call, and be overridden by it."""
        return self._script.span(self._last).end < self._script.span(call).start

    def rename(self, name: str, add: Callable[[str], Edits], more: list[ast.Call]) -> None:
        """For axes that the script never names, or styles under another name."""
        own = (c for c in self._script.calls if self._script.text(c).startswith(f"{name}."))
        self.calls = sorted({*self.calls, *more, *own}, key=start)
        self.name, self.add, self.repeats = name, add, False

    @property
    def axes(self) -> str:
        return f"{self.name}.gca()" if self.name == self._script.pyplot else str(self.name)

    @property
    def keeps_its_name(self) -> bool:
        """Whether the name still refers to these axes at the end of the script."""
        if not self.name or self._script.loops_around(self._last):
            return False
        if self.name == self._script.pyplot:
            return self._is_alone
        later = (each for each in self._script.block(self._last) if start(each) > start(self._last))
        return not any(self._ends(each, self.name, ()) for each in later)

    def named(self, *names: str) -> list[ast.Call]:
        """`xlim` is also `set_xlim`."""
        return [call for call in self.calls if called(call).removeprefix("set_") in names]

    def outermost(self, call: ast.Call) -> ast.stmt | None:
        """The statement around a call, with any loop that stays within these axes."""
        block = self._script.block(self._last) if self.name else []
        return next((each for each in block if each in self._script.ancestors(call)), None)

    def function(self, method: str) -> str:
        found = _AS_PYPLOT.fullmatch(method) if self.name == self._script.pyplot else None
        return f"{self.name}.{found[1] or found[3]}" if found else f"{self.axes}.{method}"

    def new(self, method: str, *leading: str) -> AddKeywords | None:
        """Adds keywords in a new call of this method."""
        if not self.name:
            return None
        return lambda new: self.add(writing.call_source(self.function(method), new, *leading))

    def sole_argument(self, method: str, overridden_by: str = "") -> Place | None:
        """Of a method's last call, or of a new call if one with `overridden_by` follows that."""
        if not self.name:
            return None
        script, function = self._script, self.function(method)
        spellings = (function, f"{self.axes}.{method}")
        for call in reversed(self.calls):
            if (text := script.text(call.func)) in spellings and call.args:
                return self.site([], None).replacing(call.args[0], self.repeats)
            if overridden_by and overridden_by in text:
                break
        return Place(lambda source: self.add(f"{function}({source})"), shared=self.repeats)

    def sole_string(self, method: str) -> Place | None:
        place = self.sole_argument(method)
        return place and place.through(partial(writing.string, self._script))

    def tick_lists(self, letter: str) -> CallSite:
        return self.site(self.named(f"{letter}ticks", f"{letter}ticklabels"), None)

    def site(self, calls: list[ast.Call], add: ast.Call | AddKeywords | None) -> CallSite:
        add = adding_to(self._script, add) if isinstance(add, ast.Call) else add
        return CallSite(self._script, calls, add, repeats=self.repeats)

    def _gather(self, name: str, anchor: ast.Call) -> ast.stmt:
        """Finds its calls, and returns the last statement that has one."""
        script = self._script
        statement = script.statement(anchor)
        while isinstance(outer := script.parents[statement], ast.For | ast.If | ast.While):
            if self._ends(outer, name):
                break
            statement = outer
        loops = script.loops_around(statement)
        self.repeats = any(
            type(e) is not ast.FunctionDef or len(script.names.callers(e)) > 1 for e in loops
        )
        block = script.block(statement)
        first = last = block.index(statement)
        while first and not self._ends(block[first], name):
            first -= 1
        while last + 1 < len(block) and not self._ends(block[last + 1], name):
            last += 1
        owners = {each: [*self._calls_on(each, name)] for each in block[first : last + 1]}
        self.calls = sorted((call for calls in owners.values() for call in calls), key=start)
        return max([statement, *(each for each in owners if owners[each])], key=start)

    def _ends(self, statement: ast.stmt, name: str, endings: tuple[str, ...] = ENDINGS) -> bool:
        """Whether the name means other axes afterwards, or the figure is finished."""
        if isinstance(statement, ast.FunctionDef):
            return False
        is_pyplot = name == self._script.pyplot
        stops = (*endings, *_SWITCHES, "add_subplot") if is_pyplot else endings
        names, nodes = re.findall(r"(?<![.\w])[^\W\d]\w*", name), [*ast.walk(statement)]
        bound = (e.id for e in nodes if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Store))
        return any(each in names for each in bound) or any(called(e) in stops for e in nodes)

    def _calls_on(self, statement: ast.stmt, name: str) -> Iterator[ast.Call]:
        script, names = self._script, {name}
        if isinstance(statement, ast.FunctionDef):
            return
        if self._is_alone and script.pyplot:
            names.add(script.pyplot)
        if isinstance(statement, ast.For) and isinstance(statement.target, ast.Name):
            over = re.sub(r"\.(flat|(flatten|ravel)\(\))$", "", script.text(statement.iter))
            listed = re.split(r"\s*,\s*", over.strip("()[]"))
            if {name, name.partition("[")[0]} & {*listed} or over.endswith(".axes"):
                names.add(statement.target.id)
        for call in (each for each in ast.walk(statement) if isinstance(each, ast.Call)):
            subject = call.args[0] if called(call) == "setp" and call.args else call.func
            is_own = script.text(subject).startswith(tuple(f"{each}." for each in names))
            is_own |= _receiver(script, call) == name
            if is_own and not _NOT_ITS_OWN.search(script.text(call.func)):
                yield call


def _receiver(script: Script, call: ast.Call) -> str | None:
    """The source of the axes that a call draws in or returns, or the name of pyplot."""
    name, result = called(call), script.parents[call]
    if isinstance(result, ast.Call) and called(result) in ("add_patch", "add_collection"):
        call, name = result, "plot"
    target = result.targets[0] if isinstance(result, ast.Assign) else None
    if name == "colorbar":
        return f"{target.id}.ax" if isinstance(target, ast.Name) else None
    if name == "subplots" and not call.args and not keyword(call, "nrows", "ncols", "squeeze"):
        target = target.elts[-1] if isinstance(target, ast.Tuple) else None
        return target.id if isinstance(target, ast.Name) else None
    if script.is_seaborn(call):
        axes = keyword(call, "ax") or target
        return None if _GRIDS.fullmatch(name) else script.text(axes) if axes else script.pyplot
    if pandas_kind(call):
        axes = keyword(call, "ax") or target
        if keyword(call, "subplots", "secondary_y") or (name == "hist" and not keyword(call, "ax")):
            return None
        return script.text(axes) if axes else script.pyplot
    if name in _CREATORS and isinstance(target, ast.Name):
        return target.id
    if not isinstance(call.func, ast.Attribute) or not _OF_AXES.fullmatch(name):
        return None
    owner = script.text(call.func.value)
    if owner == f"{script.pyplot}.gca()":
        return script.pyplot
    is_plain = re.fullmatch(r"[\w.]+(\[[^()\n]+\])*", owner)
    return owner if is_plain and not re.search(r"(?i)fig|axis$|^leg", owner) else None
