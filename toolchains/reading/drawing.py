"""Inside a worker: a vector figure as an SVG program, with its own shapes and live text."""

import base64
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from lxml import etree
from PIL import Image
from pypdfium2 import raw

from toolchains.base import Result
from toolchains.boxes import Box, area, encloses, extent, shared
from toolchains.rasters import as_png
from toolchains.reading import outlines, typefaces
from toolchains.reading.marks import Label, Letter, Marks, Paint, Path, Shape
from toolchains.reading.pages import open_page
from toolchains.reading.pdf import marks_of
from toolchains.svg.document import NAMESPACE, Element, parse

_MOSTLY = 0.5
_HATCHES = {"/": "M0 6L6 0", "\\": "M0 0L6 6", "|": "M3 0V6", "-": "M0 3H6"}
_HATCHES |= {"x": "M0 6L6 0M0 0L6 6", "+": "M3 0V6M0 3H6"}


def as_program(svg: bytes) -> Result:
    """An SVG is one already. It is only written again if it is not in UTF-8."""
    try:
        text = svg.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = etree.tostring(parse(svg), encoding="unicode")
    return Result(artifacts={"svg": text.replace("\r\n", "\n").encode()})


def as_svg(pdf: bytes, number: int, region: Box | None) -> Result:
    """Nothing, for a figure that is only a bitmap."""
    marks = marks_of(page := open_page(pdf, number), region)
    whole = (0, 0, *marks.size)
    seen = [(each, shared(each.box, each.clip or whole)) for each in marks.pictures]
    pictures = [(each.order, box) for each, part in seen if part and (box := shared(part, whole))]
    is_bitmap = sum(area(box) for _, box in pictures) > _MOSTLY * area(whole)
    if is_bitmap or not (marks.shapes or marks.labels):
        return Result()
    sheet = _Sheet(marks, on_paper=region is not None)
    drawn = [(each.order, sheet.shape(each)) for each in marks.shapes]
    drawn += [(each.lead.order, part) for each in marks.labels for part in sheet.label(each)]
    if pictures:
        _hide_all_but_pictures(page)
        bare = marks_of(page, region)
        drawn += [(order, _image(bare, box)) for order, box in pictures]
    sheet.root.extend(element for _, element in sorted(drawn, key=lambda each: each[0]))
    return Result(artifacts={"svg": sheet.written().encode()})


class _Sheet:
    def __init__(self, marks: Marks, on_paper: bool) -> None:
        self._marks, (width, height) = marks, map(_number, marks.size)
        size = {"width": f"{width}pt", "height": f"{height}pt", "viewBox": f"0 0 {width} {height}"}
        self.root = etree.Element("svg", {"xmlns": NAMESPACE, **size})
        self._definitions = etree.SubElement(self.root, "defs")
        self._ids: dict[object, str] = {}
        self._starts = sorted(each.letters[0].origin[0] for each in marks.labels)
        if on_paper:
            self.root.append(_element("rect", width=width, height=height, fill="#ffffff"))

    def written(self) -> str:
        """One element to a line."""
        if not len(self._definitions):
            self.root.remove(self._definitions)
        for parent in (self.root, self._definitions):
            parent.text = "\n"
            for child in parent:
                child.tail = "\n"
        return etree.tostring(self.root, encoding="unicode") + "\n"

    def shape(self, shape: Shape) -> Element:
        element = _outline(shape.paths)
        element.attrib.update(_painted(shape.paint))
        if shape.paint.hatch:
            element.set("fill", self._hatch(shape.paint))
        if (clip := shape.clip) and not encloses(clip, shape.box, 0.5):
            element.set("clip-path", self._defined(clip, _element("clipPath"), _rectangle(clip)))
        return element

    def label(self, label: Label) -> Iterator[Element]:
        """A letter that the file does not name keeps its looks, as a small picture."""
        runs = itertools.groupby(label.letters, _is_unnamed)
        for is_unnamed, run in runs:
            part = Label("", tuple(run))
            yield _image(self._marks, part.box) if is_unnamed else self._text(part)

    def _text(self, label: Label) -> Element:
        letters, lead = label.letters, label.lead
        start = lead.offset_of(letters[0].origin)[0]
        end = lead.offset_of(letters[-1].origin)[0] + letters[-1].advance
        # A font that stands in has another width, so a label is held by its middle, unless it is
        # one of several lines that begin together.
        x = letters[0].origin[0]
        is_flush = np.diff(np.searchsorted(self._starts, [x - 0.05, x + 0.05]))[0] > 1
        along, turn = start if is_flush else (start + end) / 2, math.radians(lead.angle)
        x, y = lead.origin[0] + along * math.cos(turn), lead.origin[1] - along * math.sin(turn)
        text = _element("text", x=x, y=y, **_type(lead))
        if not is_flush:
            text.set("text-anchor", "middle")
        if lead.angle:
            text.set("transform", f"rotate({_number(-lead.angle)} {_number(x)} {_number(y)})")
        _spell(text, letters, lead)
        return text

    def _hatch(self, paint: Paint) -> str:
        pattern = _element("pattern", width=6, height=6, patternUnits="userSpaceOnUse")
        ground = _element("rect", width=6, height=6, fill=paint.fill or "none")
        path = _HATCHES.get(paint.hatch[0], _HATCHES["x"])
        lines = _element("path", d=path, stroke=paint.stroke or "#000000", stroke_width=0.5)
        return self._defined((paint.hatch, paint.fill, paint.stroke), pattern, ground, lines)

    def _defined(self, key: object, definition: Element, *children: Element) -> str:
        if key not in self._ids:
            self._ids[key] = f"{definition.tag!s}{len(self._ids) + 1}"
            definition.set("id", self._ids[key])
            definition.extend(children)
            self._definitions.append(definition)
        return f"url(#{self._ids[key]})"


def _is_unnamed(letter: Letter) -> bool:
    is_piece = "cmex" in letter.font.family.lower()  # of one of TeX's large brackets
    return letter.text == outlines.UNKNOWN or not letter.exact or is_piece


def _spell(text: Element, letters: Sequence[Letter], lead: Letter) -> None:
    """Letters in another font or at another height go in a span."""
    gaps = (a.offset_of(b.origin)[0] - a.advance for a, b in itertools.pairwise(letters))
    spaces = ["", *(" " if gap > 0.15 * lead.size else "" for gap in gaps)]
    spaced = zip(letters, spaces, strict=True)

    def looks(each: tuple[Letter, str]) -> tuple[dict[str, object], float]:
        own = {k: v for k, v in _type(each[0], lead).items() if _type(lead, lead).get(k) != v}
        return own, round(lead.offset_of(each[0].origin)[1], 1)

    height = 0.0
    for (own, above), run in itertools.groupby(spaced, looks):
        words = "".join(space + letter.text for letter, space in run).replace("  ", " ")
        own |= {"dy": height - above} if abs(above - height) > 0.1 * lead.size else {}
        height = above if "dy" in own else height
        if own:
            text.append(_element("tspan", **own))
            text[-1].text = words
        elif len(text):
            text[-1].tail = (text[-1].tail or "") + words
        else:
            text.text = (text.text or "") + words


def _type(letter: Letter, parent: Letter | None = None) -> dict[str, object]:
    """A span must also say where it is plainer than its `parent`."""
    font = letter.font
    found: dict[str, object] = {
        "font_family": f"{typefaces.nearest(font.family)}, {typefaces.generic(font.family)}",
        "font_size": round(letter.size, 1),
        "fill": letter.colour,
    }
    if font.bold or parent:
        found["font_weight"] = "bold" if font.bold else "normal"
    if font.italic or parent:
        found["font_style"] = "italic" if font.italic else "normal"
    return found


def _outline(paths: Sequence[Path]) -> Element:
    """As a rectangle, a circle or a line where it is one, since those have handles."""
    path, (left, top, right, bottom) = paths[0], paths[0].box
    corners = {(round(x, 2), round(y, 2)) for x, y in path.corners}
    if len(paths) == 1 and path.verbs == "L":
        (x1, y1), (x2, y2) = path.nodes
        return _element("line", x1=x1, y1=y1, x2=x2, y2=y2)
    if len(paths) == 1 and path.closed and "C" not in path.verbs:
        steps = itertools.pairwise(path.corners)
        is_upright = all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.01 for a, b in steps)
        if is_upright and len(corners) == 4:
            return _rectangle(path.box)
    is_square = math.isclose(right - left, bottom - top, rel_tol=0.01)
    if len(paths) == 1 and is_square and path.verbs.count("C") >= 4:
        x, y, radius = (left + right) / 2, (top + bottom) / 2, (right - left) / 2
        if np.allclose(np.hypot(*(path.outline - (x, y)).T), radius, rtol=0.01):
            return _element("circle", cx=x, cy=y, r=radius)
    return _element("path", d="".join(map(_commands, paths)))


def _commands(path: Path) -> str:
    nodes = (f"{_number(x)} {_number(y)}" for x, y in path.nodes)
    steps = (
        verb + " ".join(itertools.islice(nodes, 3 if verb == "C" else 1))
        for verb in f"M{path.verbs}"
    )
    return "".join(steps) + "Z" * path.closed


def _painted(paint: Paint) -> dict[str, str]:
    """Without what is SVG's default."""
    given = {
        "fill-opacity": (_number(paint.fill_opacity), "1"),
        "fill-rule": ("evenodd" if paint.even_odd else "", ""),
    }
    if paint.stroke:
        given |= {
            "stroke": (paint.stroke, ""),
            "stroke-width": (_number(paint.width or 0.25), "1"),  # a PDF's 0 is a hairline
            "stroke-opacity": (_number(paint.stroke_opacity), "1"),
            "stroke-dasharray": (" ".join(map(_number, paint.dashes)), ""),
            "stroke-linecap": (paint.cap, "butt"),
            "stroke-linejoin": (paint.join, "miter"),
        }
    return {"fill": paint.fill or "none"} | {k: v for k, (v, usual) in given.items() if v != usual}


def _hide_all_but_pictures(page: Any) -> None:
    """Or the words over a photograph would also be in its pixels."""
    for each in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(each, False)


def _image(marks: Marks, box: Box) -> Element:
    png = base64.b64encode(as_png(Image.fromarray(marks.look(box)))).decode()
    image = _rectangle(box, "image")
    image.attrib.update({"preserveAspectRatio": "none", "href": f"data:image/png;base64,{png}"})
    return image


def _rectangle(box: Box, tag: str = "rect") -> Element:
    width, height = extent(box)
    return _element(tag, x=box[0], y=box[1], width=width, height=height)


def _element(tag: str, **attributes: object) -> Element:
    written = {
        name.replace("_", "-"): _number(value) if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    return etree.Element(tag, written)


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}"
