"""Compares a file with its preview, closely enough to notice one lost label.

Another program draws each, so an edge may lie a pixel away, the page's own too, and thin ink may be
a little heavier.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from . import pages

Box = tuple[float, float, float, float]
"""In shares of the page: left, top, right and bottom."""

FINENESS = 2
"""Pictures to compare are drawn this much finer, to even out anti-aliasing."""
SIDE = 1000 * FINENESS

_REACH = 2
_PLAIN_DIFFERENCE = 14
_CELL, _FEWEST_PIXELS = 10, 5
_PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)


def differences(preview: Image.Image, drawn: Image.Image, *, on_paper: bool = False) -> list[Box]:
    """On paper, white and nothing are the same."""
    if on_paper:
        preview, drawn = on_white(preview), on_white(drawn)
    size = max(1, preview.width // FINENESS), max(1, preview.height // FINENESS)
    first, second = _levels(preview, size), _levels(drawn, size)
    differs = _beyond(first, second) | _beyond(second, first)
    differs[:_REACH] = differs[-_REACH:] = differs[:, :_REACH] = differs[:, -_REACH:] = False
    return [
        (
            max(0, (left - 1) * _CELL / size[0]),
            max(0, (top - 1) * _CELL / size[1]),
            min(1, (right + 1) * _CELL / size[0]),
            min(1, (bottom + 1) * _CELL / size[1]),
        )
        for left, top, right, bottom in _merged(_clusters(differs))
    ]


def pdf_drawn(pdf: bytes, size: tuple[int, int]) -> Image.Image:
    import pypdfium2

    return pages.drawn(pypdfium2.PdfDocument(pdf)[0], size)


def pdf_covered(pdf: bytes, preview: Image.Image, boxes: Sequence[Box]) -> bytes:
    """With those pieces of the preview laid over its page."""
    import pypdfium2

    document = pypdfium2.PdfDocument(pdf)
    page = document[0]
    width, height = page.get_size()
    for (left, top, right, bottom), piece in pieces(preview, boxes):
        image = pypdfium2.PdfImage.new(document)
        image.set_bitmap(pypdfium2.PdfBitmap.from_pil(piece))
        size = pypdfium2.PdfMatrix().scale((right - left) * width, (bottom - top) * height)
        image.set_matrix(size.translate(left * width, (1 - bottom) * height))
        page.insert_obj(image)
    page.gen_content()
    return pages.saved(document)


def pieces(preview: Image.Image, boxes: Sequence[Box]) -> Iterator[tuple[Box, Image.Image]]:
    """Each with its box, moved to whole pixels."""
    width, height = preview.size
    for box in boxes:
        left, top, right, bottom = np.multiply(box, preview.size * 2).round().tolist()
        piece = preview.crop((left, top, right, bottom))
        yield (left / width, top / height, right / width, bottom / height), piece


def on_white(picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")


def embedded(file_format: str, boxes: Sequence[Box]) -> str:
    return (
        f"{file_format.upper()} cannot hold what is {_where(boxes)} as shapes, "
        "so that part is embedded as a picture."
    )


def unlike(file_format: str, boxes: Sequence[Box]) -> str:
    return f"The {file_format.upper()} differs from the preview {_where(boxes)}. Look it over."


def _where(boxes: Sequence[Box]) -> str:
    places = dict.fromkeys(
        _PLACES[int(1.5 * (top + bottom))][int(1.5 * (left + right))]
        for left, top, right, bottom in boxes
    )
    if len(places) > 2 or any((box[2] - box[0]) * (box[3] - box[1]) > 0.5 for box in boxes):
        return "in several places"
    return " and ".join(f"{'in' if each == 'middle' else 'at'} the {each}" for each in places)


def _levels(picture: Image.Image, size: tuple[int, int]) -> NDArray[np.uint8]:
    """Red, green and blue on a white page, and opacity, which tells white from nothing."""
    small = picture.convert("RGBa").resize(size, Image.Resampling.BOX)
    levels = np.array(small.filter(ImageFilter.BoxBlur(0.7)))
    levels[..., :3] += np.minimum(255 - levels[..., 3:], 255 - levels[..., :3])
    return levels


def _beyond(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Where one has a level that the other has nowhere near."""
    low, high = _nearby(other, np.minimum), _nearby(other, np.maximum)
    outside = np.maximum(low, one) - np.minimum(high, one)
    beyond = outside > _PLAIN_DIFFERENCE + (high - low) // 2
    return beyond.view(np.uint32)[..., 0].astype(bool)  # in any of the four channels


def _nearby(levels: NDArray[np.uint8], extreme: Callable[..., Any]) -> NDArray[np.uint8]:
    levels = levels.copy()
    for view in [levels, levels.swapaxes(0, 1)] * _REACH:
        view[1:] = extreme(view[1:], view[:-1])
        view[:-1] = extreme(view[:-1], view[1:])
    return levels


def _clusters(differs: NDArray[np.bool_]) -> Iterator[Box]:
    """In cells. Specks do not count."""
    cells, counts = np.unique(np.argwhere(differs) // _CELL, axis=0, return_counts=True)
    left = dict(zip(map(tuple, cells.tolist()), counts.tolist(), strict=True))
    steps = [(down, across) for down in range(-2, 3) for across in range(-2, 3)]
    while left:
        cluster = [left.popitem()]
        for (row, column), _ in cluster:
            near = ((row + down, column + across) for down, across in steps)
            cluster += [(each, left.pop(each)) for each in near if each in left]
        if sum(count for _, count in cluster) >= _FEWEST_PIXELS:
            rows, columns = zip(*(cell for cell, _ in cluster), strict=True)
            yield min(columns), min(rows), max(columns) + 1, max(rows) + 1


def _merged(boxes: Iterator[Box]) -> list[Box]:
    """Until none comes within the margin of another."""
    apart: list[Box] = []
    for box in boxes:
        while met := [
            each
            for each in apart
            if all(each[i] <= box[i + 2] + 2 and box[i] <= each[i + 2] + 2 for i in (0, 1))
        ]:
            apart = [each for each in apart if each not in met]
            lefts, tops, rights, bottoms = zip(box, *met, strict=True)
            box = min(lefts), min(tops), max(rights), max(bottoms)
        apart.append(box)
    return apart
