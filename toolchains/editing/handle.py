"""What the page holds while an element is selected."""

import math
from dataclasses import replace

from toolchains.base import Toolchain
from toolchains.editing.base import Editable
from toolchains.editing.control import Control, Edits, Offer, Setting
from toolchains.editing.spans import rewrite
from toolchains.errors import InputError
from toolchains.style import Style
from toolchains.trace import Trace

_FARTHEST_DRAG = 100_000
_THE_STYLES = ("font", "font-size", "width-in-inches")


class Handle:
    """One element of one program, or the whole program when `element` is None."""

    def __init__(
        self,
        program: str,
        toolchain: Toolchain,
        trace: Trace | None,
        element: int | None,
        style: Style | None = None,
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
        is_whole = bool(trace) and not element
        for setting in (_in_style(each, style, is_whole) if style else each for each in settings):
            self._settings.setdefault(setting.control.key, setting)
        self.controls: tuple[Control, ...] = tuple(
            each.control for each in self._settings.values() if each.is_listed
        )
        """Most useful first."""
        self.movable = offer.move is not None
        lines = offer.lines | {control.line for control in self.controls if control.line}
        if (drawn := self.element) and drawn.line:
            lines |= {*range(drawn.line, (drawn.last_line or drawn.line) + 1), *drawn.styled_on}
        self.lines: tuple[int, ...] = tuple(sorted(lines))
        """The lines to pin so that this element stays as it is."""

    def control(self, key: str) -> Control | None:
        """Also one that is not listed."""
        return self._settings[key].control if key in self._settings else None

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


def _in_style(setting: Setting, style: Style, is_whole: bool) -> Setting:
    """A text can have the style's fonts. It sets the whole figure's font and width itself."""
    control = setting.control
    if is_whole and control.key in _THE_STYLES:
        return replace(setting, is_listed=False)
    if control.key != "font":
        return setting
    choices = tuple(dict.fromkeys([*style.families, *control.choices]))
    return replace(setting, control=control.model_copy(update={"choices": choices}))
