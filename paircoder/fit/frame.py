"""The part of a target that a program's canvas stands for."""

from PIL import Image

from paircoder.figures.align import align
from paircoder.figures.box import Box
from paircoder.figures.overlay import PlacedImage, draw, shrunk_to
from paircoder.fit import pixels

_CLEARLY_BETTER = 0.6
_SEARCH_SIDE = 800
_MOST_NUDGES = 6
_SMALLEST = 8


def locate(target: Image.Image, render: Image.Image) -> Box | None:
    """Where the render belongs, in whole pixels, if it is clearly not just where it lies."""
    goal, seen = PlacedImage.of(target), pixels.of_image(render)
    best = Box(*align(goal, PlacedImage.of(render)).frame.rounded())
    if best == goal.frame or min(best.width, best.height) < _SMALLEST:
        return None

    size = shrunk_to(target.size, _SEARCH_SIDE)
    wanted = pixels.resized(pixels.of_image(target), size)

    def error(box: Box) -> float:
        """Over the whole target, so that what the box leaves out counts against it."""
        placed = draw(render, box, goal.frame, size, goal.paper)
        return pixels.error(pixels.of_image(placed), wanted)

    errors = {best: error(best)}
    in_place = pixels.error(pixels.resized(pixels.centred(seen, target.size), size), wanted)
    for _ in range(_MOST_NUDGES if errors[best] < in_place else 0):
        errors |= {box: error(box) for box in _nudged(best, render.size) if box not in errors}
        if best == (best := min(errors, key=errors.__getitem__)):
            break
    return best if errors[best] < _CLEARLY_BETTER * in_place else None


def cut_out(target: Image.Image, box: Box) -> Image.Image:
    goal = PlacedImage.of(target)
    return draw(target, goal.frame, box, (int(box.width), int(box.height)), goal.paper)


def _nudged(box: Box, shape: tuple[int, int]) -> list[Box]:
    """A pixel to each side, and a pixel or two larger and smaller, in the render's shape."""
    moves = [(x, y, 0) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    moves += [(0, 0, 1), (0, 0, -1), (-1, -1, 2), (1, 1, -2)]
    return [
        Box(left, top, left + width, top + max(1, round(width * shape[1] / shape[0])))
        for left, top, width in ((box.left + x, box.top + y, box.width + by) for x, y, by in moves)
        if width > 0
    ]
