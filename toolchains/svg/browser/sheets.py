"""Reads CSS into rules and declarations, each of which knows where it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import cssselect2  # type: ignore[import-untyped]
import tinycss2  # type: ignore[import-untyped]

from toolchains.editing.spans import Span
from toolchains.svg.browser import values
from toolchains.svg.browser.media import is_in_force
from toolchains.svg.document import Element

_AMPERSAND = re.compile(r'("(?:[^"\\]|\\.)*"|\\.)|&')
_LONGEST_NESTED_SELECTOR = 10_000  # each level of `& &` doubles it


@dataclass(frozen=True, eq=False)
class Rule:
    selector: str
    compiled: list[Any]
    sheet: Element | None


class Declaration(NamedTuple):
    value: str
    line: int | None = None
    """In a style sheet."""
    is_important: bool = False
    element: Element | None = None
    """That it is declared for. Others may inherit it."""
    origin: Rule | str | None = None
    """The rule or the name of the attribute that holds it."""
    span: Span | None = None
    """Of its value, in the parsed text of its style sheet or `style` attribute."""


Style = dict[str, Declaration]


def overlay(style: Style, later: Style) -> None:
    for name, it in later.items():
        if name not in style or it.is_important or not style[name].is_important:
            style.pop(name, None)  # it must also come after any shorthand that it overrides
            style[name] = it


def longhands(name: str, whole: Declaration, css: str = "") -> Iterator[tuple[str, Declaration]]:
    """The part of a shorthand has a span only if `css` spells it out."""
    for key, value in values.longhands(name, whole.value):
        span = whole.span
        if span and key != name and value != whole.value:
            part = re.compile(rf"(?<![\w.-]){re.escape(value)}(?![\w%-])")
            found = part.search(css, span.start, span.end) if value != "normal" else None
            span = Span(*found.span()) if found else None
        yield key, whole._replace(value=value, span=span)


class Css:
    """The text of a style sheet, or of a `style` attribute."""

    def __init__(self, text: str, sheet: Element | None = None) -> None:
        self._text, self._sheet = re.sub("[\r\f]", " ", text), sheet
        self._lines = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        self._tokens = tinycss2.parse_component_value_list(self._text)
        # tinycss2 tells where a token starts. It ends where the next one does, or its block ends.
        self._ends: dict[int, int] = {}
        blocks = [(self._tokens, len(text))]
        for tokens, end in blocks:
            for token in reversed(tokens):
                if token.type == "{} block":
                    blocks.append((token.content, end - (text[end - 1] == "}")))
                self._ends[self._start(token)], end = end, self._start(token)

    def inline(self) -> Style:
        items = tinycss2.parse_blocks_contents(self._tokens)
        return self._style([each for each in items if each.type == "declaration"], "style")

    def rules(self) -> Iterator[tuple[Rule, Style]]:
        """Those that are in force, in order."""
        return self._rules(self._tokens, None)

    def _rules(self, tokens: list[Any], outer: Rule | None) -> Iterator[tuple[Rule, Style]]:
        parse = tinycss2.parse_blocks_contents if outer else tinycss2.parse_stylesheet
        items = parse(tokens, skip_comments=True, skip_whitespace=True)
        for kind, group in groupby(items, lambda each: each.type):
            run = list(group)
            if kind == "declaration" and outer:
                yield outer, self._style(run, outer)
            for each in run:
                if kind == "at-rule" and each.content:
                    if is_in_force(f"@{each.at_keyword} {tinycss2.serialize(each.prelude)}"):
                        yield from self._rules(each.content, outer)
                elif kind == "qualified-rule" and (rule := self._rule(each.prelude, outer)):
                    yield from self._rules(each.content, rule)

    def _rule(self, prelude: list[Any], outer: Rule | None) -> Rule | None:
        selector = _nested(prelude, outer) if outer else _written(prelude)
        try:
            return Rule(selector, cssselect2.compile_selector_list(selector), self._sheet)
        except (cssselect2.SelectorError, SyntaxError, RecursionError):  # or nested too deep
            return None

    def _style(self, declarations: list[Any], origin: Rule | str) -> Style:
        style: Style = {}
        first_line = None if self._sheet is None else self._sheet.sourceline
        for each in declarations:
            name = each.name if each.name.startswith("--") else each.lower_name
            starts = [self._start(t) for t in each.value if t.type not in ("whitespace", "comment")]
            whole = Declaration(
                _written(each.value),
                line=first_line and first_line + each.source_line - 1,
                is_important=each.important,
                origin=origin,
                span=Span(starts[0], self._ends[starts[-1]]) if starts else None,
            )
            parts = longhands(name, whole, self._text)
            overlay(style, {key: it for key, it in parts if values.is_valid(key, it.value)})
        return style

    def _start(self, token: Any) -> int:
        return int(self._lines[token.source_line - 1] + token.source_column - 1)


def _written(tokens: list[Any]) -> str:
    return str(tinycss2.serialize(each for each in tokens if each.type != "comment").strip())


def _nested(prelude: list[Any], outer: Rule) -> str:
    """cssselect2 does not know `&`, which means `:is()` of the outer rule's selector."""
    parts = [_written([*run]) for comma, run in groupby(prelude, lambda t: t == ",") if not comma]
    selector = ", ".join(each if "&" in each else f"& {each}" for each in parts)
    if selector.count("&") * len(outer.selector) > _LONGEST_NESTED_SELECTOR:
        return ""
    return _AMPERSAND.sub(lambda found: found[1] or f":is({outer.selector})", selector)
