"""Inside a worker: an SVG as a picture, or as a file to export."""

import re
from functools import partial

from lxml import etree
from PIL import Image

from toolchains.base import Options, Result, Size
from toolchains.print_layout import fonts
from toolchains.rasters import is_pasted, open_png
from toolchains.svg import geometry, painting, paper
from toolchains.svg.browser.mending import mend
from toolchains.svg.document import KEPT, NAMESPACE, Element, elements, parse
from toolchains.svg.export import check_png, export
from toolchains.svg.tracing import Tracer
from toolchains.text import shorten

_LARGEST_JUDGED = 4096  # as any target. A larger picture is only to be looked at, and slow to check
_SIZE_WITHOUT_TARGET = (1024, 1024)
_POSITION = re.compile(r", line \d+, column \d+$")


def draw(source: str | bytes, options: Options) -> Result:
    try:
        root = parse(source)
    except etree.XMLSyntaxError as error:
        reason = _POSITION.sub("", error.msg or "")
        return Result.failure(shorten(f"The XML is not well formed: {reason}"), error.lineno)
    if root.tag not in ("svg", f"{{{NAMESPACE}}}svg"):
        message = f'The outermost element must be <svg xmlns="{NAMESPACE}">.'
        return Result.failure(message, root.sourceline)
    fonts.install(options.fonts)
    tracer = Tracer(source, root) if options.trace else None
    try:
        warnings, styles = mend(root)
        give_viewport(root, options.size)
        size = paper.resize(root, options.paper) if options.paper else options.size
        if options.format != "png":
            made = export(root, styles, options.format)
            return made.model_copy(update={"diagnostics": (*warnings, *made.diagnostics)})
        render = partial(painting.png, size=size or _SIZE_WITHOUT_TARGET)
        png = render(root)
        if options.paper:
            warnings += check_png(root, png, options.paper)
        trace = tracer.trace(png, render, styles) if tracer else None
        has_rasters = _remove_rasters(root, options.keeps_pictures)
        is_judged = max(size or (0,)) <= _LARGEST_JUDGED
        pasted = has_rasters and is_judged and is_pasted(png, render(root))
    except Exception as error:  # the renderers have no error of their own
        return Result.failure(shorten(f"The SVG cannot be drawn: {error}"))
    return Result(diagnostics=tuple(warnings), artifacts={"png": png}, pasted=pasted, trace=trace)


def warm_up() -> None:
    fonts.files()
    Image.preinit()


def give_viewport(root: Element, size: Size | None) -> None:
    """With no size of its own, an SVG fills its window: the target, or else all that it draws."""
    sides = ("width", "height")
    unset = [name for name in sides if root.get(name, "auto").strip().endswith(("%", "auto"))]
    for name in unset:
        root.attrib.pop(name, "")
    if unset and not geometry.view_box(root):
        size = size or open_png(painting.png(root)).size
    elif len(unset) != 1:
        return
    for name in unset:
        root.set(name, str(geometry.size_of(root, size or (0, 0))[sides.index(name)]))


def _remove_rasters(root: Element, but_kept: bool) -> bool:
    rasters = [e for e in elements(root, "image", "feImage") if not (but_kept and e.get(KEPT))]
    for raster in rasters:
        raster.clear()
    return bool(rasters)
