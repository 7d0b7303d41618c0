"""An SVG as a tree."""

import re

from lxml import etree

NAMESPACE = "http://www.w3.org/2000/svg"
Element = etree._Element
HREFS = ("href", "{http://www.w3.org/1999/xlink}href")
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
GROUP = "data-group"
"""Tags with the same value move together. Unlike a `g`, this changes no stacking and no style."""
KEPT = "data-kept"
"""Marks a picture that a person took from the target."""
_URL = re.compile(r"url\(['\" ]*#([^'\" )]+)")


def parse(source: str | bytes) -> Element:
    """A file's bytes say their own encoding. Text is already decoded, whatever it declares."""
    parser = etree.XMLParser(
        encoding="utf-8" if isinstance(source, str) else None,
        resolve_entities="internal",
        huge_tree=True,  # an embedded photograph is one long attribute
    )
    content = source.encode(errors="replace") if isinstance(source, str) else source
    return etree.fromstring(content, parser)


def adopt_namespace(root: Element) -> bool:
    """Whether it had none. Old editors left it out, and so does markup copied from a web page."""
    if is_missing := root.tag == "svg":
        for element in list(root.iter("{}*")):
            element.tag = f"{{{NAMESPACE}}}{element.tag!s}"
    return is_missing


def elements(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*(f"{{{NAMESPACE}}}{name}" for name in names or "*")))


def name_of(element: Element) -> str:
    """A comment has none, nor has an element of another language."""
    namespace, _, name = str(element.tag).partition("}")
    return name if namespace[1:] == NAMESPACE else ""


def urls(value: str) -> list[str]:
    """The ids that a property's value refers to."""
    return _URL.findall(value)


class ById(dict[str, Element]):
    def __init__(self, root: Element) -> None:
        super().__init__((each.attrib["id"], each) for each in reversed(root.findall(".//*[@id]")))

    def linked(self, element: Element) -> Element | None:
        """What its `href` points to."""
        link = next(filter(None, map(element.get, HREFS)), "")
        return self.get(link.strip().removeprefix("#"))


def new(name: str, parent: Element | None = None, **attributes: object) -> Element:
    """An underscore in an attribute's name stands for a hyphen."""
    values = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    element = etree.Element(f"{{{NAMESPACE}}}{name}", values, {None: NAMESPACE})
    if parent is not None:
        parent.append(element)
    return element


def wrap(element: Element, wrapper: Element) -> Element:
    element.addprevious(wrapper)
    wrapper.append(element)
    return wrapper


def clip_content(root: Element, name: str) -> Element:
    """Clips all that it holds to a new `clipPath` with this id, which is still empty."""
    group = new("g", clip_path=f"url(#{name})")
    group.extend(list(root))
    clip = new("clipPath", root, id=name)
    root.append(group)
    return clip


def style_of(element: Element) -> dict[str, str]:
    """For a mended tree, where every style is inline and plain."""
    pairs = (each.partition(":") for each in element.get("style", "").split(";"))
    return {name.strip(): value.strip() for name, colon, value in pairs if colon}


def set_style(element: Element, style: dict[str, str]) -> None:
    if style:
        element.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))
    else:
        element.attrib.pop("style", "")


def own(element: Element, name: str) -> str | None:
    """A property that an element of a mended tree has of itself, and does not inherit."""
    value = style_of(element).get(name, element.get(name))
    return None if value in ("none", "normal") else value
