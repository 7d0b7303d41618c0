"""CSS as a browser applies it. resvg knows few selectors, and no variables."""

import copy
import functools
from collections.abc import Iterable, Iterator
from importlib import resources
from typing import Any, NamedTuple

import cssselect2  # type: ignore[import-untyped]
import tinycss2  # type: ignore[import-untyped]
from lxml import etree

from toolchains.svg import document
from toolchains.svg.browser import values
from toolchains.svg.browser.media import applies, is_in_force
from toolchains.svg.document import HREFS, Element, name_of

_COLOURED = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")
_MOST_COPIED = 100_000  # `use` can multiply a small file without end


class Setting(NamedTuple):
    value: str
    line: int | None = None
    """Of a rule in a style sheet."""
    is_important: bool = False


Style = dict[str, Setting]
Styles = dict[Element, Style]


def resolve(root: Element) -> Styles:
    """What CSS says of each element, in plain values. The style sheets are emptied."""
    styles = {each: _in_attributes(each) for each in root.iter(etree.Element)}
    if foreign := root.findall(".//{*}foreignObject//*"):
        for element, style in _matches(root, _html_defaults(), set(foreign)):
            _overlay(styles[element], style)
    rules: list[tuple[Any, Style]] = []
    for sheet in list(root.iter("{*}style")):
        if sheet.get("type", "text/css") == "text/css" and applies(sheet.get("media", "all")):
            rules += _rules("".join(sheet.itertext()), sheet.sourceline or 1)
        sheet.clear(keep_tail=True)
    for element, style in _matches(root, rules):
        _overlay(styles[element], style)
    for element, style in styles.items():
        if inline := element.get("style"):
            _overlay(style, _inline(inline))
    return _Variables(root, styles).resolved


class _Variables:
    """Hands them down the tree, and through `use`, whose content then needs a copy of its own."""

    def __init__(self, root: Element, declared: Styles) -> None:
        self._root, self._declared, self._copied = root, declared, 0
        self._by_id = document.by_id(root)
        self.resolved: Styles = {}
        self._visit(root, {}, ())

    def _visit(self, element: Element, variables: dict[str, str], via: tuple[Element, ...]) -> None:
        declared = self._declared[element]
        if own := {name: it.value for name, it in declared.items() if name.startswith("--")}:
            known = variables | own
            variables = variables | {k: values.substituted(v, known) or "" for k, v in own.items()}
        style = self.resolved[element] = {}
        for name, it in declared.items():
            if not name.startswith("--"):
                if "var(" in it.value:  # where that fails, the attribute does not count either
                    element.attrib.pop(name, "")
                value = values.plain(values.substituted(it.value, variables) or "")
                style |= {k: it._replace(value=v) for k, v in values.longhands(name, value) if v}
        if variables and name_of(element) == "use":
            self._copy_content(element, variables, via)
        for child in list(element.iterchildren(etree.Element)):
            if child in self._declared:
                self._visit(child, variables, via)

    def _copy_content(
        self, use: Element, variables: dict[str, str], via: tuple[Element, ...]
    ) -> None:
        content = self._by_id.get(document.link_of(use).removeprefix("#"))
        if content is None or content in via or self._copied > _MOST_COPIED:
            return
        parts = list(content.iter(etree.Element))
        settings = (it.value for each in parts for it in self._declared.get(each, {}).values())
        if not ("var(" in "".join(settings) or document.elements(content, "use")):
            return
        twin = copy.deepcopy(content)
        for part, twin_part in zip(parts, twin.iter(etree.Element), strict=True):
            self._declared[twin_part] = self._declared.get(part, {})
            twin_part.attrib.pop("id", "")
        self._copied += len(parts)
        twin.set("id", f"used-{self._copied}")
        use.attrib.update(dict.fromkeys(HREFS, f"#used-{self._copied}"))
        document.new("defs", self._root).append(twin)
        self._visit(twin, variables, (*via, content))


def _in_attributes(element: Element) -> Style:
    """Those that a plain renderer would misread, and the old ones of HTML's <font>.

    A paint that a browser would skip is removed.
    """
    if str(element.tag).endswith("}font"):
        names = {"color": "color", "face": "font-family"}
        return {names[key]: Setting(value) for key, value in element.items() if key in names}
    for name in ("fill", "stroke"):
        if not values.is_valid(name, element.get(name, "none").strip()):
            del element.attrib[name]
    return {
        name: Setting(value)
        for name, value in element.items()
        if (name in _COLOURED or value.startswith(("var(", "calc(")))
        and ("var(" in value or values.plain(value) != value)
    }


def _matches(
    root: Element, rules: Iterable[tuple[Any, Style]], among: set[Element] | None = None
) -> Iterator[tuple[Element, Style]]:
    """The weakest rule first."""
    matcher = cssselect2.Matcher()
    for selector, style in rules:
        matcher.add_selector(selector, style)
    for each in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree() if rules else ():
        if among is None or each.etree_element in among:
            for *_, pseudo_element, style in matcher.match(each):
                if not pseudo_element:
                    yield each.etree_element, style


@functools.cache
def _html_defaults() -> list[tuple[Any, Style]]:
    return list(_rules(resources.files(__package__).joinpath("html.css").read_text("utf-8"), None))


def _rules(css: Any, first_line: int | None) -> Iterator[tuple[Any, Style]]:
    for rule in tinycss2.parse_stylesheet(css):
        if rule.type == "at-rule" and rule.content:
            if is_in_force(f"@{rule.at_keyword} {tinycss2.serialize(rule.prelude)}"):
                yield from _rules(rule.content, first_line)
        elif rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue
            style = _declarations(rule.content, first_line)
            yield from ((selector, style) for selector in selectors)


@functools.lru_cache(maxsize=4096)  # an editor writes one long style on thousands of elements
def _inline(css: str) -> Style:
    return _declarations(css, None)


def _declarations(css: Any, first_line: int | None) -> Style:
    style: Style = {}
    for each in tinycss2.parse_blocks_contents(css, skip_comments=True):
        if each.type == "declaration":
            name = each.name if each.name.startswith("--") else each.lower_name
            tokens = (token for token in each.value if token.type != "comment")
            line = first_line and first_line + each.source_line - 1
            for key, value in values.longhands(name, tinycss2.serialize(tokens).strip()):
                if values.is_valid(key, value):
                    _overlay(style, {key: Setting(value, line, each.important)})
    return style


def _overlay(style: Style, later: Style) -> None:
    for name, setting in later.items():
        if name not in style or setting.is_important or not style[name].is_important:
            style.pop(name, None)  # it must also come after any shorthand that it overrides
            style[name] = setting
