"""What to call several elements at once, and a text without repeating what it says."""

import re

from paircoder.figures.findings.fault import listed
from paircoder.figures.findings.scene import Scene
from toolchains.naming import texts_like

_NTH_BAR = re.compile(r"^\S+ bar\b")


def bare(name: str) -> str:
    """`x tick '0.5' in the left panel` is `x tick in the left panel`."""
    return re.sub(r"^(?:\S+ (?=text '))?(.*?) '.*'", r"\1", name)


def together(scene: Scene, indices: list[int]) -> str:
    first, calls = scene.elements[indices[0]], {scene.call(index) for index in indices}
    if len(indices) == 1:
        return first.name
    if len(calls) == 1 and _NTH_BAR.match(first.name):
        call = scene.call(indices[0])
        every = sum(scene.call(index) == call for index in scene.of_kind("bar"))
        return _NTH_BAR.sub(
            "the bars" if every == len(indices) else f"{len(indices)} bars", first.name
        )
    is_alike = len({(scene.elements[at].role, scene.elements[at].axis) for at in indices}) == 1
    if is_alike and first.kind == "text":
        return f"{len(indices)} {texts_like(first)}"
    return listed([scene.elements[index].name for index in indices], most=1)


def short(sentence: str) -> str:
    """Of one bar among those of a series that has been named."""
    return re.sub(r"^(\S+) bar\b.*? (is|differs)\b", r"the \1 \2", sentence)
