"""Inside a worker: collects matplotlib's warnings, above all those about missing fonts."""

import functools
import logging
import re
import traceback
import warnings
from typing import Any
from unittest.mock import patch

from matplotlib import font_manager

from toolchains.base import Diagnostic, warning
from toolchains.print_layout import fonts
from toolchains.script import program_line
from toolchains.text import shorten

_MOST_WARNINGS = 8
_GLYPH = re.compile(r"Glyph (\d+) .*missing from")
_MATH_GLYPH = re.compile(r"does not have a glyph for .*\[U\+(\w+)\]")
_find_fonts = font_manager.fontManager._find_fonts_by_props


@functools.cache
def _files_for(font: Any, fonts_known: int, *args: Any, **kwargs: Any) -> Any:
    """Every label asks several times. `fonts_known` changes when a program adds a font."""
    return _find_fonts(font, *args, **kwargs)


class ChartWarnings(logging.Handler):
    """Listens from its creation on, and gives every text a font that has its letters."""

    def __init__(self, as_plain_python: bool = False) -> None:
        """With `as_plain_python`, a missing font is replaced as it would be without PairCoder."""
        super().__init__()
        self._by_metrics = not as_plain_python
        self._lines: dict[str, int | None] = {}
        self._boxes: set[str] = set()
        warnings.showwarning = self._hear
        logging.getLogger("matplotlib").addHandler(self)
        patch.object(font_manager.fontManager, "_find_fonts_by_props", self._find_fonts).start()

    def add(self, message: str, line: int | None = None) -> None:
        self._lines.setdefault(shorten(message), line)

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        found = [warning(message, line) for message, line in self._lines.items()]
        if self._boxes:
            found.insert(0, warning(fonts.boxes("".join(sorted(self._boxes)))))
        return tuple(found[:_MOST_WARNINGS])

    def emit(self, record: logging.LogRecord) -> None:
        if glyph := _MATH_GLYPH.search(record.getMessage()):
            letter = chr(int(glyph[1], 16))
            self.add(f"The math font lacks '{letter}'. Keep it out of any text that has $…$.")

    def _hear(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if glyph := _GLYPH.match(str(message)):
            self._boxes.add(chr(int(glyph[1])))
        elif issubclass(category, UserWarning) and "non-interactive" not in str(message):
            self.add(str(message), program_line(traceback.extract_stack()))

    def _find_fonts(self, wanted: Any, *args: Any, **kwargs: Any) -> Any:
        font, note = fonts.with_stand_ins(wanted, self._by_metrics)
        if note:
            self.add(note)
        return _files_for(font, len(font_manager.fontManager.ttflist), *args, **kwargs)
