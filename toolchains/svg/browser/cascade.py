"""CSS as a browser applies it: which value each element has, and where that is written.

The preview, the trace, the controls and Fit all ask here, so they cannot disagree.
"""

import functools
import itertools
from collections.abc import Callable, Iterable
from importlib import resources
from typing import Any

import cssselect2  # type: ignore[import-untyped]

from toolchains.svg.browser import values
from toolchains.svg.browser.media import applies
from toolchains.svg.browser.sheets import Css, Declaration, Rule, Style, longhands, overlay
from toolchains.svg.document import Element, name_of

Styles = dict[Element, Style]
Variables = dict[str, str]

PAINTING = {
    "fill": "black",
    "fill-opacity": "1",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "stroke-dasharray": "none",
    "color": "black",
    "font-size": "16",
    "visibility": "visible",
}
_TYPE = {
    "font-family": "serif",
    "font-weight": "normal",
    "font-style": "normal",
    "text-anchor": "start",
}
INITIAL: Style = {name: Declaration(value) for name, value in (PAINTING | _TYPE).items()}
"""The inherited properties that anything here reads."""
GEOMETRY = {
    "rect": ("x", "y", "width", "height", "rx", "ry"),
    "image": ("x", "y", "width", "height"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    "path": ("d",),
}
"""The attributes that CSS can set too."""

_ANY_GEOMETRY = set(itertools.chain(*GEOMETRY.values()))
_COLOURED = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")


class Cascade:
    def __init__(self, root: Element, check_time: Callable[[], None] | None = None) -> None:
        """A few selectors or variables can take years. `check_time` may raise, to end that."""
        self._root, self._check_time = root, check_time or (lambda: None)
        self._wrapper = _watched(check_time) if check_time else cssselect2.ElementWrapper
        self._inline = functools.cache(lambda css: Css(css).inline())  # editors repeat long ones
        self._html = set(root.iterfind(".//{*}foreignObject//*"))
        self._winners: Styles = {}
        self._matcher = self._matching(
            rule
            for sheet in root.iter("{*}style")
            if sheet.get("type", "text/css") == "text/css" and applies(sheet.get("media", "all"))
            for rule in Css("".join(sheet.itertext()), sheet).rules()
        )

    def winners(self, element: Element) -> Style:
        """The strongest CSS for each property and variable, as it is written."""
        if element not in self._winners:
            style = _in_attributes(element)
            for matcher in [self._html_defaults] * (element in self._html) + [self._matcher]:
                matches = matcher.match(self._wrappers[element]) if matcher.order else ()
                for *_, pseudo_element, ruled in matches:
                    overlay(style, {} if pseudo_element else ruled)
            overlay(style, self._inline(element.get("style", "")))
            self._winners[element] = style
        return self._winners[element]

    def resolve(self, element: Element, inherited: Variables) -> tuple[Style, Variables]:
        """Its CSS in plain values, and the variables that it hands down.

        A value that turns out to be invalid is empty. It still hides the weaker ones.
        """
        winners, variables, style = self.winners(element), inherited, Style()
        if own := {name: it.value for name, it in winners.items() if name.startswith("--")}:
            known = inherited | own
            variables = inherited | {k: self._substituted(v, known) for k, v in own.items()}
        for name, it in winners.items():
            if not name.startswith("--"):
                value = values.plain(self._substituted(it.value, variables))
                value = value if values.is_valid(name, value) else ""
                style.update(longhands(name, it._replace(value=value, element=element)))
        return style, variables

    def is_shared(self, rule: Rule) -> bool:
        """Whether it matches several elements."""
        matches = (w for w in self._wrappers.values() if any(s.test(w) for s in rule.compiled))
        return len(list(itertools.islice(matches, 2))) > 1

    def _substituted(self, value: str, variables: Variables) -> str:
        return values.substituted(value, variables, self._check_time) or ""

    def _matching(self, rules: Iterable[tuple[Rule, Style]]) -> cssselect2.Matcher:
        matcher = cssselect2.Matcher()
        for rule, style in rules:
            self._check_time()
            for selector in rule.compiled:
                matcher.add_selector(selector, style)
        return matcher

    @functools.cached_property
    def _html_defaults(self) -> cssselect2.Matcher:
        return self._matching(_html_rules())

    @functools.cached_property
    def _wrappers(self) -> dict[Element, Any]:
        wrappers = self._wrapper.from_xml_root(self._root).iter_subtree()
        return {each.etree_element: each for each in wrappers}


def declared(element: Element, css: Style) -> Style:
    """Its attributes, with its resolved CSS laid over them."""
    if not (kind := name_of(element)):
        return css
    style = {
        name: Declaration(value.strip(), element=element, origin=name)
        for name, value in element.items()
    }
    settable = GEOMETRY.get(kind, ())
    return style | {k: it for k, it in css.items() if k in settable or k not in _ANY_GEOMETRY}


def computed(element: Element, css: Style, parent: Style) -> Style:
    """With what it inherits."""
    style = {name: parent[name] for name in INITIAL}
    for name, it in declared(element, css).items():
        if it.value not in ("", "inherit"):
            style[name] = it
        elif it.value and name in parent:
            style[name] = parent[name]
    return style


def _in_attributes(element: Element) -> Style:
    """Those that a plain renderer would misread, and the old ones of HTML's <font>."""
    if str(element.tag).endswith("}font"):
        names = {"color": "color", "face": "font-family"}
        return {names[k]: Declaration(v, origin=k) for k, v in element.items() if k in names}
    return {
        name: Declaration(value.strip(), origin=name)
        for name, value in element.items()
        if (name in _COLOURED or value.startswith(("var(", "calc(")))
        and not values.is_plain(name, value.strip())
    }


@functools.cache
def _html_rules() -> list[tuple[Rule, Style]]:
    return list(Css(resources.files(__package__).joinpath("html.css").read_text("utf-8")).rules())


def _watched(check_time: Callable[[], None]) -> Any:
    """cssselect2 cannot be interrupted, but all that it does reads its wrappers of elements."""
    reads = itertools.count()

    class Watched(cssselect2.ElementWrapper):  # type: ignore[misc]
        def __getattribute__(self, name: str) -> Any:
            if not next(reads) % 100:
                check_time()
            return object.__getattribute__(self, name)

    return Watched
