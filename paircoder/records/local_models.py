"""How a seat names an open model that runs on this machine."""

import os
import re
from pathlib import Path

from toolchains import InputError

LOCAL = "local"
DEFAULT_WEIGHTS = "Qwen/Qwen3-VL-2B-Instruct"
_ON_THE_HUB = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def weights_in(model: str) -> str | None:
    """What `local` or `local/WEIGHTS` names. None for any other model."""
    prefix, _, weights = model.partition("/")
    if prefix != LOCAL:
        return None
    return weights or os.environ.get("PAIRCODER_LOCAL_MODEL", "").strip() or DEFAULT_WEIGHTS


def settled(weights: str) -> str:
    """A name that means the same model when the session is resumed from another folder."""
    path = os.path.expanduser(weights)  # noqa: PTH111 (pathlib's raises for an unknown user)
    if os.path.isdir(path):  # noqa: PTH112 (and for a name that is too long)
        return str(Path(path).resolve())
    if not _ON_THE_HUB.fullmatch(weights):
        raise InputError(
            f"'{weights}' is neither a folder nor a model's name on Hugging Face. Write "
            f"{LOCAL}/ORG/NAME, or {LOCAL}/ and then a folder's path."
        )
    return weights
