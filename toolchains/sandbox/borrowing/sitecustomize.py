"""A user's own Python runs this as it starts a worker, to import PairCoder's code from our Python.

Only the packages that are listed come from there. All else is the user's, or is missing.
"""

import json
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

_HOMES = json.loads(os.environ.get("PAIRCODER_BORROWED", "{}"))


class _Borrowed:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [_HOMES[name]]) if name in _HOMES else None


sys.meta_path.insert(0, _Borrowed())
