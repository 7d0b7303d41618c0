"""Looks for each kind of mismatch in turn. Each explains some pixels, which the later ones skip."""

from collections.abc import Container, Iterator

from paircoder.figures.findings.drawing import colours, photographs, shapes, strokes
from paircoder.figures.findings.drawing.colours import Recolouring
from paircoder.figures.findings.drawing.ink import FAINTEST, inked
from paircoder.figures.findings.merging import merged
from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import BACKDROPS, ComparedScene
from paircoder.figures.findings.text import causes, wording
from paircoder.figures.findings.text.labels import Texts

MOST_STROKES = 30
FILLED = "bar", "area", "shape", "line", "markers"


def search(texts: Texts) -> list[Mismatch]:
    """Of a drawing, or of any render that has no trace."""
    scene = texts.scene
    found = list(photographs.mismatches(scene))
    changes = colours.fills(scene, *BACKDROPS)
    found += causes.mismatches(texts)
    changes += filter(None, (wording.colour(scene, label) for label in texts.labels))
    changes += colours.fills(scene, *FILLED)
    found += filter(None, [wording.font(scene, texts.labels)])
    return left_over(scene, found, changes, ())


def left_over(
    scene: ComparedScene, found: list[Mismatch], changes: list[Recolouring], known: Container[int]
) -> list[Mismatch]:
    """Adds what the pixels still show, and merges all. The `known` strokes have been judged."""
    thin = [each for each in scene.thin() if each not in known]
    for each in _thin(scene, thin):
        if isinstance(each, Recolouring):
            changes = [*changes, each]
        elif each:
            found = [*found, each]
    found = [*found, *colours.mismatches(scene, changes), *shapes.mismatches(scene)]
    return list(merged(scene, found))


def _thin(scene: ComparedScene, indices: list[int]) -> Iterator[Recolouring | Mismatch | None]:
    for index in scene.most_changed(indices, MOST_STROKES) if indices else ():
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
        if element.kind == "line":
            yield strokes.style(scene, index, strokes.thin(scene, ink), recoloured=bool(change))
