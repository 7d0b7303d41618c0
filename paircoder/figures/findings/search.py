"""Looks for each kind of mismatch in turn. Each explains some pixels, which the later ones skip."""

from collections.abc import Iterator

from paircoder.figures.findings.drawing import colours, grids, markers, shapes, strokes
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.drawing.ink import FAINTEST, inked
from paircoder.figures.findings.merging import merged
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import BACKDROPS, ComparedScene
from paircoder.figures.findings.text import causes, wording
from paircoder.figures.findings.text.labels import Texts
from paircoder.figures.findings.text.unmatched import TextGroup

MOST_STROKES = 30


def search(texts: Texts, known: list[Mismatch]) -> list[Mismatch]:
    """`known` are those that a new layout has already taken out of the scene."""
    scene = texts.scene
    changes = colours.fills(scene, *BACKDROPS)
    # A range that is a hair off loses the tick at its end.
    ranged = {TextGroup(each.element, "tick label", each.facts.axis) for each in known}
    found = [*known, *causes.mismatches(texts, ranged)]
    changes += filter(None, (wording.colour(scene, label) for label in texts.labels))
    changes += colours.fills(scene, "legend", "bar", "area", "shape", "line", "markers")
    found += grids.mismatches(scene)
    for each in _thin(scene):
        if isinstance(each, Recolouring):
            changes.append(each)
        elif each:
            found.append(each)
    found += [*colours.mismatches(scene, changes), *shapes.mismatches(scene)]
    found += filter(None, [wording.font(scene, texts.labels)])
    return list(merged(scene, found))


def _thin(scene: ComparedScene) -> Iterator[Recolouring | Mismatch | None]:
    for index in scene.most_changed(scene.thin(), MOST_STROKES):
        element = scene.elements[index]
        if element.kind == "line" and element.stroke_width >= strokes.THICK * scene.unit:
            yield strokes.style(scene, index, strokes.thick(scene, index), recoloured=False)
            continue
        ink = inked(scene, index)
        if not ink or ink.own.of(scene.explained).mean() > 0.9 or ink.target.contrast < FAINTEST:
            continue
        if not (element.line or ink.render.is_clean):
            continue  # a guessed line on a mottled ground, as in a photo
        yield (change := colours.stroke(scene, index, ink))
        has_markers = any(
            scene.elements[each].points == element.points for each in scene.of_kind("markers")
        )
        is_plain_line = element.kind == "line" and not element.role and not has_markers
        if element.kind == "markers" or (is_plain_line and len(element.points) > 2):
            yield markers.style(scene, index, ink)
        if element.kind in ("line", "spine"):
            yield strokes.style(scene, index, strokes.thin(scene, ink), recoloured=bool(change))
