"""A diagram's boxes and arrows as its own tool records them, or as `NAME.truth.json` labels them.

That file has `boxes`, from a name to a point on the box in the 1,024-pixel render, and `arrows`,
pairs of names. None of this uses PairCoder's reading of a diagram.
"""

import base64
import json
import math
import re
import zlib
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from lxml import etree

from toolchains.boxes import area, extent, holds, union


class Truth(NamedTuple):
    source: str
    boxes: dict
    """From a name to a box in pixels."""
    arrows: list
    captions: dict = {}  # noqa: RUF012
    """The words of those whose label is not inside them."""


def truth_of(path, survey):
    root = etree.parse(path, etree.XMLParser(huge_tree=True)).getroot()
    if (labels := path.with_suffix(".truth.json")).exists():
        given, drawn = (
            json.loads(labels.read_text()),
            [e["box"] for e in survey["tags"] if not is_line(e)],
        )
        boxes = {
            name: min(
                (each for each in drawn if holds(each, point) and min(extent(each)) > 4), key=area
            )
            for name, point in given["boxes"].items()
        }
        return Truth("model-labelled", boxes, given["arrows"], given.get("captions", {}))
    found = (read(root, survey) for read in (_drawio, _excalidraw, _groups))
    return next((each for each in found if each and each.arrows), None)


def is_line(tag):
    """A stroke that ends far from where it begins."""
    apart = tag["points"] and math.dist(tag["points"][0], tag["points"][-1])
    return bool(tag["stroked"] and apart and apart > 0.3 * max(extent(tag["box"])))


def _groups(root, survey):
    """Graphviz has titles, Mermaid ids, and PlantUML data attributes."""
    tags, drawn = list(root.iter(etree.Element)), {e["ordinal"]: e["box"] for e in survey["tags"]}
    ordinals, boxes, arrows = {tag: at for at, tag in enumerate(tags)}, {}, []
    for tag in tags:
        kinds, title = tag.get("class", "").split(), tag.findtext("{*}title") or ""
        inside = [drawn[at] for at in map(ordinals.get, tag.iter()) if at in drawn]
        mermaid = re.search(r"(?:flowchart|classId)-(.+)-\d+$", tag.get("id", ""))
        if inside and {"node", "entity"} & {*kinds}:
            name = title or (mermaid[1] if mermaid else tag.get("data-entity") or tag.get("id"))
            boxes[name] = boxes[tag.get("data-uid", name)] = union(inside)
        elif "edge" in kinds and inside:
            arrows.append(re.split("->|--", title))
        elif tag.get("data-entity-1"):
            arrows.append([tag.get("data-entity-1"), tag.get("data-entity-2")])
        elif inside and (ends := re.search(r"(?:^|-)(?:L|id)([-_].+[-_])\d+$", tag.get("id", ""))):
            arrows.append(ends[1])
    named = {f"{mark}{a}{mark}{b}{mark}": [a, b] for a in boxes for b in boxes for mark in "-_"}
    arrows = [named.get(each, [None, None]) if isinstance(each, str) else each for each in arrows]
    arrows = [[e if e in boxes or not e else e.rpartition(":")[0] for e in ends] for ends in arrows]
    used = {each for ends in arrows for each in ends}
    kept = {box: name for name, box in sorted(boxes.items(), key=lambda each: each[0] in used)}
    return Truth("its tags", {name: box for box, name in kept.items()}, list(filter(any, arrows)))


def _drawio(root, survey):
    if "mxfile" not in root.get("content", ""):
        return None
    page = etree.fromstring(root.get("content")).find("diagram")
    if not len(page):
        page = etree.fromstring(unquote(zlib.decompress(base64.b64decode(page.text), -15)))
    cells = {each.get("id") or each.getparent().get("id"): each for each in page.iter("mxCell")}

    def corner(cell):
        shape = None if cell is None else cell.find("mxGeometry")
        own = [0, 0] if shape is None else [float(shape.get(side, 0)) for side in "xy"]
        return np.array(own) if shape is None else own + corner(cells.get(cell.get("parent")))

    boxes, captions = {}, {}
    arrows = [[e.get("source"), e.get("target")] for e in cells.values() if e.get("edge")]
    for name, cell in cells.items():
        style, shape = cell.get("style", ""), cell.find("mxGeometry")
        is_box = not (re.match("text|edgeLabel|group", style) or "rotation=" in style)
        is_box &= "strokeColor=none" not in style or any(name in ends for ends in arrows)
        if cell.get("vertex") and is_box and shape.get("width") and not shape.get("relative"):
            size = [float(shape.get(side, 0)) for side in ("width", "height")]
            boxes[name] = (*corner(cell), *(corner(cell) + size))
            if (
                "verticalLabelPosition=bottom" in style
                or "shape=image" in style
                or "image;" in style
            ):
                captions[name] = re.sub("<[^>]*>|&nbsp;", "", cell.get("value", ""))
    return Truth("its model", _placed(boxes, survey), arrows, captions)


def _excalidraw(root, survey):
    payload = re.search(r"payload-start -->\s*([^<]+)", etree.tostring(root, encoding="unicode"))
    if not payload:
        return None
    packed = json.loads(base64.b64decode(payload[1]).decode("latin-1"))["encoded"]
    scene = json.loads(zlib.decompress(packed.encode("latin-1")))["elements"]
    scene = [each for each in scene if not each.get("isDeleted")]
    boxes = {
        e["id"]: (e["x"], e["y"], e["x"] + e["width"], e["y"] + e["height"])
        for e in scene
        if e["type"] in ("rectangle", "ellipse", "diamond", "image") and not e["angle"]
    }
    ends = ([e.get(f"{end}Binding") or {} for end in ("start", "end")] for e in scene)
    arrows = [[each.get("elementId") for each in pair] for pair in ends if any(pair)]
    return Truth("its model", _placed(boxes, survey), arrows)


def _placed(boxes, survey):
    """A model's origin is the one that puts most of its boxes on a shape of their size."""
    scaled = {name: np.multiply(box, survey["scale"]) for name, box in boxes.items()}
    offsets = [each["box"] - box for box in scaled.values() for each in survey["tags"]]
    fits = np.array([each for each in offsets if np.abs(each[:2] - each[2:]).max() < 3])
    origin = max(fits, key=lambda each: (np.abs(fits - each).max(axis=1) < 3).sum())
    return {name: tuple(box + origin) for name, box in scaled.items()}
