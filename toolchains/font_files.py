"""Inside a worker: turns a font that a person gives into plain files that every renderer reads."""

import io
import re
from collections.abc import Iterator
from typing import Any

from fontTools.ttLib import TTCollection, TTFont
from fontTools.varLib import instancer

from toolchains.base import Result

_WEIGHTS = "Thin ExtraLight Light Regular Medium SemiBold Bold ExtraBold Black".split()  # noqa: SIM905
_WEIGHT_AT_THE_END = re.compile(rf" (?:{'|'.join(_WEIGHTS)}|Italic|Variable|VF)$", re.I)
_NAMES = (1, 2, 3, 4, 6, 16, 17, 21, 22, 25)
_USE_MY_METRICS = 0x200
_ITALIC, _BOLD, _REGULAR = 1, 1 << 5, 1 << 6


def faces(content: bytes) -> Result:
    """An artifact for each face, named as `Family Name-BoldItalic.ttf`.

    No renderer here takes a web font, or any weight but the default from a variable one.
    """
    try:
        file = io.BytesIO(content)
        given = TTCollection(file).fonts if content.startswith(b"ttcf") else [TTFont(file)]
        return Result(artifacts=dict(_saved(each) for font in given for each in _static(font)))
    except Exception:  # fontTools has no error of its own
        return Result.failure("It is not a TTF, OTF, TTC, WOFF or WOFF2 font, or it is damaged.")


def _static(font: Any) -> Iterator[Any]:
    """Of a variable font, the regular and the bold, upright and italic."""
    if "fvar" not in font:
        yield font
        return
    font.flavor, file = None, io.BytesIO()
    font.save(file, reorderTables=None)
    plain = file.getvalue()
    axes = {each.axisTag: each for each in font["fvar"].axes}
    slants: list[dict[str, float]] = [{}]
    if "ital" in axes or "slnt" in axes:
        slants.append({"ital": 1} if "ital" in axes else {"slnt": axes["slnt"].minValue})
    for slant in slants:
        for weight in (400, 700) if "wght" in axes else (font["OS/2"].usWeightClass,):
            wanted = {"wght": weight, "wdth": 100} | slant
            place = {
                tag: min(max(wanted.get(tag, axis.defaultValue), axis.minValue), axis.maxValue)
                for tag, axis in axes.items()
            }
            made = instancer.instantiateVariableFont(
                TTFont(io.BytesIO(plain)),
                place,
                inplace=True,
                optimize=False,
                downgradeCFF2="CFF2" in font,
            )
            made["OS/2"].fsSelection |= _ITALIC * bool(slant)
            yield made


def _saved(font: Any) -> tuple[str, bytes]:
    """Renderers read different names, so all of them are made to agree."""
    names, metrics = font["name"], font["OS/2"]
    family = " ".join(re.sub(r"[\W_]", " ", names.getBestFamilyName()).split())[:50].strip()
    family = _WEIGHT_AT_THE_END.sub("", family)
    weight = min(9, max(1, round(metrics.usWeightClass / 100)))
    is_italic, is_bold = bool(metrics.fsSelection & _ITALIC), weight == 7
    face = "Italic" if is_italic and weight == 4 else _WEIGHTS[weight - 1] + "Italic" * is_italic
    postscript = f"{re.sub(r'[^A-Za-z0-9]', '', family) or 'House'}-{face}"
    names.names = [each for each in names.names if each.nameID not in _NAMES]
    for number, name in ((1, family), (2, face), (4, f"{family} {face}"), (6, postscript)):
        names.setName(name, number, 3, 1, 0x409)
    metrics.usWeightClass = 100 * weight
    metrics.fsSelection &= ~(_BOLD | _REGULAR)
    metrics.fsSelection |= _BOLD if is_bold else _REGULAR * (not is_italic)
    font["head"].macStyle = is_bold + 2 * is_italic
    if not font.getBestCmap() or not ("glyf" in font or "CFF " in font):
        raise ValueError("It has no letters.")
    # A browser takes each width from the font's table of them. With this flag, matplotlib may not.
    for name in font.getGlyphOrder() if "glyf" in font else ():
        for part in getattr(font["glyf"][name], "components", ()):
            part.flags &= ~_USE_MY_METRICS
    font.flavor, font.recalcTimestamp, file = None, False, io.BytesIO()
    font.save(file)
    return f"{family}-{face}.{'ttf' if 'glyf' in font else 'otf'}", file.getvalue()
