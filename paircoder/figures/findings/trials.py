"""Whether a render with the target's colour or text has come closer to the target."""

from collections.abc import Sequence

import numpy as np

from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.findings.text.pairing import pair
from paircoder.figures.pixels import Image, Mask, among, grow, length, perceptual, places

MOST_SAMPLES = 1500
MOST_REACH = 12  # pixels
CLOSER = 0.9


def colours_help(before: Image, scene: ComparedScene, colours: Sequence[str]) -> list[bool] | None:
    """Each is judged wherever it now shows, also on other elements that share its variable."""
    if before.shape != scene.render.shape:
        return None
    changed = (before != scene.render).any(axis=2)

    def helps(colour: str) -> bool:
        painted = [i for i, each in enumerate(scene.elements) if colour in (each.fill, each.stroke)]
        where = changed & grow(among(scene.owners, painted), 1) if len(colours) > 1 else changed
        is_text = any(scene.elements[each].kind == "text" for each in painted)
        reach = min(round(scene.em) if is_text else scene.reach, MOST_REACH)
        old, new = (_miss(each, scene.target, where, reach) for each in (before, scene.render))
        return new < CLOSER * old

    return list(map(helps, colours))


def _miss(render: Image, target: Image, where: Mask, reach: int) -> float:
    """Measured both ways, or a shape would score best in the colour of the background."""
    around = grow(where, reach) if where.any() else where
    return _to_nearest(render, target, where, reach) + _to_nearest(target, render, around, reach)


def _to_nearest(picture: Image, other: Image, where: Mask, reach: int) -> float:
    """The total distance of these pixels from the most similar nearby in the other picture."""
    step = 1 + int(np.count_nonzero(where)) // MOST_SAMPLES
    rows, columns = (each[::step] for each in places(where))
    steps = np.arange(-reach, reach + 1)
    near_rows = np.clip(rows[:, None, None] + steps[:, None], 0, other.shape[0] - 1)
    near_columns = np.clip(columns[:, None, None] + steps, 0, other.shape[1] - 1)
    apart = other[near_rows, near_columns] - picture[rows, columns, None, None].astype(np.float32)
    return step * float(length(perceptual(apart)).min(axis=(1, 2)).sum())


def texts_help(before: Texts, after: Texts, wanted: Sequence[str]) -> list[bool] | None:
    """Each now agrees with the target, and no other text has stopped agreeing."""
    pair(after)
    old, new = (_unmatched(each) for each in (before, after))
    shown = {each.text for each in after.scene.elements}
    helps = [each in shown and not {*each.split("\n")} & {*new} - {*old} for each in wanted]
    return helps if len(new) <= len(old) - sum(helps) else None


def _unmatched(texts: Texts) -> list[str]:
    return [each.text for each in texts.labels if not each.matched]
