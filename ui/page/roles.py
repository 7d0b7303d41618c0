"""What each file on the empty page is for: as its owner says, or else as the files suggest."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath

from paircoder import tables
from paircoder.inputs import targets
from paircoder.inputs.styles import FONTS
from paircoder.records import meshes
from toolchains.guessing import suffixes
from ui.page.attachments import Attachment, Role

LABELS: dict[Role, str] = {
    "target": "Target to match",
    "look": "Look to borrow",
    "code": "Source to edit",
    "data": "Data",
    "tests": "Tests",
    "project": "Project",
    "style": "House style",
    "font": "Font",
    "unused": "Not used",
}
_PLACES = {"target": "picture", "look": "picture"} | {
    it: it for it in ("code", "tests", "project", "style")
}
"""A job has room for one of each."""
_TESTS = r"^(test|tb)[_-]|[_.-](tests?|tb|spec)\.\w+$|\.jsonl$"
_CODE = [each for each in suffixes() if each not in (".json", ".svg")]
_KNOWN = (
    *_CODE,
    *targets.SUFFIXES,
    *meshes.SUFFIXES,
    *tables.SUFFIXES,
    *FONTS,
    ".mplstyle",
    ".jsonl",
)
SCRIPT = rf"^(?!.*({_TESTS})).*({'|'.join(map(re.escape, _CODE))})$"
KNOWN = rf"({'|'.join(map(re.escape, _KNOWN))})$"
"""For the browser, which packs a script with its modules, or with files of no known kind."""


def possible(file: Attachment) -> tuple[Role, ...]:
    """The likeliest first."""
    name = file.name.lower()
    suffix = PurePath(name).suffix
    if file.role == "project" and suffix != ".zip":
        return ("project",)
    if suffix in targets.SUFFIXES:
        return ("target", "look", "code" if suffix == ".svg" else "data")
    if meshes.is_mesh(name):
        return ("target", "data")
    if suffix in (".mplstyle", *FONTS):
        return ("font" if suffix in FONTS else "style", "data")
    if suffix == ".zip":
        return ("project", "data")
    if suffix in tables.SUFFIXES:
        return ("data",)
    if suffix not in (*_CODE, ".jsonl"):
        return ("data", "code", "tests")
    return ("tests", "code", "data") if re.search(_TESTS, name) else ("code", "tests", "data")


def assigned(
    files: Sequence[Attachment], is_drawing: Callable[[Attachment], bool], script: bytes = b""
) -> list[Attachment]:
    """Each with its role. Of two for one place, a chosen one has it, and then the later one.

    `is_drawing` says whether an SVG is better edited than matched. A style or a font that the
    `script` names is left for it to read.
    """
    has_table = any(
        each.role in ("auto", "data") and each.name.lower().endswith(tables.SUFFIXES)
        for each in files
    )
    taken: set[str] = set()

    def role_of(file: Attachment) -> Role:
        if file.role != "auto":
            return file.role
        usual, *others = possible(file)
        if usual == "target" and "look" in others and has_table:
            return "look"
        if usual in ("style", "font") and file.name.encode(errors="replace") in script:
            return "data"
        may_be_code = _is_svg(file) and not taken & {"code", "project"}
        return "code" if may_be_code and is_drawing(file) else usual

    roles: dict[int, Role] = {}
    # An SVG comes last, since it can take whichever place is left.
    order = sorted(enumerate(files), key=lambda it: (it[1].role == "auto", _is_svg(it[1]), -it[0]))
    for at, file in order:
        place = _PLACES.get(role := role_of(file))
        roles[at] = "unused" if place in taken else role
        taken |= {place} if place else set()
    return [each.model_copy(update={"role": roles[at]}) for at, each in enumerate(files)]


def _is_svg(file: Attachment) -> bool:
    return file.name.lower().endswith(".svg")
