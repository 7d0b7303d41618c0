"""Names the elements that a fault is about, for its sentence."""

from paircoder.figures.findings.mismatch import Fault
from paircoder.figures.findings.scene import Scene
from paircoder.figures.sentences import LONGEST_QUOTE, Problem, listed
from toolchains.naming import Name, of_series, texts_like
from toolchains.text import nth, quoted


def describe(scene: Scene, fault: Fault, name: Name | None = None) -> str:
    if fault.element is None:
        return fault.facts.sentence(Name(""), parts=()) + _sequel(scene, fault)
    first, group = scene.elements[fault.element], fault.group or [fault.element]
    axes = fault.element if first.kind == "axes" else first.parent
    quoting = zip(
        group, fault.facts.present if fault.group else [fault.facts.present], strict=False
    )
    is_bars = fault.facts.problem is Problem.BARS
    return fault.facts.sentence(
        name or _together(scene, group),
        bare=scene.names.without_text(first),
        quoting=" and ".join(_quoting(scene, index, str(line)) for index, line in quoting),
        panel=scene.names.of_axes(axes) if axes in scene.of_kind("axes") else "",
        parts=[
            describe(scene, each, _nth(scene, each) if is_bars else None) for each in fault.parts
        ],
    ) + _sequel(scene, fault)


def are_one_set(scene: Scene, indices: list[int]) -> bool:
    """Bars from one call, unless each has a label of its own."""
    first = scene.elements[indices[0]]
    is_counted = first.role == "bar" and (first.index is not None or not first.label)
    return is_counted and len({scene.call(index) for index in indices}) == 1


def _sequel(scene: Scene, fault: Fault) -> str:
    words = describe(scene, fault.entries) if fault.entries else ""
    words += f" (and {fault.from_line} more from the same line)" * bool(fault.from_line)
    return words + f" (and {fault.alike} more like it)" * bool(fault.alike)


def _together(scene: Scene, indices: list[int]) -> Name:
    first, *others = elements = [scene.elements[index] for index in indices]
    if not others:
        return Name.of(first)
    if are_one_set(scene, indices):
        every = sum(scene.call(each) == scene.call(indices[0]) for each in scene.of_kind("bar"))
        series = of_series(first) if len(set(map(of_series, elements))) == 1 else ""
        count = "the" if every == len(indices) else len(indices)
        return Name(f"{count} bars{series}{scene.names.place(first)}", True)
    if first.kind == "text" and len({(each.role, each.axis) for each in elements}) == 1:
        return Name(f"{len(indices)} {texts_like(first)}", True)
    return Name(listed([each.name for each in elements], most=1), True)


def _nth(scene: Scene, fault: Fault) -> Name | None:
    """Of one bar among those of a series that has been named."""
    index = scene.elements[fault.element or 0].index
    return None if index is None else Name(f"the {nth(index)}")


def _quoting(scene: Scene, index: int, line: str) -> str:
    """`title 'Sales'`. Notes, ticks and entries have their words in their names already."""
    text = scene.elements[index]
    is_quoted = text.role in ("", "table cell", "tick label", "legend entry")
    return text.name if is_quoted else f"{text.name} {quoted(line, LONGEST_QUOTE)}"
