"""The imports and helpers that a rule may use. A program gets those that it calls."""

import re
from typing import Any

_HELPERS = {
    "read_date": """\
def read_date(cell, *layouts):
    for layout in layouts:
        with suppress(ValueError):
            return datetime.strptime(cell, layout)
""",
    "round_time": """\
def round_time(moment, minutes, rounding):
    step = timedelta(minutes=minutes)
    steps = Decimal((moment - datetime.min) / step).quantize(1, rounding)
    return datetime.min + int(steps) * step
""",
    "ordinal": """\
def ordinal(count):
    endings = {} if 10 < count % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{count}{endings.get(count % 10, 'th')}"
""",
}
_MODES = ("CEILING", "DOWN", "FLOOR", "HALF_DOWN", "HALF_EVEN", "HALF_UP", "UP")
_IMPORTS = {
    "calendar": ["monthrange"],
    "contextlib": ["suppress"],
    "datetime": ["datetime", "timedelta"],
    "decimal": [*(f"ROUND_{mode}" for mode in _MODES), "Decimal"],
    "unicodedata": ["normalize"],
}


def completed(function: str) -> str:
    helpers = [code for name, code in _HELPERS.items() if f"{name}(" in function]
    code = "\n\n".join([function, *helpers])
    used = set(re.findall(r"(?<![.\w])\w+", code))
    imports = ["import re"] * ("re" in used) + [
        f"from {module} import {', '.join(needed)}"
        for module, names in _IMPORTS.items()
        if (needed := [name for name in names if name in used])
    ]
    return "\n".join(imports) + "\n\n\n" + code if imports else code


NAMES: dict[str, Any] = {"re": re}
"""All of them, for evaluating an expression."""
for _module, _names in _IMPORTS.items():
    exec(f"from {_module} import {', '.join(_names)}", NAMES)
exec("\n".join(_HELPERS.values()), NAMES)
