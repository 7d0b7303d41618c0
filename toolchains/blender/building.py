"""Inside a worker: has Blender run the program, and makes a model of what it left."""

import os
import pickle
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from trimesh.visual.color import linear_to_srgb

from toolchains.base import Diagnostic, Result
from toolchains.blender import BLENDER
from toolchains.errors import SetupError
from toolchains.installing import install_command
from toolchains.limits import Limits
from toolchains.mesh import parts
from toolchains.sandbox.job import describe_exit
from toolchains.text import shorten

if TYPE_CHECKING:
    from toolchains.blender.inside import SceneData

_IN_BLENDER = "bpy" in sys.modules
_MOST_LISTED_SINGLY = 12


def warm_up() -> None:
    if _IN_BLENDER:
        from toolchains.blender import inside

        _finish(inside.warm_up(), "glb", Limits())


def build(file_format: str, limits: Limits) -> Result:
    if _IN_BLENDER:
        from toolchains.blender import inside

        return _finish(inside.run(), file_format, limits)
    outcome = _run_fresh_blender()
    return outcome if isinstance(outcome, Result) else _finish(outcome, file_format, limits)


def _run_fresh_blender() -> "SceneData | Result":
    answer = Path(".outcome").absolute()
    script = Path(__file__).with_name("once.py")
    ended = subprocess.run(
        [*BLENDER, "--python", str(script), "--", str(answer)],
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        stdin=sys.stderr,  # for the program to print to, apart from Blender's start-up noise
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    if not answer.exists():
        raise SetupError(
            "Blender did not start: it, or its Python's numpy, is missing or broken. "
            f"Run: {install_command('blender')}"
        )
    if ended.returncode or not answer.stat().st_size:
        return Result.failure(describe_exit(ended.returncode) or "The program ended Blender.")
    # The program could forge this pickle, but has every right that this process has.
    outcome: SceneData = pickle.loads(answer.read_bytes())
    return outcome


def _finish(outcome: "SceneData", file_format: str, limits: Limits) -> Result:
    if outcome["error"]:
        message, line = outcome["error"]
        return Result.failure(shorten(message), line)
    labels = _labels({piece[0] for piece in outcome["pieces"]})
    made = [
        parts.MeshPart(
            labels[name], vertices, faces, parts.CLAY if linear is None else _srgb(linear)
        )
        for name, vertices, faces, linear in outcome["pieces"]
    ]
    result = parts.finish(made, file_format, limits)
    dropped = (Diagnostic(message=shorten(each)) for each in outcome["dropped"])
    return result.adding(*dropped, facts=map(shorten, outcome["facts"]))


def _labels(names: set[str]) -> dict[str, str]:
    """If there are too many to list, `Leg` to `Leg.003` are grouped as `4 × Leg`."""
    if len(names) <= _MOST_LISTED_SINGLY:
        return {name: name for name in names}
    stems = {name: re.sub(r"[._ ]\d+$", "", name) for name in names}
    counts = Counter(stems.values())
    return {
        name: f"{counts[stem]} × {stem}" if counts[stem] > 1 else name
        for name, stem in stems.items()
    }


def _srgb(linear: parts.Points) -> parts.Points:
    return np.asarray(linear_to_srgb(linear.clip(0, 1)))
