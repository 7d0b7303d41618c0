"""Calls a method of a program's `Solution` on one test's input, and prints the result as JSON."""

import contextlib
import json
import sys
import types

# Starter code uses these without importing them, as LeetCode allows.
MODULES = "string re collections heapq bisect copy math itertools functools operator typing"
PREAMBLE = "".join(f"from {name} import *\nimport {name}\n" for name in MODULES.split())

if __name__ == "__main__":
    job = json.load(sys.stdin)
    sys.setrecursionlimit(50_000)
    module = sys.modules["solution"] = types.ModuleType("solution")
    with contextlib.redirect_stdout(sys.stderr):
        exec(PREAMBLE + "from builtins import pow", vars(module))
        exec(compile(job["program"], "solution", "exec"), vars(module))
        arguments = map(json.loads, job["input"].strip().split("\n"))
        result = getattr(module.Solution(), job["method"])(*arguments)
    print(json.dumps(result))
