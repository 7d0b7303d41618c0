"""The folder that holds a user's sessions and settings."""

import os
from pathlib import Path

import platformdirs

from toolchains import SetupError


def home() -> Path:
    named = os.environ.get("PAIRCODER_HOME")
    folder = Path(named).expanduser() if named else platformdirs.user_data_path("paircoder")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"{folder} cannot be used ({error.strerror}). Set PAIRCODER_HOME to another folder."
        ) from None
    return folder
