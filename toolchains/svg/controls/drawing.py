"""An SVG's cascade: where the value that an element shows is written."""

import functools
import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from xml.etree import ElementTree

import cssselect2  # type: ignore[import-untyped]

from toolchains.editing.control import Edits, Place, plain
from toolchains.editing.spans import Span
from toolchains.editing.values import NUMBER
from toolchains.svg.browser import values as css
from toolchains.svg.browser.media import applies, is_in_force
from toolchains.svg.coordinates import PIXELS_IN
from toolchains.svg.literals import elements
from toolchains.svg.literals.elements import Element

_LENGTH = re.compile(rf"\s*({NUMBER})(%|[a-z]*)\s*")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)")


@dataclass(frozen=True)
class Written:
    span: Span
    text: str
    shared: bool = False

    def part(self, start: int, end: int) -> "Written":
        span = Span(self.span.start + start, self.span.start + end)
        return Written(span, self.text[start:end], self.shared)

    @property
    def length(self) -> tuple[float, str] | None:
        """Its number and its unit, if that is all it has."""
        found = _LENGTH.fullmatch(self.text)
        return (float(found[1]), found[2]) if found else None

    @property
    def pixels(self) -> float | None:
        amount, unit = self.length or (0, "?")
        return amount * PIXELS_IN[unit] if unit in PIXELS_IN else None


class Drawing:
    def __init__(self, program: str) -> None:
        self.program, self.elements = program, elements.read(program)
        self.root = self.elements[0]

    def lineage(self, element: Element) -> list[Element]:
        """Itself, then its ancestors."""
        line = [element]
        while (parent := line[-1].parent) is not None:
            line.append(self.elements[parent])
        return line

    def children(self, parent: Element) -> list[Element]:
        return [e for e in self.elements[1:] if self.elements[e.parent or 0] is parent]

    def linked(self, element: Element) -> Element | None:
        links = (self.text(element, name) for name in element.attributes if name.endswith("href"))
        return self.named(next(links, ""))

    def named(self, reference: str) -> Element | None:
        found = re.search(r"#([^\s)'\"]+)", html.unescape(reference))
        return found and next((e for e in self.elements if self.text(e, "id") == found[1]), None)

    def attribute(self, element: Element, name: str) -> Written | None:
        return self._written(element.attributes[name]) if name in element.attributes else None

    def text(self, element: Element, name: str) -> str:
        written = self.attribute(element, name)
        return written.text if written else ""

    def declared(self, element: Element, name: str) -> Written | None:
        """On the element itself: by its style, else by a rule, else by an attribute."""
        ruled = [(rule[name], shared) for rule, shared in self._rules(element) if name in rule]
        own = [(element.style[name], False)] if name in element.style else []
        attribute = [(element.attributes[name], False)] if name in element.attributes else []
        styled = [*own, *reversed(ruled)]
        found = [e for e in styled if css.is_valid(name, self._written(*e).text)] + attribute
        found.sort(key=lambda each: not self._is_important(each[0]))
        return self._written(*found[0]) if found else None

    def inherited(self, lineage: list[Element], name: str) -> Written | None:
        for element in lineage:
            if (found := self.declared(element, name)) and found.text != "inherit":
                shared = found.shared or (element is not lineage[0] and element.tag != "text")
                return Written(found.span, found.text, shared)
        return None

    def computed(self, written: Written, lineage: list[Element]) -> str:
        """Without variables, and with any colour in sRGB."""
        names = set(_VARIABLE.findall(self.program)) if "var(" in written.text else ()
        variables = {name: it.text for name in names if (it := self.inherited(lineage, name))}
        return css.plain(css.substituted(written.text, variables) or "")

    def place(self, written: Written | None, element: Element, name: str) -> Place:
        """For text that needs no escaping. What is not written yet becomes an attribute."""
        if not written:
            return Place(lambda text: self.added(element, {name: text}))
        span = written.span
        return Place(lambda text: {span: text}, span.line_in(self.program), written.shared)

    def length_place(self, written: Written | None, element: Element, name: str) -> Place:
        unit = written.length[1] if written and written.length else ""
        return self.place(written, element, name).through(lambda value: plain(value) + unit)

    def overriding(self, element: Element, values: Mapping[str, str]) -> Edits:
        """Changes this element alone, whatever it shares with others."""
        edits, attributes, styles = Edits(), {}, ""
        for name, text in values.items():
            if not (written := self.declared(element, name)):
                attributes[name] = text
            elif written.shared:
                styles += f"{name}:{text}{' !important' * self._is_important(written.span)};"
            else:
                edits[written.span] = text
        if styles and (style := element.attributes.get("style")):
            edits[Span(style.start, style.start)] = styles
        elif styles:
            attributes["style"] = styles
        return edits | self.added(element, attributes)

    def added(self, element: Element, values: Mapping[str, str]) -> Edits:
        quote = "'" if self.program[element.insert_at.start - 1] == "'" else '"'
        return {element.insert_at: "".join(f" {k}={quote}{v}{quote}" for k, v in values.items())}

    def _is_important(self, value: Span) -> bool:
        return self.program[value.end : value.end + 20].lstrip().startswith("!")

    def _written(self, span: Span, shared: bool = False) -> Written:
        text = self.program[span.start : span.end]
        start = span.start + len(text) - len(text.lstrip())
        return Written(Span(start, start + len(text.strip())), text.strip(), shared)

    def _rules(self, element: Element) -> Iterator[tuple[Mapping[str, Span], bool]]:
        """The weakest first, each with whether it may apply to others too."""
        if any(each.rules for each in self._sheets):
            matcher, wrappers = self._matching
            for *_, pseudo_element, (declared, selector) in matcher.match(wrappers[element.span]):
                if not pseudo_element:
                    matches = filter(selector.test, wrappers.values())
                    yield declared, bool(next(matches) and next(matches, None))

    @functools.cached_property
    def _sheets(self) -> list[Element]:
        sheets = (each for each in self.elements if each.tag == "style")
        return [each for each in sheets if applies(self.text(each, "media") or "all")]

    @functools.cached_property
    def _matching(self) -> tuple[cssselect2.Matcher, dict[Span, cssselect2.ElementWrapper]]:
        nodes: list[ElementTree.Element] = []
        for each in self.elements:
            given = {name: self.program[s.start : s.end] for name, s in each.attributes.items()}
            nodes.append(ElementTree.Element(each.tag, given))
            if each.parent is not None:
                nodes[each.parent].append(nodes[-1])
        matcher = cssselect2.Matcher()
        for rule in (rule for sheet in self._sheets for rule in sheet.rules):
            if not all(map(is_in_force, rule.within)):
                continue
            try:
                selectors = cssselect2.compile_selector_list(html.unescape(rule.selector))
                (either,) = cssselect2.compile_selector_list(f":is({html.unescape(rule.selector)})")
            except cssselect2.SelectorError:
                continue
            for selector in selectors:
                matcher.add_selector(selector, (rule.declarations, either))
        wrappers = cssselect2.ElementWrapper.from_xml_root(nodes[0]).iter_subtree()
        return matcher, dict(zip((each.span for each in self.elements), wrappers, strict=True))
