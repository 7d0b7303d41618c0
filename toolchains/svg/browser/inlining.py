"""Gives each element its own plain CSS. resvg knows few selectors, and no variables."""

import copy

from lxml import etree

from toolchains.svg import document
from toolchains.svg.browser.cascade import Cascade, Styles, Variables
from toolchains.svg.document import HREFS, Element, name_of

_MOST_COPIED = 100_000  # `use` can multiply a small file without end


class Inliner:
    """Empties the style sheets. Variables pass through `use`, whose content then needs a copy."""

    def __init__(self, root: Element) -> None:
        self._root, self._cascade, self._copied = root, Cascade(root), 0
        self._by_id = document.ById(root)
        self._originals = {each: each for each in root.iter(etree.Element)}
        # Selectors must see the tree before it changes.
        self._winners = {each: self._cascade.winners(each) for each in self._originals}
        for sheet in list(root.iter("{*}style")):
            sheet.clear(keep_tail=True)
        self.styles: Styles = {}
        self._visit(root, {}, ())

    def _visit(self, element: Element, variables: Variables, via: tuple[Element, ...]) -> None:
        style, variables = self._cascade.resolve(self._originals[element], variables)
        for name, it in style.items():
            if name in element.attrib and (not it.value or "var(" in element.attrib[name]):
                del element.attrib[name]
        self.styles[element] = {name: it for name, it in style.items() if it.value}
        if variables and name_of(element) == "use":
            self._copy_content(element, variables, via)
        for child in list(element.iterchildren(etree.Element)):
            if child in self._originals:
                self._visit(child, variables, via)

    def _copy_content(self, use: Element, variables: Variables, via: tuple[Element, ...]) -> None:
        content = self._by_id.linked(use)
        if content is None or content in via or self._copied > _MOST_COPIED:
            return
        parts = list(content.iter(etree.Element))
        written = (it.value for each in parts for it in self._winners.get(each, {}).values())
        if not ("var(" in "".join(written) or document.elements(content, "use")):
            return
        twin = copy.deepcopy(content)
        for part, twin_part in zip(parts, twin.iter(etree.Element), strict=True):
            self._originals[twin_part] = part
            twin_part.attrib.pop("id", "")
        self._copied += len(parts)
        twin.set("id", f"used-{self._copied}")
        use.attrib.update(dict.fromkeys(HREFS, f"#used-{self._copied}"))
        defs = document.new("defs", self._root)
        defs.append(twin)
        self.styles[defs] = {}
        self._visit(twin, variables, (*via, content))
