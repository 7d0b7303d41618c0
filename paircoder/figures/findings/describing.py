"""Names the elements that a mismatch is about, for its sentence."""

from functools import partial

from paircoder.figures.findings.mismatch import Mismatch
from paircoder.figures.findings.scene import ComparedScene
from paircoder.figures.sentences import LONGEST_QUOTE, Issue, listed
from toolchains.naming import Name, of_series, texts_like
from toolchains.text import quoted

MOST_PARTS = 60


def describe(scene: ComparedScene, mismatch: Mismatch) -> str:
    facts, index = mismatch.facts, mismatch.element
    if index is None:
        return facts.sentence(Name("")) + _sequel(scene, mismatch)
    first, group = scene.elements[index], mismatch.group or [index]
    axes = index if first.kind == "axes" else first.parent
    lines = facts.present if facts.issue is Issue.SWAPPED else [str(facts.present)]
    words = facts.sentence(
        _together(scene, group),
        bare=scene.names.without_text(first),
        quoting=" and ".join(map(partial(_quoting, scene), group, lines)),
        panel=scene.names.of_axes(axes) if axes in scene.of_kind("axes") else "",
        parts=[describe(scene, each) for each in mismatch.parts[:MOST_PARTS]],
    )
    return words + _sequel(scene, mismatch)


def _are_one_set(scene: ComparedScene, indices: list[int]) -> bool:
    """Bars from one call, unless each has a label of its own."""
    first = scene.elements[indices[0]]
    is_counted = first.role == "bar" and (first.index is not None or not first.label)
    return is_counted and len({scene.call(index) for index in indices}) == 1


def _sequel(scene: ComparedScene, mismatch: Mismatch) -> str:
    words = describe(scene, mismatch.entries) if mismatch.entries else ""
    words += f" (and {mismatch.from_line} more from the same line)" * bool(mismatch.from_line)
    return words + f" (and {mismatch.alike} more like it)" * bool(mismatch.alike)


def _together(scene: ComparedScene, indices: list[int]) -> Name:
    first, *others = elements = [scene.elements[index] for index in indices]
    if not others:
        return Name.of(first)
    if _are_one_set(scene, indices):
        every = sum(scene.call(each) == scene.call(indices[0]) for each in scene.of_kind("bar"))
        series = _series(scene, indices) or ""
        count = "the" if every == len(indices) else len(indices)
        return Name(f"{count} bars{series}{scene.names.place(first)}", True)
    if first.kind == "text" and len({(each.role, each.axis) for each in elements}) == 1:
        return Name(f"{len(indices)} {texts_like(first)}", True)
    return Name(listed([each.name for each in elements], most=1), True)


def _series(scene: ComparedScene, bars: list[int]) -> str | None:
    """None if they are of several, as from a call in a loop."""
    first, *others = {of_series(scene.elements[index]) for index in bars}
    return None if others else first


def _quoting(scene: ComparedScene, index: int, line: str) -> str:
    """`title 'Sales'`. Notes, ticks and entries have their words in their names already."""
    text = scene.elements[index]
    is_quoted = text.role in ("", "table cell", "tick label", "legend entry")
    return text.name if is_quoted else f"{text.name} {quoted(line, LONGEST_QUOTE)}"
