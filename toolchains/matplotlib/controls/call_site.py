"""The calls that set an element's properties: reads their arguments, and writes new ones."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from toolchains.editing import control
from toolchains.editing.control import Edits, Place, Range, Setting, plain
from toolchains.editing.python import writing
from toolchains.editing.python.nodes import is_written, keyword, number_in, string_in
from toolchains.editing.python.values import Passes, ValueResolver
from toolchains.editing.python.writing import Arguments
from toolchains.matplotlib.controls.script import Script
from toolchains.matplotlib.literals.signatures import POSITIONAL
from toolchains.syntax import called

AddKeywords = Callable[[Arguments], Edits]
"""Adds keywords that none of a site's calls has yet."""

SHOWN = {"shown": True, "hidden": False}
FAMILIES = ("sans-serif", "serif", "monospace")
FONT_SIZE = Range(4, 36, 0.5, least=1, most=1000)
LINE_WIDTH = Range(0, 8, 0.1, least=0, most=1000)
LENGTH = Range(0, 20, 0.5, least=0, most=1000)

_LARGEST = 1e15
_FONT_DICTS = ("fontdict", "prop", "fontproperties", "textprops")


@dataclass(frozen=True)
class Resolved:
    argument: ast.expr
    value: ast.expr
    """The argument, followed through names, lists and dicts."""
    shared: bool
    is_key: bool

    @property
    def is_literal(self) -> bool:
        parts = self.value.elts if isinstance(self.value, ast.Tuple) else [self.value]
        is_plain = isinstance(self.value, ast.Constant) or None not in map(number_in, parts)
        return is_plain and is_written(self.value)

    @property
    def node(self) -> ast.expr:
        """What a new value replaces."""
        return self.value if self.is_literal else self.argument

    @property
    def number(self) -> float | None:
        return number_in(self.value, _LARGEST) if is_written(self.value) else None

    @property
    def string(self) -> str | None:
        return string_in(self.value)


@dataclass(frozen=True)
class CallSite:
    script: Script
    calls: Sequence[ast.Call]
    """A later call overrides an earlier one."""
    add: AddKeywords | None = None
    passes: Passes = field(default_factory=dict)
    repeats: bool = False
    """The calls run more than once."""
    many: bool = False
    """Each run makes several such elements."""
    inside: str = ""
    """The keyword of a dict that holds the properties, as `arrowprops` does."""
    in_other_figures: bool = False
    """The calls may draw in the script's other figures too."""
    only_this_run: Callable[[], str | None] = lambda: None
    """A test that the trace shows to hold on no other run of the call."""

    @property
    def values(self) -> ValueResolver:
        return ValueResolver(self.script, self.passes)

    @property
    def function(self) -> str:
        """The name of the first call's function, or empty if there is no call."""
        return called(self.calls[0]) if self.calls else ""

    def argument(self, names: str) -> ast.expr | None:
        """`names` are a property's spellings, between spaces. `None` counts as not given."""
        found = (self._argument(call, names.split()) for call in reversed(self.calls))
        return next(
            (each for each in found if each and getattr(each, "value", each) is not None), None
        )

    def constant(self, names: str) -> object:
        return self.values.constant(self.argument(names))

    def find(self, names: str, item: int | None = None) -> Resolved | None:
        argument = self.argument(names)
        return self.follow(argument, item) if argument else None

    def follow(self, argument: ast.expr, item: int | None = None) -> Resolved:
        """`item` picks from a list that has a value for each element."""

        def value_for(resolver: ValueResolver) -> tuple[ast.expr, bool]:
            value = resolver.follow(argument)
            if item is not None and (items := resolver.items(value)):
                return resolver.follow(items[item % len(items)]), len(items) > item
            return value, not self.many

        value, is_own = value_for(resolver := self.values)
        if self.repeats:
            others = {loop: turn - 1 if turn else 1 for loop, turn in self.passes.items()}
            is_own &= value_for(ValueResolver(self.script, others))[0] is not value
        elif ast.For in map(type, self.script.loops_around(argument)) and value is argument:
            is_own = False
        is_shared = not is_own or any(map(self._is_reused, resolver.trail))
        return Resolved(argument, value, is_shared, any(map(self.script.is_key, resolver.trail)))

    def place(self, found: Resolved | None, names: str) -> Place | None:
        """Where to write a value's source: over the present one, or as a new keyword."""
        if found:
            return self.replacing(found.node, found.shared)
        for call in self.calls:
            if unset := self._argument(call, names.split()):
                return self.replacing(unset, self.repeats)
        if add := self.add:
            name = names.split()[0]
            return Place(lambda source: add({name: source}), None, self.repeats or self.many)
        return None

    def replacing(self, node: ast.expr, shared: bool = False) -> Place:
        span = self.script.span(node)
        return Place(lambda source: {span: source}, node.lineno, shared, span)

    def rewording(self, node: ast.expr, shared: bool = False) -> Place:
        """Takes a string, and keeps the node's kind of quotes."""
        return self.replacing(node, shared).through(lambda new: self.source(new, node))

    def number(
        self, label: str, names: str, present: float | None, slider: Range, item: int | None = None
    ) -> Iterator[Setting]:
        """`present` is what the render shows, for when the script does not say."""
        found = self.find(names, item)
        if found and found.number is not None:
            present = found.number
        elif found and (self.many or self.values.items(found.value)):
            return
        if present is not None and (place := self.place(found, names)):
            yield control.number(label, present, place.through(plain), slider)

    def choice(
        self, label: str, names: str, present: str, spellings: Mapping[str, object]
    ) -> Iterator[Setting]:
        """`spellings` are the choices, each with the value that stands for it."""
        found = self.find(names)
        if found and not present and not found.is_literal:
            return
        if not present:
            value = self.values.constant(found.value) if found else next(iter(spellings.values()))
            present = next((k for k, v in spellings.items() if v == value), str(value))
        if place := self.place(found, names):
            like = found.node if found else None
            written = place.through(lambda new: self.source(spellings.get(new, new), like))
            yield control.choice(label, present, written, [*spellings])

    def source(self, value: object, like: ast.expr | None = None) -> str:
        return writing.string(self.script, value, like) if isinstance(value, str) else repr(value)

    def for_this_pass(self, argument: ast.expr) -> Place | None:
        """Gives one pass of a loop a value of its own, in place of a computed one."""
        tests = [self._test(loop) for loop in self.script.loops_around(argument)]
        test = " and ".join(filter(None, tests)) if None not in tests else None
        if not test and self.calls and self.calls[0] in self.script.ancestors(argument):
            test = self.only_this_run()
        if not test:
            return None
        branch = argument
        while isinstance(branch, ast.IfExp):
            if self.script.text(branch.test) == test:
                return self.replacing(branch.body)
            branch = branch.orelse
        span, otherwise = self.script.span(argument), self.script.text(argument)
        return Place(lambda source: {span: f"{source} if {test} else {otherwise}"}, argument.lineno)

    def within(self, name: str) -> "CallSite":
        """The properties in one of the last call's dicts."""
        outer, holder, add = self.add, self.argument(name), None
        written = holder and self.values.follow(holder)
        if isinstance(written, ast.Dict | ast.Call) and self.values.entries(written) is not None:
            add = adding_to(self.script, written)
        elif outer and not holder:
            add = lambda new: outer({name: writing.call_source("dict", new)})  # noqa: E731
        return replace(self, add=add, inside=name)

    def _test(self, loop: ast.AST) -> str | None:
        if loop not in self.passes or not isinstance(loop, ast.For | ast.comprehension):
            return None
        every = range(max(self.values.count_passes(loop) or 0, self.passes[loop] + 2))
        for target in (each for each in ast.walk(loop.target) if isinstance(each, ast.Name)):
            resolvers = (ValueResolver(self.script, {**self.passes, loop: n}) for n in every)
            values = [self.values.constant(each.given(target)) for each in resolvers]
            if (own := values[self.passes[loop]]) is not None and values.count(own) == 1:
                return f"{target.id} == {self.source(own)}"
        return None

    def _is_reused(self, name: ast.Name) -> bool:
        reads = self.script.names.reads(self.script.names.bindings(name)[0])
        return sum(called(self.script.parents[each]) != "len" for each in reads) > 1

    def _argument(self, call: ast.Call, names: list[str]) -> ast.expr | None:
        name = called(call)
        if not self.inside:
            if found := next(filter(None, (keyword(call, each) for each in names)), None):
                return found
            positional = POSITIONAL.get(name) or ([name[4:]] if name.startswith("set_") else [])
            for parameter, given in zip(positional, call.args, strict=False):
                if isinstance(given, ast.Starred):
                    break
                if parameter in names:
                    return given
        holders = (self.inside,) if self.inside else (None, *_FONT_DICTS)
        for holder in (each.value for each in call.keywords if each.arg in holders):
            entries = self.values.entries(holder) or {}
            if found := next(filter(None, map(entries.get, names)), None):
                return found
        return None


def switch(label: str, is_shown: bool, place: Place) -> Setting:
    """For a place that takes `True` or `False`."""
    written = place.through(lambda new: str(SHOWN[new]))
    return control.choice(label, "shown" if is_shown else "hidden", written, [*SHOWN])


def adding_to(script: Script, holder: ast.Call | ast.Dict) -> AddKeywords | None:
    """None if a `**` that cannot be read might already hold the keyword."""
    spread = (each.value for each in getattr(holder, "keywords", ()) if each.arg is None)
    if any(ValueResolver(script).entries(each) is None for each in spread):
        return None
    return lambda values: writing.with_arguments(script, holder, values)
