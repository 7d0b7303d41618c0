"""Which toolchain a program is for: by its suffix, and then by what it imports."""

import re
from pathlib import PurePath

from toolchains.errors import InputError
from toolchains.names import NAMES, SUFFIXES, get

_PYTHON_IMPORT = r"^\s*(import|from)\s[^#\n]*\b({})\b"
_JAVASCRIPT_IMPORT = r"""\b(from|import|require\()\s*["']({})[/"']"""
# pandas draws with matplotlib, which the script then has no need to name.
_PANDAS_PLOT = r"\A(?=(?s:.*)\bpandas\b)(?s:.*)^[^#\n]*\.(plot(ting)?[.( ]|(hist|boxplot)\()"
_SIGNS = {
    "python": {
        "blender": _PYTHON_IMPORT.format("bpy|bmesh"),
        "cadquery": _PYTHON_IMPORT.format("cadquery"),
        "matplotlib": _PYTHON_IMPORT.format("matplotlib|pylab|seaborn") + f"|{_PANDAS_PLOT}",
    },
    "javascript": {
        "threejs": _JAVASCRIPT_IMPORT.format("three") + r"|\bnew THREE\.",
        "react": _JAVASCRIPT_IMPORT.format("react|react-dom"),
    },
}


def guess(filename: str, program: str) -> str:
    suffix = PurePath(filename).suffix.lower()
    for language in NAMES:
        suffixes = SUFFIXES[language] if language in SUFFIXES else (get(language).suffix,)
        if suffix in suffixes:
            signs = _SIGNS.get(language, {}).items()
            return next((name for name, sign in signs if re.search(sign, program, re.M)), language)
    raise InputError(
        f"The name {filename} does not say which toolchain runs it. "
        f"Choose one of {', '.join(NAMES)}."
    )
