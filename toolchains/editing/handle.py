"""What the page holds while an element is selected."""

import math
import re

from paircoder.figures.finding import Finding
from toolchains.base import Toolchain
from toolchains.boxes import area
from toolchains.editing.base import Editable
from toolchains.editing.control import Control, Edits, Offer, Setting
from toolchains.editing.spans import rewrite
from toolchains.errors import InputError
from toolchains.trace import Trace

_FARTHEST_DRAG = 100_000
_HEX = re.compile(r"#[0-9a-fA-F]{6}")
_OUTLINE = re.compile(r"\b(stroke|outline|edge)")


class Handle:
    """One element of one program, or the whole program when `element` is None."""

    def __init__(
        self, program: str, toolchain: Toolchain, trace: Trace | None, element: int | None
    ) -> None:
        if element is not None and not (trace and 0 <= element < len(trace.elements)):
            raise InputError("That element is not in this render. Select it again.")
        try:
            offer = Offer()
            if isinstance(toolchain, Editable):
                offer = toolchain.controls(program, trace, element)
            settings = list(offer.settings)
        except (InputError, RecursionError):  # a program that cannot be read has no controls
            offer, settings = Offer(), []
        self._program, self._move = program, offer.move
        self.element = trace.elements[element] if trace and element is not None else None
        self._settings: dict[str, Setting] = {}
        for setting in settings:
            self._settings.setdefault(setting.control.key, setting)
        self.controls: tuple[Control, ...] = tuple(s.control for s in self._settings.values())
        """Most useful first."""
        self.movable = offer.move is not None
        lines = offer.lines | {control.line for control in self.controls if control.line}
        if (drawn := self.element) and drawn.line:
            lines |= {*range(drawn.line, (drawn.last_line or drawn.line) + 1), *drawn.styled_on}
        self.lines: tuple[int, ...] = tuple(sorted(lines))
        """The lines to pin so that this element stays as it is."""

    def set(self, key: str, value: float | str) -> str:
        """The new program."""
        return rewrite(self._program, self.edits(key, value))

    def edits(self, key: str, value: float | str) -> Edits:
        if not (setting := self._settings.get(key)):
            raise InputError(f"There is no control '{key[:40]}' here. Select the element again.")
        value = setting.checked(value)
        return {} if value == setting.control.value else setting.place.write(value)

    def move(self, dx: float, dy: float) -> str:
        """The new program, after a drag by so many of the render's pixels, right and down."""
        if not self._move:
            raise InputError("This element cannot be dragged.")
        if not math.hypot(dx, dy) < _FARTHEST_DRAG:
            raise InputError("A drag must be a number of pixels that stays near the picture.")
        return rewrite(self._program, self._move(dx, dy)) if dx or dy else self._program

    def key_for(self, finding: Finding) -> str | None:
        """The control that `finding.wanted` goes into."""
        if finding.wanted is None:
            return None
        if not _HEX.fullmatch(finding.wanted):
            fitting = [each for each in self.controls if _holds_text_of(each, finding)]
            return fitting[0].key if fitting else None
        shown = (self.element.fill, self.element.stroke) if self.element else ()
        colours = [each for each in self.controls if each.kind == "colour"]
        fitting = [c for c in colours if c.value in shown or str(c.value) in finding.text]
        return max(fitting, key=lambda c: self._fitness(c, finding)).key if fitting else None

    def _fitness(self, control: Control, finding: Finding) -> tuple[bool, ...]:
        """A finding names the present colour and the part, and its box says how many are meant."""
        box, own = finding.render_box, self.element.box if self.element else None
        is_one = bool(box and own and area(box) <= 1.5 * area(own))
        return (
            str(control.value) in finding.text,
            bool(_OUTLINE.search(control.key)) == bool(_OUTLINE.search(finding.text)),
            (control.key == "colour-of-this-bar") == is_one,
        )


def _holds_text_of(control: Control, finding: Finding) -> bool:
    """A finding quotes the present words, or names what is missing."""
    if control.kind != "text":
        return False
    is_named = f"'{control.value}'" in finding.text or control.label.lower() in finding.text.lower()
    return is_named or control.key == "text"
