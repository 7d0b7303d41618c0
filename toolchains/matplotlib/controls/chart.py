"""A script beside the trace of what it drew."""

import ast
import functools
import math
import re
from collections.abc import Iterator

from toolchains.editing.control import Edits
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import keyword, start
from toolchains.editing.python.values import Evaluator, passes_of
from toolchains.matplotlib.controls.call_site import Home, Site, home_in
from toolchains.matplotlib.controls.panel_calls import ENDINGS, Panel
from toolchains.matplotlib.controls.script import Script, pandas_kind
from toolchains.syntax import called
from toolchains.trace import TICKS, Element, Role, Trace

_MAKERS = ("figure", "subplots", "subplot_mosaic", "Figure")
_DEFAULT_WIDTH = 6.4 * 72  # in points
_DEFAULT_SPINE_POINTS = 0.8
_OVERRIDING = ("tick_params", "grid", "set_xlim", "set_ylim", "set_xticks", "set_yticks")
_SETTER = re.compile(r"setp?|set_(?![xyz](l|t|s)|title|label|prop_cycle)\w+")


class Figure:
    def __init__(self, program: str, trace: Trace) -> None:
        self.script, self.elements = Script(program), trace.elements
        self.height, self.width = trace.owner_map.shape
        self.panel = functools.cache(self._panel)
        self._first = next(filter(None, map(self.call, self.elements)), None)

    def call(self, element: Element) -> ast.Call | None:
        return self.script.call_ending.get(element.call[2:]) if element.call else None

    def children(
        self, parent: int | None, role: Role | None = None, axis: str | None = None
    ) -> list[Element]:
        inside = (each for each in self.elements if each.parent == parent)
        return [each for each in inside if role in (None, each.role) and axis in (None, each.axis)]

    def peers(self, element: Element) -> list[Element]:
        """It and its like, from all the runs of its call."""
        like = element.call, element.kind, element.role, element.axis
        return [e for e in self.elements if (e.call, e.kind, e.role, e.axis) == like]

    def run(self, element: Element) -> tuple[int, int]:
        """Which run of its call made it, and how many there were."""
        twins = [each.name for each in self.peers(element) if each.ordinal == element.ordinal]
        return twins.index(element.name), len(twins)

    def site(self, element: Element) -> Site:
        """Its call, then those that restyle it."""
        if not (call := self.call(element)):
            return Site(self.script, [])
        setters = [c for c in self.with_sources(element).calls if _SETTER.fullmatch(called(c))]
        run, runs = self.run(element)
        many = len({each.ordinal for each in self.peers(element)}) > 1
        home, passes = home_in(self.script, call), passes_of(self.script, call, run, runs)
        return Site(self.script, [call, *setters], home, passes, runs > 1, many)

    def with_sources(self, element: Element) -> Site:
        """Every call on the lines that style it."""
        return Site(self.script, [c for c in self.script.calls if c.lineno in element.styled_on])

    def size(self, pixels: float) -> float:
        """In points, as a script would state it."""
        return round(self.points(pixels), 1)

    def points(self, pixels: float) -> float:
        return pixels / self._pixels_per_point

    @functools.cached_property
    def maker(self) -> ast.Call | None:
        """The call that takes the figure's size."""
        lines = (e.line for e in self.elements if e.kind == "axes" and e.line)
        first = min(lines, default=math.inf)
        sized = (c for c in self.script.calls if pandas_kind(c) and not keyword(c, "ax"))
        # `figure.subplots()` adds to a figure that is already made.
        own = {*_MAKERS, *(f"{self.script.pyplot}.{each}" for each in _MAKERS)}
        new = (
            call for call in self.script.calls_of(*_MAKERS) if self.script.text(call.func) in own
        )
        made = sorted([*new, *sized], key=start)
        return next((call for call in reversed(made) if call.lineno <= first), None)

    @functools.cached_property
    def whole(self) -> Site:
        """The calls that concern the whole figure, from its making on."""
        if not self.maker:
            return Site(self.script, [])
        calls = [self.maker, *self.later("set_size_inches")]
        return Site(self.script, calls, home_in(self.script, self.maker))

    @functools.cached_property
    def later_calls(self) -> list[ast.Call]:
        """From the figure's making up to the call that saves or shows it."""
        calls = [c for c in self.script.calls if not self.maker or start(c) >= start(self.maker)]
        drawn = max((each.line or 0 for each in self.elements), default=0)
        ends = (i for i, c in enumerate(calls) if called(c) in ENDINGS and c.lineno >= drawn)
        return calls[: next(ends, len(calls)) + 1]

    def later(self, *names: str) -> list[ast.Call]:
        return [call for call in self.later_calls if called(call) in names]

    @functools.cached_property
    def name(self) -> str | None:
        result = self.script.parents[self.maker] if self.maker else None
        if isinstance(result, ast.Assign) and self.maker and called(self.maker) in _MAKERS:
            target = result.targets[0]
            target = target.elts[0] if isinstance(target, ast.Tuple) else target
            if isinstance(target, ast.Name) and not self.script.loops_around(result):
                return target.id
        return self.script.pyplot and f"{self.script.pyplot}.gcf()"

    @property
    def is_implied(self) -> bool:
        """pyplot made it unasked, for the first thing that was drawn."""
        function = self.script.text(self._first.func) if self._first and not self.maker else ""
        return function.startswith(f"{self.script.pyplot}.") and not function.endswith("matshow")

    @property
    def is_cropped(self) -> bool:
        """To its ink, when it is saved."""
        crops = (keyword(call, "bbox_inches") for call in self.script.calls_of("savefig"))
        return any(crops) or bool(self.script.rc_param("savefig.bbox"))

    @property
    def lays_itself_out(self) -> bool:
        """Each time that it is drawn, as a constrained layout does."""
        asked = self.whole.constant("layout constrained_layout tight_layout")
        always = self.script.rc_param("figure.constrained_layout.use", "figure.autolayout")
        return bool((asked and asked != "none") or always)

    @property
    def is_styled(self) -> bool:
        """By a style sheet, which may have changed any default."""
        calls = self.script.calls_of("use", "rc", "context", "rc_context")
        return any(re.search(r"style\.|\brc", self.script.text(each.func)) for each in calls)

    @property
    def reflows(self) -> bool:
        return self.lays_itself_out or bool(self.later("tight_layout"))

    def at_start(self, statement: str) -> Edits:
        """Before anything is drawn."""
        script, first = self.script, self.maker or self._first
        holders = (each for each in script.tree.body if first and each in script.ancestors(first))
        return writing.before(script, next(holders, script.tree.body[-1]), statement)

    def at_end(self, *statements: str) -> Edits:
        """After all that draws or lays out."""
        ending = self.later_calls[-1] if self.later_calls else None
        if ending and called(ending) in ENDINGS:
            return writing.before(self.script, self.script.statement(ending), *statements)
        return writing.after(self.script, self.script.tree.body[-1], *statements)

    def new(self, method: str) -> Home | None:
        """Keywords go into a new call of one of the figure's methods."""
        if not self.name:
            return None
        return lambda values: self.at_end(writing.call_source(f"{self.name}.{method}", values))

    def before_layout(self, statement: str) -> Edits:
        """So that the layout makes room for what this adds."""
        if not (layouts := self.later("tight_layout", "draw_without_rendering")):
            return self.at_end(statement)
        return writing.before(self.script, self.script.statement(layouts[-1]), statement)

    def after_layout(self, statement: str) -> Edits:
        """So that the other parts do not give way to what this moves."""
        if self.lays_itself_out and not self.later("set_layout_engine"):
            settle = f"{self.name}.draw_without_rendering()"
            none = writing.string(self.script, "none")
            return self.at_end(settle, f"{self.name}.set_layout_engine({none})", statement)
        return self.at_end(statement)

    def given_after_layout(self, target: str) -> ast.expr | None:
        """What an assignment to `target`, or a call of it, gives it there."""
        layouts = self.later("tight_layout", "set_layout_engine")
        for node in self.script.parents if layouts else ():
            match node:
                case ast.Assign([aim], value) | ast.Call(aim, [value]):
                    if start(layouts[-1]) < start(node) and self.script.text(aim) == target:
                        return value
        return None

    def lasting_name(self, axes: int | None) -> str | None:
        """What means these axes at the end of the script."""
        return self.panel(axes).axes if self.panel(axes).is_lasting else self._by_index(axes)

    def _by_index(self, axes: int | None) -> str | None:
        every = (i for i, e in enumerate(self.elements) if e.kind == "axes")
        own = [i for i in every if self.elements[i].role not in ("inset", "secondary axis")]
        return f"{self.name}.axes[{own.index(axes)}]" if self.name and axes in own else None

    def _panel(self, axes: int | None) -> Panel:
        if axes is None:
            return Panel(self.script, [], False)
        # Shared axes owe their ticks to each other's calls.
        drawn = [e for e in self.children(axes) if e.kind != "axes" and e.role not in TICKS]
        drawn.sort(key=lambda each: each.kind in ("grid", "spine"))  # often styled in a loop
        calls = filter(None, map(self.call, [*drawn, self.elements[axes]]))
        others = [e for e in self.elements if e.kind == "axes" and e.role != "colour bar"]
        panel = Panel(self.script, calls, others == [self.elements[axes]])
        lines = {n for e in self.children(axes) for n in (e.line, *e.styled_on)}
        overrides = [c for c in self.later(*_OVERRIDING) if c.lineno in lines and panel.precedes(c)]
        if (overrides or not panel.name) and (name := self._by_index(axes)):
            panel.go_by(name, self.before_layout, overrides)
        return panel

    @functools.cached_property
    def _pixels_per_point(self) -> float:
        return next(filter(None, self._scales()), self.width / _DEFAULT_WIDTH)

    def _scales(self) -> Iterator[float]:
        """From whatever has a known size in points and in pixels, the surest first."""
        size = self.whole.find("figsize size_inches", 0)
        if size and size.number and not self.is_cropped:
            yield self.width / size.number / 72
        for each in self.elements:
            call = self.call(each) if each.kind == "text" and each.role not in TICKS else None
            size_given = call and Evaluator(self.script).constant(keyword(call, "fontsize"))
            if isinstance(size_given, int | float) and size_given and each.role != "legend title":
                yield each.font_size / size_given
        if not (size or self.is_cropped or self.script.rc_param("figure.figsize")):
            yield self.width / _DEFAULT_WIDTH
        for each in self.elements:
            if each.kind in ("spine", "tick") and each.stroke_width:
                yield each.stroke_width / _DEFAULT_SPINE_POINTS
