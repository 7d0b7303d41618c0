"""The fonts on this machine, for the toolchains that draw text. Used inside workers."""

import contextlib
import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib import font_manager, ft2font, rcParams, rcParamsDefault

SANS, SERIF, MONO = "DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono"  # matplotlib ships these

# Fonts with the same metrics, which a browser on Linux substitutes too.
_STAND_INS = {
    "arial": "Liberation Sans",
    "helvetica": "Liberation Sans",
    "helveticaneue": "Liberation Sans",
    "times": "Liberation Serif",
    "timesnewroman": "Liberation Serif",
    "courier": "Liberation Mono",
    "couriernew": "Liberation Mono",
}
_WIDE_COVERAGE = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
)


@functools.cache
def files() -> dict[str, set[str]]:
    manager = font_manager.fontManager
    # matplotlib's cached list does not notice a font that came or went after it was made.
    manager.ttflist = [font for font in manager.ttflist if Path(font.fname).exists()]
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):
            manager.addfont(path)
    families: dict[str, set[str]] = {}
    for font in manager.ttflist:
        families.setdefault(font.name, set()).add(font.fname)
    return families


def add(file: Path) -> None:
    """For the rest of this process."""
    families = files()
    font_manager.fontManager.addfont(file)
    families.setdefault(font_manager.fontManager.ttflist[-1].name, set()).add(str(file))


def install(given: Mapping[str, bytes]) -> None:
    """A house style's fonts, in a job's own home. Cairo, too, looks for fonts there."""
    folder = Path(os.environ.get("TMPDIR", ""), ".fonts")
    if given and not folder.exists():
        folder.mkdir()
        for name, content in given.items():
            (folder / name).write_bytes(content)
        prefer(folder)


def prefer(folder: Path) -> None:
    """Its fonts take the place of any of their families that are installed."""
    paths = sorted(folder.resolve().glob("*.[ot]tf"))
    families, manager = (
        {ft2font.FT2Font(str(it)).family_name for it in paths},
        font_manager.fontManager,
    )
    for family in families:
        files().pop(family, None)
    manager.ttflist = [each for each in manager.ttflist if each.name not in families]
    for path in paths:
        add(path)


def installed(family: str) -> str | None:
    """The family's name as it is installed, whatever its case."""
    return next((name for name in files() if name.lower() == family.lower()), None)


def alike(family: str) -> str | None:
    """The family, ignoring spaces in its name, or else one with the same metrics."""
    squeezed = family.lower().replace(" ", "")
    same = (name for name in files() if name.lower().replace(" ", "") == squeezed)
    return next(same, None) or installed(_STAND_INS.get(squeezed, ""))


def stand_in(family: str) -> str:
    """What is drawn in place of a family that is not installed."""
    return installed(_STAND_INS.get(family.lower().replace(" ", ""), SANS)) or SANS


def with_stand_ins(
    wanted: Any, by_metrics: bool = True
) -> tuple[font_manager.FontProperties, str | None]:
    """A chart's font in families that are installed, and a warning if its first choice is not.

    Unless `by_metrics`, matplotlib's own default stands in, and not a font with the same metrics.
    """
    font = font_manager.FontProperties._from_any(wanted).copy()  # type: ignore[attr-defined]
    first, *others = (name for family in font.get_family() for name in expanded(family))
    present = first
    if first not in font_manager.font_family_aliases and not installed(first):
        present = next(filter(installed, others), stand_in(first) if by_metrics else SANS)
    font.set_family([present, *others, *fallbacks()])
    return font, None if present == first else missing(first, present)


def expanded(family: str) -> list[str]:
    """A generic family that the program has redefined stands for the fonts that it named."""
    key: Any = f"font.{family}"
    redefined = key in rcParams and rcParams[key] != rcParamsDefault[key]
    return list(rcParams[key]) if redefined and rcParams[key] else [family]


@functools.cache
def face(family: str, weight: int, slanted: bool) -> "font_manager.FontPath":
    """The nearest face of an installed family."""
    wanted = font_manager.FontProperties([family], "italic" if slanted else "normal", weight=weight)
    return font_manager.findfont(wanted)


def is_bold(weight: Any) -> bool:
    """Of a weight as matplotlib takes it: a name or a number."""
    return int(font_manager.weight_dict.get(weight, weight)) > 500


def generic() -> dict[str, str]:
    """The font for each of CSS's generic families."""
    sans, serif = stand_in("Arial"), installed("Liberation Serif") or SERIF
    return {
        **dict.fromkeys(("sans-serif", "system-ui", "ui-sans-serif", "cursive", "fantasy"), sans),
        **dict.fromkeys(("serif", "ui-serif"), serif),
        **dict.fromkeys(("monospace", "ui-monospace"), MONO),
    }


def missing(family: str, instead: str) -> str:
    return (
        f"The font '{family}' is not installed, so {instead} stands in for it. "
        "To use it, install it or drop its file on the page."
    )


def boxes(letters: str) -> str:
    return (
        f"The fonts in use have no glyph for '{letters[:20]}', so boxes are drawn. Name a font "
        "that has them, or install one, such as Noto Sans CJK (Debian: fonts-noto-cjk)."
    )


@functools.cache
def fallbacks() -> list[str]:
    """Families to try for a character that the chosen font lacks."""
    return [SANS, *[name for name in _WIDE_COVERAGE if name in files()][:1]]


def without_glyph(text: str) -> str:
    """The characters of `text` that no installed font can draw."""
    for family in _in_order():
        text = _lacking(family, text)
    return text


def best_for(text: str, family: str) -> str:
    """The family itself, unless another can draw more of `text`."""
    if not _lacking(family, text):
        return family
    return min([family, *_in_order()], key=lambda each: len(_lacking(each, text)))


def files_in_order() -> list[str]:
    """Every font file: the fallbacks first, and each family's regular face before its others."""
    ranked = (
        path
        for family in _in_order()
        for path in sorted(files()[family], key=lambda p: ("Regular" not in p, len(p), p))
    )
    return list(dict.fromkeys(ranked))


def _in_order() -> list[str]:
    return [name for name in [*fallbacks(), *files()] if not name.startswith("Last Resort")]


def _lacking(family: str, text: str) -> str:
    wanted = sorted({letter for letter in text if not letter.isascii() and letter.isprintable()})
    return "".join(letter for letter in wanted if not _font(family).get_char_index(ord(letter)))


@functools.lru_cache(maxsize=32)  # each holds its file open
def _font(family: str) -> ft2font.FT2Font:
    return ft2font.FT2Font(min(files()[family]))
