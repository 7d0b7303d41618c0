"""Where an element's properties are written in a script, or can be."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from toolchains.editing import control
from toolchains.editing.control import Edits, Place, Range, Setting, plain
from toolchains.editing.python import writing
from toolchains.editing.python.script import Script, is_written, keyword
from toolchains.editing.python.values import Reader, Turns
from toolchains.editing.python.writing import Arguments
from toolchains.matplotlib.literals.signatures import POSITIONAL
from toolchains.syntax import called

Home = Callable[[Arguments], Edits]
"""Adds keywords that no call has yet."""

SHOWN = {"shown": True, "hidden": False}

_FONT_DICTS = ("fontdict", "prop", "fontproperties", "textprops")


@dataclass(frozen=True)
class Found:
    argument: ast.expr
    value: ast.expr
    """What the argument leads to."""
    shared: bool
    is_key: bool

    @property
    def node(self) -> ast.expr:
        """What a new value replaces."""
        return self.value if is_literal(self.value) else self.argument

    @property
    def number(self) -> float | None:
        return number_in(self.value) if is_written(self.value) else None

    @property
    def string(self) -> str | None:
        value = self.value.value if isinstance(self.value, ast.Constant) else None
        return value if isinstance(value, str) else None


@dataclass(frozen=True)
class Site:
    script: Script
    calls: Sequence[ast.Call]
    """A later one overrides an earlier one."""
    home: Home | None = None
    turns: Turns = field(default_factory=dict)
    repeats: bool = False
    """The calls run more than once."""
    many: bool = False
    """Each run makes several such elements."""
    inside: str = ""
    """The keyword of a dict that holds the properties, as `arrowprops` does."""

    @property
    def reader(self) -> Reader:
        return Reader(self.script, self.turns)

    def argument(self, names: str) -> ast.expr | None:
        """`names` are a property's spellings, between spaces."""
        found = (self._argument(call, names.split()) for call in reversed(self.calls))
        return next((each for each in found if each and not _is_none(each)), None)

    def constant(self, names: str) -> object:
        return self.reader.constant(self.argument(names))

    def find(self, names: str, item: int | None = None) -> Found | None:
        argument = self.argument(names)
        return self.follow(argument, item) if argument else None

    def follow(self, argument: ast.expr, item: int | None = None) -> Found:
        """With `item`, into a list that has a value for each element."""

        def value_for(reader: Reader) -> tuple[ast.expr, bool]:
            value = reader.follow(argument)
            if item is not None and (items := reader.items(value)):
                return reader.follow(items[item % len(items)]), len(items) > item
            return value, not self.many

        value, is_own = value_for(reader := self.reader)
        if self.repeats:
            others = {loop: turn - 1 if turn else 1 for loop, turn in self.turns.items()}
            is_own &= value_for(Reader(self.script, others))[0] is not value
        elif ast.For in map(type, self.script.repeaters(argument)) and value is argument:
            is_own = False
        names = {name.id for name in reader.trail}
        is_reused = any(len(self._uses(name)) > 1 for name in names)
        return Found(argument, value, is_reused or not is_own, any(map(self.script.is_key, names)))

    def place(self, found: Found | None, names: str) -> Place | None:
        """Takes the source of a value."""
        if found:
            return self.replacing(found.node, found.shared)
        for call in self.calls:
            if unset := self._argument(call, names.split()):
                return self.replacing(unset, self.repeats)
        if home := self.home:
            name = names.split()[0]
            return Place(lambda source: home({name: source}), None, self.repeats or self.many)
        return None

    def replacing(self, node: ast.expr, shared: bool = False) -> Place:
        span = self.script.span(node)
        return Place(lambda source: {span: source}, node.lineno, shared, span)

    def number(
        self, label: str, names: str, present: float | None, reach: Range, item: int | None = None
    ) -> Iterator[Setting]:
        """`present` is what the render shows, for when the script does not say."""
        found = self.find(names, item)
        if found and found.number is not None:
            present = found.number
        elif found and (self.many or self.reader.items(found.value)):
            return
        if present is not None and (place := self.place(found, names)):
            yield control.number(label, present, place.through(plain), reach)

    def choice(
        self, label: str, names: str, present: str, spellings: Mapping[str, object]
    ) -> Iterator[Setting]:
        """`spellings` are the choices, each with the value that stands for it."""
        found = self.find(names)
        if found and not present and not is_literal(found.value):
            return
        if not present:
            value = self.reader.constant(found.value) if found else next(iter(spellings.values()))
            present = next((k for k, v in spellings.items() if v == value), str(value))
        if place := self.place(found, names):
            written = place.through(lambda new: self.source(spellings[new], found))
            yield control.choice(label, present, written, [*spellings])

    def source(self, value: object, like: Found | None = None) -> str:
        if not isinstance(value, str):
            return repr(value)
        return writing.string(self.script, value, like.node if like else None)

    def for_this_pass(self, argument: ast.expr) -> Place | None:
        """Gives one pass of a loop a value of its own, in place of a computed one."""
        tests = [self._test(loop) for loop in self.script.repeaters(argument)]
        if not tests or None in tests:
            return None
        span, test = self.script.span(argument), " and ".join(filter(None, tests))
        otherwise = self.script.text(argument)
        return Place(lambda source: {span: f"{source} if {test} else {otherwise}"}, argument.lineno)

    def within(self, name: str) -> "Site":
        """The properties in one of the last call's dicts."""
        outer, holder = self.home, self.argument(name)
        written = holder and self.reader.follow(holder)
        if isinstance(written, ast.Dict | ast.Call) and self.reader.entries(written) is not None:
            return replace(self, home=home_in(self.script, written), inside=name)
        if holder or not outer:
            return replace(self, home=None, inside=name)
        return replace(
            self, home=lambda new: outer({name: writing.call_source("dict", new)}), inside=name
        )

    def _test(self, loop: ast.AST) -> str | None:
        if loop not in self.turns or not isinstance(loop, ast.For | ast.comprehension):
            return None
        passes = range(max(self.reader.passes(loop) or 0, self.turns[loop] + 2))
        for target in (each for each in ast.walk(loop.target) if isinstance(each, ast.Name)):
            given = [Reader(self.script, {**self.turns, loop: n}).given(target) for n in passes]
            values = [self.reader.constant(each) for each in given]
            if (own := values[self.turns[loop]]) is not None and values.count(own) == 1:
                return f"{target.id} == {self.source(own)}"
        return None

    def _uses(self, name: str) -> list[ast.Name]:
        parents = ((use, self.script.parents[use]) for use in self.script.reads[name])
        return [use for use, p in parents if not (isinstance(p, ast.Call) and called(p) == "len")]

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
            entries = self.reader.entries(holder) or {}
            if found := next(filter(None, map(entries.get, names)), None):
                return found
        return None


def switch(label: str, is_shown: bool, place: Place) -> Setting:
    """For a place that takes `True` or `False`."""
    written = place.through(lambda new: str(SHOWN[new]))
    return control.choice(label, "shown" if is_shown else "hidden", written, [*SHOWN])


def home_in(script: Script, holder: ast.Call | ast.Dict) -> Home | None:
    """None if a `**` that cannot be read might already hold the keyword."""
    spread = (each.value for each in getattr(holder, "keywords", ()) if each.arg is None)
    if any(Reader(script).entries(each) is None for each in spread):
        return None
    return lambda values: writing.with_arguments(script, holder, values)


def number_in(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(int(value) | float(value)) if type(value) is not bool:
            return value if abs(value) < 1e15 else None
        case ast.UnaryOp(ast.USub(), ast.Constant() as operand) if size := number_in(operand):
            return -size
    return None


def is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple):
        return is_written(node) and None not in map(number_in, node.elts)
    return is_written(node) and (isinstance(node, ast.Constant) or number_in(node) is not None)


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None
