"""The installed font that looks most like one that a file names."""

import re
from typing import Literal

from toolchains.print_layout import fonts

Generic = Literal["sans-serif", "serif", "monospace"]

_MONO = re.compile(r"mono|cour|consol|menlo|^(cm|sf)tt|txtt|nimbusmon", re.IGNORECASE)
_SANS = re.compile(r"sans|^(cm|sf)ss", re.IGNORECASE)
_SERIF = re.compile(
    r"serif|times|roman|^(cm|sf)[a-z]{1,4}\d|nimbusrom|termes|stix|palatino|pagella|georgia|"
    r"cambria|garamond|libertin|minion|charter|century|utopia|^(r|n|new)?[tp]x",
    re.IGNORECASE,
)
_CANDIDATES: dict[Generic, tuple[str, ...]] = {
    "sans-serif": ("Arial", fonts.SANS),
    "serif": ("Times New Roman", "STIXGeneral"),
    "monospace": ("Courier New", fonts.MONO),
}


def generic(family: str) -> Generic:
    if _MONO.search(family):
        return "monospace"
    return "serif" if _SERIF.search(family) and not _SANS.search(family) else "sans-serif"


def nearest(family: str) -> str:
    is_wide = re.search("verdana|vera|dejavu", family, re.IGNORECASE)
    names = (family, *_CANDIDATES[generic(family)][bool(is_wide) :])
    # matplotlib's copies of TeX's fonts have the names of the real ones, but few of their letters.
    usable = (each for each in names if each and not re.match(r"(?i)cm[a-z]+\d", each))
    return next(filter(None, map(fonts.alike, usable)), fonts.SANS)
