"""Inside a worker: makes an SVG carry its fonts, so that its text looks the same elsewhere."""

import itertools
import re

from lxml import etree

from toolchains.print_layout import fonts
from toolchains.print_layout.subsets import font_faces
from toolchains.svg.document import NAMESPACE, Element, elements

_WEIGHT = re.compile(r"\bfont(?:-weight)?\s*[:=][^;}=]*?\b(bold|light|[1-9]00\b(?!p))")
_SLANTED = re.compile(r"italic|oblique")
_WEIGHTS = {"bold": 700, "light": 300}


def embed_fonts(root: Element) -> None:
    """For a mended tree, where each family is named in quotes and is installed.

    The cascade is not worked out: each family gets all the letters, in each style that is named.
    """
    letters = "".join(word for text in elements(root, "text") for word in text.itertext())
    if not letters.strip():
        return
    css = _styling(root)
    families = [name for name in fonts.files() if f"'{name}'" in css]
    fallbacks = list({fonts.best_for(letters, name) for name in families} - set(families))
    for name in families:
        _rename(root, f"'{name}'", ", ".join(f"'{each}'" for each in [name, *fallbacks]))
    weights = {400, *(int(_WEIGHTS.get(each, each)) for each in _WEIGHT.findall(css))}
    slants = [False, True] if _SLANTED.search(css) else [False]
    paths = (
        fonts.face(*each)
        for each in itertools.product(families + fallbacks, sorted(weights), slants)
    )
    sheet = etree.Element(f"{{{NAMESPACE}}}style")
    sheet.text = font_faces(dict.fromkeys(paths, letters))
    root.insert(0, sheet)


def _styling(root: Element) -> str:
    attributes = (f"{name}={value}" for each in elements(root) for name, value in each.items())
    return ";".join(each for each in attributes if each.startswith(("font", "style")))


def _rename(root: Element, old: str, new: str) -> None:
    for element in elements(root):
        for name in {"font-family", "style"} & set(element.keys()):
            element.set(name, element.attrib[name].replace(old, new))
