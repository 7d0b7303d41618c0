"""A chart: its script, and the trace of what the script drew."""

import ast
import functools
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, starmap
from operator import attrgetter

from toolchains.editing.control import Edits
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import keyword, start
from toolchains.editing.python.values import ValueResolver, passes_of
from toolchains.matplotlib.controls.call_site import AddKeywords, CallSite, adding_to
from toolchains.matplotlib.controls.panel_calls import ENDINGS, PanelCalls
from toolchains.matplotlib.controls.script import Script, pandas_kind
from toolchains.syntax import called
from toolchains.trace import TICKS, Element, Palette, Role, Trace, Value

_CREATORS = ("figure", "subplots", "subplot_mosaic", "Figure")
_SAVING = ("savefig",)
_DEFAULT_WIDTH = 6.4 * 72  # in points
_DEFAULT_SPINE_POINTS = 0.8
_OVERRIDING = ("tick_params", "grid", "set_xlim", "set_ylim", "set_xticks", "set_yticks")
_SETTER = re.compile(r"setp?|set_(?![xyz](l|t|s)|title|label|prop_cycle)\w+")


class Chart:
    def __init__(self, program: str, trace: Trace) -> None:
        self.script, self.elements = Script(program), trace.elements
        self._ending, self._palettes = trace.ending, trace.palettes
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
        """The elements of its kind, itself included, from all runs of its call."""
        like = element.call, element.kind, element.role, element.axis
        return [e for e in self.elements if (e.call, e.kind, e.role, e.axis) == like]

    def run(self, element: Element) -> tuple[int, int]:
        """Which run of its call made it, and how many there were."""
        same = [each.name for each in self.peers(element) if each.ordinal == element.ordinal]
        return same.index(element.name), len(same)

    def site(self, element: Element) -> CallSite:
        """Its call, then those that restyle it."""
        if not (call := self.call(element)):
            return CallSite(self.script, [])
        setters = [c for c in self.styling_calls(element).calls if _SETTER.fullmatch(called(c))]
        run, runs = self.run(element)
        many = len({each.ordinal for each in self.peers(element)}) > 1
        calls, passes = [call, *setters], passes_of(self.script, call, run, runs)
        add, test = adding_to(self.script, call), functools.partial(self._only_run_of, element)
        has_others = self._ending is not None and not self._ending.is_only_figure
        is_reused = has_others and bool(self.script.loops_around(call))
        # Runs are counted in this figure alone, so they say nothing of a loop over figures.
        site = CallSite(self.script, calls, add, {} if is_reused else passes, runs > 1, many)
        return replace(site, in_other_figures=is_reused and self.can_finish, only_this_run=test)

    def palette(self, call: ast.Call) -> Palette | None:
        ending = call.end_lineno, call.end_col_offset
        return next((each for each in self._palettes if each.call == ending), None)

    def _only_run_of(self, element: Element) -> str | None:
        """Names say more than numbers do, and outlast a change of the data."""
        peers = [each for each in self.peers(element) if each.ordinal == element.ordinal]
        looks = attrgetter("fill", "stroke", "text", "label")  # one series in several panels
        others = [set(each.when) for each in peers if looks(each) != looks(element)]
        others = others or [set(each.when) for each in peers if each is not element]
        own = sorted(element.when, key=lambda pair: not isinstance(pair[1], str))
        for test in (each for size in (1, 2, 3) for each in combinations(own, size)):
            if not any(each.issuperset(test) for each in others):
                return " and ".join(starmap(self._equals, test))
        return None

    def _equals(self, name: str, value: Value) -> str:
        return f"{name} == {self.whole.source(value)}"

    def styling_calls(self, element: Element) -> CallSite:
        """Every call on the lines that style it."""
        calls = [call for call in self.script.calls if call.lineno in element.styled_on]
        return CallSite(self.script, calls)

    def size(self, pixels: float) -> float:
        """In points, as a script would state it."""
        return round(self.points(pixels), 1)

    def points(self, pixels: float) -> float:
        return pixels / self._pixels_per_point

    @functools.cached_property
    def creation(self) -> ast.Call | None:
        """The call that makes the figure, and takes its size."""
        lines = (e.line for e in self.elements if e.kind == "axes" and e.line)
        first = min(lines, default=math.inf)
        sized = (c for c in self.script.calls if pandas_kind(c) and not keyword(c, "ax"))
        # `figure.subplots()` adds to a figure that is already made.
        own = {*_CREATORS, *(f"{self.script.pyplot}.{each}" for each in _CREATORS)}
        new = (
            call for call in self.script.calls_of(*_CREATORS) if self.script.text(call.func) in own
        )
        made = sorted([*new, *sized], key=start)
        return next((call for call in reversed(made) if call.lineno <= first), None)

    @functools.cached_property
    def whole(self) -> CallSite:
        """The call that makes the figure, and any that resize it."""
        if not self.creation:
            return CallSite(self.script, [])
        calls = [self.creation, *self.later("set_size_inches")]
        return CallSite(self.script, calls, adding_to(self.script, self.creation))

    @functools.cached_property
    def later_calls(self) -> list[ast.Call]:
        """From the call that makes the figure to the one that saves or shows it."""
        calls = [
            c for c in self.script.calls if not self.creation or start(c) >= start(self.creation)
        ]
        drawn = max((each.line or 0 for each in self.elements), default=0)
        ends = (i for i, c in enumerate(calls) if called(c) in ENDINGS and c.lineno >= drawn)
        return calls[: next(ends, len(calls)) + 1]

    def later(self, *names: str) -> list[ast.Call]:
        return [call for call in self.later_calls if called(call) in names]

    @functools.cached_property
    def name(self) -> str | None:
        result = self.script.parents[self.creation] if self.creation else None
        if isinstance(result, ast.Assign) and self.creation and called(self.creation) in _CREATORS:
            target = result.targets[0]
            target = target.elts[0] if isinstance(target, ast.Tuple) else target
            if isinstance(target, ast.Name) and not self.script.loops_around(result):
                return target.id
        traced = self.elements[0].address if self.can_finish else ""
        current = self.script.pyplot and f"{self.script.pyplot}.gcf()"
        return traced if traced.isidentifier() else current or traced or None

    @property
    def is_implicit(self) -> bool:
        """Whether pyplot made the figure itself, when the first thing was drawn."""
        function = self.script.text(self._first.func) if self._first and not self.creation else ""
        return function.startswith(f"{self.script.pyplot}.") and not function.endswith("matshow")

    @property
    def is_cropped(self) -> bool:
        """Whether the figure is cropped to its contents when it is saved."""
        crops = (keyword(call, "bbox_inches") for call in self.script.calls_of("savefig"))
        return any(crops) or bool(self.script.rc_param("savefig.bbox"))

    @property
    def has_layout_engine(self) -> bool:
        """Whether it is laid out anew each time it is drawn, as with a constrained layout."""
        asked = self.whole.constant("layout constrained_layout tight_layout")
        always = self.script.rc_param("figure.constrained_layout.use", "figure.autolayout")
        return bool((asked and asked != "none") or always)

    @property
    def has_style_sheet(self) -> bool:
        """If it has, any default may have changed."""
        calls = self.script.calls_of("use", "rc", "context", "rc_context")
        return any(re.search(r"style\.|\brc", self.script.text(each.func)) for each in calls)

    @property
    def has_auto_layout(self) -> bool:
        return self.has_layout_engine or bool(self.later("tight_layout"))

    def at_start(self, statement: str) -> Edits:
        """Adds a statement before anything is drawn."""
        script, first = self.script, self.creation or self._first
        holders = (each for each in script.tree.body if first and each in script.ancestors(first))
        return writing.before(script, next(holders, script.tree.body[-1]), statement)

    @functools.cached_property
    def can_finish(self) -> bool:
        """Whether the trace knows where a statement could use the elements' addresses."""
        if not (self._ending and self._ending.call):
            return self._ending is not None
        if not (call := self.script.call_ending.get(self._ending.call)):
            return False
        ending = self.script.statement(call)
        has_room = writing.opens_line(self.script, ending) or not self._ending.when
        # In `draw(table).savefig(name)` there is no figure yet before the statement.
        drawing = {line for each in self.elements for line in (each.line, *each.styled_on)}
        lines = range(ending.lineno, (call.end_lineno or 0) + 1)
        return has_room and drawing.isdisjoint(lines)

    def before_finish(self, *statements: str) -> Edits:
        """Adds statements to the finished figure, and early enough for its last layout."""
        return self._finishing(statements, (*_SAVING, "tight_layout"))

    def _finishing(self, statements: Iterable[str], preceded: tuple[str, ...]) -> Edits:
        """They go before any calls of the `preceded` functions that lead up to the ending."""
        script, ending = self.script, self._ending
        assert ending
        block, at = script.tree.body, len(script.tree.body)
        if ending.call:
            last = script.statement(script.call_ending[ending.call])
            block = script.block(last)
            at = block.index(last)
        while at and called(getattr(block[at - 1], "value", block[at - 1])) in preceded:
            at -= 1
        guard = f"if {self._equals(*ending.when)}: " if ending.when else ""
        guarded = (guard + each for each in statements)
        if at == len(block):
            return writing.after(script, block[-1], *guarded)
        return writing.before(script, block[at], *guarded)

    def at_end(self, *statements: str) -> Edits:
        """Adds statements after all that draws or lays out."""
        if self.can_finish:
            return self._finishing(statements, _SAVING)
        ending = self.later_calls[-1] if self.later_calls else None
        if ending and called(ending) in ENDINGS:
            return writing.before(self.script, self.script.statement(ending), *statements)
        return writing.after(self.script, self.script.tree.body[-1], *statements)

    def new(self, method: str) -> AddKeywords | None:
        """Adds keywords in a new call of one of the figure's methods."""
        if not self.name:
            return None
        return lambda values: self.at_end(writing.call_source(f"{self.name}.{method}", values))

    def before_layout(self, statement: str) -> Edits:
        """Adds a statement early enough for the layout to make room for what it draws."""
        if not (layouts := self.later("tight_layout", "draw_without_rendering")):
            return self.at_end(statement)
        return writing.before(self.script, self.script.statement(layouts[-1]), statement)

    def after_layout(self, statement: str) -> Edits:
        """Adds a statement after the layout, so that it moves nothing else."""
        if self.has_layout_engine and not self.later("set_layout_engine"):
            settle = f"{self.name}.draw_without_rendering()"
            none = writing.string(self.script, "none")
            return self.at_end(settle, f"{self.name}.set_layout_engine({none})", statement)
        return self.at_end(statement)

    def given_after_layout(self, target: str) -> ast.expr | None:
        """The value that is assigned or passed to `target` after the layout."""
        layouts = self.later("tight_layout", "set_layout_engine")
        for node in self.script.parents if layouts else ():
            match node:
                case ast.Assign([subject], value) | ast.Call(subject, [value]):
                    if start(layouts[-1]) < start(node) and self.script.text(subject) == target:
                        return value
        return None

    def final_name(self, axes: int | None) -> str | None:
        """An expression for these axes that is valid at the end of the script."""
        return self.panel(axes).axes if self.panel(axes).keeps_its_name else self._by_index(axes)

    def _by_index(self, axes: int | None) -> str | None:
        every = (i for i, e in enumerate(self.elements) if e.kind == "axes")
        own = [i for i in every if self.elements[i].role not in ("inset", "secondary axis")]
        return f"{self.name}.axes[{own.index(axes)}]" if self.name and axes in own else None

    def _panel(self, axes: int | None) -> PanelCalls:
        if axes is None:
            return PanelCalls(self.script, [], False)
        # With shared axes, a tick may come from a call on the other axes.
        drawn = [e for e in self.children(axes) if e.kind != "axes" and e.role not in TICKS]
        drawn.sort(key=lambda each: each.kind in ("grid", "spine"))  # often styled in a loop
        calls = filter(None, map(self.call, [*drawn, self.elements[axes]]))
        others = [e for e in self.elements if e.kind == "axes" and e.role != "colour bar"]
        panel = PanelCalls(self.script, calls, others == [self.elements[axes]])
        lines = {n for e in self.children(axes) for n in (e.line, *e.styled_on)}
        overrides = [c for c in self.later(*_OVERRIDING) if c.lineno in lines and panel.precedes(c)]
        if (overrides or not panel.name) and (name := self._by_index(axes)):
            panel.rename(name, self.before_layout, overrides)
        return panel

    @functools.cached_property
    def _pixels_per_point(self) -> float:
        return next(filter(None, self._scales()), self.width / _DEFAULT_WIDTH)

    def _scales(self) -> Iterator[float]:
        """Pixels per point, from things whose size is known in both. The most reliable first."""
        size = self.whole.find("figsize size_inches", 0)
        if size and size.number and not self.is_cropped:
            yield self.width / size.number / 72
        for each in self.elements:
            call = self.call(each) if each.kind == "text" and each.role not in TICKS else None
            size_given = call and ValueResolver(self.script).constant(keyword(call, "fontsize"))
            if isinstance(size_given, int | float) and size_given and each.role != "legend title":
                yield each.font_size / size_given
        if not (size or self.is_cropped or self.script.rc_param("figure.figsize")):
            yield self.width / _DEFAULT_WIDTH
        for each in self.elements:
            if each.kind in ("spine", "tick") and each.stroke_width:
                yield each.stroke_width / _DEFAULT_SPINE_POINTS
