"""One sheet that shows the first findings up close, for a Navigator."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from paircoder.figures.box import Box
from paircoder.figures.finding import Finding
from paircoder.figures.overlay import draw

MOST_SHOWN = 6
SIDE = 1000
GAP, HEADING = 8, 24
LARGE = 0.35  # of the picture's longer side: such a finding gets a row to itself
HEIGHTS = (70, 130, 290)  # the least, and the most for a small and for a large finding
CONTEXT = 0.03  # of the picture's longer side, around a finding
MOST_ZOOM = 4
PAPER, OFF_PICTURE, MARK = (244, 244, 246), (212, 212, 216), "#e6007e"


def sheet(target: Image.Image, render: Image.Image, findings: Sequence[Finding]) -> Image.Image:
    """As many as fit, numbered as in the list. The boxes must be in these pictures' pixels."""
    page = Image.new("RGB", (SIDE, SIDE), PAPER)
    x = top = bottom = 0
    for number, finding in enumerate(findings[:MOST_SHOWN], 1):
        tile = _tile(target, render, finding, number)
        if x + tile.width > SIDE:
            x, top = 0, bottom
        if top + tile.height > SIDE:
            break
        page.paste(tile, (x, top))
        x, bottom = x + tile.width, max(bottom, top + tile.height)
    return page.crop((0, 0, SIDE, bottom))


def _tile(target: Image.Image, render: Image.Image, finding: Finding, number: int) -> Image.Image:
    around = Box(*finding.box).grown(CONTEXT * max(target.size))
    is_large = around.side > LARGE * max(target.size)
    half = SIDE // (2 if is_large else 4)
    width = half - 2 * GAP
    height = round(
        min(max(width * around.height / around.width, HEIGHTS[0]), HEIGHTS[1 + is_large])
    )
    tile = Image.new("RGB", (2 * half, HEADING + height + GAP), PAPER)
    sides = ("target", target, finding.box), ("render", render, finding.render_box or finding.box)
    for side, (name, picture, box) in enumerate(sides):
        x = 3 * GAP // 2 + side * (width + GAP)
        ImageDraw.Draw(tile).text((x, 3), f"{number}  {name}", "black", ImageFont.load_default(17))
        tile.paste(_closeup(picture, Box(*box), (width, height)), (x, HEADING))
    return tile


def _closeup(picture: Image.Image, box: Box, size: tuple[int, int]) -> Image.Image:
    around = box.grown(CONTEXT * max(picture.size))
    most = MOST_ZOOM * 640 / max(picture.size)
    zoom = min(size[0] / around.width, size[1] / around.height, most)
    (x, y), half = box.centre, (size[0] / zoom / 2, size[1] / zoom / 2)
    window = Box(x - half[0], y - half[1], x + half[0], y + half[1])
    view = draw(picture, Box(0, 0, *picture.size), window, size, OFF_PICTURE)
    ImageDraw.Draw(view).rectangle(box.within(window, size).grown(4), outline=MARK, width=2)
    return view
