"""Inside a worker: a PDF's pages as lines of text and ink."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pypdfium2
from pypdfium2 import raw

from paircoder.figures.documents import Contents
from paircoder.figures.documents.captions import Line, Typesetting, blocks_of
from paircoder.figures.documents.regions import Ink, Page, figures_on
from toolchains import Result
from toolchains.boxes import Box, union

_NEIGHBOURS = 4  # pages on either side, from which the margins and the body's type are learnt
_PAPER = 248  # anything darker is ink
_LONGEST_SIDE = 5000  # in points, and so in pixels
_FINE = 100  # PDFium converts places to whole pixels, so it is given small ones


def survey(pdf: bytes, only: int | None) -> Result:
    try:
        document = pypdfium2.PdfDocument(pdf)
        sizes = tuple(document.get_page_size(index) for index in range(len(document)))
        numbers = [
            number
            for number, size in enumerate(sizes, 1)
            if max(size) < _LONGEST_SIDE and (only is None or abs(number - only) <= _NEIGHBOURS)
        ]
        lines = {number: _lines(document[number - 1]) for number in numbers}
        typesetting = Typesetting.of([line for each in lines.values() for line in each])
        blocks = {number: blocks_of(each, typesetting) for number, each in lines.items()}
        pages = [
            Page(number, lines[number], each, _ink(document[number - 1]))
            for number, each in blocks.items()
            if any(block.label for block in each)
        ]
    except pypdfium2.PdfiumError as error:
        return Result.failure(str(error))
    figures = tuple(each for each in figures_on(pages) if only in (None, each.page))
    contents = Contents(sizes=sizes, figures=figures)
    return Result(artifacts={"json": contents.model_dump_json().encode()})


def _ink(page: pypdfium2.PdfPage) -> Ink:
    """One pixel to a point. Objects' own boxes would count what is clipped away, or white."""
    bitmap = page.render(draw_annots=False, may_draw_forms=False, grayscale=True)
    grey = bitmap.to_numpy().reshape(bitmap.height, bitmap.width)
    return np.asarray(grey < min(_PAPER, int(np.median(grey[:, 0])) - 6))


def _lines(page: pypdfium2.PdfPage) -> list[Line]:
    """Not PDFium's own, in which two captions side by side are one, and a turned page has none."""
    lines: list[Line] = []
    for word in _words(page):
        if lines and _follows(last := lines[-1], word):
            box = union([last.box, word.box])
            lines[-1] = replace(last, text=f"{last.text} {word.text}", box=box)
        else:
            lines.append(word)
    return lines


def _follows(line: Line, word: Line) -> bool:
    size = min(line.size, word.size)
    is_level = line.box[1] < (word.box[1] + word.box[3]) / 2 < line.box[3]
    return is_level and -size < word.box[0] - line.box[2] < 1.4 * size


def _words(page: pypdfium2.PdfPage) -> Iterator[Line]:
    text = page.get_textpage()
    letters = "".join(chr(raw.FPDFText_GetUnicode(text, at)) for at in range(text.count_chars()))
    count = raw.FPDFPage_CountObjects(page)
    own = {_address(raw.FPDFPage_GetObject(page, at)) for at in range(count)}
    size = round(page.get_width() * _FINE), round(page.get_height() * _FINE)
    view = pypdfium2.PdfPosConv(page, (0, 0, *size, 0))

    def shown(left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = view.to_bitmap(left, bottom), view.to_bitmap(right, top)
        return min(x0, x1) / _FINE, min(y0, y1) / _FINE, max(x0, x1) / _FINE, max(y0, y1) / _FINE

    # PDFium marks the hyphen at a line's end with \x02, and puts no break after it.
    for found in re.finditer(r"[^\s\x02]+\x02?", letters):
        start, end = found.start(), found.end() - 1
        first, last = (shown(*text.get_charbox(at, loose=True)) for at in (start, end))
        is_placed = _address(raw.FPDFText_GetTextObject(text, start)) not in own
        word = found[0].replace("\x02", "-")
        yield Line(word, union([first, last]), first[3] - first[1], is_placed)


def _address(handle: ctypes.c_void_p) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value
