"""Trace any picture to an SVG of editable shapes, with no model."""

from dataclasses import dataclass

from PIL import Image

from paircoder.figures.vectorise import colours
from paircoder.figures.vectorise.layers import stack_layers
from paircoder.figures.vectorise.shapes import LayerWriter

__all__ = ["RECIPES", "Recipe", "trace"]

MAX_SIDE = 1024  # Larger pictures are traced from a smaller copy.
MAX_CURVED_LENGTH = 60_000  # Cells of outline. Photographs have more, and get polygons.


@dataclass(frozen=True)
class Recipe:
    """One trade between a clean drawing and a close one."""

    description: str
    max_colours: int
    min_gain: float  # A colour joins the palette if it removes this much mean squared error.
    flatness: int  # A pixel is flat if its neighbours span no more levels than this.
    max_shapes: int
    speck: float  # Patches of fewer pixels than this join their neighbours.
    tolerance: float  # How far an outline may stray, in cells of the tracing grid.


RECIPES = (
    Recipe("flat colours and smooth outlines", 16, 1.0, 12, 400, 3, 1.3),
    Recipe("more colours and finer lines", 24, 0.1, 16, 600, 1.5, 0.9),
    Recipe("soft shading and small details", 40, 0.03, 24, 1000, 1, 0.9),
    Recipe("as much colour and detail as possible", 64, 0.01, 40, 2000, 0.5, 0.8),
)


def trace(picture: Image.Image, recipe: Recipe, max_bytes: int) -> str:
    """Return a standalone SVG, one shape per line, from the back to the front.

    Ever smaller copies are traced until one fits `max_bytes`, which must hold an empty SVG.
    """
    width, height = picture.size
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">\n'
    )
    closing = "</svg>\n"
    side = min(MAX_SIDE, max(picture.size))
    while side:
        svg = (
            opening + "".join(f"  {shape}\n" for shape in _shapes(picture, recipe, side)) + closing
        )
        if len(svg) <= max_bytes:
            return svg
        side //= 2
    return opening + closing


def _shapes(picture: Image.Image, recipe: Recipe, side: int) -> list[str]:
    copy = picture.convert("RGBA")
    copy.thumbnail((side, side), Image.Resampling.HAMMING, reducing_gap=None)
    pixels, flat = colours.read_pixels(copy, recipe.flatness)
    palette = colours.find_palette(pixels, flat, recipe.max_colours, recipe.min_gain)
    grid = colours.paint_by_numbers(pixels, flat, palette)
    rows, columns = grid.shape
    zoom = max(rows, columns) / max(copy.size)
    curves = colours.edge_length(grid) <= MAX_CURVED_LENGTH
    writer = LayerWriter(
        picture.width / columns, picture.height / rows, zoom, recipe.tolerance, curves
    )
    layers = stack_layers(grid, palette, zoom, recipe.speck, recipe.max_shapes)
    return [writer.draw(layer) for layer in layers]
