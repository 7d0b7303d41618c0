"""Where uploads are kept. Each stays for a day, so that an open tab outlasts a restart."""

import contextlib
import os
import time
from pathlib import Path

_KEPT_SECONDS = 24 * 3600


def keep_in(folder: Path) -> None:
    """Gradio's default folder is shared by all users, and only the first can write to it."""
    os.environ["GRADIO_TEMP_DIR"] = os.environ.get("GRADIO_TEMP_DIR") or str(folder)


def sweep(folder: Path) -> None:
    for path in sorted(folder.rglob("*"), reverse=True):  # a folder comes after its files
        with contextlib.suppress(OSError):  # another server may be using the folder
            if path.is_dir():
                path.rmdir()
            elif time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()
